//! Notes what kubectl does to a document in silence; docs/expressions.md lists the kinds.

use std::sync::Arc;

use super::reading::site;
use super::text_fields::Retyped;
use crate::document::{Flags, NodeId, Overwrite, Span, Tree};
use crate::model::{Object, Remark, RemarkKind, Site, Source, mark};

/// A remark that is taken before the tree is amended, and placed once the objects exist.
pub(super) struct PendingRemark {
    kind: RemarkKind,
    pub node: NodeId,
    span: Option<Span>,
    other: Option<NodeId>,
    text: String,
    becomes: String,
    is_fixable: bool,
}

impl PendingRemark {
    fn new(kind: RemarkKind, node: NodeId, text: &str) -> Self {
        Self {
            kind,
            node,
            span: None,
            other: None,
            text: text.to_owned(),
            becomes: String::new(),
            is_fixable: false,
        }
    }

    /// `objects` are in document order.
    pub fn place(mut self, tree: &Tree, objects: &[Arc<Object>], source: &Arc<Source>) -> Remark {
        let at = |id: NodeId| {
            let before = &objects[..objects.partition_point(|object| object.root <= id)];
            match before.last().filter(|object| object.node().holds(id)) {
                Some(object) => Site::of(object, id),
                None => site(source, mark(tree.node(id))),
            }
        };
        let node = tree.node(self.node);
        if self.kind == RemarkKind::RetypedValue && node.flags().has(Flags::CONCEALED) {
            let is_boolean = matches!(self.becomes.as_str(), "true" | "false");
            self.text = node.scalar().to_owned();
            self.becomes = if is_boolean { "a boolean" } else { "a number" }.to_owned();
        }
        let place = at(self.node);
        Remark {
            kind: self.kind,
            site: Site { span: self.span.or(place.span), ..place },
            other: self.other.map(at),
            text: self.text,
            becomes: self.becomes,
            is_fixable: self.is_fixable,
        }
    }
}

pub(super) fn overwritten(tree: &Tree, overwrites: &[Overwrite]) -> Vec<PendingRemark> {
    let mut pending: Vec<PendingRemark> =
        overwrites.iter().filter_map(|overwrite| overwritten_entry(tree, *overwrite)).collect();
    // Two objects with no `---` between them: removing a key that they share would damage the first.
    let is_on_top = |remark: &PendingRemark| tree.node(remark.node).parent().is_some_and(|map| map.id() == 0);
    if pending.iter().any(|remark| is_on_top(remark) && !remark.is_fixable) {
        pending.iter_mut().for_each(|remark| remark.is_fixable &= !is_on_top(remark));
    }
    pending
}

fn overwritten_entry(tree: &Tree, overwrite: Overwrite) -> Option<PendingRemark> {
    let (lost, winner) = (tree.node(overwrite.lost), tree.node(overwrite.winner));
    if lost.parent()?.is_lost() {
        return None;
    }
    let is_same = lost.to_json() == winner.to_json();
    Some(match overwrite.merge {
        Some(_) if is_same => return None,
        Some(merge) => PendingRemark {
            other: Some(merge),
            ..PendingRemark::new(RemarkKind::MergeOverride, lost.id(), lost.key())
        },
        None => PendingRemark {
            other: Some(lost.id()),
            is_fixable: is_same,
            ..PendingRemark::new(RemarkKind::DuplicateKey, winner.id(), winner.key())
        },
    })
}

pub(super) fn retyped<'a>(tree: &'a Tree, retyped: &'a Retyped) -> impl Iterator<Item = PendingRemark> + 'a {
    let values = retyped.values.iter().map(|&id| {
        let node = tree.node(id);
        PendingRemark {
            becomes: node.scalar().to_owned(),
            ..PendingRemark::new(RemarkKind::RetypedValue, id, node.spelling())
        }
    });
    let keys = retyped.keys.iter().filter_map(|&id| {
        let node = tree.node(id);
        let remark = PendingRemark::new(RemarkKind::RetypedKey, id, tree.text()?.slice(node.key_span()?));
        Some(PendingRemark { span: node.key_span(), becomes: node.key().to_owned(), ..remark })
    });
    values.chain(keys)
}

pub(super) fn dropped(line: Span, before: Option<&Arc<Object>>, source: &Arc<Source>) -> Remark {
    Remark {
        kind: RemarkKind::DroppedContent,
        site: Site { object: before.cloned(), ..site(source, line) },
        other: None,
        text: String::new(),
        becomes: String::new(),
        is_fixable: false,
    }
}
