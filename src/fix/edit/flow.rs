//! Edits among the children of a map or list in brackets, JSON included.

use serde_json::Value;

use super::layout::{Layout, end_of, own_children, start_of};
use super::splice::{Splice, UNKNOWN_LAYOUT};
use super::style::FlowStyle;
use crate::document::Node;

/// Adds an entry, or without a key an item, after the last.
pub fn add(
    layout: Layout<'_>,
    parent: Node<'_>,
    key: Option<&str>,
    value: &Value,
) -> Result<Vec<Splice>, &'static str> {
    let style = FlowStyle::near(layout, parent);
    let closer = closer(layout, parent)?;
    let last = own_children(parent).last().map_or(parent.span().start as usize, start_of);
    let end = last_token_end(layout, parent, last, closer);
    let (comma, trailing) = match layout.slice(0..end).chars().next_back() {
        Some(',') => ("", ","),
        // To kubectl, `a:,` is one word.
        Some(':') => (" ,", ""),
        _ => (",", ""),
    };
    let indent = layout.indentation(last);
    if layout.starts_line(last) && !layout.is_one_line(end..closer) {
        let entry = style.entry(key, value, Some(indent));
        let line = Splice::insert(layout.line_end(end), format!("\n{indent}{entry}{trailing}"));
        return Ok(vec![Splice::insert(end, comma), line]);
    }
    let spread =
        (layout.starts_line(end - 1) && !layout.is_one_line(last..end)).then(|| layout.indentation(end));
    Ok(vec![Splice::insert(
        end,
        format!("{comma}{}{}{trailing}", style.space, style.entry(key, value, spread)),
    )])
}

/// Gives a child another value, whatever it had.
pub fn overwrite(layout: Layout<'_>, node: Node<'_>, value: &Value) -> Result<Vec<Splice>, &'static str> {
    let style = FlowStyle::near(layout, node);
    let indent = layout.indentation(start_of(node));
    let text = style.value(value, layout.starts_line(start_of(node)).then_some(indent));
    if node.span().is_empty() {
        let key_end = node.key_span().ok_or(UNKNOWN_LAYOUT)?.end as usize;
        let next = layout.next_token(key_end);
        return Ok(vec![match layout.rest(next).starts_with(':') {
            true => Splice::insert(next + 1, format!(" {text}")),
            false => Splice::insert(key_end, format!(": {text}")),
        }]);
    }
    let (mut splices, has_comments) = layout.clear(node, node.span().range(), &text, indent);
    if has_comments {
        splices.push(Splice::insert(end_of(node), format!("\n{indent}")));
    }
    Ok(splices)
}

/// Removes a child that has a sibling, and one comma.
pub fn remove(layout: Layout<'_>, parent: Node<'_>, node: Node<'_>) -> Result<Vec<Splice>, &'static str> {
    let start = start_of(node);
    let mut end = end_of(node).max(node.key_span().map_or(0, |key| key.end as usize));
    if node.span().is_empty() && layout.rest(layout.next_token(end)).starts_with(':') {
        end = layout.next_token(end) + 1;
    }
    let next = layout.next_token(end);
    if layout.rest(next).starts_with(',') {
        return Ok(cut(layout, node, start, layout.skip_blanks(next + 1)));
    }
    let before = own_children(parent).map(start_of).take_while(|at| *at < start).last();
    let after_comma = last_token_end(layout, parent, before.unwrap_or(parent.span().start as usize), start);
    if !layout.slice(0..after_comma).ends_with(',') {
        return Err(UNKNOWN_LAYOUT);
    }
    if layout.comments(parent, after_comma..end).is_empty()
        && layout.next_token(end) == layout.skip_blanks(end)
    {
        return Ok(vec![Splice::replace(after_comma - 1..end, "")]);
    }
    let mut splices = vec![Splice::replace(after_comma - 1..after_comma, "")];
    splices.extend(cut(layout, node, start, layout.skip_blanks(end)));
    Ok(splices)
}

/// Deletes all but the comments, and the line if nothing is left on it.
fn cut(layout: Layout<'_>, node: Node<'_>, start: usize, end: usize) -> Vec<Splice> {
    let indent = layout.indentation(start);
    let (mut splices, has_comments) = layout.clear(node, start..end, "", indent);
    let ends_line = layout.ends_line(end);
    match splices.first_mut() {
        Some(first) if has_comments => {
            if !layout.slice(0..start).ends_with([' ', '\t', '\n']) {
                first.text.push(' ');
            }
            splices.extend((!ends_line).then(|| Splice::insert(end, format!("\n{indent}"))));
        }
        Some(only) if ends_line && layout.starts_line(start) => {
            only.range = layout.line_start(start)..layout.next_line(end).unwrap_or(end);
        }
        Some(only) if ends_line => only.range.start = layout.slice(0..start).trim_end().len(),
        Some(only) if layout.rest(end).starts_with('#') && !layout.starts_line(start) => {
            *only = Splice::replace(layout.slice(0..start).trim_end().len()..end, " ");
        }
        _ => {}
    }
    splices
}

/// The pair in `[a: b]` is a map without brackets.
fn closer(layout: Layout<'_>, parent: Node<'_>) -> Result<usize, &'static str> {
    let is_bracketed = layout.slice(parent.span().range()).starts_with(['{', '[']);
    if is_bracketed { Ok(end_of(parent) - 1) } else { Err(UNKNOWN_LAYOUT) }
}

/// Just past the last character of `from..to` that is neither white space nor part of a comment.
fn last_token_end(layout: Layout<'_>, parent: Node<'_>, from: usize, to: usize) -> usize {
    let trimmed = |end: usize| layout.slice(0..end).trim_end_matches([' ', '\t', '\r', '\n']).len();
    let comments = layout.comments(parent, from..to);
    comments
        .iter()
        .rev()
        .fold(trimmed(to), |end, comment| if comment.end >= end { trimmed(comment.start) } else { end })
}
