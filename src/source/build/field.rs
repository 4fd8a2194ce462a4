//! A field of a declaration, a kustomization or a values file, which keeps its place.

use std::sync::Arc;

use serde_json::Value;

use crate::document::{Kind, Node, NodeId};
use crate::model::{Object, Site};

/// The keys and list positions that lead to a field.
pub type Steps = Vec<String>;

#[derive(Clone, Debug)]
pub struct Field {
    pub object: Arc<Object>,
    id: NodeId,
}

impl Field {
    pub fn root(object: &Arc<Object>) -> Self {
        Self { object: object.clone(), id: object.root }
    }

    pub fn of(site: &Site) -> Option<Self> {
        Some(Self { object: site.object.clone()?, id: site.node? })
    }

    pub fn node(&self) -> Node<'_> {
        self.object.tree.node(self.id)
    }

    pub fn site(&self) -> Site {
        Site::of(&self.object, self.id)
    }

    pub fn json(&self) -> Value {
        self.node().to_json()
    }

    /// Another node of the same object.
    pub fn with(&self, node: Node<'_>) -> Self {
        Self { object: self.object.clone(), id: node.id() }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.node().get(key).map(|node| self.with(node))
    }

    /// `path` has its keys joined by dots.
    pub fn at(&self, path: &str) -> Option<Self> {
        self.node_at(path).map(|node| self.with(node))
    }

    /// None for an empty text too, as Go has no other way to say that it is unset.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.node_at(path).map(Node::scalar).filter(|text| !text.is_empty())
    }

    pub fn is_true(&self, path: &str) -> bool {
        self.text(path) == Some("true")
    }

    pub fn scalar(&self) -> &str {
        self.node().scalar()
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + '_ {
        self.node().children().map(|node| self.with(node))
    }

    /// The items of a list or the entries of a map.
    pub fn items(&self, path: &str) -> Vec<Self> {
        self.at(path).map_or_else(Vec::new, |field| field.children().collect())
    }

    /// Follows the steps as far as they exist, and tells how many are left.
    pub fn descend(&self, steps: &[String]) -> (Self, usize) {
        let mut node = self.node();
        for (taken, step) in steps.iter().enumerate() {
            match child(node, step) {
                Some(next) => node = next,
                None => return (self.with(node), steps.len() - taken),
            }
        }
        (self.with(node), 0)
    }

    /// From the object's root.
    pub fn steps(&self) -> Steps {
        steps_between(self.object.root, self.node())
    }

    fn node_at(&self, path: &str) -> Option<Node<'_>> {
        path.split('.').try_fold(self.node(), |node, key| node.get(key))
    }
}

pub fn child<'a>(node: Node<'a>, step: &str) -> Option<Node<'a>> {
    match node.kind() {
        Kind::List => node.written_children().nth(step.parse().ok()?),
        _ => node.get(step),
    }
}

/// The nodes below `base` that lead to `node`, outermost first.
pub fn path_between(base: NodeId, node: Node<'_>) -> Vec<Node<'_>> {
    let mut path: Vec<_> = node.ancestors().take_while(|step| step.id() != base).collect();
    path.reverse();
    path
}

pub fn steps_between(base: NodeId, node: Node<'_>) -> Steps {
    path_between(base, node).into_iter().map(step_to).collect()
}

pub fn step_to(node: Node<'_>) -> String {
    match node.parent().filter(|parent| parent.kind() == Kind::List) {
        Some(list) => list.written_children().take_while(|item| item.id() != node.id()).count().to_string(),
        None => node.key().to_owned(),
    }
}
