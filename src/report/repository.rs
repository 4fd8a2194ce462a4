//! Paths as code hosts want them: from the repository's root, with `/`, and with symbolic links resolved.

use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::disk::paths::{repository_root, working_folder};
use crate::scan::Finding;

const STDIN: &str = "<stdin>";

pub struct Repository {
    working_folder: PathBuf,
    /// Resolving costs system calls, and a file has many findings.
    known: RwLock<FxHashMap<String, String>>,
}

impl Repository {
    pub fn around_working_folder() -> Self {
        Self { working_folder: working_folder(), known: RwLock::default() }
    }

    /// None for standard input. A file that lies outside any repository and the working folder stays absolute.
    pub fn path(&self, file: &str) -> Option<String> {
        if file == STDIN {
            return None;
        }
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner).get(file).cloned();
        known.or_else(|| {
            let path = self.resolve(Path::new(file));
            self.known.write().unwrap_or_else(PoisonError::into_inner).insert(file.to_owned(), path.clone());
            Some(path)
        })
    }

    /// GitHub and GitLab refuse a whole report if one finding has no path.
    pub fn path_or_stand_in(&self, finding: &Finding, file: Option<&str>) -> String {
        if let Some(file) = file {
            return self.path(file).unwrap_or_else(|| "stdin".to_owned());
        }
        let object = finding.object();
        let parts = [
            Some("cluster"),
            finding.context.as_deref(),
            object.and_then(|object| object.namespace.as_deref()),
            object.map(|object| object.kind.as_str()),
            object.map(|object| object.name.as_str()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("/")
    }

    fn resolve(&self, file: &Path) -> String {
        let absolute = self.working_folder.join(file);
        let absolute = absolute.canonicalize().unwrap_or_else(|_| without_dots(&absolute));
        // The working folder's repository comes first, so that a submodule's files keep their prefix.
        let roots =
            [repository_root(&self.working_folder), repository_root(&absolute), Some(&self.working_folder)];
        let relative = roots.into_iter().flatten().find_map(|root| absolute.strip_prefix(root).ok());
        match relative.unwrap_or(&absolute).to_string_lossy() {
            path if path.is_empty() => ".".to_owned(),
            path => path.replace(std::path::MAIN_SEPARATOR, "/"),
        }
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}
