//! What rules an edit out before it is tried.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::edit::{self, Effect};
use super::written;
use crate::disk::InputPath;
use crate::document::{Flags, Node};
use crate::model::{Object, ProblemReason, SkipReason};
use crate::scan::{Action, Edit, Fix, Report};

const SHARED: &str = "the place is shared through an alias or a merge, so the edit would reach others too";

/// Why the edit cannot be made, as far as its own place tells.
fn obstacle(edit: &Edit) -> Option<&'static str> {
    if let Some(reason) = edit.site.object.as_deref().and_then(in_object) {
        return Some(reason);
    }
    let (node, effect) = match edit::effect(edit) {
        Ok(effect) => effect?,
        Err(reason) => {
            return edit
                .site
                .node()
                .filter(|node| node.is_placeholder())
                .map(|_| PLACEHOLDER)
                .or(Some(reason));
        }
    };
    let is_replaced = !matches!(effect, Effect::Adds(..) | Effect::Renamed(_));
    let below = |flags: Flags| is_replaced && node.written_descendants().any(|node| node.flags().has(flags));
    if is_shared(node) || edit.site.node().is_some_and(is_shared) || below(Flags::ANCHORED) {
        Some(SHARED)
    } else if !matches!(edit.action, Action::Remove) && below(Flags::PLACEHOLDER) {
        Some(PLACEHOLDER)
    } else if !matches!(edit.action, Action::Quote | Action::Remove) && below(Flags::CONCEALED) {
        Some("rules do not see a Secret's values, so they cannot rewrite one")
    } else if matches!(edit.action, Action::Remove) && edit.site.node().is_some_and(has_exception) {
        Some("an ignore comment there would pass to the next field")
    } else {
        None
    }
}

const PLACEHOLDER: &str = "the value holds a placeholder that another tool fills in";

fn is_shared(node: Node<'_>) -> bool {
    node.ancestors().any(|node| node.flags().has(Flags::ALIASED | Flags::ANCHORED))
}

fn in_object(object: &Object) -> Option<&'static str> {
    let Some((holder, value)) = &object.holder else {
        let is_encrypted = object.tree.root().at(&["sops", "mac"]).is_some();
        return is_encrypted
            .then_some("the document is encrypted with SOPS, and an edit would break its checksum");
    };
    if !object.tree.shares_text_with(&holder.tree) {
        return Some("a config in a ConfigMap is edited only where it is alone in a literal block (`|`)");
    }
    is_shared(holder.tree.node(*value)).then_some(SHARED).or_else(|| in_object(holder))
}

/// A directive on one of the node's lines, or alone on the line above them.
fn has_exception(node: Node<'_>) -> bool {
    let Some(text) = node.tree().text() else { return false };
    node.tree().directives.iter().any(|directive| {
        let line = |offset: u32| text.position(offset).line;
        let (own, first) = (line(directive.start), line(node.key_span().unwrap_or(node.span()).start));
        let is_alone = text.line(own).is_some_and(|line| text.slice(line).trim_start().starts_with('#'));
        (first..=line(node.span().end)).contains(&own) || is_alone && own + 1 == first
    })
}

/// Tells the obstacle to an edit, also from what the report says about its file.
pub(super) struct Obstacles<'a> {
    /// Files of which a part could not be read.
    unread: FxHashSet<&'a InputPath>,
}

impl<'a> Obstacles<'a> {
    pub fn of(report: &'a Report) -> Self {
        // A root that does not build is no reason to take the file that declares it for a template.
        let problems = report
            .problems
            .iter()
            .filter(|it| it.reason != ProblemReason::BuildFailed)
            .filter_map(|it| it.file());
        let skipped =
            report.skipped.iter().filter(|it| it.reason == SkipReason::Template && it.object.is_none());
        Self { unread: problems.chain(skipped.filter_map(|it| it.path())).collect() }
    }

    pub fn to(&self, edit: &Edit) -> Option<&'static str> {
        let edit = match written::in_file(edit) {
            Ok(edit) => edit,
            Err(reason) => return Some(reason),
        };
        let source = &edit.site.source;
        obstacle(&edit).or_else(|| {
            let is_template = self.unread.contains(&source.path)
                && source
                    .text
                    .as_ref()
                    .is_some_and(|text| text.content.contains("{{") || text.content.contains("{%"));
            is_template.then_some("the file is a template")
        })
    }
}

/// Fills in how many findings `fix` can fix. Only a run can tell whether an edit would cause a new finding.
pub fn count(report: &mut Report) {
    let obstacles = Obstacles::of(report);
    let count = |finding: &crate::scan::Finding| match &finding.fix {
        Some(Fix::Edit(edit)) if obstacles.to(edit).is_none() => {
            (usize::from(edit.risk.is_none()), usize::from(edit.risk.is_some()))
        }
        _ => (0, 0),
    };
    let add = |a: (usize, usize), b: (usize, usize)| (a.0 + b.0, a.1 + b.1);
    // A few findings do not pay for starting the threads.
    let (safe, risky) = match report.findings.len() {
        ..256 => report.findings.iter().map(count).fold((0, 0), add),
        _ => report.findings.par_iter().with_min_len(256).map(count).reduce(|| (0, 0), add),
    };
    (report.summary.fixable, report.summary.fixable_unsafely) = (safe, risky);
}
