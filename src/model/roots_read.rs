//! What reading learned about roots, for the steps that follow a scan.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Object, Origin, Root};
use crate::disk::InputPath;

/// A root that was skipped or is broken, with all that feeds it.
#[derive(Clone, Debug)]
pub struct UnbuiltRoot {
    pub root: Root,
    pub why: String,
    pub files: FxHashSet<InputPath>,
    /// Its declaration, and the ConfigMaps and sources that this refers to.
    pub objects: Vec<Arc<Object>>,
}

#[derive(Clone, Debug, Default)]
pub struct Roots {
    pub found: usize,
    pub built: usize,
    /// The objects of files that are judged only as built, as those files have them.
    pub replaced: Vec<Arc<Object>>,
    /// The files whose every root was built and reported on.
    pub judged_files: FxHashSet<InputPath>,
    /// Every file that a root reads, built or not.
    pub read_files: FxHashSet<PathBuf>,
    pub unbuilt: Vec<UnbuiltRoot>,
    /// Files beside a kustomization that nothing uses.
    pub unused_files: FxHashSet<InputPath>,
    /// Some roots were left unbuilt, because no named file feeds them.
    pub is_partial: bool,
}

impl Roots {
    /// False for a patch, and for an object that a root would have changed further, had it been built.
    pub fn is_whole(&self, object: &Object) -> bool {
        let feeds_unbuilt = || self.unbuilt.iter().any(|root| root.files.contains(&object.source.path));
        !(object.is_fragment || matches!(object.source.origin, Origin::File) && feeds_unbuilt())
    }
}
