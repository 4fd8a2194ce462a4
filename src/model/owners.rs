//! Which workloads are only copies that a controller made of another.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Object;
use crate::document::Node;

/// Longer than any real chain, and the end of a loop.
const LONGEST_CHAIN: usize = 8;

#[derive(Debug)]
pub struct Owners<'a> {
    objects: &'a [Arc<Object>],
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
    by_uid: OnceLock<FxHashMap<String, usize>>,
}

impl<'a> Owners<'a> {
    pub fn new(objects: &'a [Arc<Object>]) -> Self {
        Self { objects, by_name: OnceLock::new(), by_uid: OnceLock::new() }
    }

    /// Whether a workload above this one was read, and stands for it. An old ReplicaSet counts even if none was.
    pub fn is_owned(&self, object: &Object) -> bool {
        if object.is_owned {
            return true;
        }
        if !object.is_workload() || object.controller().is_none() {
            return false;
        }
        let chain = std::iter::successors(self.controller_of(object), |owner| self.controller_of(owner));
        let chain: Vec<&Object> = chain.take(LONGEST_CHAIN).collect();
        let is_old = object.kind == "ReplicaSet"
            && object.node().at(&["spec", "replicas"]).and_then(Node::as_int) == Some(0);
        is_old || chain.len() < LONGEST_CHAIN && chain.iter().any(|owner| owner.is_workload())
    }

    /// By uid; a manifest, which has none, by kind and name.
    fn controller_of(&self, object: &Object) -> Option<&'a Object> {
        let controller = object.controller()?;
        let objects = || self.objects.iter().enumerate();
        let by_uid = self.by_uid.get_or_init(|| {
            objects().filter_map(|(at, owner)| Some((owner.uid()?.to_owned(), at))).collect()
        });
        if let Some(&position) = by_uid.get(controller.uid) {
            return Some(&self.objects[position]);
        }
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (position, owner) in objects().filter(|(_, owner)| owner.uid().is_none()) {
                by_name.entry(owner.name.clone()).or_default().push(position);
            }
            by_name
        });
        let namesakes = by_name.get(controller.name)?.iter().map(|&position| &*self.objects[position]);
        namesakes.filter(|owner| owner.kind == controller.kind).find(|owner| {
            match (&owner.namespace, &object.namespace) {
                (Some(a), Some(b)) => a == b,
                _ => owner.source.unit == object.source.unit,
            }
        })
    }
}
