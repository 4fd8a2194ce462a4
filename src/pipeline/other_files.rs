//! The files that were read and turned out to hold no Kubernetes object.

use rustc_hash::FxHashSet;

use crate::disk::InputPath;
use crate::model::{Input, Origin, Problem, Skipped};

/// A file with a problem, or one that was skipped, is named there.
pub(super) fn of(input: &Input) -> Vec<InputPath> {
    let mut named: FxHashSet<&InputPath> = input.objects.iter().map(|object| &object.source.path).collect();
    named.extend(input.problems.iter().filter_map(Problem::file));
    named.extend(input.skipped.iter().filter_map(Skipped::path));
    let files = input.sources.iter().filter(|source| matches!(source.origin, Origin::File));
    files.map(|source| &source.path).filter(|path| named.insert(path)).cloned().collect()
}
