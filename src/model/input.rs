//! What a scan is given: the objects, and an account of all that was not read.

use std::sync::Arc;

use super::{Coverage, Location, Object, Site, Source};

#[derive(Debug, Default)]
pub struct Input {
    /// In a fixed order, which the findings follow.
    pub objects: Vec<Arc<Object>>,
    pub remarks: Vec<Remark>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Skipped>,
    /// Every file, stream and rendering that was read.
    pub sources: Vec<Arc<Source>>,
    /// Documents that are no Kubernetes objects.
    pub other_documents: usize,
    pub coverage: Coverage,
}

/// Input that should have been checked and could not be.
#[derive(Clone, Debug)]
pub struct Problem {
    pub message: String,
    pub location: Option<Location>,
}

impl Problem {
    /// About a file as a whole.
    pub fn in_file(file: String, message: String) -> Self {
        Self { message, location: Some(Location { file, place: None }) }
    }
}

/// Input that was left out for a reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub source: String,
    pub reason: String,
}

/// Something about the source text that kubectl passes over in silence; see docs/expressions.md.
#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub site: Site,
    pub other: Option<Site>,
    pub text: String,
    pub becomes: String,
    pub mendable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    DuplicateKey,
    MergeOverride,
    RetypedValue,
    RetypedKey,
    DroppedContent,
    NotJson,
    UnknownException,
    UnusedException,
    MalformedException,
}

impl RemarkKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::DuplicateKey => "duplicate-key",
            Self::MergeOverride => "merge-override",
            Self::RetypedValue => "retyped-value",
            Self::RetypedKey => "retyped-key",
            Self::DroppedContent => "dropped-content",
            Self::NotJson => "not-json",
            Self::UnknownException => "unknown-exception",
            Self::UnusedException => "unused-exception",
            Self::MalformedException => "malformed-exception",
        }
    }
}
