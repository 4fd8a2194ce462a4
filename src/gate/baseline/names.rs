//! Names for files and objects that stay the same from one scan to the next.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::disk::{InputPath, paths};
use crate::model;

/// Stands for every stream that the user has not named.
pub(super) const UNNAMED_STREAM: &str = "<stdin>";

/// Names files so that neither the working folder nor the place of the checkout matters.
pub(super) struct FileNames {
    /// The baseline's.
    folder: PathBuf,
    repository: Option<PathBuf>,
    known: FxHashMap<InputPath, String>,
    /// The name that the baseline has for the cluster of a context.
    pub contexts: FxHashMap<String, String>,
}

impl FileNames {
    pub fn new(baseline: &Path) -> Self {
        let folder = baseline.parent().unwrap_or(baseline).to_owned();
        let repository = paths::repository_root(&folder).map(Path::to_owned);
        Self { folder, repository, known: FxHashMap::default(), contexts: FxHashMap::default() }
    }

    pub fn of_context(&self, context: &str) -> String {
        self.contexts.get(context).map_or(context, String::as_str).to_owned()
    }

    pub fn of(&mut self, file: &InputPath) -> String {
        if let Some(name) = self.known.get(file) {
            return name.clone();
        }
        let name = match (file.to_string(), file.absolute()) {
            (given, _) if is_file_descriptor(&given) => UNNAMED_STREAM.to_owned(),
            (_, Some(path)) if path.exists() => paths::relative(path, self.root(path)),
            // A stream, or a template that only a stream's comment or a packed subchart has.
            (given, _) => given,
        };
        self.known.insert(file.clone(), name.clone());
        name
    }

    /// The baseline's repository comes first, so that the files of a submodule keep their full path.
    pub fn root<'a>(&'a self, path: &'a Path) -> &'a Path {
        let own = self.repository.as_deref().filter(|root| path.starts_with(root));
        own.or_else(|| paths::repository_root(path)).unwrap_or(&self.folder)
    }
}

/// `-`, `/dev/stdin`, or what a shell passes for `<(…)`. Version 1 stored the last two as paths from the repository's root.
pub(super) fn is_file_descriptor(name: &str) -> bool {
    let from_root = name.trim_start_matches("../").trim_start_matches('/');
    let parts: Vec<&str> = from_root.split('/').collect();
    name == "-"
        || from_root != name
            && matches!(parts[..], ["dev", "stdin"] | ["dev", "fd", _] | ["proc", _, "fd", _])
}

/// Takes the hash of the content off a `ConfigMap/NAME` or `Secret/NAME` that Kustomize has generated.
pub(super) fn without_hash_suffix(mut object: String) -> String {
    if object.starts_with("ConfigMap/") || object.starts_with("Secret/") {
        object.truncate(model::without_hash_suffix(&object).len());
    }
    object
}

/// Blanks one `-`-separated part of the name, counted from the end, if it could be random.
/// The first part never is, nor a short word such as `eu`.
pub(super) fn without_random_part(object: &str, from_end: usize) -> Option<String> {
    let mut parts: Vec<&str> = object.split('-').collect();
    let position = parts.len().checked_sub(from_end + 1).filter(|position| *position > 0)?;
    let blank = "?".repeat(parts[position].len());
    let part = std::mem::replace(&mut parts[position], &blank);
    (part.len() >= 5 || part.contains(|c: char| c.is_ascii_digit())).then(|| parts.join("-"))
}

/// An argument of `--set` with its values left out, unless they are too small to be secret.
pub(super) fn without_set_values(argument: &str) -> String {
    let is_harmless = |assignment: &str| {
        assignment.split_once('=').is_some_and(|(_, value)| {
            matches!(value, "true" | "false") || value.len() <= 2 && value.parse::<u8>().is_ok()
        })
    };
    if argument.split(',').all(is_harmless) {
        return argument.to_owned();
    }
    format!("{}=*", argument.split_once('=').map_or("", |(key, _)| key))
}
