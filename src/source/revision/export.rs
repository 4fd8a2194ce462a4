//! Writes the files of a commit to a folder.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::error::RevisionError;
use super::git::{Entry, EntryKind, Repository};
use crate::source::files::load;

/// Returns the paths of the work tree at which it differs from the commit.
///
/// A file that has not changed is copied from the work tree. So it has the same bytes on both sides, whatever filters
/// and line ends Git applies, and a root that only such files feed is not built again.
pub(super) fn export(
    repository: &Repository,
    commit: &str,
    folder: &Path,
) -> Result<BTreeSet<PathBuf>, RevisionError> {
    let (entries, suspects) =
        rayon::join(|| repository.entries(commit), || repository.possibly_changed(commit));
    let (mut entries, suspects) = (entries?, FxHashSet::from_iter(suspects?));
    entries.retain(|entry| {
        entry.path.components().all(|part| matches!(part, Component::Normal(name) if name != ".git"))
    });
    let (copied, from_git): (Vec<&Entry>, Vec<&Entry>) = (entries.iter())
        .filter(|entry| !matches!(entry.kind, EntryKind::Submodule(_)))
        .partition(|entry| entry.kind == EntryKind::File && !suspects.contains(&entry.path));

    // Git takes the folder for a linked work tree, and so tells its remotes and its tracked files.
    let git_folder = folder.join(".git");
    fs::create_dir_all(&git_folder)?;
    fs::write(git_folder.join("HEAD"), format!("{commit}\n"))?;
    fs::write(git_folder.join("commondir"), repository.common_folder()?.as_os_str().as_encoded_bytes())?;
    copied
        .par_iter()
        .try_for_each(|entry| copy(&repository.top.join(&entry.path), &folder.join(&entry.path)))?;
    repository.check_out(
        commit,
        from_git.iter().map(|entry| entry.path.as_path()),
        &git_folder.join("index"),
        folder,
    )?;

    let differs = |path: &&PathBuf| !is_same(&repository.top.join(path), &folder.join(path));
    let mut changed: BTreeSet<PathBuf> =
        suspects.iter().filter(differs).map(|it| repository.top.join(it)).collect();
    for Entry { path, kind } in &entries {
        let (EntryKind::Submodule(commit), top) = (kind, repository.top.join(path)) else { continue };
        fs::create_dir_all(folder.join(path))?;
        if top.join(".git").exists() {
            let submodule = Repository::new(&top);
            let missing = || RevisionError::Submodule(path.display().to_string(), commit.clone());
            changed.extend(export(
                &submodule,
                &submodule.commit(commit).ok_or_else(missing)?,
                &folder.join(path),
            )?);
        }
    }
    Ok(changed)
}

/// A sparse checkout lacks some files, and the scan has already reported one that it may not read.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_file() {
        return Ok(());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    match fs::copy(from, to) {
        Err(error) if error.kind() != ErrorKind::PermissionDenied => Err(error),
        _ => Ok(()),
    }
}

fn is_same(a: &Path, b: &Path) -> bool {
    match (a.read_link().ok(), b.read_link().ok()) {
        (None, None) => {
            b.is_file() && load::bytes(a).ok().zip(load::bytes(b).ok()).is_some_and(|(a, b)| a == b)
        }
        (a, b) => a == b,
    }
}
