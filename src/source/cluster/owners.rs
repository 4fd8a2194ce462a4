//! Decides, as they arrive, which ReplicaSets, Jobs and Pods to keep, so that memory follows the number of workloads.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::discovery::Resource;
use crate::document::Node;
use crate::model::{Object, Pod, is_controller_label};

/// 0 for a kind of which every object is kept. Objects of the other kinds mostly copy the pod template of an owner
/// with a lower depth.
pub fn ownership_depth(resource: &Resource) -> u8 {
    match (resource.group.as_str(), resource.kind.as_str()) {
        ("apps", "ReplicaSet") | ("batch", "Job") => 1,
        ("", "Pod") => 2,
        _ => 0,
    }
}

/// The highest owner that was read, which is judged in place of all that it owns.
#[derive(Clone)]
enum TopOwner {
    Kept(Arc<Object>),
    /// None is judged: it is an old ReplicaSet, or a manifest replaces it.
    Gone,
}

#[derive(Default)]
pub struct OwnerFilter {
    /// By uid, for every workload so far but the Pods.
    top_owners: FxHashMap<Box<str>, TopOwner>,
    /// Digests of the variants that were kept from the current list.
    variants: FxHashSet<u64>,
}

impl OwnerFilter {
    pub fn start_list(&mut self) {
        self.variants.clear();
    }

    /// For an object whose [`ownership_depth`] is 0.
    pub fn keep(&mut self, object: Object) -> Arc<Object> {
        let top = self.top_of(&object);
        let object = Arc::new(object);
        self.record(&object, top.unwrap_or_else(|| TopOwner::Kept(object.clone())));
        object
    }

    /// Drops the object, and all that it owns.
    pub fn discard(&mut self, object: &Object) {
        self.record(object, TopOwner::Gone);
    }

    /// `is_wanted` tells whether a rule asks for an object that its owner would otherwise stand for.
    pub fn keep_if_needed(
        &mut self,
        mut object: Object,
        is_wanted: &dyn Fn(&Arc<Object>) -> bool,
    ) -> Option<Arc<Object>> {
        let top = self.top_of(&object).or_else(|| is_old_replica_set(&object).then_some(TopOwner::Gone));
        object.is_owned = top.is_some();
        let object = Arc::new(object);
        let is_kept = match (&top, object.controller()) {
            (Some(TopOwner::Gone), _) => is_wanted(&object),
            (Some(TopOwner::Kept(top)), _) => self.is_new_evidence(&object, top) || is_wanted(&object),
            (None, Some(unread)) => self.is_new_sibling(&object, unread.uid) || is_wanted(&object),
            (None, None) => true,
        };
        if object.kind != "Pod" {
            let own = if is_kept { TopOwner::Kept(object.clone()) } else { TopOwner::Gone };
            self.record(&object, top.unwrap_or(own));
        }
        is_kept.then_some(object)
    }

    fn top_of(&self, object: &Object) -> Option<TopOwner> {
        self.top_owners.get(object.controller()?.uid).cloned()
    }

    fn record(&mut self, object: &Object, top: TopOwner) {
        if let Some(uid) = object.uid().filter(|_| object.is_workload()) {
            self.top_owners.insert(uid.into(), top);
        }
    }

    /// Whether the Pod has gained labels or containers at run time, which a selector or a named port may refer to.
    fn is_new_evidence(&mut self, object: &Object, top: &Object) -> bool {
        let Some(pod) = object.pods.first().filter(|_| object.kind == "Pod") else { return false };
        let own = labels_and_containers(object, pod);
        top.pods.iter().all(|template| labels_and_containers(top, template) != own)
            && self.variants.insert(digest((top.uid(), own)))
    }

    /// Whether the object differs from the children of its owner so far. That owner was not read, so no template
    /// tells what they have in common.
    fn is_new_sibling(&mut self, object: &Object, owner: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        (owner, object.is_reported).hash(&mut hasher);
        for pod in &object.pods {
            labels_and_containers(object, pod).hash(&mut hasher);
            hash_shared_fields(object.tree.node(pod.spec), &mut hasher);
        }
        self.variants.insert(hasher.finish())
    }
}

fn is_old_replica_set(object: &Object) -> bool {
    object.kind == "ReplicaSet"
        && object.controller().is_some()
        && object.node().at(&["spec", "replicas"]).and_then(Node::as_int) == Some(0)
}

/// A digest of the labels, less those that controllers add, and of the containers' names.
fn labels_and_containers(object: &Object, pod: &Pod) -> u64 {
    let children = |node: Option<u32>, key| {
        node.and_then(|id| object.tree.node(id).get(key)).into_iter().flat_map(Node::children)
    };
    let is_own =
        |label: &Node<'_>| !is_controller_label(label.key()) && label.key() != "pod-template-generation";
    let labels =
        children(pod.metadata, "labels").filter(is_own).map(|label| digest((label.key(), label.scalar())));
    let containers = children(Some(pod.spec), "containers").chain(children(Some(pod.spec), "initContainers"));
    labels.chain(containers.map(|container| digest(container.str_at(&["name"])))).fold(0, u64::wrapping_add)
}

/// Leaves out what differs between any two copies of one template.
fn hash_shared_fields(node: Node<'_>, hasher: &mut DefaultHasher) {
    let is_individual = matches!(node.key(), "nodeName" | "hostname" | "matchFields" | "claimName")
        || node.scalar().starts_with("kube-api-access-");
    if !is_individual {
        (node.key(), node.scalar()).hash(hasher);
        node.children().for_each(|child| hash_shared_fields(child, hasher));
        hasher.write_u8(0);
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
