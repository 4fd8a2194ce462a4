//! Compares objects that were read back or built again with what their edits should have made of them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::batch::Candidate;
use super::edit::Effect;
use crate::document::{self, Flags, Kind, Node, NodeId, Text};
use crate::model::{Object, Site, without_hash_suffix};

/// What is to happen to each object.
#[derive(Default)]
pub struct Expectations<'a> {
    by_object: FxHashMap<*const Object, Expected<'a>>,
    adds_lines: bool,
}

/// The first field of an object that is not as it should be.
pub struct Mismatch<'a> {
    pub object: &'a Arc<Object>,
    pub node: NodeId,
}

#[derive(Default)]
struct Expected<'a> {
    effects: FxHashMap<NodeId, &'a Effect>,
    /// Fields that hold what is compared elsewhere: an embedded config, or the values of a release.
    free: Vec<NodeId>,
}

impl<'a> Expectations<'a> {
    pub fn of(edits: &'a [Candidate<'_>]) -> Self {
        let mut all =
            Self { adds_lines: edits.iter().any(|edit| edit.change.effect.is_none()), ..Self::default() };
        for (site, effect) in edits.iter().flat_map(|edit| &edit.meant) {
            let (Some((node, effect)), Some(object)) = (effect, &site.object) else { continue };
            all.by_object.entry(Arc::as_ptr(object)).or_default().effects.insert(*node, effect);
            let holder = object.holder.iter().map(|(holder, value)| Site::of(holder, *value));
            // On its way from the file, a value passes through a HelmRelease or a ConfigMap.
            let passed = site
                .trail()
                .into_iter()
                .skip(1)
                .filter(|it| it.object.as_ref().is_some_and(|object| it.node != Some(object.root)));
            for site in holder.chain(passed) {
                site.object
                    .iter()
                    .for_each(|it| all.by_object.entry(Arc::as_ptr(it)).or_default().free.extend(site.node));
            }
        }
        all
    }

    pub fn concern(&self, object: &Arc<Object>) -> bool {
        self.by_object.get(&Arc::as_ptr(object)).is_some_and(|expected| !expected.effects.is_empty())
    }

    /// For each object of `after`, the same object in `before`; none for one that an inserted `---` brought in.
    /// The error is empty if it is not known which objects came out wrong.
    pub fn match_objects<'o>(
        &self,
        before: &[&'o Arc<Object>],
        after: &[&Arc<Object>],
    ) -> Result<Vec<Option<&'o Arc<Object>>>, Vec<Mismatch<'o>>> {
        let untouched = Expected::default();
        let mismatch = |object: &'o Arc<Object>, new: &Object| {
            let expected = self.by_object.get(&Arc::as_ptr(object)).unwrap_or(&untouched);
            let is_read_alike = self.adds_lines || object.tree.is_json == new.tree.is_json;
            let result = if is_read_alike {
                expected.check(object, object.node(), new.node())
            } else {
                Err(object.root)
            };
            result.err().map(|node| Mismatch { object, node })
        };
        if before.len() == after.len() {
            let wrong: Vec<_> =
                before.iter().zip(after).filter_map(|(old, new)| mismatch(old, new)).collect();
            return if wrong.is_empty() {
                Ok(before.iter().copied().map(Some).collect())
            } else {
                Err(wrong)
            };
        }
        let mut old = before.iter().copied().peekable();
        let originals = after.iter().map(|new| old.next_if(|old| mismatch(old, new).is_none())).collect();
        if self.adds_lines && old.peek().is_none() { Ok(originals) } else { Err(Vec::new()) }
    }
}

impl Expected<'_> {
    /// The error is the node of `object` where the two part.
    fn check(&self, object: &Arc<Object>, old: Node<'_>, new: Node<'_>) -> Result<(), NodeId> {
        let require = |holds: bool| if holds { Ok(()) } else { Err(old.id()) };
        let added_child = match self.effects.get(&old.id()) {
            Some(Effect::Becomes(value)) => return require(has_value(new, value)),
            Some(Effect::Spelled(text)) => {
                return require(read_scalar(text).is_some_and(|value| has_value(new, &value)));
            }
            Some(Effect::Adds(key, value)) => Some((key.as_deref().unwrap_or_default(), value)),
            _ if self.free.contains(&old.id()) => return Ok(()),
            _ => None,
        };
        if old.kind() != new.kind() || old.is_scalar() {
            return require(old.kind() == new.kind() && is_unchanged(object, old, new));
        }
        let mut rest = entries(new);
        let kept = old.written_children().filter_map(|child| match self.effects.get(&child.id()) {
            Some(Effect::Renamed(key)) => Some((key.as_str(), child)),
            Some(Effect::Removed) => None,
            _ => (!child.flags().has(Flags::SHADOWED)).then_some((child.key(), child)),
        });
        // An added entry comes last, or just before the last, or wherever Kustomize sorts it.
        let is_added = |child: &Node<'_>| {
            added_child.is_some_and(|(key, _)| old.kind() == Kind::Map && child.key() == key)
        };
        let mut others = rest.clone().filter(|child| !is_added(child)).peekable();
        for (key, child) in kept {
            match others.next_if(|new| new.key() == key) {
                Some(new) => self.check(object, child, new)?,
                // A removed value takes its key with it.
                None if self.free.contains(&child.id()) => {}
                None => return Err(if new.get(key).is_none() { child.id() } else { old.id() }),
            }
        }
        let added = if old.kind() == Kind::Map {
            rest.find(is_added)
        } else {
            added_child.and_then(|_| others.next())
        };
        require(
            others.next().is_none()
                && added_child.is_none_or(|(_, value)| added.is_some_and(|added| has_value(added, value))),
        )
    }
}

/// Apart from what a build makes anew each time, or derives from the content of a generated ConfigMap.
fn is_unchanged(object: &Arc<Object>, old: Node<'_>, new: Node<'_>) -> bool {
    let written = |node: Node<'_>| node.tree().text().map(|text| text.slice(node.spelled_at()).to_owned());
    let is_equal =
        old.scalar() == new.scalar() && (!old.flags().has(Flags::CONCEALED) || written(old) == written(new));
    let has_new_hash = || {
        without_hash_suffix(old.scalar()) == without_hash_suffix(new.scalar()) && old.scalar() != new.scalar()
    };
    is_equal || object.source.build.is_some() && (has_new_hash() || Site::of(object, old.id()).is_random())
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
    let text = Arc::new(Text::new(text.to_owned()));
    let tree = document::parse_stream(&text, |document| document.tree).documents.pop()?.ok()?;
    tree.root().is_scalar().then(|| tree.root().to_json())
}
