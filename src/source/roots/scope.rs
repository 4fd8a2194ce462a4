//! The paths that the user named. Roots are found in the whole repository, and reported as far as these feed them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::disk::paths;
use crate::source::files::{Exclude, Options};

pub(super) struct Scope {
    /// Resolved.
    named: FxHashSet<PathBuf>,
    exclude: Option<Exclude>,
    /// What is excluded, and named all the same.
    wanted: Vec<PathBuf>,
    pub is_hook: bool,
}

impl Scope {
    pub fn new(options: &Options<'_>) -> Self {
        let (request, exclude) = (options.request, options.exclude.cloned());
        let resolve = |path: &PathBuf| request.working_folder.path().join(path).canonicalize().ok();
        let mut named: FxHashSet<_> = request.paths.iter().filter_map(resolve).collect();
        let covers = |path: &PathBuf| {
            exclude.as_ref().is_some_and(|it| it.covers(path) || it.covers(&path.join("any-name")))
        };
        named.retain(|path| !request.discovered || !covers(path));
        let all_named = named.iter().cloned().chain(request.kustomizations.iter().filter_map(resolve));
        Self { wanted: all_named.filter(covers).collect(), named, exclude, is_hook: request.discovered }
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.named.contains(above))
    }

    /// The file itself, and not a folder above it.
    pub fn names(&self, file: &Path) -> bool {
        !self.is_hook && self.named.contains(file)
    }

    pub fn has_exclusions(&self) -> bool {
        self.exclude.is_some()
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.as_ref().is_some_and(|it| it.covers(path))
            && !self.wanted.iter().any(|it| path.starts_with(it))
    }

    /// The folders in which a root may lie that uses a named path. Outside a repository only a hook looks around.
    pub fn surroundings(&self, working_folder: &Path) -> Vec<PathBuf> {
        let top = |path: &PathBuf| match paths::repository_root(path) {
            None if self.is_hook && path.starts_with(working_folder) => Some(working_folder.to_owned()),
            top => top.map(Path::to_owned),
        };
        let tops: BTreeSet<_> = self.named.iter().filter_map(top).collect();
        tops.into_iter().filter(|top| !self.holds(top)).collect()
    }
}
