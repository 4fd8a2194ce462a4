//! The files that nearby kustomizations list, which tells how to read one as it lies.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::layout::kustomization_in;
use super::load;
use crate::document::Node;
use crate::model::FileContext;

/// The keys of a kustomization that list patches.
pub const PATCH_LISTS: [&str; 3] = ["patchesStrategicMerge", "patches", "patchesJson6902"];

/// The paths are absolute.
#[derive(Default)]
pub(super) struct Listed {
    patches: FxHashSet<PathBuf>,
    resources: FxHashSet<PathBuf>,
}

impl Listed {
    pub fn by<'a>(folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut listed = Self::default();
        for folder in folders {
            let trees = kustomization_in(folder).map(|name| load::documents(&folder.join(name)));
            let Some(tree) = trees.iter().flatten().next() else { continue };
            let files = |keys: &'static [&str]| {
                let entries = keys.iter().filter_map(|key| tree.root().get(key)).flat_map(Node::children);
                let paths = entries.filter_map(|entry| entry.as_str().or_else(|| entry.str_at(&["path"])));
                paths.filter_map(|path| folder.join(path).canonicalize().ok())
            };
            listed.patches.extend(files(&PATCH_LISTS));
            listed.resources.extend(files(&["resources"]));
        }
        listed
    }

    pub fn context_of(&self, file: &Path, context: FileContext) -> FileContext {
        let holds = |files: &FxHashSet<PathBuf>| !files.is_empty() && files.contains(file);
        FileContext { is_patch: holds(&self.patches), is_resource: holds(&self.resources), ..context }
    }
}
