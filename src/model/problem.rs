//! Input that should have been checked and could not be.

use serde::Serialize;

use super::{Location, Root};
use crate::disk::InputPath;

/// Any problem makes the exit code 2.
#[derive(Clone, Debug)]
pub struct Problem {
    pub reason: ProblemReason,
    /// It may have several lines, each a sentence.
    pub message: String,
    pub location: Option<Location>,
    /// The one namespace that the unread input is known to belong to.
    pub namespace: Option<String>,
    /// The root that is broken.
    pub root: Option<Root>,
}

/// JSON shows these names as a problem's `code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemReason {
    /// A path is missing, too large, or may not be read.
    Unreadable,
    /// The text is no YAML or JSON.
    Syntax,
    /// kubectl or the API server would refuse the object.
    InvalidObject,
    /// A template was named as if it were a manifest.
    Template,
    /// A root is broken, or a chart that was named does not render.
    BuildFailed,
    /// A cluster could not be reached or read.
    Cluster,
    /// This machine lacks a program or a temporary folder.
    Machine,
    RuleFailed,
    /// A report, a baseline or a fixed file could not be written.
    NotWritten,
    /// Nothing was checked, or skipped input holds objects.
    NotJudged,
    /// A bug in this program.
    Panic,
}

impl Problem {
    pub fn new(reason: ProblemReason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), location: None, namespace: None, root: None }
    }

    /// About a file as a whole.
    pub fn in_file(reason: ProblemReason, file: &InputPath, message: impl Into<String>) -> Self {
        Self::new(reason, message).at(Some(file.clone().into()))
    }

    pub fn at(self, location: Option<Location>) -> Self {
        Self { location, ..self }
    }

    pub fn in_namespace(self, namespace: Option<&str>) -> Self {
        Self { namespace: namespace.map(str::to_owned), ..self }
    }

    pub fn message_on_one_line(&self) -> String {
        self.message.replace('\n', " ")
    }

    pub fn file(&self) -> Option<&InputPath> {
        self.location.as_ref().map(|location| &location.file)
    }
}
