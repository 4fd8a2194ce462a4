//! The edits of one pass: those that do not get in each other's way. The rest come up again in the next.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{self, Change, Effect};
use super::written;
use crate::disk::InputPath;
use crate::document::{NodeId, Tree};
use crate::model::{Object, Site, Source};
use crate::scan::{Action, Edit, Finding, Fix};

pub struct Candidate<'a> {
    pub finding: &'a Finding,
    /// As it is made in a file.
    pub edit: Cow<'a, Edit>,
    pub change: Change,
    /// What is to become of the object in each build that has the finding.
    pub meant: Vec<(&'a Site, Option<(NodeId, Effect)>)>,
}

impl<'a> Candidate<'a> {
    pub fn new(finding: &'a Finding, edit: &'a Edit) -> Result<Self, &'static str> {
        let in_file = written::in_file(edit)?;
        let change = edit::change(&in_file)?;
        let meant = |finding: &'a Finding| {
            let Some(Fix::Edit(edit)) = &finding.fix else { return None };
            let effect =
                edit::effect(edit).ok()?.map(|(node, effect)| match (&edit.action, &change.effect) {
                    // Only the file knows how the value was spelt.
                    (Action::Quote, Some((_, own))) => (node.id(), own.clone()),
                    _ => (node.id(), effect),
                });
            Some((&edit.site, effect))
        };
        Ok(Self { finding, meant: finding.with_repeats().filter_map(meant).collect(), edit: in_file, change })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.edit.site.source
    }

    pub fn object(&self) -> Option<&Arc<Object>> {
        self.edit.site.object.as_ref()
    }
}

/// Of two edits that collide, the one for the more severe finding goes first.
pub fn compatible(mut candidates: Vec<Candidate<'_>>) -> Vec<Candidate<'_>> {
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.finding.severity));
    let mut files = FxHashMap::<InputPath, Taken>::default();
    candidates.retain(|candidate| files.entry(candidate.source().path.clone()).or_default().admit(candidate));
    candidates
}

/// The parts of one file that the edits admitted so far change.
#[derive(Default)]
struct Taken {
    /// For the start of each edit: its end, and whether it only deletes.
    text: BTreeMap<usize, (usize, bool)>,
    nodes: FxHashSet<(*const Tree, NodeId)>,
    /// How many children each collection keeps.
    children: FxHashMap<(*const Tree, NodeId), usize>,
}

impl Taken {
    fn admit(&mut self, candidate: &Candidate<'_>) -> bool {
        let splices = &candidate.change.splices;
        let (Some(first), Some(last)) = (splices.first(), splices.last()) else { return false };
        let (start, end) = (first.range.start, last.range.end);
        let only_deletes = splices.iter().all(|splice| splice.text.is_empty());
        // Two deletions may touch. Text that is inserted at a border would be in an unknown order.
        let mut near = self.text.range(..=end).rev().take_while(|(_, (until, _))| *until >= start);
        if near
            .any(|(&from, &(until, deletes))| !(only_deletes && deletes && (until == start || from == end)))
        {
            return false;
        }
        if let (Some((id, effect)), Some(object)) = (&candidate.change.effect, candidate.object()) {
            let tree = Arc::as_ptr(&object.tree);
            if self.nodes.contains(&(tree, *id)) {
                return false;
            }
            if let (Effect::Removed, Some(parent)) = (effect, object.tree.node(*id).parent()) {
                let left = self
                    .children
                    .entry((tree, parent.id()))
                    .or_insert_with(|| parent.written_children().count());
                if *left == 1 {
                    return false;
                }
                *left -= 1;
            }
            self.nodes.insert((tree, *id));
        }
        self.text.insert(start, (end, only_deletes));
        true
    }
}
