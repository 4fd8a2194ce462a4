//! What the steps that read one source share.

use std::sync::Arc;

use super::Options;
use crate::document::{Node, NodeId, Span};
use crate::model::{Object, Pod, Problem, ProblemReason, Site, Source, Type, WorkloadKinds};

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub workloads: &'a WorkloadKinds,
    /// For objects that name none.
    pub namespace: Option<&'a str>,
    /// Tells the objects that are reported on from those that are only evidence.
    pub reports: &'a (dyn Fn(&Object) -> bool + Sync),
}

impl<'a> Reading<'a> {
    pub fn under(options: &Options<'a>) -> Self {
        Self { workloads: options.workloads, namespace: options.namespace, reports: &|_| true }
    }
}

/// An object whose tree is still being checked and amended.
pub(super) struct Candidate {
    pub root: NodeId,
    pub api_version: String,
    pub kind: String,
    pub is_built_in: bool,
    pub known_type: Option<&'static Type>,
    pub pods: Vec<Pod>,
}

/// Why kubectl or the API server would not take an object.
pub(super) struct Refusal {
    pub at: NodeId,
    pub message: String,
}

impl Refusal {
    pub fn new(at: Node<'_>, message: impl Into<String>) -> Self {
        Self { at: at.id(), message: message.into() }
    }
}

pub(super) fn problem(reason: ProblemReason, source: &Arc<Source>, span: Span, message: String) -> Problem {
    Problem::new(reason, message).at(site(source, span).location())
}

/// A place in the text, outside any object.
pub(super) fn site(source: &Arc<Source>, span: Span) -> Site {
    Site::in_text(source, Some(span))
}
