//! The pieces of work that the paths of a request come to.

use std::path::PathBuf;
use std::sync::Arc;

use crate::disk::InputPath;
use crate::model::{FileContext, Problem, Skipped};

pub(super) enum Task {
    File(File),
    /// A pipe, or stdin if it has no path.
    Stream {
        name: InputPath,
        path: Option<PathBuf>,
    },
    Chart(Chart),
    Problem(Problem),
    Skipped(Skipped),
}

pub(super) struct File {
    pub path: InputPath,
    /// Absolute, with links resolved.
    pub target: PathBuf,
    pub folder: Arc<PathBuf>,
    pub context: FileContext,
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub path: InputPath,
    /// The folder or archive: absolute, with links resolved.
    pub target: PathBuf,
    /// It was given on the command line, or one of its files was.
    pub is_named: bool,
}

impl Task {
    /// What the task is about. Of two tasks about the same, one is done.
    pub fn key(&self) -> Option<PathBuf> {
        let of = |path: &InputPath| path.absolute().map(PathBuf::from);
        match self {
            Self::File(File { target, .. }) | Self::Chart(Chart { target, .. }) => Some(target.clone()),
            Self::Stream { path, .. } => Some(path.clone().unwrap_or("-".into())),
            Self::Problem(problem) => of(problem.file()?),
            Self::Skipped(skipped) => of(skipped.path()?),
        }
    }
}
