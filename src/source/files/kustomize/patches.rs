//! The patches that kustomizations name.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::document::Node;
use crate::source::files::layout::kustomization_in;
use crate::source::files::load;

/// The absolute paths of patch files.
pub(in crate::source::files) struct Patches(FxHashSet<PathBuf>);

impl Patches {
    pub fn named_in<'a>(folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut files = FxHashSet::default();
        for folder in folders {
            let tree = kustomization_in(folder)
                .and_then(|name| load::documents(&folder.join(name)).into_iter().next());
            let paths = tree.iter().flat_map(|tree| patch_entries(tree.root())).filter_map(patch_path);
            files.extend(paths.filter_map(|path| folder.join(path).canonicalize().ok()));
        }
        Self(files)
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && self.0.contains(path)
    }
}

/// In the order in which Kustomize applies them.
pub(super) fn patch_entries(kustomization: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = ["patchesStrategicMerge", "patches", "patchesJson6902"].into_iter();
    lists.filter_map(move |key| kustomization.get(key)).flat_map(Node::children)
}

pub(super) fn patch_path(entry: Node<'_>) -> Option<&str> {
    entry.as_str().or_else(|| entry.str_at(&["path"])).filter(|path| !path.contains('\n'))
}
