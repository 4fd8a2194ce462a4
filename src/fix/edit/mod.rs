//! One edit, turned into splices of the text and a statement of what they should do to the data.

mod block;
mod flow;
mod layout;
mod scalar;
mod style;

use std::ops::Range;

use serde_json::Value;

use self::layout::{Layout, is_block_scalar, is_flow};
use self::scalar::Quotes;
use self::style::is_filled;
use crate::document::{Flags, Kind, Node, NodeId};
use crate::scan::{Action, Edit};

const UNKNOWN_LAYOUT: &str = "the place is written in a way that cannot be edited safely";

/// Bytes of the decoded text, and what takes their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}

/// What an edit does to a node.
#[derive(Clone, Debug)]
pub enum Effect {
    Becomes(Value),
    /// Becomes the scalar that this text stands for.
    Spelt(String),
    /// A map gains an entry, or a list an item.
    Gains(Option<String>, Value),
    Renamed(String),
    Removed,
}

#[derive(Debug)]
pub struct Change {
    /// In the order of the text.
    pub splices: Vec<Splice>,
    /// None for a line of text, which must leave every object as it is.
    pub effect: Option<(NodeId, Effect)>,
}

/// The node that the edit changes, and how; or why it cannot be made. None for a line of text.
pub fn effect(edit: &Edit) -> Result<Option<(Node<'_>, Effect)>, &'static str> {
    if matches!(edit.action, Action::Prepend(_)) {
        return Ok(None);
    }
    let node = edit.site.node().ok_or("the place is in no object")?;
    let effect = match (&edit.action, edit.missing.as_slice()) {
        (Action::Set(value), [key, below @ ..]) => create(node, key, nested(below, value.clone()))?,
        (Action::Append(item), [key, below @ ..]) => {
            create(node, key, nested(below, vec![item.clone()].into()))?
        }
        (_, [_, ..]) => return Err("the field is not written here"),
        (Action::Set(value), []) => (node, Effect::Becomes(value.clone())),
        (Action::Append(item), []) => match node.kind() {
            Kind::List | Kind::Null => gain(node, None, item.clone()),
            _ => return Err("the field is no list"),
        },
        (Action::Remove, []) => removal(node)?,
        (Action::Quote, []) => match node.key_span().filter(|key| Some(*key) == edit.site.span) {
            Some(key) => {
                (node, Effect::Renamed(plain(node.tree().text().map_or("", |text| text.slice(key)))?))
            }
            None if node.is_scalar() => (node, Effect::Becomes(plain(node.spelling())?.into())),
            None => return Err("the field is no scalar"),
        },
        (Action::Spell(text), [])
            if node.is_scalar() && !node.span().is_empty() && !is_block_scalar(node) =>
        {
            if node.tree().is_json && serde_json::from_str::<Value>(text).is_err() {
                return Err("the new text is not valid in JSON");
            }
            (node, Effect::Spelt(text.clone()))
        }
        (Action::Spell(_) | Action::Prepend(_), []) => return Err("the field is no simple scalar"),
    };
    Ok(Some(effect))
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

fn nested(keys: &[String], value: Value) -> Value {
    keys.iter().rev().fold(value, |value, key| Value::from_iter([(key.clone(), value)]))
}

/// A key that counts as missing may be written, with a null.
fn create<'a>(parent: Node<'a>, key: &str, value: Value) -> Result<(Node<'a>, Effect), &'static str> {
    if !matches!(parent.kind(), Kind::Map | Kind::Null) {
        return Err("the field's parent is no map");
    }
    let is_that_key = |child: &Node<'_>| child.key() == key && !child.flags().has(Flags::SHADOWED);
    Ok(match parent.written_children().find(is_that_key) {
        Some(null) => (null, Effect::Becomes(value)),
        None => gain(parent, Some(key.to_owned()), value),
    })
}

fn gain(parent: Node<'_>, key: Option<String>, value: Value) -> (Node<'_>, Effect) {
    let effect = match key {
        key if parent.written_children().next().is_some() => Effect::Gains(key, value),
        Some(key) => Effect::Becomes(nested(&[key], value)),
        None => Effect::Becomes(vec![value].into()),
    };
    (parent, effect)
}

/// Without its last child a block collection would be null, so it is written as `{}` or `[]`.
fn removal(node: Node<'_>) -> Result<(Node<'_>, Effect), &'static str> {
    let parent = node.parent().ok_or("a whole object is never removed")?;
    Ok(match parent.kind() {
        _ if parent.written_children().nth(1).is_some() => (node, Effect::Removed),
        Kind::List => (parent, Effect::Becomes(Value::Array(Vec::new()))),
        _ => (parent, Effect::Becomes(Value::Object(serde_json::Map::new()))),
    })
}

fn plain(spelling: &str) -> Result<String, &'static str> {
    if spelling.is_empty() || spelling.starts_with(['"', '\'', '|', '>']) || spelling.contains('\n') {
        return Err("the text is not a bare word on one line");
    }
    Ok(spelling.to_owned())
}

fn splices(layout: Layout<'_>, node: Node<'_>, effect: &Effect) -> Result<Vec<Splice>, &'static str> {
    let parent = node.parent().ok_or(UNKNOWN_LAYOUT);
    match effect {
        Effect::Gains(key, value) if is_flow(node) => flow::add(layout, node, key.as_deref(), value),
        Effect::Gains(key, value) => Ok(block::add(layout, node, key.as_deref(), value)),
        Effect::Removed if is_flow(parent?) => flow::remove(layout, parent?, node),
        Effect::Removed => block::remove(layout, parent?, node),
        Effect::Spelt(text) => Ok(vec![Splice::replace(node.span().range(), text)]),
        Effect::Becomes(value) => match replace_scalar(layout, node, value) {
            Some(splice) => Ok(vec![splice]),
            None if is_flow(parent?) => flow::overwrite(layout, node, value),
            None => block::overwrite(layout, node, value),
        },
        Effect::Renamed(_) => Err(UNKNOWN_LAYOUT),
    }
}

/// One scalar for another, in the same quotes.
fn replace_scalar(layout: Layout<'_>, node: Node<'_>, value: &Value) -> Option<Splice> {
    if is_filled(value) || !node.is_scalar() || node.span().is_empty() || is_block_scalar(node) {
        return None;
    }
    let quotes = match node.parent().filter(|parent| is_flow(*parent) && node.kind() != Kind::String) {
        Some(parent) => style::FlowStyle::near(layout, parent).strings,
        None => Quotes::of(node.spelling()),
    };
    Some(Splice::replace(node.span().range(), quotes.value(value)))
}

/// Only inserts, as the text at hand does not hold a Secret's value.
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
