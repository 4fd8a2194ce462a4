//! One exception, and how far it reaches.

use std::cell::Cell;
use std::sync::Arc;

use super::rule_list::Named;
use crate::document::{NodeId, Span, Text};
use crate::gate::config::IgnoreEntry;
use crate::gate::name_pattern::NamePattern;
use crate::model::Site;
use crate::scan::Finding;

/// One rule, named in one place.
pub(super) struct Exception<'a> {
    pub rule: String,
    pub container: Option<NamePattern>,
    /// See [`Named::may_be_reason`].
    pub may_be_reason: bool,
    pub site: Site,
    pub scope: Scope<'a>,
    pub is_used: Cell<bool>,
    pub reach: Reach,
}

/// How much a scan can tell about an exception that silenced nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Known,
    /// Only whether it names a rule.
    Unknown,
    /// Nothing: it was read only for a trace that led to its file.
    Borrowed,
}

#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    /// A comment.
    Line {
        line: Line,
        is_above: bool,
    },
    /// An annotation. `pod` is the pod spec whose template carries it.
    Object {
        address: usize,
        pod: Option<NodeId>,
    },
    Config(&'a IgnoreEntry),
}

/// A line of a text. Texts are told apart by address, as the scan keeps them all alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Line {
    text: usize,
    pub number: usize,
}

impl Line {
    pub fn new(text: &Arc<Text>, number: usize) -> Self {
        Self { text: Arc::as_ptr(text).addr(), number }
    }

    pub fn at(text: &Arc<Text>, span: Span) -> Self {
        Self::new(text, text.position(span.start).line)
    }
}

impl<'a> Exception<'a> {
    pub fn new(Named { rule, container, may_be_reason }: Named<'_>, site: Site, scope: Scope<'a>) -> Self {
        let container = container.map(NamePattern::exact);
        Self {
            rule: rule.to_owned(),
            container,
            may_be_reason,
            site,
            scope,
            is_used: Cell::new(false),
            reach: Reach::Known,
        }
    }

    pub fn from_config(entry: &'a IgnoreEntry) -> Self {
        let named = Named { rule: &entry.rule, container: None, may_be_reason: false };
        Self {
            container: entry.container.clone(),
            ..Self::new(named, entry.site.clone(), Scope::Config(entry))
        }
    }

    /// Whether the finding is about this very exception, which cannot silence the report that it is stale.
    pub fn is_subject_of(&self, finding: &Finding) -> bool {
        let is_here =
            |site: &Site| Arc::ptr_eq(&site.source, &self.site.source) && site.span == self.site.span;
        self.site.span.is_some() && finding.site.as_ref().is_some_and(is_here)
    }
}
