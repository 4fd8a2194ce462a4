//! Lists a folder as Git sees it: without what is ignored, unless it is tracked all the same.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{layout, load};
use crate::disk::paths;
use crate::program::git;

pub struct Entry {
    pub path: PathBuf,
    pub is_link: bool,
    pub kind: EntryKind,
}

/// Of what a link leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// Also a dangling link, so that reading it gives the error.
    File,
    Folder,
    Other,
}

impl Entry {
    fn new(path: PathBuf, own: std::fs::FileType) -> Self {
        let is_link = own.is_symlink();
        let kind = match if is_link { path.metadata().ok().map(|it| it.file_type()) } else { Some(own) } {
            Some(kind) if kind.is_dir() => EntryKind::Folder,
            Some(kind) if !kind.is_file() => EntryKind::Other,
            _ => EntryKind::File,
        };
        Self { path, is_link, kind }
    }
}

/// The entries in no order, and what could not be listed with the reason. Without `tracked`, nothing is ignored.
pub fn below(
    root: &Path,
    tracked: Option<&[PathBuf]>,
    is_wanted: impl Fn(&Path) -> bool + Clone + Send + Sync + 'static,
) -> (Vec<Entry>, Vec<(PathBuf, String)>) {
    let is_kept =
        move |path: &Path| !path.ends_with(".git") && !layout::is_side_file(path) && is_wanted(path);
    let (mut entries, mut errors, filter) = (Vec::new(), Vec::new(), is_kept.clone());
    for entry in builder(root, tracked.is_some()).filter_entry(move |entry| filter(entry.path())).build() {
        match entry {
            Ok(entry) => entries.extend(entry.file_type().map(|kind| Entry::new(entry.into_path(), kind))),
            Err(error) => {
                let message = error.io_error().map_or_else(|| error.to_string(), load::explain);
                errors.push((path_of(&error).unwrap_or(root).to_owned(), message));
            }
        }
    }
    let is_reached = |path: &&PathBuf| {
        path.starts_with(root) && path.ancestors().take_while(|it| *it != root).all(&is_kept)
    };
    let tracked = tracked.into_iter().flatten().filter(is_reached);
    let count = entries.len();
    entries.extend(
        tracked.filter_map(|path| Some(Entry::new(path.clone(), path.symlink_metadata().ok()?.file_type()))),
    );
    // Git also obeys the user's global ignore file, so the walk may have met some of these.
    if entries.len() > count {
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.path == b.path);
    }
    (entries, errors)
}

/// Such a file is deployed, whatever .gitignore says.
pub fn tracked_though_ignored(folder: &Path) -> Vec<PathBuf> {
    let has_index = |root: &Path| root.join(".git").is_file() || root.join(".git/index").exists();
    let ask = |_| git::ask(folder, &["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).ok();
    let listed =
        paths::repository_root(folder).filter(|root| has_index(root)).and_then(ask).unwrap_or_default();
    listed.split_terminator('\0').map(|name| folder.join(name)).collect()
}

/// Whether Git ignores the folder whole.
pub fn is_ignored(folder: &Path) -> bool {
    builder(folder, true).build_matchers()[0].matched("any-name.yaml", false).is_ignore()
}

fn builder(root: &Path, obeys_gitignore: bool) -> WalkBuilder {
    // Outside a repository, nothing says where the .gitignore files above would stop.
    let is_in_repository = paths::repository_root(root).is_some();
    let mut builder = WalkBuilder::new(root);
    builder
        .standard_filters(false)
        .git_ignore(obeys_gitignore)
        .git_exclude(obeys_gitignore)
        .require_git(is_in_repository)
        .parents(is_in_repository);
    builder
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } | ignore::Error::WithLineNumber { err, .. } => path_of(err),
        _ => None,
    }
}
