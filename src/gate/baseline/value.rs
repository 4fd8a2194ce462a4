//! What a finding objects to, as texts that may be stored: masked, and short.

use std::collections::BTreeSet;

use crate::digest::short_sha256;
use crate::document::{Kind, Node};
use crate::mask;
use crate::model::Object;
use crate::rule::Target;
use crate::scan::{Finding, Objection, field_path};

/// In bytes. A longer value, such as a script, is stored as a digest of its masked text.
const LONGEST_VALUE: usize = 120;

/// Nothing for a whole container, pod spec or object, since any edit would change that.
pub(super) fn of_field(finding: &Finding) -> BTreeSet<String> {
    let is_whole = |object: &Object, node| {
        [Target::Object, Target::PodSpec, Target::Container].iter().any(|it| is_target(object, node, *it))
    };
    match &finding.value {
        Some(Objection::Field(object, node)) if is_whole(object, object.tree.node(*node)) => BTreeSet::new(),
        value => value.iter().flat_map(|value| texts(value, finding)).collect(),
    }
}

pub(super) fn declared(finding: &Finding) -> Option<BTreeSet<String>> {
    Some(finding.objects_to.as_ref()?.iter().flat_map(|value| texts(value, finding)).collect())
}

/// Whether the node is what a rule with this target judges.
pub(super) fn is_target(object: &Object, node: Node<'_>, target: Target) -> bool {
    let is_pod_spec = |node: Node<'_>| object.pods.iter().any(|pod| pod.spec == node.id());
    match target {
        Target::Object | Target::Change => node.id() == object.root,
        Target::PodSpec => is_pod_spec(node),
        Target::Container => node.parent().is_some_and(|list| {
            matches!(list.key(), "containers" | "initContainers") && list.parent().is_some_and(is_pod_spec)
        }),
        Target::Cluster | Target::Source => false,
    }
}

fn texts(value: &Objection, finding: &Finding) -> Vec<String> {
    match value {
        Objection::Field(object, field) => {
            let is_set = |node: &Node<'_>| node.is_scalar() && node.kind() != Kind::Null && !node.is_lost();
            let text = |scalar: Node<'_>| {
                let (path, value) = (field_path(scalar, *field), shortened(&object.mask().scalar(scalar)));
                if path.is_empty() { value } else { format!("{path}={value}") }
            };
            object.tree.node(*field).written_descendants().filter(is_set).map(text).collect()
        }
        Objection::Computed(text) => {
            let sites = finding.site.iter().chain(finding.related.iter().map(|related| &related.site));
            let objects = sites.filter_map(|site| site.object.as_ref());
            let masked =
                objects.fold(text.clone(), |text, object| object.mask().computed(&text).into_owned());
            vec![shortened(&mask::text(&masked))]
        }
    }
}

fn shortened(text: &str) -> String {
    if text.len() <= LONGEST_VALUE { text.to_owned() } else { format!("sha256:{}", short_sha256(text, 8)) }
}
