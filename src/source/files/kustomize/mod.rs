//! Kustomizations: which files they name as patches, and what building one gives.

mod layers;
mod trace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::manifest::{self, Reading};
use super::program::{self, Failure};
use super::{Options, load};
use crate::disk::InputPath;
use crate::document::{Node, Text};
use crate::model::{Input, Origin, Problem, ProblemReason, Source};

pub(super) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The absolute paths of patch files.
pub(super) struct Patches(FxHashSet<PathBuf>);

impl Patches {
    pub fn named_in<'a>(folders: impl Iterator<Item = &'a Path>) -> Self {
        let mut files = FxHashSet::default();
        for folder in folders {
            let tree =
                file_in(folder).and_then(|name| load::documents(&folder.join(name)).into_iter().next());
            let paths = tree.iter().flat_map(|tree| patch_entries(tree.root())).filter_map(patch_path);
            files.extend(paths.filter_map(|path| folder.join(path).canonicalize().ok()));
        }
        Self(files)
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && self.0.contains(path)
    }
}

/// The name of the folder's kustomization file.
fn file_in(folder: &Path) -> Option<&'static str> {
    FILE_NAMES.into_iter().find(|name| folder.join(name).is_file())
}

/// In the order in which Kustomize applies them.
fn patch_entries(kustomization: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = ["patchesStrategicMerge", "patches", "patchesJson6902"].into_iter();
    lists.filter_map(move |key| kustomization.get(key)).flat_map(Node::children)
}

fn patch_path(entry: Node<'_>) -> Option<&str> {
    entry.as_str().or_else(|| entry.str_at(&["path"])).filter(|path| !path.contains('\n'))
}

pub(super) fn read(given: &InputPath, options: &Options<'_>) -> Input {
    let is_file = |path: &Path| FILE_NAMES.iter().any(|name| path.ends_with(name)) && path.is_file();
    let folder = given.join(if given.absolute().is_some_and(is_file) { ".." } else { "." });
    let absolute = match folder.absolute().unwrap_or(Path::new("")).canonicalize() {
        Ok(absolute) => absolute,
        Err(error) => return load::problem(&folder, &error).into(),
    };
    let message = match build(&absolute) {
        Ok(text) => {
            let origin = Origin::Rendered(Box::new(trace::Origins::new(folder.clone())));
            let source = Source::new(folder, Some(Arc::new(text)), origin);
            let source = Source { unit: Arc::new(absolute.join(FILE_NAMES[0])), ..source };
            return manifest::read(source, Reading::under(options));
        }
        Err(Failure::NotInstalled) => {
            "building a kustomization needs `kustomize` or `kubectl` on the PATH".to_owned()
        }
        Err(Failure::Failed(reason)) => format!("the kustomization does not build: {reason}"),
    };
    Problem::in_file(ProblemReason::BuildFailed, &folder, message).into()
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
