//! The way to a value in a YAML file, such as `ignore[2].path`.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::document::{Flags, Kind, Node, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// The default is the document itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(Vec<Step>);

impl KeyPath {
    pub fn new(step: impl Into<Step>) -> Self {
        Self(vec![step.into()])
    }

    pub fn join(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }

    pub fn prepend(&mut self, step: impl Into<Step>) {
        self.0.insert(0, step.into());
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The deepest node on the way, and whether it is the path's end.
    pub(super) fn follow<'t>(&self, root: Node<'t>, items: &ItemsByList) -> (Node<'t>, bool) {
        let mut node = root;
        for step in &self.0 {
            let child = match (step, node.kind()) {
                (Step::Key(key), Kind::Map) => {
                    node.written_children().filter(|entry| written_key(*entry) == key).last()
                }
                (Step::Index(index), Kind::List) => {
                    items.get(&(node.id(), *index)).map(|&id| root.tree().node(id))
                }
                _ => None,
            };
            match child {
                Some(child) => node = child,
                None => return (node, false),
            }
        }
        (node, true)
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if position == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// Each item by its list and position, so that finding every entry of a long list takes linear time.
pub(super) type ItemsByList = FxHashMap<(NodeId, usize), NodeId>;

pub(super) fn items_by_list(root: Node<'_>) -> ItemsByList {
    let lists = root.written_descendants().filter(|node| node.kind() == Kind::List);
    lists
        .flat_map(|list| {
            list.written_children().enumerate().map(move |(at, item)| ((list.id(), at), item.id()))
        })
        .collect()
}

/// The tree reads the keys `y` and `on` as kubectl does, as `true`. In our own files they are text.
pub(super) fn written_key(entry: Node<'_>) -> &str {
    match entry.tree().text().zip(entry.key_span()) {
        Some((text, span)) if entry.flags().has(Flags::RETYPED_KEY) => text.slice(span),
        _ => entry.key(),
    }
}
