//! Knows a cluster by its uid, since each kubeconfig has its own names for contexts.
//!
//! Entries keep the context's name under which their cluster was first recorded, so the file stays readable and does not
//! change with who writes it.

use rustc_hash::FxHashMap;

use super::entry::{Contents, join_equal};
use crate::scan::ClusterSummary;

/// The baseline's name for each context. A cluster whose uid is not known goes by its context.
pub(super) fn identify(contents: &mut Contents, clusters: &[ClusterSummary]) -> FxHashMap<String, String> {
    let mut names = FxHashMap::default();
    for ClusterSummary { context, uid, .. } in clusters {
        let Some(uid) = uid else { continue };
        let is_taken = contents.clusters.contains_key(context);
        let name = match contents.clusters.iter().find(|(_, known)| *known == uid) {
            Some((name, _)) => name.clone(),
            None if is_taken => format!("{context}@{uid}"),
            None => context.clone(),
        };
        if !is_taken && name != *context {
            rename(contents, context, &name);
        }
        contents.clusters.insert(name.clone(), uid.clone());
        names.insert(context.clone(), name);
    }
    names
}

/// For entries that were written with no uid, under another name for the same cluster.
fn rename(contents: &mut Contents, old: &str, new: &str) {
    let entries = contents.entries.iter_mut().map(|entry| (&mut entry.place, &mut entry.under));
    for (place, under) in entries.chain(contents.gaps.iter_mut().map(|gap| (&mut gap.place, &mut gap.under)))
    {
        let contexts = place.context.iter_mut().chain(&mut under.live);
        contexts.filter(|context| *context == old).for_each(|context| new.clone_into(context));
        under.live.sort();
    }
    join_equal(&mut contents.entries, u32::max);
}
