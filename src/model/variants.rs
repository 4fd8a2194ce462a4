//! A repository holds one object in several variants, of which the nearest by path counts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Object, Shelf, Viewpoint};

/// Keeps the candidates that no variant of theirs beats. `names` is their kind, filed by name.
/// A patch is no rival of the object that it patches.
pub fn keep_nearest(
    candidates: &mut Vec<&Arc<Object>>,
    from: &Object,
    view: Viewpoint<'_>,
    names: &Shelf<'_>,
) {
    let mut nearest = FxHashMap::default();
    candidates.retain(|&candidate| {
        let key = ("", candidate.name.as_str());
        if names.count(view, key) < 2 {
            return true;
        }
        let identity = (&candidate.kind, &candidate.name, &candidate.namespace, candidate.is_fragment);
        let best = nearest.entry(identity).or_insert_with(|| {
            names
                .find(view, key)
                .filter(|other| are_variants(other, candidate))
                .map(|other| distance(from, other))
                .min()
        });
        best.is_none_or(|best| distance(from, candidate) <= best)
    });
}

fn are_variants(a: &Object, b: &Object) -> bool {
    let same_namespace = a.namespace.is_none() || b.namespace.is_none() || a.namespace == b.namespace;
    a.kind == b.kind && a.is_fragment == b.is_fragment && same_namespace
}

/// Folders up to the common parent, then folders down, then whether it is another file.
fn distance(from: &Object, to: &Object) -> (usize, usize, bool) {
    let (here, there) = (&from.source.unit, &to.source.unit);
    let common = here.iter().zip(there.iter()).take_while(|(a, b)| a == b).count();
    (here.iter().count() - common, there.iter().count() - common, !Arc::ptr_eq(&from.source, &to.source))
}
