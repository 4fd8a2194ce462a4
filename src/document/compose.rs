//! Turns a parser's keys and values into a tree: types scalars, copies aliases and merges, and enforces the limits.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::tree::Slot;
use super::{
    Builder, Document, Flags, Key, Kind, NodeId, Overwrite, Span, SyntaxError, Text, has_placeholder, limits,
    overwrite, scalar,
};

type Result<T> = std::result::Result<T, SyntaxError>;

/// An open map or list.
struct Frame {
    id: NodeId,
    /// One bit for each key's hash. Until two keys share a bit, the map has no duplicates.
    key_bits: u128,
    may_repeat: bool,
}

pub(super) struct Composer<'a> {
    builder: Builder,
    frames: Vec<Frame>,
    key: Key,
    /// The flags that the next node gets from its key. `SHADOWED` here marks a `<<`.
    key_flags: Flags,
    /// Where the latest value ends.
    end: u32,
    overwrites: Vec<Overwrite>,
    /// The bytes that aliases may still add.
    allowance: &'a mut usize,
}

impl<'a> Composer<'a> {
    pub fn new(text: &Arc<Text>, expected_nodes: usize, allowance: &'a mut usize) -> Self {
        let mut builder = Builder::new(Some(text.clone()));
        builder.tree.slots.reserve(expected_nodes);
        let (frames, key, key_flags) = (Vec::with_capacity(16), Key::default(), Flags::NONE);
        Self { builder, frames, key, key_flags, end: 0, overwrites: Vec::new(), allowance }
    }

    #[inline]
    pub fn string_key(&mut self, key: &str, span: Span) {
        self.key = self.builder.key(key, span);
        if let Some(frame) = self.frames.last_mut() {
            let bit = 1 << (FxBuildHasher.hash_one(key) % 128);
            frame.may_repeat |= frame.key_bits & bit != 0;
            frame.key_bits |= bit;
        }
    }

    #[inline]
    pub fn plain_key(&mut self, key: &str, span: Span) -> Result<()> {
        match scalar::resolve(key) {
            (Kind::String, _) => {
                self.key_flags = if key == "<<" { Flags::SHADOWED } else { Flags::NONE };
                self.string_key(key, span);
            }
            (Kind::Null, _) => return Err(SyntaxError::new(span.start as usize, "a key cannot be null")),
            (kind, value) => {
                let printed = scalar::printed_key(key, kind, value);
                self.key_flags = if printed == key { Flags::NONE } else { Flags::RETYPED_KEY };
                self.string_key(&printed, span);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn plain(&mut self, text: &str, span: Span) -> Result<NodeId> {
        let (kind, value) = scalar::resolve(text);
        self.scalar(kind, &value, span)
    }

    #[inline]
    pub fn scalar(&mut self, kind: Kind, value: &str, span: Span) -> Result<NodeId> {
        let is_placeholder = kind == Kind::String && has_placeholder(value);
        let (key, flags) = self.take_key(if is_placeholder { Flags::PLACEHOLDER } else { Flags::NONE });
        let id = self.builder.scalar(key, kind, value, span, flags);
        self.complete(id, span.end)
    }

    #[inline]
    pub fn open(&mut self, kind: Kind, start: usize, flags: Flags) -> Result<NodeId> {
        if self.frames.len() >= limits::DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let (key, flags) = self.take_key(flags);
        let id = self.builder.open(key, kind, start as u32, flags);
        self.frames.push(Frame { id, key_bits: 0, may_repeat: false });
        Ok(id)
    }

    /// Without a closing bracket, a collection ends where its last value does.
    #[inline]
    pub fn close(&mut self, after_bracket: Option<usize>) -> Result<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let end = after_bracket.map_or(self.end, |end| end as u32);
        self.builder.close(end);
        if frame.may_repeat {
            overwrite::shadow_duplicates(&mut self.builder.tree, frame.id, &mut self.overwrites);
        }
        self.complete(frame.id, end).map(drop)
    }

    pub fn alias(&mut self, anchor: NodeId, span: Span) -> Result<()> {
        if self.frames.iter().any(|frame| frame.id == anchor) {
            return Err(SyntaxError::new(span.start as usize, "an alias inside its own anchor"));
        }
        let (key, key_flags) = self.take_key(Flags::ALIASED);
        let id = self.copy(anchor, self.frames.len(), span)?;
        let tree = &mut self.builder.tree;
        tree.add_flags(anchor, Flags::ANCHORED);
        if tree.node(id).is_scalar() && tree.spellings.last().is_none_or(|(last, _)| *last != id) {
            tree.spellings.push((id, tree.node(id).span()));
        }
        let slot = &mut tree.slots[id as usize];
        let flags = slot.flags.without(Flags::SHADOWED | Flags::RETYPED_KEY | Flags::MERGED) | key_flags;
        *slot = Slot { key: key.chars, key_span: key.span, span, flags, ..*slot };
        self.complete(id, span.end).map(drop)
    }

    /// Marks the latest node as the alias of a key that is written at `anchor`.
    pub fn mark_alias_of_key(&mut self, id: NodeId, anchor: Span) {
        self.builder.tree.add_flags(id, Flags::ALIASED);
        self.builder.tree.spellings.push((id, anchor));
    }

    /// Marks a node, or the next one, as carrying an anchor that a key or an alias of a key uses.
    pub fn mark_anchor(&mut self, id: NodeId) {
        if (id as usize) < self.builder.tree.slots.len() {
            self.builder.tree.add_flags(id, Flags::ANCHORED);
        }
    }

    pub fn next_id(&self) -> NodeId {
        self.builder.tree.slots.len() as NodeId
    }

    pub fn end(&self) -> usize {
        self.end as usize
    }

    pub fn finish(self) -> Document {
        Document { tree: self.builder.finish(), overwrites: self.overwrites, dropped: None }
    }

    /// Takes the bytes that an alias copies from the allowance.
    pub fn spend(&mut self, bytes: usize, alias: Span) -> Result<()> {
        let left = self.allowance.checked_sub(bytes);
        *self.allowance = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| SyntaxError::too_expanded(alias.start as usize))
    }

    #[inline]
    fn take_key(&mut self, flags: Flags) -> (Key, Flags) {
        (std::mem::take(&mut self.key), std::mem::take(&mut self.key_flags) | flags)
    }

    #[inline]
    fn complete(&mut self, id: NodeId, end: u32) -> Result<NodeId> {
        self.end = end;
        if self.builder.tree.node(id).flags().has(Flags::SHADOWED) {
            self.merge(id)?;
        }
        Ok(id)
    }

    /// Copies the entries of the maps under a `<<` to the position of the `<<`, so that a later entry wins, as for kubectl.
    #[cold]
    fn merge(&mut self, id: NodeId) -> Result<()> {
        let value = self.builder.tree.node(id);
        let at = value.span();
        let maps = if value.kind() == Kind::List { value.written_children().collect() } else { vec![value] };
        if maps.iter().any(|map| map.kind() != Kind::Map) {
            return Err(SyntaxError::new(at.start as usize, "`<<` takes a map or a list of maps"));
        }
        let entries = maps.iter().rev().flat_map(|map| map.written_children());
        let kept = entries.filter(|entry| !entry.flags().has(Flags::SHADOWED));
        for entry in kept.map(|entry| entry.id()).collect::<Vec<_>>() {
            let copy = self.copy(entry, self.frames.len(), at)?;
            self.builder.tree.add_flags(copy, Flags::ALIASED | Flags::MERGED);
        }
        self.frames.last_mut().into_iter().for_each(|frame| frame.may_repeat = true);
        Ok(())
    }

    fn copy(&mut self, original: NodeId, depth: usize, alias: Span) -> Result<NodeId> {
        let node = self.builder.tree.node(original);
        let (is_scalar, spelled_at) = (node.is_scalar(), node.spelled_at());
        self.spend(size_of::<Slot>() + node.key().len() + node.scalar().len(), alias)?;
        let slot = self.builder.tree.slots[original as usize];
        let (key, flags) =
            (Key { chars: slot.key, span: slot.key_span }, slot.flags.without(Flags::ANCHORED));
        if is_scalar {
            let id = self.builder.push(key, slot.kind, slot.value, slot.span, flags);
            self.builder.tree.spellings.extend((spelled_at != slot.span).then_some((id, spelled_at)));
            return Ok(id);
        }
        if depth >= limits::DEPTH {
            return Err(SyntaxError::too_deep(alias.start as usize));
        }
        let id = self.builder.open(key, slot.kind, slot.span.start, flags);
        let mut child = original + 1;
        while child < slot.end {
            let Slot { flags, end, .. } = self.builder.tree.slots[child as usize];
            if flags.has(Flags::SHADOWED) {
                self.spend(1, alias)?;
            } else {
                self.copy(child, depth + 1, alias)?;
            }
            child = end;
        }
        self.builder.close(slot.span.end);
        Ok(id)
    }
}
