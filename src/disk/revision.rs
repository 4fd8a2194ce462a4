//! An older revision that has been written to a scratch folder.

use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Revision {
    /// In full.
    pub commit: String,
    pub scratch: PathBuf,
    /// The folder that `scratch` stands for.
    pub work_tree: PathBuf,
}

impl Revision {
    pub fn in_scratch(&self, path: &Path) -> PathBuf {
        moved(path, &self.work_tree, &self.scratch)
    }

    pub fn in_work_tree(&self, path: &Path) -> PathBuf {
        moved(path, &self.scratch, &self.work_tree)
    }
}

/// The start of a commit's id, as Git shows it.
pub fn short_commit(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

fn moved(path: &Path, from: &Path, to: &Path) -> PathBuf {
    path.strip_prefix(from)
        .map_or_else(|_| path.to_owned(), |below| to.components().chain(below.components()).collect())
}
