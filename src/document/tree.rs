//! One document as a flat tree: nodes in document order, each followed by its descendants.
//!
//! Aliases and merges are copied in, so every node has exactly one path.

use std::fmt::Write;
use std::sync::Arc;

use super::flags::Flags;
use super::text::{Span, Text};

pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Int,
    Float,
    String,
    List,
    Map,
}

/// A string in the source text, or in the tree's own buffer where it needed decoding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chars {
    pub start: u32,
    /// The top bit selects the tree's buffer.
    pub length: u32,
}

impl Chars {
    pub const OWNED: u32 = 1 << 31;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub kind: Kind,
    pub flags: Flags,
    pub parent: NodeId,
    /// The first node after this one's descendants.
    pub end: NodeId,
    pub key: Chars,
    /// A scalar's value: a string decoded, a boolean or number in its JSON form.
    pub value: Chars,
    pub key_span: Span,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub(super) text: Option<Arc<Text>>,
    pub(super) owned: String,
    pub(super) slots: Vec<Slot>,
    /// For each alias of a scalar, in order: where the anchor's value is written.
    pub(super) spellings: Vec<(NodeId, Span)>,
    /// Read as JSON, not as YAML.
    pub is_json: bool,
    /// The comments that hold `pitfalls:` in any letter case, from their `#` on.
    pub directives: Vec<Span>,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// What the spans refer to. A tree from an API server has no text and no spans.
    pub fn text(&self) -> Option<&Arc<Text>> {
        self.text.as_ref()
    }

    /// The same nodes, written at the same places.
    pub(super) fn is_identical_to(&self, other: &Self) -> bool {
        fn facts(node: Node<'_>) -> impl PartialEq {
            let Slot { kind, flags, parent, end, key_span, span, .. } = *node.slot();
            (kind, flags, parent, end, key_span, span, node.key(), node.scalar())
        }
        let (ours, theirs) = (self.root().written_descendants(), other.root().written_descendants());
        self.directives == other.directives
            && self.spellings == other.spellings
            && ours.map(facts).eq(theirs.map(facts))
    }

    /// Whether the string is a slice of this tree's own text, and not merely equal to one.
    pub fn owns(&self, string: &str) -> bool {
        let holds = |buffer: &str| buffer.as_bytes().as_ptr_range().contains(&string.as_ptr());
        holds(&self.owned) || self.text().is_some_and(|text| holds(&text.content))
    }

    pub fn shares_text_with(&self, other: &Self) -> bool {
        self.text().zip(other.text()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    #[inline]
    pub(super) fn chars(&self, chars: Chars) -> &str {
        let (buffer, length) = self.buffer(chars);
        buffer.get(chars.start as usize..chars.start as usize + length).unwrap_or_default()
    }

    /// Most keys differ in length, so their text is never looked at.
    #[inline]
    fn is_equal(&self, chars: Chars, other: &str) -> bool {
        let start = chars.start as usize;
        (chars.length & !Chars::OWNED) as usize == other.len()
            && (self.buffer(chars).0.as_bytes().get(start..start + other.len()))
                .is_some_and(|own| are_equal(own, other.as_bytes()))
    }

    #[inline]
    fn buffer(&self, chars: Chars) -> (&str, usize) {
        match &self.text {
            Some(text) if chars.length & Chars::OWNED == 0 => (&text.content, chars.length as usize),
            _ => (&self.owned, (chars.length & !Chars::OWNED) as usize),
        }
    }
}

/// For two of the same length. Most keys fit in two overlapping words, which spares a call of `memcmp`.
#[inline]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        4..8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        8..=16 => a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk(),
        _ => a == b,
    }
}

/// A handle to a node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    id: NodeId,
}

impl<'a> Node<'a> {
    #[inline]
    fn slot(self) -> &'a Slot {
        &self.tree.slots[self.id as usize]
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn tree(self) -> &'a Tree {
        self.tree
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.slot().kind
    }

    #[inline]
    pub fn flags(self) -> Flags {
        self.slot().flags
    }

    pub fn is_placeholder(self) -> bool {
        self.flags().has(Flags::PLACEHOLDER)
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self.kind(), Kind::List | Kind::Map)
    }

    pub fn parent(self) -> Option<Self> {
        (self.id != 0).then(|| self.tree.node(self.slot().parent))
    }

    /// This node, then its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether `other` is this node or lies below it.
    pub fn holds(self, other: NodeId) -> bool {
        (self.id..self.slot().end).contains(&other)
    }

    /// The key under which a map holds this node; empty for a list item or the root.
    #[inline]
    pub fn key(self) -> &'a str {
        self.tree.chars(self.slot().key)
    }

    /// Where the key is written, quotes included.
    pub fn key_span(self) -> Option<Span> {
        Some(self.slot().key_span).filter(|span| !span.is_empty())
    }

    /// Where the value is written, from its first to its last character. Anchors and tags lie outside.
    /// An alias has the span of its `*name`; an omitted value has an empty one, just after its `:` or `-`.
    pub fn span(self) -> Span {
        self.slot().span
    }

    /// A scalar as text: a string decoded, a boolean or number in its JSON form.
    #[inline]
    pub fn scalar(self) -> &'a str {
        self.tree.chars(self.slot().value)
    }

    /// The value as the source has it; for an alias of a scalar, as its anchor has it.
    pub fn spelling(self) -> &'a str {
        match &self.tree.text {
            Some(_) if self.flags().has(Flags::CONCEALED) => self.scalar(),
            Some(text) => text.slice(self.spelled_at()),
            None => "",
        }
    }

    /// Where the value is written; for an alias of a scalar, where its anchor's value is.
    pub fn spelled_at(self) -> Span {
        let spellings = &self.tree.spellings;
        spellings.binary_search_by_key(&self.id, |(id, _)| *id).map_or(self.span(), |at| spellings[at].1)
    }

    /// This node and all that is written below it, in document order.
    pub fn written_descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.slot().end).map(move |id| self.tree.node(id))
    }

    /// Whether this node, or one above it, was overwritten.
    pub fn is_lost(self) -> bool {
        self.ancestors().any(|node| node.flags().has(Flags::SHADOWED))
    }

    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.scalar())
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.scalar() == "true")
    }

    pub fn as_int(self) -> Option<i64> {
        (self.kind() == Kind::Int).then(|| self.scalar().parse().ok()).flatten()
    }

    /// Every child as written: nulls and shadowed entries too.
    #[inline]
    pub fn written_children(self) -> impl Iterator<Item = Self> + Clone {
        let (tree, end) = (self.tree, self.slot().end);
        let within = move |id: NodeId| (id < end).then_some(tree.node(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.slot().end))
    }

    /// The entries of a map or the items of a list. Nulls are left out, as the API server takes them for unset.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.written_children().filter(|child| child.is_set())
    }

    /// The next of its parent's [`Self::children`].
    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let end = self.parent()?.slot().end;
        let after = |node: &Self| (node.slot().end < end).then(|| self.tree.node(node.slot().end));
        std::iter::successors(after(&self), after).find(|node| node.is_set())
    }

    #[inline]
    fn is_set(self) -> bool {
        self.kind() != Kind::Null && !self.flags().has(Flags::SHADOWED)
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        let (slots, map) = (&self.tree.slots, self.slot());
        let entries = slots.get(..map.end as usize).filter(|_| map.kind == Kind::Map)?;
        // A loop by hand, since rules spend more time here than anywhere else.
        let mut id = self.id + 1;
        while let Some(entry) = entries.get(id as usize) {
            if self.tree.is_equal(entry.key, key) && self.tree.node(id).is_set() {
                return Some(self.tree.node(id));
            }
            id = entry.end;
        }
        None
    }

    /// Quicker than a comparison with [`Self::key`].
    #[inline]
    pub fn has_key(self, key: &str) -> bool {
        self.tree.is_equal(self.slot().key, key)
    }

    pub fn at(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn str_at(self, keys: &[&str]) -> Option<&'a str> {
        self.at(keys)?.as_str()
    }

    /// The path from `base` down to this node, as in `spec.volumes[0].gitRepo` or `metadata.labels["a.b/c"]`.
    pub fn path_from(self, base: NodeId) -> String {
        let mut steps: Vec<Self> = self.ancestors().take_while(|node| node.id != base).collect();
        let mut path = String::new();
        while let Some(node) = steps.pop() {
            let Some(parent) = node.parent() else { continue };
            let key = node.key();
            let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
            let _ = if parent.kind() == Kind::List {
                write!(path, "[{}]", parent.written_children().take_while(|item| item.id != node.id).count())
            } else if key.is_empty() || !key.chars().all(is_word) {
                write!(path, "[{}]", serde_json::Value::from(key))
            } else {
                write!(path, "{}{key}", if path.is_empty() { "" } else { "." })
            };
        }
        path
    }

    /// The value as kubectl would send it.
    pub fn to_json(self) -> serde_json::Value {
        let kept = self.written_children().filter(|child| !child.flags().has(Flags::SHADOWED));
        match self.kind() {
            Kind::Map => kept.map(|child| (child.key(), child.to_json())).collect(),
            Kind::List => kept.map(Self::to_json).collect(),
            Kind::Null => serde_json::Value::Null,
            Kind::String => self.scalar().into(),
            _ => self.scalar().parse().unwrap_or_else(|_| self.scalar().into()),
        }
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.path_from(0))
    }
}
