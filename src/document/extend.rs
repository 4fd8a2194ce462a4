//! Copies a part of a tree, with nodes of another tree added to it.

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

impl Node<'_> {
    /// A tree with this node as its root, and the provenance of each of its nodes.
    ///
    /// Each addition becomes the last child of the node that it is paired with. It gets no spans, since it is not in
    /// this text.
    pub fn copy_with(self, additions: &[(NodeId, Node<'_>)]) -> (Tree, Vec<Provenance>) {
        let builder = Builder::new(self.tree().text().cloned());
        let mut copier = Copier { builder, additions, provenance: Vec::new(), spellings: Vec::new() };
        copier.copy(self);
        let tree =
            Tree { is_json: self.tree().is_json, spellings: copier.spellings, ..copier.builder.finish() };
        (tree, copier.provenance)
    }
}

struct Copier<'a> {
    builder: Builder,
    additions: &'a [(NodeId, Node<'a>)],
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
        node.written_children().for_each(|child| self.copy(child));
        for (_, addition) in self.additions.iter().filter(|(parent, _)| *parent == node.id()) {
            self.add(*addition, node.id());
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
        node.children().for_each(|child| self.add(child, original));
        self.builder.close(0);
    }
}
