//! Who owns whom among the objects of one scan.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::lineage::{Lineage, is_old_replica_set, ownership_depth};
use super::object::{MadeFrom, Object, address};

/// Longer than any real chain, and the end of a loop.
const LONGEST_CHAIN: usize = 8;

#[derive(Debug)]
pub struct Owners<'a> {
    objects: &'a [Arc<Object>],
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
    by_uid: OnceLock<FxHashMap<String, usize>>,
    /// By the address of the copy.
    made_from: OnceLock<FxHashMap<usize, MadeFrom>>,
}

impl<'a> Owners<'a> {
    pub fn new(objects: &'a [Arc<Object>]) -> Self {
        Self { objects, by_name: OnceLock::new(), by_uid: OnceLock::new(), made_from: OnceLock::new() }
    }

    /// Whether a workload above this one was read, and stands for it. An old ReplicaSet counts even if none was.
    pub fn is_owned(&self, object: &Object) -> bool {
        self.made_from(object).is_some() || is_old_replica_set(object)
    }

    /// Every ReplicaSet, Job and Pod that was made from the template of another object.
    pub fn copies(&self) -> impl Iterator<Item = (&'a Arc<Object>, &MadeFrom)> {
        self.objects.iter().filter_map(|object| Some((object, self.made_from(object)?)))
    }

    /// Its controller, that one's controller, and so on, as far as they were read.
    pub fn controllers(&self, object: &Object) -> impl Iterator<Item = &'a Object> + use<'a, '_> {
        std::iter::successors(self.controller_of(object), |owner| self.controller_of(owner))
            .take(LONGEST_CHAIN)
    }

    fn made_from<'s>(&'s self, object: &'s Object) -> Option<&'s MadeFrom> {
        if object.is_live() || depth(object) == 0 || object.controller().is_none() {
            return object.made_from.as_ref();
        }
        self.made_from.get_or_init(|| self.trace_copies()).get(&std::ptr::from_ref(object).addr())
    }

    fn trace_copies(&self) -> FxHashMap<usize, MadeFrom> {
        let mut workloads: Vec<_> =
            self.objects.iter().filter(|it| it.is_workload() && !it.is_live()).collect();
        workloads.sort_by_cached_key(|workload| depth(workload));
        let (mut lineage, mut copies) = (Lineage::default(), FxHashMap::default());
        for workload in workloads {
            let made_from = lineage.made_from(workload);
            lineage.add(workload, made_from.as_ref());
            copies.extend(made_from.map(|made_from| (address(workload), made_from)));
        }
        copies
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
        namesakes.filter(|owner| owner.kind == controller.kind).find(|owner| owner.is_beside(object))
    }
}

fn depth(object: &Object) -> u8 {
    ownership_depth(object.group(), &object.kind)
}
