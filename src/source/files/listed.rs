//! The files that nearby kustomizations list, which tells how to read one as it lies.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::layout::kustomization_in;
use super::load;
use super::plan::Plan;
use crate::document::Node;
use crate::model::FileContext;

/// The keys of a kustomization that list patches.
pub const PATCH_LISTS: [&str; 3] = ["patchesStrategicMerge", "patches", "patchesJson6902"];

/// The paths are absolute.
#[derive(Default)]
pub(super) struct Listed {
    patches: FxHashSet<OsString>,
    resources: FxHashSet<OsString>,
}

impl Listed {
    pub fn of(plan: &Plan) -> Self {
        let mut listed = Self::default();
        // Resolving a path takes a system call for each of its folders.
        let resolve =
            |path: PathBuf| if plan.has_file(&path) { Some(path) } else { path.canonicalize().ok() };
        for folder in &plan.kustomization_folders {
            let trees = kustomization_in(folder).map(|name| load::documents(&folder.join(name)));
            let Some(tree) = trees.iter().flatten().next() else { continue };
            let files = |keys: &'static [&str]| {
                let entries = keys.iter().filter_map(|key| tree.root().get(key)).flat_map(Node::children);
                let paths = entries.filter_map(|entry| entry.as_str().or_else(|| entry.str_at(&["path"])));
                let paths = paths.filter_map(|path| resolve(folder.join(path).components().collect()));
                paths.map(OsString::from)
            };
            listed.patches.extend(files(&PATCH_LISTS));
            listed.resources.extend(files(&["resources"]));
        }
        listed
    }

    pub fn context_of(&self, file: &Path, context: FileContext) -> FileContext {
        let holds = |files: &FxHashSet<OsString>| files.contains(file.as_os_str());
        FileContext { is_patch: holds(&self.patches), is_resource: holds(&self.resources), ..context }
    }
}
