//! The files that a build may read: a repository's, or the copies in a Flux artifact.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::unbuilt::Unbuilt;
use crate::disk::paths;
use crate::source::files::entries::{self, EntryKind};
use crate::source::files::layout::KUSTOMIZATION_FILES;
use crate::source::files::load;

#[derive(Debug)]
pub struct Checkout {
    /// Resolved.
    pub top: PathBuf,
    /// Without Git, nothing says where the project ends.
    pub is_git: bool,
    /// For an artifact: each file by the path that it has below `top`, and the file that it is a copy of.
    copies: Option<BTreeMap<PathBuf, PathBuf>>,
    tracked_though_ignored: OnceLock<Vec<PathBuf>>,
}

pub enum Found {
    /// Where it is read from, with links resolved.
    File(PathBuf),
    Folder(PathBuf),
}

impl Checkout {
    pub fn new(top: &Path) -> Arc<Self> {
        let is_git = top.join(".git").exists();
        Arc::new(Self { top: top.to_owned(), is_git, copies: None, tracked_though_ignored: OnceLock::new() })
    }

    pub fn artifact(top: &Path, copies: BTreeMap<PathBuf, PathBuf>) -> Arc<Self> {
        Arc::new(Self {
            top: top.to_owned(),
            is_git: true,
            copies: Some(copies),
            tracked_though_ignored: OnceLock::new(),
        })
    }

    pub fn is_artifact(&self) -> bool {
        self.copies.is_some()
    }

    /// What `reference` leads to from the folder. It may lie outside: ask [`Self::find`] if that matters.
    pub fn locate(&self, folder: &Path, reference: &str) -> Result<Found, Unbuilt> {
        let path = join(folder, reference);
        let missing = |why: &str| Unbuilt::broken(format!("`{reference}`: {why}"));
        if let Some(copies) = &self.copies {
            return match copies.range(path.clone()..).next().filter(|(first, _)| first.starts_with(&path)) {
                Some((first, original)) if *first == path => Ok(Found::File(original.clone())),
                Some(_) => Ok(Found::Folder(path)),
                None => Err(missing("no such file or folder in the artifact")),
            };
        }
        match path.canonicalize() {
            Ok(target) if target.is_dir() => Ok(Found::Folder(target)),
            Ok(target) => Ok(Found::File(target)),
            Err(_) if self.is_git && !path.starts_with(&self.top) => Err(Unbuilt::outside(reference)),
            Err(error) => Err(missing(&load::explain(&error))),
        }
    }

    pub fn find(&self, folder: &Path, reference: &str) -> Result<Found, Unbuilt> {
        let found = self.locate(folder, reference)?;
        if found.path().starts_with(&self.top) { Ok(found) } else { Err(Unbuilt::outside(reference)) }
    }

    pub fn find_file(&self, folder: &Path, reference: &str) -> Result<PathBuf, Unbuilt> {
        match self.find(folder, reference)? {
            Found::File(file) => Ok(file),
            Found::Folder(_) => Err(Unbuilt::broken(format!("`{reference}` is a folder, not a file"))),
        }
    }

    /// The name of the folder's kustomization file.
    pub fn kustomization_in(&self, folder: &Path) -> Option<&'static str> {
        let is_file =
            |path: PathBuf| self.copies.as_ref().map_or_else(|| path.is_file(), |it| it.contains_key(&path));
        KUSTOMIZATION_FILES.into_iter().find(|name| is_file(folder.join(name)))
    }

    /// In order, and without those that Git ignores, which no controller gets to see.
    pub fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        if let Some(copies) = &self.copies {
            let files = copies.range(folder.to_owned()..).map(|(path, _)| path);
            return files.take_while(|path| path.starts_with(folder)).cloned().collect();
        }
        let tracked = self.tracked_though_ignored.get_or_init(|| entries::tracked_though_ignored(&self.top));
        let (entries, _) = entries::below(folder, Some(tracked), |_| true);
        let mut files: Vec<_> =
            entries.into_iter().filter(|it| it.kind == EntryKind::File).map(|it| it.path).collect();
        files.sort_unstable();
        files
    }
}

impl Found {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Folder(path) => path,
        }
    }
}

/// As Go joins paths: `..` is taken away before any link is followed.
pub fn join(folder: &Path, reference: &str) -> PathBuf {
    paths::tidy(&folder.join(reference), |_| false)
}
