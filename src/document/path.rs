//! Paths with wildcards, such as `spec.metrics[*].provider` and `spec.replicaSpecs.*.template`.

use super::{Kind, Node};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    Key(String),
    EveryItem,
    EveryValue,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathPattern(Vec<Step>);

impl PathPattern {
    /// `[]` is read as `[*]`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut steps = Vec::new();
        for part in text.split('.') {
            let list = part.strip_suffix("[*]").or_else(|| part.strip_suffix("[]"));
            match list.unwrap_or(part) {
                "*" => steps.push(Step::EveryValue),
                key if key.is_empty() || key.contains(['[', ']', '*', ' ']) => {
                    return Err(format!("`{text}` is not a path such as spec.groups[*].template.spec"));
                }
                key => steps.push(Step::Key(key.to_owned())),
            }
            steps.extend(list.map(|_| Step::EveryItem));
        }
        Ok(Self(steps))
    }

    pub fn find<'a>(&self, root: Node<'a>) -> Vec<Node<'a>> {
        let mut found = Vec::new();
        descend(root, &self.0, &mut found);
        found
    }

    /// The node from which this pattern leads to `node`, if there is one.
    pub fn start_of<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.0.iter().rev().try_fold(node, |node, step| {
            node.parent().filter(|parent| match step {
                Step::Key(key) => node.has_key(key),
                Step::EveryItem => parent.kind() == Kind::List,
                Step::EveryValue => parent.kind() == Kind::Map,
            })
        })
    }

    /// Whether the last step runs over a map whose keys the user chooses.
    pub fn ends_in_any_key(&self) -> bool {
        self.0.last() == Some(&Step::EveryValue)
    }
}

fn descend<'a>(node: Node<'a>, steps: &[Step], found: &mut Vec<Node<'a>>) {
    match (steps, node.kind()) {
        ([], _) => found.push(node),
        ([Step::Key(key), rest @ ..], _) => {
            node.get(key).into_iter().for_each(|child| descend(child, rest, found))
        }
        ([Step::EveryItem, rest @ ..], Kind::List) | ([Step::EveryValue, rest @ ..], Kind::Map) => {
            node.children().for_each(|child| descend(child, rest, found));
        }
        _ => {}
    }
}
