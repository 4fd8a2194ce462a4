//! Edits among the children of a block map or list.

use serde_json::Value;

use super::layout::{Layout, end_of, is_block_scalar, own_children, start_of};
use super::splice::{Splice, UNKNOWN_LAYOUT};
use super::style::{BlockStyle, is_filled};
use crate::document::{Flags, Kind, Node};

/// Adds an entry, or without a key an item, after the last.
pub fn add(layout: Layout<'_>, parent: Node<'_>, key: Option<&str>, value: &Value) -> Vec<Splice> {
    let (style, column) = (BlockStyle::near(layout, parent), column_of(layout, parent));
    let text = key.map_or_else(|| style.item(value, column), |key| style.entry(key, value, column));
    let indent = " ".repeat(column);
    let end = end_of_lines(layout, parent, column);
    // A line break after a block scalar that ends the file would become part of its value.
    if layout.next_line(end).is_none()
        && key.is_some()
        && last_block_scalar(parent).is_some()
        && let Some(last) = own_children(parent).last().map(start_of)
    {
        return vec![if layout.starts_line(last) {
            Splice::insert(layout.above_comments(last, column), format!("{indent}{text}\n"))
        } else {
            Splice::insert(last, format!("{text}\n{indent}"))
        }];
    }
    vec![Splice::insert(end, format!("\n{indent}{text}"))]
}

/// Gives a child another value, whatever it had.
pub fn overwrite(layout: Layout<'_>, node: Node<'_>, value: &Value) -> Result<Vec<Splice>, &'static str> {
    let parent = node.parent().ok_or(UNKNOWN_LAYOUT)?;
    let (style, column) = (BlockStyle::near(layout, parent), column_of(layout, parent));
    let indent = " ".repeat(column);
    let start = indicator(layout, parent, node)? + 1;
    let end = if node.span().is_empty() { start } else { end_of(node) };
    // A comment after the value must not run into one from within it.
    let end = if layout.comments(node, start..end).is_empty() { end } else { layout.line_end(end) };
    let text = match parent.kind() {
        Kind::Map => style.after_colon(value, column),
        _ => style.item(value, column).split_off(1),
    };
    if parent.kind() == Kind::List || !is_filled(value) {
        return Ok(layout.clear(node, start..end, &text, &indent).0);
    }
    // The lines go below the key's line, so that a comment there stays with the key.
    let (mut splices, has_comments) = layout.clear(node, start..end, "", &indent);
    if let Some(first) = splices.first_mut().filter(|_| has_comments) {
        first.text.push(' ');
    }
    splices.push(Splice::insert(layout.line_end(end), text));
    Ok(splices)
}

/// Removes a child that has a sibling.
pub fn remove(layout: Layout<'_>, parent: Node<'_>, node: Node<'_>) -> Result<Vec<Splice>, &'static str> {
    let indicator = indicator(layout, parent, node)?;
    let start = if parent.kind() == Kind::Map { start_of(node) } else { indicator };
    let end = layout.line_end(if node.span().is_empty() { indicator } else { end_of(node) });
    let (splices, has_comments) = layout.clear(node, start..end, "", &" ".repeat(layout.column(start)));
    if has_comments {
        return Ok(splices);
    }
    let line = layout.line_start(start);
    let range = match layout.next_line(end) {
        // The first key of a list item: the next one moves up to the dash, unless a comment is in between.
        Some(next) if !layout.starts_line(start) => {
            let following = layout.skip_blanks(next);
            let after_dash = layout.slice(0..start).trim_end().len();
            if layout.next_token(following) == following { start..following } else { after_dash..end }
        }
        // The blank lines that follow would join the value above.
        Some(_) if previous(parent, node).is_some_and(keeps_blank_lines) => {
            line..layout.line_start(end + layout.rest(end).len() - layout.rest(end).trim_start().len())
        }
        Some(next) => line..next,
        None if previous(parent, node).and_then(last_block_scalar).is_some() => line..end,
        None => layout.slice(0..line).trim_end_matches(['\r', '\n']).len()..end,
    };
    Ok(vec![Splice::replace(range, "")])
}

/// The column of a map's keys or a list's dashes.
fn column_of(layout: Layout<'_>, parent: Node<'_>) -> usize {
    let line_of_last = own_children(parent).filter_map(Node::key_span).last().map(|key| key.start as usize);
    layout.column(line_of_last.filter(|at| layout.starts_line(*at)).unwrap_or(parent.span().start as usize))
}

/// The colon or the dash that introduces a child.
fn indicator(layout: Layout<'_>, parent: Node<'_>, node: Node<'_>) -> Result<usize, &'static str> {
    let (at, sign) = match node.key_span() {
        Some(key) => (layout.next_token(key.end as usize), ':'),
        None => {
            let mut at = parent.span().start as usize;
            for item in parent.written_children().take_while(|item| item.id() != node.id()) {
                at = layout.next_token(end_of(item).max(at + 1));
            }
            (at, '-')
        }
    };
    if layout.rest(at).starts_with(sign) { Ok(at) } else { Err(UNKNOWN_LAYOUT) }
}

fn previous<'a>(parent: Node<'a>, node: Node<'_>) -> Option<Node<'a>> {
    own_children(parent).take_while(|child| child.id() != node.id()).last()
}

fn last_block_scalar(node: Node<'_>) -> Option<Node<'_>> {
    std::iter::successors(Some(node), |node| own_children(*node).last())
        .take_while(|node| !node.flags().has(Flags::ALIASED))
        .find(|node| is_block_scalar(*node))
}

/// Whether the node ends in a block scalar with `+` in its header.
fn keeps_blank_lines(node: Node<'_>) -> bool {
    let header = last_block_scalar(node).and_then(|scalar| scalar.spelling().split_whitespace().next());
    header.is_some_and(|header| header.contains('+'))
}

/// The end of the last line that belongs to the last child. Comments that are indented below it do, and so do the
/// blank lines that a block scalar keeps.
fn end_of_lines(layout: Layout<'_>, parent: Node<'_>, column: usize) -> usize {
    let mut end = layout.line_end(end_of(parent));
    let mut at = end;
    while let Some(next) = layout.next_line(at).filter(|next| !layout.rest(*next).is_empty()) {
        at = layout.line_end(next);
        let is_deeper = layout.indentation(next).len() > column;
        match layout.line(next).trim_start() {
            "" if is_deeper && last_block_scalar(parent).is_some() || keeps_blank_lines(parent) => end = at,
            "" => {}
            text if is_deeper && text.starts_with('#') => end = at,
            _ => break,
        }
    }
    end
}
