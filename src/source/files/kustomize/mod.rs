//! Kustomizations: which files they name as patches, and what building one gives.

mod layers;
mod trace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::manifest::{self, Reading};
use super::program::{self, Failure};
use super::{Options, display_name, load};
use crate::document::{Node, Text};
use crate::model::{Input, Origin, Source};

pub(super) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The absolute paths of patch files.
pub(super) struct Patches(FxHashSet<PathBuf>);

impl Patches {
    pub fn named_in<'a>(folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut files = FxHashSet::default();
        for folder in folders {
            let tree = file_in(folder).and_then(|file| load::documents(&file).into_iter().next());
            let paths = tree.iter().flat_map(|tree| patch_entries(tree.root())).filter_map(patch_path);
            files.extend(paths.filter_map(|path| folder.join(path).canonicalize().ok()));
        }
        Self(files)
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && self.0.contains(path)
    }
}

fn file_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// In the order in which Kustomize applies them.
fn patch_entries(kustomization: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = ["patchesStrategicMerge", "patches", "patchesJson6902"].into_iter();
    lists.filter_map(move |key| kustomization.get(key)).flat_map(Node::children)
}

fn patch_path(entry: Node<'_>) -> Option<&str> {
    entry.as_str().or_else(|| entry.str_at(&["path"])).filter(|path| !path.contains('\n'))
}

pub(super) fn read(given: &Path, options: &Options) -> Input {
    let is_file = FILE_NAMES.iter().any(|name| given.ends_with(name)) && given.is_file();
    let folder = Path::new(".").join(given.parent().filter(|_| is_file).unwrap_or(given));
    let name = display_name(&folder);
    let absolute = match folder.canonicalize() {
        Ok(absolute) => absolute,
        Err(error) => return manifest::unreadable(&name, load::explain(&error)),
    };
    let reason = match build(&absolute) {
        Ok(text) => {
            let origin = Origin::Rendered(Box::new(trace::Origins::new(folder)));
            let unit = Arc::new(absolute.join(FILE_NAMES[0]));
            let source =
                Source { name, unit, text: Some(Arc::new(text)), origin, standing: Default::default() };
            return manifest::read(source, Reading::under(options));
        }
        Err(Failure::NotInstalled) => {
            "building a kustomization needs `kustomize` or `kubectl` on the PATH".to_owned()
        }
        Err(Failure::Failed(reason)) => format!("the kustomization does not build: {reason}"),
    };
    manifest::unreadable(&name, reason)
}

/// Plugins and Helm inflation stay off, as they are by default.
fn build(folder: &Path) -> Result<Text, Failure> {
    let run =
        |program, verb| program::output(Command::new(program).arg(verb).arg(folder), program::TIME_LIMIT);
    match run("kustomize", "build") {
        Err(Failure::NotInstalled) => run("kubectl", "kustomize"),
        built => built,
    }
}
