//! Copies a part of a tree, with some of its nodes removed and nodes of another tree added.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::flags::Flags;
use super::text::Span;
use super::tree::{Node, NodeId, Tree};

/// Where a node of the copy comes from.
#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    /// The node that was copied or, for an added one, its nearest ancestor that was.
    pub original: NodeId,
    /// For an added node, its id in the other tree.
    pub added: Option<NodeId>,
}

/// The ways in which a copy is to differ.
#[derive(Default)]
pub struct Patch<'a> {
    /// All from one other tree. They get no spans, since they are not in the copy's text.
    pub additions: Vec<Addition<'a>>,
    /// Nodes inside the additions that are left out.
    pub omitted: FxHashSet<NodeId>,
    pub removals: FxHashSet<NodeId>,
}

pub struct Addition<'a> {
    pub parent: NodeId,
    pub node: Node<'a>,
    /// The child that it precedes; none to come last.
    pub before: Option<NodeId>,
}

impl<'a> Patch<'a> {
    pub fn append(&mut self, parent: Node<'_>, node: Node<'a>) {
        self.additions.push(Addition { parent: parent.id(), node, before: None });
    }
}

impl Node<'_> {
    /// A tree with this node as its root, and the provenance of each of its nodes.
    pub fn copy_with(self, patch: &Patch<'_>) -> (Tree, Vec<Provenance>) {
        let builder = Builder::new(self.tree().text().cloned());
        let mut additions = FxHashMap::<_, Vec<_>>::default();
        for Addition { parent, node, before } in &patch.additions {
            additions.entry((*parent, *before)).or_default().push(*node);
        }
        let mut copier = Copier { builder, patch, additions, provenance: Vec::new(), spellings: Vec::new() };
        copier.copy(self);
        let tree =
            Tree { is_json: self.tree().is_json, spellings: copier.spellings, ..copier.builder.finish() };
        (tree, copier.provenance)
    }
}

struct Copier<'a> {
    builder: Builder,
    patch: &'a Patch<'a>,
    /// By their parent and the child that they precede.
    additions: FxHashMap<(NodeId, Option<NodeId>), Vec<Node<'a>>>,
    provenance: Vec<Provenance>,
    spellings: Vec<(NodeId, Span)>,
}

impl Copier<'_> {
    fn copy(&mut self, node: Node<'_>) {
        self.provenance.push(Provenance { original: node.id(), added: None });
        let key = self.builder.key(node.key(), node.key_span().unwrap_or_default());
        if node.is_scalar() {
            let id = self.builder.scalar(key, node.kind(), node.scalar(), node.span(), node.flags());
            self.spellings.extend((node.spelled_at() != node.span()).then(|| (id, node.spelled_at())));
            return;
        }
        self.builder.open(key, node.kind(), node.span().start, node.flags());
        for child in node.written_children().map(Some).chain([None]) {
            for addition in self.additions.remove(&(node.id(), child.map(Node::id))).unwrap_or_default() {
                self.add(addition, node.id());
            }
            if let Some(child) = child.filter(|child| !self.patch.removals.contains(&child.id())) {
                self.copy(child);
            }
        }
        self.builder.close(node.span().end);
    }

    fn add(&mut self, node: Node<'_>, original: NodeId) {
        self.provenance.push(Provenance { original, added: Some(node.id()) });
        let key = self.builder.key(node.key(), Span::default());
        if node.is_scalar() {
            self.builder.scalar(key, node.kind(), node.scalar(), Span::default(), Flags::NONE);
            return;
        }
        self.builder.open(key, node.kind(), 0, Flags::NONE);
        let omitted = &self.patch.omitted;
        node.children()
            .filter(|child| !omitted.contains(&child.id()))
            .for_each(|child| self.add(child, original));
        self.builder.close(0);
    }
}
