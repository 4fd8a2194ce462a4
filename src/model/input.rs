//! What a scan is given: the objects, and a record of all that was not read.

use std::sync::Arc;

use super::{Coverage, Object, Problem, Roots, Site, SkipReason, Skipped, Source};

#[derive(Clone, Debug, Default)]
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
    pub roots: Roots,
}

impl Input {
    /// Input that should have been checked and could not be.
    pub fn add_problem(&mut self, problem: Problem) {
        self.coverage.add_gap(problem.namespace.as_deref());
        self.problems.push(problem);
    }

    pub fn add_skipped(&mut self, skipped: Skipped) {
        if skipped.reason != SkipReason::UnknownKind {
            self.coverage.add_gap(skipped.namespace.as_deref());
        }
        self.skipped.push(skipped);
    }

    pub fn append(&mut self, mut other: Self) {
        self.objects.append(&mut other.objects);
        self.remarks.append(&mut other.remarks);
        self.problems.append(&mut other.problems);
        self.skipped.append(&mut other.skipped);
        self.sources.append(&mut other.sources);
        self.other_documents += other.other_documents;
        self.coverage.has_gaps |= other.coverage.has_gaps;
        self.coverage.namespaces_with_gaps.append(&mut other.coverage.namespaces_with_gaps);
        self.coverage.listings.append(&mut other.coverage.listings);
        self.coverage.requested_apis = other.coverage.requested_apis.or(self.coverage.requested_apis.take());
    }
}

impl From<Problem> for Input {
    fn from(problem: Problem) -> Self {
        let mut input = Self::default();
        input.add_problem(problem);
        input
    }
}

impl From<Skipped> for Input {
    fn from(skipped: Skipped) -> Self {
        let mut input = Self::default();
        input.add_skipped(skipped);
        input
    }
}

/// Something about the source text that kubectl passes over in silence; see docs/expressions.md.
#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub site: Site,
    pub other: Option<Site>,
    pub text: String,
    pub becomes: String,
    /// Rules call it `mendable`.
    pub is_fixable: bool,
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
