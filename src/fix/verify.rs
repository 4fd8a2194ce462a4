//! Compares a file that was read back with what its edits should have made of it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::batch::Candidate;
use super::edit::Effect;
use crate::document::{self, Encoding, Flags, Kind, Node, NodeId, Text};
use crate::model::Object;

/// For each object of `after`, the same object in `before`; none for one that an inserted `---` brought in.
/// The error lists the objects that came out wrong, and is empty if it is not known which.
pub fn match_objects<'a>(
    before: &[&'a Arc<Object>],
    after: &[Arc<Object>],
    edits: &[&Candidate<'_>],
) -> Result<Vec<Option<&'a Arc<Object>>>, Vec<&'a Arc<Object>>> {
    let mut expected = FxHashMap::<*const Object, Expected<'_>>::default();
    for edit in edits {
        let (Some((node, effect)), Some(object)) = (&edit.change.effect, edit.object()) else { continue };
        expected.entry(Arc::as_ptr(object)).or_default().effects.insert(*node, effect);
        if let Some((holder, value)) = &object.holder {
            expected.entry(Arc::as_ptr(holder)).or_default().configs.push(*value);
        }
    }
    let adds_lines = edits.iter().any(|edit| edit.change.effect.is_none());
    let untouched = Expected::default();
    let became = |old: &Arc<Object>, new: &Object| {
        (adds_lines || old.tree.is_json == new.tree.is_json)
            && expected.get(&Arc::as_ptr(old)).unwrap_or(&untouched).matches(old.node(), new.node())
    };
    if before.len() == after.len() {
        let wrong: Vec<_> =
            before.iter().zip(after).filter(|(old, new)| !became(old, new)).map(|(old, _)| *old).collect();
        return if wrong.is_empty() { Ok(before.iter().copied().map(Some).collect()) } else { Err(wrong) };
    }
    let mut old = before.iter().copied().peekable();
    let originals = after.iter().map(|new| old.next_if(|old| became(old, new))).collect();
    if adds_lines && old.peek().is_none() { Ok(originals) } else { Err(Vec::new()) }
}

/// What is to happen to one object.
#[derive(Default)]
struct Expected<'a> {
    effects: FxHashMap<NodeId, &'a Effect>,
    /// Strings that hold an edited config, which is compared as an object of its own.
    configs: Vec<NodeId>,
}

impl Expected<'_> {
    fn matches(&self, old: Node<'_>, new: Node<'_>) -> bool {
        let added_child = match self.effects.get(&old.id()) {
            Some(Effect::Becomes(value)) => return has_value(new, value),
            Some(Effect::Spelled(text)) => {
                return read_scalar(text).is_some_and(|value| has_value(new, &value));
            }
            Some(Effect::Adds(key, value)) => Some((key.as_deref().unwrap_or_default(), value)),
            _ => None,
        };
        if old.kind() != new.kind() || old.is_scalar() {
            return old.kind() == new.kind()
                && (old.scalar() == new.scalar() || self.configs.contains(&old.id()));
        }
        let mut rest = entries(new);
        let mut kept = old.written_children().filter_map(|child| match self.effects.get(&child.id()) {
            Some(Effect::Renamed(key)) => Some((key.as_str(), child)),
            Some(Effect::Removed) => None,
            _ => (!child.flags().has(Flags::SHADOWED)).then_some((child.key(), child)),
        });
        // An added entry comes last, or just before the last.
        let is_added = |child: &Node<'_>| {
            added_child.is_some_and(|(key, _)| old.kind() == Kind::Map && child.key() == key)
        };
        let mut others = rest.clone().filter(|child| !is_added(child));
        if !kept
            .all(|(key, child)| others.next().is_some_and(|new| new.key() == key && self.matches(child, new)))
        {
            return false;
        }
        let added = if old.kind() == Kind::Map {
            rest.find(is_added)
        } else {
            added_child.and_then(|_| others.next())
        };
        others.next().is_none()
            && added_child.is_none_or(|(_, value)| added.is_some_and(|added| has_value(added, value)))
    }
}

fn entries(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.written_children().filter(|child| !child.flags().has(Flags::SHADOWED))
}

/// A Secret's value is concealed, so only its length can be compared.
fn has_value(node: Node<'_>, value: &Value) -> bool {
    match value {
        Value::String(text) if node.flags().has(Flags::CONCEALED) => node.scalar().len() == text.len(),
        Value::Number(number) if matches!(node.kind(), Kind::Int | Kind::Float) => {
            node.to_json() == *value || number.is_f64() && node.scalar().parse().ok() == number.as_f64()
        }
        _ => node.to_json() == *value,
    }
}

fn read_scalar(text: &str) -> Option<Value> {
    let text = Arc::new(Text::new(text.to_owned(), Encoding::Utf8));
    let tree = document::parse_stream(&text, |document| document.tree).documents.pop()?.ok()?;
    tree.root().is_scalar().then(|| tree.root().to_json())
}
