//! Compares two versions of an object, field by field.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::defaults::is_default;
use super::secret_values::SecretValues;
use super::written::last_applied;
use crate::document::{Flags, Kind, Node, NodeId};
use crate::model::{Object, Quantity, Site, Type};

/// A scalar or a list that the two objects do not share. At least one of them has it.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub old: Option<NodeId>,
    pub new: Option<NodeId>,
    /// The new field, or the nearest above it that the new object has.
    pub at: NodeId,
}

impl Difference {
    /// Whether a chart prints the field differently each time, so that the difference says nothing about the change.
    pub fn is_random(&self, old: &Arc<Object>, new: &Arc<Object>) -> bool {
        let is_random =
            |object, node: Option<NodeId>| node.is_some_and(|node| Site::of(object, node).is_random());
        self.old.is_some() && self.new.is_some() && (is_random(new, self.new) || is_random(old, self.old))
    }
}

/// Whether the manifests differ in more than layout, the order of keys and the spelling of a value.
pub fn is_rewritten(old: &Arc<Object>, new: &Arc<Object>) -> bool {
    let mut found = |it: Difference| {
        if it.is_random(old, new) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let step = Step { old: Some(old.node()), new: Some(new.node()), ..Step::root(new, None) };
    Comparison::new(old, new, false, &mut found).compare(step).is_break()
}

/// The differences at or below a path, between what the server stores for each object.
///
/// A field that a live object has and the new manifest omits counts only if the last apply wrote it.
pub fn differences(old: &Object, new: &Object, path: &[&str]) -> Vec<Difference> {
    let mut all = Vec::new();
    let mut found = |difference| {
        all.push(difference);
        ControlFlow::Continue(())
    };
    let applied = old.is_live().then(|| last_applied(old)).flatten();
    let mut comparison = Comparison::new(old, new, true, &mut found);
    if new.is_secret() && path == ["data"] {
        let _ = comparison.compare_secret_data();
        return all;
    }
    let root = Step { old: Some(old.node()), new: Some(new.node()), ..Step::root(new, applied.as_ref()) };
    let step = path.iter().fold(root, |step, key| {
        let entry = step.entry(key, step.old.and_then(|it| it.get(key)), step.new.and_then(|it| it.get(key)));
        // A custom workload has no known type, but its pod template does.
        let holds_pods = || {
            entry
                .new
                .and_then(|it| it.get("spec"))
                .is_some_and(|spec| new.pods.iter().any(|pod| pod.spec == spec.id()))
        };
        Step { own_type: entry.own_type.or_else(|| holds_pods().then(Type::pod_template)), ..entry }
    });
    let _ = comparison.compare(step);
    all
}

/// One field, as far as each object has it.
#[derive(Clone, Copy)]
struct Step<'a> {
    old: Option<Node<'a>>,
    new: Option<Node<'a>>,
    /// In the last-applied annotation of a live object.
    applied: Option<&'a Json>,
    at: NodeId,
    own_type: Option<&'static Type>,
    holder_type: Option<&'static Type>,
}

impl<'a> Step<'a> {
    fn root(new: &Object, applied: Option<&'a Json>) -> Self {
        let own_type = Type::of_kind(&new.api_version, &new.kind);
        Self { old: None, new: None, applied, at: new.root, own_type, holder_type: None }
    }

    fn entry(&self, key: &str, old: Option<Node<'a>>, new: Option<Node<'a>>) -> Self {
        Self {
            old,
            new,
            applied: self.applied.and_then(|map| map.get(key)).filter(|value| !value.is_null()),
            at: new.map_or(self.at, Node::id),
            own_type: self.own_type.and_then(|own| own.field(key)),
            holder_type: self.own_type,
        }
    }

    fn item(&self, position: usize, old: Node<'a>, new: Node<'a>) -> Self {
        let (applied, own_type) =
            (self.applied.and_then(|list| list.get(position)), self.own_type.and_then(Type::item));
        Self { old: Some(old), new: Some(new), applied, at: new.id(), own_type, holder_type: self.own_type }
    }
}

struct Comparison<'a> {
    objects: [&'a Object; 2],
    secrets: [OnceCell<SecretValues>; 2],
    /// An empty value or a default is then the same as none.
    is_as_stored: bool,
    found: &'a mut dyn FnMut(Difference) -> ControlFlow<()>,
}

impl<'a> Comparison<'a> {
    fn new(
        old: &'a Object,
        new: &'a Object,
        is_as_stored: bool,
        found: &'a mut dyn FnMut(Difference) -> ControlFlow<()>,
    ) -> Self {
        Self { objects: [old, new], secrets: Default::default(), is_as_stored, found }
    }

    fn compare(&mut self, step: Step<'_>) -> ControlFlow<()> {
        let is_same = match (step.old, step.new) {
            (None, None) => true,
            (Some(_), None) if self.objects[0].is_live() && step.applied.is_none() => true,
            (Some(old), Some(new)) => match (old.kind(), new.kind()) {
                (Kind::Map, Kind::Map) => return self.compare_maps(step),
                (Kind::List, Kind::List) => return self.compare_lists(step, old, new),
                _ => old.is_scalar() && new.is_scalar() && self.are_equal(old, new, step.own_type),
            },
            _ if !self.is_as_stored => false,
            (Some(only), None) | (None, Some(only)) => match only.kind() {
                Kind::Map => return self.compare_maps(step),
                Kind::List => only.children().next().is_none(),
                _ => is_as_good_as_absent(only, step.holder_type),
            },
        };
        if is_same { ControlFlow::Continue(()) } else { self.report(step) }
    }

    fn report(&mut self, Step { old, new, at, .. }: Step<'_>) -> ControlFlow<()> {
        (self.found)(Difference { old: old.map(Node::id), new: new.map(Node::id), at })
    }

    fn compare_maps<'n>(&mut self, step: Step<'n>) -> ControlFlow<()> {
        let entries = |map: Option<Node<'n>>| map.into_iter().flat_map(Node::children);
        // Mostly the keys come in the same order, and no table is needed.
        if entries(step.old).map(Node::key).eq(entries(step.new).map(Node::key)) {
            let mut pairs = entries(step.old).zip(entries(step.new));
            return pairs
                .try_for_each(|(old, new)| self.compare(step.entry(new.key(), Some(old), Some(new))));
        }
        let mut only_old: FxHashMap<&str, Node<'n>> = entries(step.old).map(|it| (it.key(), it)).collect();
        for new in entries(step.new) {
            self.compare(step.entry(new.key(), only_old.remove(new.key()), Some(new)))?;
        }
        let mut dropped = entries(step.old).filter(|old| only_old.contains_key(old.key()));
        dropped.try_for_each(|old| self.compare(step.entry(old.key(), Some(old), None)))
    }

    fn compare_lists<'n>(&mut self, step: Step<'n>, old: Node<'n>, new: Node<'n>) -> ControlFlow<()> {
        let length = new.children().count();
        if old.children().count() == length {
            let mut pairs = old.children().zip(new.children()).enumerate();
            return pairs.try_for_each(|(position, (old, new))| self.compare(step.item(position, old, new)));
        }
        // Then something other than the manifest has added the further items, and the apply keeps them.
        let is_as_applied = step.applied.and_then(Json::as_array).is_some_and(|items| items.len() == length);
        if is_as_applied { ControlFlow::Continue(()) } else { self.report(step) }
    }

    fn are_equal(&self, old: Node<'_>, new: Node<'_>, own_type: Option<&Type>) -> bool {
        if old.flags().has(Flags::CONCEALED) && new.flags().has(Flags::CONCEALED) {
            let values =
                |side: usize| self.secrets[side].get_or_init(|| SecretValues::of(self.objects[side]));
            return values(0).bytes(old) == values(1).bytes(new);
        }
        let quantities = || Quantity::parse(old.scalar()).zip(Quantity::parse(new.scalar()));
        old.kind() == new.kind() && old.scalar() == new.scalar()
            || matches!(own_type, Some(Type::Quantity)) && quantities().is_some_and(|(a, b)| a == b)
    }

    /// The server merges `stringData` into `data`, where a key stays after it is dropped from `stringData`.
    fn compare_secret_data(&mut self) -> ControlFlow<()> {
        let [old, new] = self.objects.map(|secret| {
            let maps = ["data", "stringData"].into_iter().filter_map(|key| secret.node().get(key));
            maps.flat_map(Node::children).map(|it| (it.key(), it)).collect::<indexmap::IndexMap<_, _>>()
        });
        let root = Step::root(self.objects[1], None);
        let stays = |old: &Node<'_>| old.parent().is_some_and(|map| map.has_key("stringData"));
        let dropped = old.iter().filter(|(key, old)| !new.contains_key(*key) && !stays(old));
        for key in new.keys().chain(dropped.map(|(key, _)| key)) {
            match (old.get(key).copied(), new.get(key).copied()) {
                (Some(old), Some(new)) if self.are_equal(old, new, None) => {}
                (old, new) => self.report(root.entry(key, old, new))?,
            }
        }
        ControlFlow::Continue(())
    }
}

/// An empty label is a label, and an empty `storageClassName` asks for no class at all.
fn is_as_good_as_absent(field: Node<'_>, holder_type: Option<&Type>) -> bool {
    !matches!(holder_type, Some(Type::Map(_)))
        && (field.scalar().is_empty() && !field.has_key("storageClassName") || is_default(field, holder_type))
}
