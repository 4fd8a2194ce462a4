//! Why the old state cannot be had.

use crate::program::{Failure, error_message};

const DEEPEN: &str = "fetch the history with `git fetch --unshallow`; in GitHub Actions give the checkout \
                      `fetch-depth: 0`, and in GitLab CI set `GIT_DEPTH: 0`";

/// Each message names the way out.
#[derive(Debug, thiserror::Error)]
pub enum RevisionError {
    #[error("--since needs a Git repository, and {0} is in none")]
    NoRepository(String),
    #[error("--since compares one repository, and {0} lies outside it; scan that on its own")]
    OtherRepository(String),
    #[error("--since cannot tell what {0} held before; give it as a file of the repository")]
    Stream(String),
    #[error("--since {0}: Git knows no such commit. {1}")]
    Unknown(String, String),
    #[error("--since {0}: this is a shallow clone, and it lacks that commit; {DEEPEN}")]
    NotInShallowClone(String),
    #[error(
        "--since {0}: this is a shallow clone, and it lacks the commit at which HEAD branched off; {DEEPEN}"
    )]
    NoMergeBaseInShallowClone(String),
    #[error(
        "--since {0}: it has no history in common with HEAD; name a commit or a branch that HEAD comes from"
    )]
    Unrelated(String),
    #[error("--since {0}: the repository has no commit yet; scan without --since")]
    NoCommit(String),
    #[error("--since: the submodule {0} lacks its old commit {1}; run `git -C {0} fetch origin {1}`")]
    Submodule(String, String),
    #[error("--since needs Git, and {0}")]
    Git(String),
    #[error("--since: the old revision cannot be written to a temporary folder: {0}")]
    Scratch(#[from] std::io::Error),
}

impl From<Failure> for RevisionError {
    fn from(failure: Failure) -> Self {
        Self::Git(match failure {
            Failure::Failed(stderr) => format!("that fails: {}", error_message(&stderr, |message| message)),
            Failure::NotInstalled(_) => format!("{failure}; install it"),
            other => format!("that fails: {other}"),
        })
    }
}
