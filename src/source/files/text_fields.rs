//! Finds booleans and numbers in the fields that rules/data/text-fields.yaml lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::reading::Candidate;
use crate::document::{Flags, Kind, Node, NodeId, PathPattern};

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(PathPattern);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        PathPattern::parse(&text).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TextFields {
    object: Vec<Pattern>,
    metadata: Vec<Pattern>,
    kinds: BTreeMap<String, Vec<Pattern>>,
    selector: Vec<Pattern>,
    pod_spec: Vec<Pattern>,
    container: Vec<Pattern>,
}

static FIELDS: LazyLock<TextFields> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/text-fields.json")))
        .expect("every scan in the tests reads this file")
});

#[derive(Default)]
pub(super) struct Retyped {
    /// Both in document order.
    pub values: Vec<NodeId>,
    pub keys: Vec<NodeId>,
}

/// Few nodes are booleans or numbers, so the search goes from those upward.
pub(super) fn find(root: Node<'_>, object: &Candidate) -> Retyped {
    let mut retyped = Retyped::default();
    let is_schema = object.kind == "CustomResourceDefinition";
    let searched = if is_schema { root.get("metadata") } else { Some(root) };
    for node in searched.into_iter().flat_map(Node::written_descendants) {
        let is_value = matches!(node.kind(), Kind::Bool | Kind::Int | Kind::Float);
        let is_key = node.flags().has(Flags::RETYPED_KEY);
        if let Some(pattern) = (is_value || is_key).then(|| pattern_for(node, root, object)).flatten()
            && !node.is_lost()
        {
            retyped.values.extend(is_value.then_some(node.id()));
            retyped.keys.extend((is_key && pattern.ends_in_any_key()).then_some(node.id()));
        }
    }
    retyped
}

fn pattern_for(node: Node<'_>, root: Node<'_>, object: &Candidate) -> Option<&'static PathPattern> {
    let fields = &*FIELDS;
    let find = |patterns: &'static [Pattern], is_start: &dyn Fn(Node<'_>) -> bool| {
        patterns.iter().map(|pattern| &pattern.0).find(|pattern| pattern.start_of(node).is_some_and(is_start))
    };
    let mut specs = object.pods.iter().map(|pod| node.tree().node(pod.spec));
    let spec = specs.find(|spec| spec.holds(node.id()));
    let is_root = |start: Node<'_>| start.id() == root.id();
    let is_spec = |start: Node<'_>| spec.is_some_and(|spec| spec.id() == start.id());
    let is_metadata = |start: Node<'_>| {
        let is_template = |owner: Node<'_>| object.pods.iter().any(|pod| owner.holds(pod.spec));
        start.key() == "metadata" && start.parent().is_some_and(|owner| is_root(owner) || is_template(owner))
    };
    let is_container = |start: Node<'_>| {
        start.parent().is_some_and(|list| {
            matches!(list.key(), "containers" | "initContainers" | "ephemeralContainers")
                && list.parent().is_some_and(is_spec)
        })
    };
    let of_kind = || fields.kinds.get(&object.kind).filter(|_| object.is_built_in);
    find(&fields.metadata, &is_metadata)
        .or_else(|| find(&fields.object, &is_root))
        .or_else(|| find(of_kind()?, &is_root))
        .or_else(|| find(&fields.selector, &|_| object.is_built_in || spec.is_some()))
        .or_else(|| spec.and_then(|_| find(&fields.pod_spec, &is_spec)))
        .or_else(|| spec.and_then(|_| find(&fields.container, &is_container)))
}
