//! The files that were read and turned out to hold no Kubernetes object.

use rustc_hash::FxHashSet;

use crate::disk::InputPath;
use crate::model::{Input, Origin, Problem, Skipped};

/// Not those that a root was built from. A file with a problem, or one that was skipped, is named there.
pub(super) fn of(input: &Input) -> Vec<InputPath> {
    let objects = input.objects.iter().chain(&input.roots.replaced);
    let mut named: FxHashSet<&InputPath> = objects.map(|object| &object.source.path).collect();
    named.extend(&input.roots.judged_files);
    named.extend(input.problems.iter().filter_map(Problem::file));
    named.extend(input.skipped.iter().filter_map(Skipped::path));
    let files = input.sources.iter().filter(|source| matches!(source.origin, Origin::File));
    files
        .map(|source| &source.path)
        .filter(|path| !is_kustomization(path) && named.insert(path))
        .cloned()
        .collect()
}

fn is_kustomization(path: &InputPath) -> bool {
    path.absolute()
        .and_then(|path| path.file_stem())
        .is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"))
}
