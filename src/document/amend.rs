//! Changes to a finished tree, for callers that know what its fields mean.

use super::tree::Chars;
use super::{Flags, Kind, NodeId, Tree};

impl Tree {
    pub fn add_flags(&mut self, id: NodeId, flags: Flags) {
        let slot = &mut self.slots[id as usize];
        slot.flags = slot.flags | flags;
    }

    pub fn remove_flags(&mut self, id: NodeId, flags: Flags) {
        let slot = &mut self.slots[id as usize];
        slot.flags = slot.flags.without(flags);
    }

    /// Turns a boolean or number into a string, as it is written.
    pub fn retype_as_text(&mut self, id: NodeId) {
        let written = self.node(id).spelling().trim_matches(['"', '\'']).to_owned();
        self.set_string(id, &written);
    }

    /// Overwrites every scalar at or below `id` with as many `*`.
    pub fn conceal(&mut self, id: NodeId) {
        for id in id..self.slots[id as usize].end {
            let node = self.node(id);
            if node.is_scalar() && node.kind() != Kind::Null {
                self.set_string(id, &"*".repeat(node.scalar().len()));
                self.add_flags(id, Flags::CONCEALED);
            }
        }
    }

    /// Makes a scalar this string. Its span, and so its spelling, stay.
    pub fn set_string(&mut self, id: NodeId, value: &str) {
        let slot = &mut self.slots[id as usize];
        slot.kind = Kind::String;
        slot.value = Chars { start: self.owned.len() as u32, length: value.len() as u32 | Chars::OWNED };
        self.owned.push_str(value);
    }
}
