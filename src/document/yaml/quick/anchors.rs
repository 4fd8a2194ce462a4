//! Anchors on the values of a block map, and their aliases, for the quick parser.

use super::reader::Reader;
use crate::document::Span;

impl<'a> Reader<'a, '_, '_> {
    /// Reads the `&name` of the next node.
    pub(super) fn anchor(&mut self) -> Option<()> {
        let (name, node) = (self.name()?, self.out.next_id());
        self.anchors.insert(name, node);
        self.latest_anchor = Some(node);
        Some(())
    }

    /// Whether the next node has one.
    pub(super) fn has_anchor(&self) -> bool {
        self.latest_anchor == Some(self.out.next_id())
    }

    pub(super) fn alias(&mut self) -> Option<()> {
        let (start, name) = (self.at, self.name()?);
        // An alias cannot have an anchor of its own.
        if self.has_anchor() {
            return None;
        }
        self.out.alias(*self.anchors.get(name)?, Span::new(start, self.at)).ok()
    }

    /// The word after the `&` or `*`.
    fn name(&mut self) -> Option<&'a str> {
        self.at += 1;
        let start = self.at;
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        self.at += self.rest().iter().take_while(is_in_name).count();
        (self.at > start && matches!(self.byte(), b' ' | b'\n')).then(|| &self.source[start..self.at])
    }
}
