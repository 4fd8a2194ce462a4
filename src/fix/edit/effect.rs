//! What an edit is to do to the data, whatever the layout of the text.

use serde_json::Value;

use super::layout::is_block_scalar;
use crate::document::{Flags, Kind, Node};
use crate::scan::{Action, Edit};

/// What an edit does to a node.
#[derive(Clone, Debug)]
pub enum Effect {
    Becomes(Value),
    /// Becomes the scalar that this text stands for.
    Spelled(String),
    /// A map gains an entry, or a list an item.
    Adds(Option<String>, Value),
    Renamed(String),
    Removed,
}

/// The node that the edit changes, and how; or why it cannot be made. None for an inserted line.
pub fn effect(edit: &Edit) -> Result<Option<(Node<'_>, Effect)>, &'static str> {
    if matches!(edit.action, Action::Prepend(_)) {
        return Ok(None);
    }
    let node = edit.site.node().ok_or("the place is outside any object")?;
    let effect = match (&edit.action, edit.missing.as_slice()) {
        (Action::Set(value), [key, below @ ..]) => create(node, key, nested(below, value.clone()))?,
        (Action::Append(item), [key, below @ ..]) => {
            create(node, key, nested(below, vec![item.clone()].into()))?
        }
        (_, [_, ..]) => return Err("the field is not written here"),
        (Action::Set(value), []) => (node, Effect::Becomes(value.clone())),
        (Action::Append(item), []) => match node.kind() {
            Kind::List | Kind::Null => add(node, None, item.clone()),
            _ => return Err("the field is not a list"),
        },
        (Action::Remove, []) => removal(node)?,
        (Action::Quote, []) => match node.key_span().filter(|key| Some(*key) == edit.site.span) {
            Some(key) => {
                (node, Effect::Renamed(plain(node.tree().text().map_or("", |text| text.slice(key)))?))
            }
            None if node.is_scalar() => (node, Effect::Becomes(plain(node.spelling())?.into())),
            None => return Err("the field is not a scalar"),
        },
        (Action::ReplaceText(text), [])
            if node.is_scalar() && !node.span().is_empty() && !is_block_scalar(node) =>
        {
            if node.tree().is_json && serde_json::from_str::<Value>(text).is_err() {
                return Err("the new text is not valid in JSON");
            }
            (node, Effect::Spelled(text.clone()))
        }
        (Action::ReplaceText(_) | Action::Prepend(_), []) => return Err("the field is not a simple scalar"),
    };
    Ok(Some(effect))
}

fn nested(keys: &[String], value: Value) -> Value {
    keys.iter().rev().fold(value, |value, key| Value::from_iter([(key.clone(), value)]))
}

/// Rules take a key with a null value for missing, so the key may be there already.
fn create<'a>(parent: Node<'a>, key: &str, value: Value) -> Result<(Node<'a>, Effect), &'static str> {
    if !matches!(parent.kind(), Kind::Map | Kind::Null) {
        return Err("the field's parent is not a map");
    }
    let is_that_key = |child: &Node<'_>| child.key() == key && !child.flags().has(Flags::SHADOWED);
    Ok(match parent.written_children().find(is_that_key) {
        Some(null) => (null, Effect::Becomes(value)),
        None => add(parent, Some(key.to_owned()), value),
    })
}

fn add(parent: Node<'_>, key: Option<String>, value: Value) -> (Node<'_>, Effect) {
    let effect = match key {
        key if parent.written_children().next().is_some() => Effect::Adds(key, value),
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
