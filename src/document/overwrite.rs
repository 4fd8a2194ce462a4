//! Entries of one map that have the same key. As for kubectl, the last wins whole.

use rustc_hash::FxHashMap;

use super::{Flags, NodeId, Tree};

/// A written entry that is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwrite {
    pub lost: NodeId,
    pub winner: NodeId,
    /// The `<<` that brought the winner, unless that is written too.
    pub merge: Option<NodeId>,
}

struct Holders {
    latest: NodeId,
    written: Option<NodeId>,
    merge: Option<NodeId>,
}

/// Marks the losers among the entries of a finished map as shadowed.
pub(super) fn settle(tree: &mut Tree, map: NodeId, overwrites: &mut Vec<Overwrite>) {
    let mut keys = FxHashMap::<&str, Holders>::default();
    let (mut losers, mut last_merge, first_new) = (Vec::new(), None, overwrites.len());
    for entry in tree.node(map).written_children() {
        let id = entry.id();
        // So far only a `<<` itself is shadowed.
        if entry.flags().has(Flags::SHADOWED) {
            last_merge = Some(id);
            continue;
        }
        let holders = keys.entry(entry.key()).or_insert(Holders { latest: id, written: None, merge: None });
        losers.extend(Some(std::mem::replace(&mut holders.latest, id)).filter(|&earlier| earlier != id));
        holders.merge = last_merge.filter(|_| entry.flags().has(Flags::MERGED));
        if holders.merge.is_none() {
            overwrites.extend(holders.written.replace(id).map(|lost| Overwrite {
                lost,
                winner: id,
                merge: None,
            }));
        }
    }
    overwrites.extend(keys.values().filter(|holders| holders.merge.is_some()).filter_map(|holders| {
        Some(Overwrite { lost: holders.written?, winner: holders.latest, merge: holders.merge })
    }));
    overwrites[first_new..].sort_by_key(|overwrite| overwrite.lost);
    losers.into_iter().for_each(|id| tree.add_flags(id, Flags::SHADOWED));
}
