//! Finds the nearest of an object's many variants without measuring the distance to each.

use std::path::is_separator;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::object::Object;

/// The objects of one bucket of an index, as positions among all objects.
#[derive(Debug)]
pub(super) struct Nearby {
    /// Those with no variant in the bucket.
    single: Vec<u32>,
    groups: Vec<Variants>,
}

#[derive(Debug, Default)]
struct Variants {
    all: Vec<u32>,
    by_source: FxHashMap<usize, Vec<u32>>,
    /// For each folder that holds a variant: how far below it the nearest lie, and those.
    by_folder: FxHashMap<Box<[u8]>, (usize, Vec<u32>)>,
}

/// What the variants of one object have in common. A patch is no variant of the object that it patches.
pub(super) fn identity(object: &Object) -> (&str, &str, Option<&str>, bool) {
    (&object.name, &object.kind, object.namespace.as_deref(), object.is_fragment)
}

impl Nearby {
    pub fn new(objects: &[Arc<Object>], bucket: &[u32]) -> Self {
        let (mut single, mut groups) = (Vec::new(), Vec::new());
        let mut by_identity = FxHashMap::<_, Vec<u32>>::default();
        for &position in bucket {
            let object = &objects[position as usize];
            // Objects with a generated name are all different ones.
            match object.node().str_at(&["metadata", "name"]) == Some(&object.name) {
                true => by_identity.entry(identity(object)).or_default().push(position),
                false => single.push(position),
            }
        }
        for positions in by_identity.into_values() {
            match positions[..] {
                [only] => single.push(only),
                _ => groups.push(Variants::new(objects, positions)),
            }
        }
        Self { single, groups }
    }

    /// The bucket in its order, without the objects that have a variant in it which is nearer to `from`.
    pub fn positions(&self, from: &Object) -> Vec<u32> {
        let nearest = self.groups.iter().flat_map(|variants| variants.nearest_to(from));
        let mut positions: Vec<u32> = self.single.iter().chain(nearest).copied().collect();
        positions.sort_unstable();
        positions
    }
}

impl Variants {
    fn new(objects: &[Arc<Object>], all: Vec<u32>) -> Self {
        let mut variants = Self::default();
        for &position in &all {
            let object = &objects[position as usize];
            variants.by_source.entry(Arc::as_ptr(&object.source).addr()).or_default().push(position);
            for (depth, folder) in folders_above(object).enumerate() {
                let nearest = variants.by_folder.entry(folder.into()).or_insert((depth, Vec::new()));
                if depth < nearest.0 {
                    *nearest = (depth, Vec::new());
                }
                nearest.1.extend((depth == nearest.0).then_some(position));
            }
        }
        Self { all, ..variants }
    }

    fn nearest_to(&self, from: &Object) -> &[u32] {
        let in_folder = || folders_above(from).find_map(|folder| Some(&self.by_folder.get(folder)?.1));
        self.by_source.get(&Arc::as_ptr(&from.source).addr()).or_else(in_folder).unwrap_or(&self.all)
    }
}

/// The object's unit, and then each folder above it.
fn folders_above(object: &Object) -> impl Iterator<Item = &[u8]> {
    let unit = object.source.unit.as_os_str().as_encoded_bytes();
    std::iter::successors(Some(unit), |path| {
        Some(&path[..path.iter().rposition(|&byte| is_separator(char::from(byte)))?])
    })
}
