//! Which parts of an object's scalars are secret, and where they are written.

use std::ops::Range;

use super::names::{can_be_secret, is_secret_field, is_secret_setting};
use super::patterns::{self, attached_password, is_secret_flag};
use super::ranges::merged;
use super::secret::secret_data_in;
use super::values::Values;
use crate::document::{Flags, Kind, Node, NodeId};

/// The secret bytes of each scalar that has any, in document order.
pub(super) fn secret_fields(object: Node<'_>, secret_values: &Values) -> Vec<(NodeId, Vec<Range<usize>>)> {
    let secret_data: Vec<Node<'_>> = secret_data_in(object).collect();
    let is_in_secret = |node: Node<'_>| {
        let before = &secret_data[..secret_data.partition_point(|data| data.id() <= node.id())];
        node.flags().has(Flags::CONCEALED) || before.last().is_some_and(|data| data.holds(node.id()))
    };
    let secret_parts = |node: Node<'_>| {
        let value = node.scalar();
        if is_in_secret(node) || is_named_secret(node) && can_be_secret(value) {
            return std::iter::once(0..value.len()).collect();
        }
        let mut ranges = patterns::find(value);
        if !secret_values.is_empty() {
            ranges.extend(secret_values.find(value, is_setting(node)));
        }
        if value.starts_with("-p") && attached_password(value, program_of(node)).is_some() {
            ranges.push(2..value.len());
        }
        merged(ranges)
    };
    let scalars = object.written_descendants().filter(|node| !node.scalar().is_empty());
    scalars.map(|node| (node.id(), secret_parts(node))).filter(|(_, ranges)| !ranges.is_empty()).collect()
}

/// Whether the scalar's name says that it is a secret.
pub(super) fn is_named_secret(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    if parent.kind() == Kind::List {
        let previous = node.tree().node(node.id() - 1).scalar();
        let follows_flag = || previous.starts_with('-') && is_secret_flag(previous, program_of(node));
        return is_secret_field(parent.key()) || !node.scalar().starts_with('-') && follows_flag();
    }
    if node.has_key("value") {
        return parent
            .written_children()
            .any(|entry| entry.has_key("name") && is_secret_setting(entry.scalar()));
    }
    match parent.key() {
        "labels" | "matchLabels" | "selector" | "nodeSelector" => false,
        "data" | "binaryData" | "annotations" | "env" => is_secret_setting(node.key()),
        _ => is_secret_field(node.key()),
    }
}

/// The first word of the command that this argument belongs to.
fn program_of(argument: Node<'_>) -> &str {
    let list = argument.parent();
    let command = list.and_then(|list| list.parent()?.get("command")).or(list);
    command.and_then(|command| command.children().next()).map_or("", Node::scalar)
}

/// Whether the scalar is free text for a program, where Kubernetes' own fields hold names, numbers and keywords.
fn is_setting(node: Node<'_>) -> bool {
    node.has_key("value")
        || node.parent().is_some_and(|parent| {
            matches!(parent.key(), "args" | "command" | "data" | "binaryData" | "annotations")
        })
}

/// Where these ranges of a scalar's value are written. If escapes or folding hide that, it is the whole scalar.
pub(super) fn source_spans(node: Node<'_>, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let Some(text) = node.tree().text() else { return Vec::new() };
    let (span, value) = (node.spelled_at().range(), node.scalar());
    let written = text.content.get(span.clone()).unwrap_or_default();
    let mut cursor = match written.as_bytes().first() {
        Some(b'|' | b'>') => written.find('\n').unwrap_or(0),
        Some(b'"' | b'\'') => 1,
        _ => 0,
    };
    let (mut spans, mut line_start, mut ranges) = (Vec::new(), 0, ranges);
    for line in value.split('\n') {
        let Some(offset) = written[cursor..].find(line).filter(|_| !node.flags().has(Flags::CONCEALED))
        else {
            return vec![span];
        };
        let (start, line_end) = (span.start + cursor + offset, line_start + line.len());
        ranges = &ranges[ranges.partition_point(|range| range.end <= line_start)..];
        let on_line = ranges.iter().take_while(|range| range.start < line_end);
        spans.extend(on_line.map(|range| {
            start + range.start.saturating_sub(line_start)..start + range.end.min(line_end) - line_start
        }));
        (cursor, line_start) = (cursor + offset + line.len(), line_end + 1);
    }
    spans
}
