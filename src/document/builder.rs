//! Builds a [`Tree`] node by node, in document order.

use std::sync::Arc;

use super::tree::{Chars, Slot};
use super::{Flags, Kind, NodeId, Span, Text, Tree};

/// The key of the next node; the default is none, for a list item or the root.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    pub(super) chars: Chars,
    pub(super) span: Span,
}

#[derive(Debug, Default)]
pub struct Builder {
    pub(super) tree: Tree,
    open: Vec<NodeId>,
}

impl Builder {
    /// `text` is what the spans refer to; without it, pass `Span::default()`.
    pub fn new(text: Option<Arc<Text>>) -> Self {
        Self { tree: Tree { text, ..Tree::default() }, open: Vec::new() }
    }

    pub fn key(&mut self, key: &str, span: Span) -> Key {
        Key { chars: self.store(key), span }
    }

    pub fn scalar(&mut self, key: Key, kind: Kind, value: &str, span: Span, flags: Flags) -> NodeId {
        let value = self.store(value);
        self.push(key, kind, value, span, flags)
    }

    /// Starts a map or list, which takes the nodes that follow until [`Self::close`].
    pub fn open(&mut self, key: Key, kind: Kind, start: u32, flags: Flags) -> NodeId {
        let id = self.push(key, kind, Chars::default(), Span { start, end: start }, flags);
        self.open.push(id);
        id
    }

    pub fn close(&mut self, end: u32) {
        let after = self.tree.slots.len() as NodeId;
        if let Some(id) = self.open.pop() {
            let slot = &mut self.tree.slots[id as usize];
            (slot.end, slot.span.end) = (after, end);
        }
    }

    /// A builder that was given nothing yields a null document.
    pub fn finish(mut self) -> Tree {
        if self.tree.slots.is_empty() {
            self.scalar(Key::default(), Kind::Null, "", Span::default(), Flags::NONE);
        }
        self.tree.slots.shrink_to_fit();
        self.tree.owned.shrink_to_fit();
        self.tree
    }

    /// Returns a copy of the tree with no spare capacity, and keeps the buffers for the next tree.
    pub fn take(&mut self) -> Tree {
        let Tree { text, owned, slots, .. } = &mut self.tree;
        let tree = Tree { text: text.clone(), owned: owned.clone(), slots: slots.clone(), ..Tree::default() };
        owned.clear();
        slots.clear();
        tree
    }

    #[inline]
    pub(super) fn push(&mut self, key: Key, kind: Kind, value: Chars, span: Span, flags: Flags) -> NodeId {
        let id = self.tree.slots.len() as NodeId;
        let parent = self.open.last().copied().unwrap_or(0);
        let slot = Slot { kind, flags, parent, end: id + 1, key: key.chars, value, key_span: key.span, span };
        self.tree.slots.push(slot);
        id
    }

    /// A slice of the source text is referred to; any other string is copied.
    #[inline]
    fn store(&mut self, string: &str) -> Chars {
        if let Some(text) = &self.tree.text {
            let offset = (string.as_ptr() as usize).wrapping_sub(text.content.as_ptr() as usize);
            if offset < text.content.len() {
                return Chars { start: offset as u32, length: string.len() as u32 };
            }
        }
        let start = self.tree.owned.len() as u32;
        self.tree.owned.push_str(string);
        Chars { start, length: string.len() as u32 | Chars::OWNED }
    }
}
