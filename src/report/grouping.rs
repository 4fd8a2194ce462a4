//! Orders and groups for the formats that do not keep the report's own order.

use std::cmp::Reverse;
use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::Skipped;
use crate::scan::Finding;

/// Groups in the order of their first items.
pub fn group_by<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    mut key: impl FnMut(&T) -> K,
) -> IndexMap<K, Vec<T>, FxBuildHasher> {
    let mut groups = IndexMap::<K, Vec<T>, FxBuildHasher>::default();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

/// No group is empty, and the findings of each share their rule, severity and `upgrade`.
pub fn by_rule(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    group_by(findings, |&finding| (&finding.rule.id, finding.severity, finding.upgrade))
        .into_values()
        .collect()
}

/// For hosts that keep only the first so many.
pub fn worst_first(findings: &[Finding]) -> Vec<&Finding> {
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by_key(|finding| Reverse(finding.severity));
    sorted
}

/// Each reason, with the inputs that were skipped for it. The advice for those that fail the scan is in its problem.
pub fn by_reason(skipped: &[Skipped]) -> impl Iterator<Item = (String, Vec<String>)> {
    let reason =
        |entry: &&Skipped| if entry.is_allowed { entry.description() } else { entry.message.clone() };
    group_by(skipped, reason).into_iter().map(|(message, entries)| {
        let mut inputs: Vec<_> = entries.iter().map(|entry| entry.input.to_string()).collect();
        // Several objects of one file may be skipped.
        inputs.dedup();
        (message, inputs)
    })
}
