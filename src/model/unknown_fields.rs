//! The fields of a built-in object that the API does not have, and what each may have been meant as.

use super::{Object, Type};
use crate::document::{Flags, Kind, Node};

/// A shorter name is one letter away from too many other words.
const SHORTEST_WITH_TYPO: usize = 6;
/// Each field takes a search of its neighbours, and nobody reads more findings than this on one object.
const MAX_FIELDS: usize = 100;

pub struct UnknownField<'a> {
    pub node: Node<'a>,
    /// An unset field of the same record whose name is nearly the key.
    pub spelling: Option<&'static str>,
    /// The neighbouring records that have a field of this name and shape. Those that are written come first.
    pub places: Vec<Place>,
}

pub struct Place {
    /// From the object's root, with `[*]` for the items of a list.
    pub path: String,
    pub has_same_value: bool,
}

/// A record, or all records of one list, whether or not the object has written them.
struct Record<'a> {
    path: String,
    record_type: &'static Type,
    nodes: Vec<Node<'a>>,
}

pub fn unknown_fields(object: &Object) -> impl Iterator<Item = UnknownField<'_>> {
    let flagged = object.node().written_descendants().filter(|node| node.flags().has(Flags::UNKNOWN_FIELD));
    flagged.take(MAX_FIELDS).filter_map(|node| {
        let own = Record::at(object, node.parent()?)?;
        let mut neighbours = neighbours(object, &own);
        neighbours.retain(|record| record.takes(node));
        neighbours.sort_by_key(|record| record.nodes.is_empty());
        let places = neighbours.into_iter().map(|record| {
            let is_same =
                |map: &Node<'_>| map.get(node.key()).is_some_and(|it| it.to_json() == node.to_json());
            Place {
                has_same_value: !record.nodes.is_empty() && record.nodes.iter().all(is_same),
                path: record.path,
            }
        });
        Some(UnknownField { node, spelling: spelling(node, own.record_type), places: places.collect() })
    })
}

impl<'a> Record<'a> {
    fn at(object: &Object, node: Node<'a>) -> Option<Self> {
        let steps = Vec::from_iter(node.ancestors().take_while(|step| step.id() != object.root));
        let root_type = Type::of_kind(&object.api_version, &object.kind)?;
        let record_type = steps.iter().rev().try_fold(root_type, |outer, step| match outer {
            Type::List(_) => outer.item(),
            _ => outer.field(step.key()),
        })?;
        Some(Self { path: node.path_from(object.root), record_type, nodes: vec![node] })
    }

    fn takes(&self, node: Node<'_>) -> bool {
        // A map of quantities takes any key, and only these are surely resources.
        let is_resource = matches!(node.key(), "cpu" | "memory" | "storage" | "ephemeral-storage");
        (is_resource || !matches!(self.record_type, Type::Map(_)))
            && self.record_type.field(node.key()).is_some_and(|field| fits(node, field))
    }

    /// The record, list of records or map of quantities under that key.
    fn below(&self, key: &str) -> Option<Self> {
        let path = if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) };
        let nodes = self.nodes.iter().filter_map(|node| node.get(key));
        match self.record_type.field(key)? {
            record_type @ Type::Record(_) => Some(Self { path, record_type, nodes: nodes.collect() }),
            record_type @ Type::Map(value) if matches!(**value, Type::Quantity) => {
                Some(Self { path, record_type, nodes: nodes.collect() })
            }
            Type::List(item) if matches!(**item, Type::Record(_)) => Some(Self {
                path: path + "[*]",
                record_type: item,
                nodes: nodes.flat_map(Node::children).collect(),
            }),
            _ => None,
        }
    }
}

/// The records that a slip of indentation, or a mix-up of pod and container, takes a field away from.
fn neighbours<'a>(object: &'a Object, own: &Record<'a>) -> Vec<Record<'a>> {
    let node = own.nodes[0];
    let enclosing = || {
        let map = node.ancestors().skip(1).find(|outer| outer.kind() == Kind::Map)?;
        Record::at(object, map)
            .filter(|record| node.id() != object.root && matches!(record.record_type, Type::Record(_)))
    };
    let mut keys =
        Vec::from_iter(own.record_type.fields().map(|(key, _)| key).filter(|key| *key != "status"));
    keys.sort_unstable();
    let mut found =
        Vec::from_iter(enclosing().into_iter().chain(keys.iter().filter_map(|key| own.below(key))));
    if node.has_key("spec") {
        found.extend(enclosing().and_then(|outer| outer.below("metadata")));
    }
    let Some(pod_spec) = object.pods.first().map(|pod| object.tree.node(pod.spec)) else { return found };
    let (pod, parent) = (Record::at(object, pod_spec), node.parent());
    // A CronJob has two of these above its pod spec.
    let specs = pod_spec.ancestors().filter(|outer| outer.has_key("spec") && object.node().holds(outer.id()));
    let specs = Vec::from_iter(specs);
    if specs.iter().any(|spec| spec.id() == node.id()) {
        found.extend(specs.iter().filter_map(|spec| Record::at(object, *spec)));
    } else if node.has_key("securityContext") && parent.is_some_and(|parent| parent.id() == pod_spec.id()) {
        found.extend(pod.and_then(|pod| pod.below("containers")?.below("securityContext")));
    } else if node.has_key("securityContext") {
        found.extend(pod.and_then(|pod| pod.below("securityContext")));
    }
    found
}

fn fits(node: Node<'_>, wanted: &'static Type) -> bool {
    match (wanted, node.kind()) {
        (Type::Record(_), Kind::Map) => node.children().any(|entry| wanted.field(entry.key()).is_some()),
        (Type::Record(_) | Type::Map(_), kind) => kind == Kind::Map,
        (Type::List(_), kind) => kind == Kind::List,
        (_, Kind::List | Kind::Map) => false,
        _ if node.is_placeholder() => true,
        (Type::Bool, kind) => kind == Kind::Bool,
        (Type::Int32 | Type::Int64 | Type::Number, kind) => matches!(kind, Kind::Int | Kind::Float),
        (Type::String, kind) => kind == Kind::String,
        (_, kind) => kind != Kind::Bool,
    }
}

fn spelling(node: Node<'_>, record_type: &Type) -> Option<&'static str> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let (key, map) = (plain(node.key()), node.parent()?);
    let distance = |name: &'static str| {
        let plain = plain(name);
        let allowed = usize::from(plain.len().max(key.len()) >= SHORTEST_WITH_TYPO);
        let distance =
            (plain.len().abs_diff(key.len()) <= allowed).then(|| strsim::osa_distance(&plain, &key))?;
        (distance <= allowed && map.get(name).is_none()).then_some((distance, name))
    };
    record_type.fields().filter_map(|(name, _)| distance(name)).min().map(|(_, name)| name)
}
