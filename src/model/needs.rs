//! The kinds that a live scan must list.

use std::collections::BTreeSet;

use super::KindPattern;

#[derive(Debug, Default)]
pub struct Needs {
    /// Kinds that rules report on.
    pub subjects: BTreeSet<KindPattern>,
    /// Kinds that they look up beside an object.
    pub related: BTreeSet<KindPattern>,
    /// Evidence about the whole cluster.
    pub everywhere: BTreeSet<KindPattern>,
    /// Kinds that a user's rule reads, so that no field of theirs may be dropped.
    pub whole: BTreeSet<KindPattern>,
    /// Kinds that are compared with manifests, so that not even the record of who wrote a field may be dropped.
    pub compared: BTreeSet<KindPattern>,
    /// A rule reads the deprecated APIs that clients have requested.
    pub metrics: bool,
}
