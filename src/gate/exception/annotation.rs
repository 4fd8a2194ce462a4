//! `kubectl-pitfalls/ignore: RULE[,RULE:CONTAINER]`, on an object or its pod template.

use std::sync::Arc;

use super::entry::{Exception, Scope};
use super::rule_list;
use crate::document::NodeId;
use crate::model::{Object, Site, address};

pub const ANNOTATION: &str = "kubectl-pitfalls/ignore";

pub(super) fn read(object: &Arc<Object>, found: &mut Vec<Exception<'_>>) {
    let own = object.node().get("metadata").map(|metadata| metadata.id());
    let templates = object.pods.iter().filter(|pod| pod.metadata != own);
    for (metadata, pod) in templates.map(|pod| (pod.metadata, Some(pod.spec))).chain([(own, None)]) {
        let annotation = metadata.and_then(|id| object.tree.node(id).at(&["annotations", ANNOTATION]));
        let Some(annotation) = annotation.filter(|node| !node.is_placeholder()) else { continue };
        found.extend(rule_list::parse(annotation.scalar()).map(|named| {
            let scope = Scope::Object { address: address(object), pod };
            Exception::new(named, Site::of(object, annotation.id()), scope)
        }));
    }
}

/// The annotation of one pod template says nothing about the object's other pods.
pub(super) fn lies_in_other_pod(site: &Site, spec: NodeId) -> bool {
    let (Some(object), Some(node)) = (&site.object, site.node) else { return false };
    let holds = |spec| object.tree.node(spec).holds(node);
    !holds(spec) && object.pods.iter().any(|pod| holds(pod.spec))
}
