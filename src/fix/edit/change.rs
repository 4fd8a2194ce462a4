//! Turns an edit into splices of the text.

use std::ops::Range;

use serde_json::Value;

use super::effect::{Effect, effect};
use super::layout::{Layout, is_block_scalar, is_flow};
use super::scalar::Quotes;
use super::splice::{Splice, UNKNOWN_LAYOUT};
use super::style::{FlowStyle, is_filled};
use super::{block, flow};
use crate::document::{Kind, Node, NodeId};
use crate::scan::{Action, Edit};

#[derive(Debug)]
pub struct Change {
    /// In the order of the text.
    pub splices: Vec<Splice>,
    /// None for an inserted line such as `---`, which must leave every object as it is.
    pub effect: Option<(NodeId, Effect)>,
}

pub fn change(edit: &Edit) -> Result<Change, &'static str> {
    let layout = Layout(edit.site.source.text.as_ref().ok_or(UNKNOWN_LAYOUT)?);
    let effect = effect(edit)?;
    let mut splices = match (&edit.action, &effect) {
        (Action::Prepend(line), _) => vec![prepend(layout, edit, line)?],
        (_, None) => return Err(UNKNOWN_LAYOUT),
        (Action::Quote, Some((node, effect))) => {
            let key = node.key_span().filter(|_| matches!(effect, Effect::Renamed(_)));
            quote(layout, key.unwrap_or(node.span()).range())
        }
        (_, Some((node, effect))) => splices(layout, *node, effect)?,
    };
    splices.retain(|splice| !splice.range.is_empty() || !splice.text.is_empty());
    for splice in splices.iter_mut().filter(|splice| splice.text.contains('\n')) {
        splice.text = splice.text.replace('\n', layout.line_break(splice.range.start));
    }
    Ok(Change { splices, effect: effect.map(|(node, effect)| (node.id(), effect)) })
}

fn splices(layout: Layout<'_>, node: Node<'_>, effect: &Effect) -> Result<Vec<Splice>, &'static str> {
    let parent = node.parent().ok_or(UNKNOWN_LAYOUT);
    match effect {
        Effect::Adds(key, value) if is_flow(node) => flow::add(layout, node, key.as_deref(), value),
        Effect::Adds(key, value) => Ok(block::add(layout, node, key.as_deref(), value)),
        Effect::Removed if is_flow(parent?) => flow::remove(layout, parent?, node),
        Effect::Removed => block::remove(layout, parent?, node),
        Effect::Spelled(text) => Ok(vec![Splice::replace(node.span().range(), text)]),
        Effect::Becomes(value) => match replace_scalar(layout, node, value) {
            Some(splice) => Ok(vec![splice]),
            None if is_flow(parent?) => flow::overwrite(layout, node, value),
            None => block::overwrite(layout, node, value),
        },
        Effect::Renamed(_) => Err(UNKNOWN_LAYOUT),
    }
}

/// Replaces a scalar with another, in the same kind of quotes.
fn replace_scalar(layout: Layout<'_>, node: Node<'_>, value: &Value) -> Option<Splice> {
    if is_filled(value) || !node.is_scalar() || node.span().is_empty() || is_block_scalar(node) {
        return None;
    }
    let quotes = match node.parent().filter(|parent| is_flow(*parent) && node.kind() != Kind::String) {
        Some(parent) => FlowStyle::near(layout, parent).strings,
        None => Quotes::of(node.spelling()),
    };
    Some(Splice::replace(node.span().range(), quotes.value(value)))
}

/// Inserts the quotes and does not rewrite the value, because the tree does not hold the value of a Secret.
fn quote(layout: Layout<'_>, range: Range<usize>) -> Vec<Splice> {
    let escapes = layout.slice(range.clone()).match_indices(['"', '\\']);
    let mut splices = vec![Splice::insert(range.start, "\"")];
    splices.extend(escapes.map(|(offset, _)| Splice::insert(range.start + offset, "\\")));
    splices.push(Splice::insert(range.end, "\""));
    splices
}

fn prepend(layout: Layout<'_>, edit: &Edit, line: &str) -> Result<Splice, &'static str> {
    let at = edit.site.span().ok_or(UNKNOWN_LAYOUT)?.start as usize;
    let before = layout.slice(layout.line_start(at)..at);
    Ok(match line.starts_with("---") {
        true if layout.starts_line(at) => {
            Splice::insert(layout.above_comments(at, before.len()), format!("{line}\n"))
        }
        true => Splice::insert(at, format!("\n{line}\n")),
        false => Splice::insert(layout.line_start(at), format!("{}{line}\n", layout.indentation(at))),
    })
}
