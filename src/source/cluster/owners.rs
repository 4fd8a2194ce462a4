//! Decides, as they arrive, which ReplicaSets, Jobs and Pods to keep, so that memory follows the number of distinct pod
//! specs.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Lineage, MadeFrom, Object, PodSpecDiff, Revision, State, is_old_replica_set, pod_failure,
};

#[derive(Default)]
pub struct OwnerFilter {
    lineage: Lineage,
    /// Digests of the ways in which the objects kept from the current list differ from their templates.
    variants: FxHashSet<u64>,
    /// The objects kept from the current list whose owner has no template, by their digests.
    siblings: FxHashMap<u64, Arc<Object>>,
    hasher: RandomState,
}

impl OwnerFilter {
    pub fn start_list(&mut self) {
        self.variants.clear();
        self.siblings.clear();
    }

    /// For a kind of which every object is kept.
    pub fn keep(&mut self, object: Object) -> Arc<Object> {
        let object = Arc::new(object);
        self.lineage.add(&object, None);
        object
    }

    /// `is_wanted` tells whether a rule asks for an object that another would otherwise stand for.
    pub fn keep_if_needed(
        &mut self,
        mut object: Object,
        is_wanted: &dyn Fn(&Arc<Object>) -> bool,
    ) -> Option<Arc<Object>> {
        object.made_from = self.lineage.made_from(&object);
        let object = Arc::new(object);
        let is_new = match &object.made_from {
            Some(made_from) => self.is_new_variant(&object, made_from),
            None if is_old_replica_set(&object) => false,
            None => match self.earlier_sibling(&object) {
                Some(sibling) => {
                    self.lineage.add_as(&object, &sibling);
                    return is_wanted(&object).then_some(object);
                }
                None => true,
            },
        };
        self.lineage.add(&object, object.made_from.as_ref());
        (is_new || is_wanted(&object)).then_some(object)
    }

    /// Whether it is the first to show something that the template does not: another pod spec, a failure, or labels
    /// that a selector may refer to.
    fn is_new_variant(&mut self, object: &Object, made_from: &MadeFrom) -> bool {
        let MadeFrom { template, revision, digest } = made_from;
        let labels_of = |object: &Object| template.diff.digest(object.pod_labels().next().flatten());
        let labels =
            (object.kind == "Pod").then(|| labels_of(object)).filter(|it| *it != labels_of(&template.owner));
        let spec = made_from.differs().then_some((digest, revision));
        let failure = pod_failure(object).filter(|_| *revision != Revision::Retired);
        (spec.is_some() || labels.is_some() || failure.is_some())
            && self.variants.insert(self.digest((Arc::as_ptr(template), spec, labels, failure)))
    }

    /// An equal child of the same controller. If there is none, later ones will find this object.
    fn earlier_sibling(&mut self, object: &Arc<Object>) -> Option<Arc<Object>> {
        let (controller, diff) = (object.controller()?, PodSpecDiff::between_siblings());
        let pods = (diff.digest(object.pod_spec()), diff.digest(object.pod_labels().next().flatten()));
        let digest = self.digest((controller.uid, object.is_reported, pods, State::of(object, None)));
        let first = self.siblings.entry(digest).or_insert_with(|| object.clone());
        (!Arc::ptr_eq(first, object)).then(|| first.clone())
    }

    fn digest(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }
}
