//! Entries of one map that have the same key. As for kubectl, the last wins whole.

use rustc_hash::FxHashMap;

use super::{Flags, NodeId, Tree};

/// An entry that is written in a map, and the later one that overwrites it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwrite {
    pub lost: NodeId,
    pub winner: NodeId,
    /// The `<<` that merged the winner in, if one did.
    pub merge: Option<NodeId>,
}

/// The entries seen so far with one key.
struct SameKey {
    latest: NodeId,
    written: Option<NodeId>,
    merge: Option<NodeId>,
}

/// Marks each entry of a finished map that a later one overwrites as shadowed.
pub(super) fn shadow_duplicates(tree: &mut Tree, map: NodeId, overwrites: &mut Vec<Overwrite>) {
    let mut keys = FxHashMap::<&str, SameKey>::default();
    let (mut losers, mut last_merge, first_new) = (Vec::new(), None, overwrites.len());
    for entry in tree.node(map).written_children() {
        let id = entry.id();
        // So far only a `<<` itself is shadowed.
        if entry.flags().has(Flags::SHADOWED) {
            last_merge = Some(id);
            continue;
        }
        let same = keys.entry(entry.key()).or_insert(SameKey { latest: id, written: None, merge: None });
        losers.extend(Some(std::mem::replace(&mut same.latest, id)).filter(|&earlier| earlier != id));
        same.merge = last_merge.filter(|_| entry.flags().has(Flags::MERGED));
        if same.merge.is_none() {
            overwrites.extend(same.written.replace(id).map(|lost| Overwrite {
                lost,
                winner: id,
                merge: None,
            }));
        }
    }
    overwrites.extend(
        keys.values().filter(|same| same.merge.is_some()).filter_map(|same| {
            Some(Overwrite { lost: same.written?, winner: same.latest, merge: same.merge })
        }),
    );
    overwrites[first_new..].sort_by_key(|overwrite| overwrite.lost);
    losers.into_iter().for_each(|id| tree.add_flags(id, Flags::SHADOWED));
}
