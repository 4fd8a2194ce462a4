//! A repository holds one object in several variants, of which the nearest by path counts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::nearby::identity;
use super::{KindIndex, LookupScope, Object};

/// Drops each candidate that has a variant nearer to `from`. `names` is the index of their kind by name.
pub fn keep_nearest<'o>(
    candidates: &mut Vec<&'o Arc<Object>>,
    from: &Object,
    view: LookupScope<'_>,
    names: &KindIndex<'_>,
) {
    if let Some(own) = &from.source.build {
        candidates
            .retain(|other| other.source.build.as_ref().is_none_or(|build| !own.is_alternative_to(build)));
    }
    let mut nearest = FxHashMap::default();
    let mut least_distance = |candidate: &'o Object| {
        let key = ("", candidate.name.as_str());
        let variants =
            || names.find_near(view, key, from).into_iter().filter(|other| are_variants(other, candidate));
        (names.count(view, key) > 1).then(|| {
            *nearest
                .entry(identity(candidate))
                .or_insert_with(|| variants().map(|other| distance(from, other)).min())
        })?
    };
    // The variants of one object mostly come in a row.
    let mut previous = None;
    candidates.retain(|&candidate| {
        if Arc::ptr_eq(&from.source, &candidate.source) {
            return true;
        }
        let known = previous.filter(|&(other, _)| identity(other) == identity(candidate));
        let (_, least) = *previous.insert(known.unwrap_or_else(|| (candidate, least_distance(candidate))));
        least.is_none_or(|least| distance(from, candidate) <= least)
    });
}

fn are_variants(a: &Object, b: &Object) -> bool {
    let same_namespace = a.namespace.is_none() || b.namespace.is_none() || a.namespace == b.namespace;
    a.kind == b.kind && a.is_fragment == b.is_fragment && same_namespace
}

/// Folders up to the common parent, then folders down, then whether it is another file.
fn distance(from: &Object, to: &Object) -> (usize, usize, bool) {
    // On bytes, because a repository may hold an object a thousand times and `Path::components` is slow.
    let (here, there) =
        (from.source.unit.as_os_str().as_encoded_bytes(), to.source.unit.as_os_str().as_encoded_bytes());
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    let common = here.iter().zip(there).take_while(|(a, b)| a == b).count();
    let ends_a_name = |path: &[u8]| path.get(common).is_none_or(is_separator);
    let within_a_name = usize::from(!(ends_a_name(here) && ends_a_name(there)));
    let folders =
        |path: &[u8]| within_a_name + path[common..].iter().filter(|byte| is_separator(byte)).count();
    (folders(here), folders(there), !Arc::ptr_eq(&from.source, &to.source))
}
