//! Pairs findings with the entries that cover them, so that as many as possible are covered.
//!
//! Taking the first entry that fits is not enough: a finding could take the only entry that covers another one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rule::Severity;

/// How bad a finding is, or the worst that an entry accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Extent<'a> {
    pub severity: Severity,
    pub values: &'a BTreeSet<String>,
}

impl Extent<'_> {
    /// Given to both sides where severity and values must not matter.
    pub const IGNORED: Extent<'static> = Extent { severity: Severity::Info, values: &BTreeSet::new() };

    fn covers(self, finding: Self) -> bool {
        finding.severity <= self.severity && finding.values.is_subset(self.values)
    }
}

/// Returns the entry for each finding. Each entry comes with the number of findings that it may cover.
/// Of equal findings the last ones go without.
pub(super) fn assign(entries: &[(Extent<'_>, u32)], findings: &[Extent<'_>]) -> Vec<Option<usize>> {
    let mut free: Vec<u32> = entries.iter().map(|(_, count)| *count).collect();
    let mut equal = FxHashMap::<Extent<'_>, Vec<usize>>::default();
    for (entry, (extent, _)) in entries.iter().enumerate().filter(|(_, (_, count))| *count > 0) {
        equal.entry(*extent).or_default().push(entry);
    }
    // Covering is transitive, so an entry that equals its finding is never better used for another one.
    let take_equal = |finding| {
        let candidates = equal.get_mut(finding)?;
        let entry = *candidates.last()?;
        free[entry] -= 1;
        candidates.pop_if(|entry| free[*entry] == 0);
        Some(entry)
    };
    let assigned: Vec<_> = findings.iter().map(take_equal).collect();

    let mut changed: Vec<_> = (0..findings.len()).filter(|&finding| assigned[finding].is_none()).collect();
    if changed.is_empty() {
        return assigned;
    }
    // This order does not depend on the order of the input.
    changed.sort_by_key(|&finding| (Reverse(findings[finding].severity), findings[finding].values));
    let index = Index::new(entries, &free);
    let mut search = Search {
        entries,
        findings,
        index: &index,
        free,
        assigned,
        holders: FxHashMap::default(),
        checked: FxHashMap::default(),
        hopeless: FxHashSet::default(),
    };
    changed.into_iter().for_each(|finding| search.place(finding));
    search.assigned
}

/// Spares comparing every finding with every entry.
#[derive(Default)]
struct Index<'a> {
    all: Vec<usize>,
    by_value: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(entries: &[(Extent<'a>, u32)], free: &[u32]) -> Self {
        let mut index = Self::default();
        for (entry, (extent, _)) in entries.iter().enumerate().filter(|(entry, _)| free[*entry] > 0) {
            index.all.push(entry);
            extent.values.iter().for_each(|value| index.by_value.entry(value).or_default().push(entry));
        }
        index
    }

    /// The entries that have the finding's rarest value.
    fn candidates(&self, finding: Extent<'_>) -> &[usize] {
        let having = |value: &String| self.by_value.get(value.as_str()).map_or(&[][..], Vec::as_slice);
        finding.values.iter().map(having).min_by_key(|entries| entries.len()).unwrap_or(&self.all)
    }
}

/// A maximum bipartite matching, by augmenting paths.
struct Search<'a> {
    entries: &'a [(Extent<'a>, u32)],
    findings: &'a [Extent<'a>],
    index: &'a Index<'a>,
    /// How many more findings each entry may cover. This never grows.
    free: Vec<u32>,
    assigned: Vec<Option<usize>>,
    /// The findings that an entry covers and that may still move to another.
    holders: FxHashMap<usize, BTreeSet<usize>>,
    /// How many of a finding's candidates are known to be full or not to cover it.
    checked: FxHashMap<Extent<'a>, usize>,
    /// Findings from which a search has failed. No later search can get further through them.
    hopeless: FxHashSet<Extent<'a>>,
}

impl Search<'_> {
    /// Gives the finding an entry, if need be by moving other findings to other entries.
    fn place(&mut self, start: usize) {
        let (mut queue, mut seen) = (VecDeque::from([start]), FxHashSet::default());
        let mut wanted_by = FxHashMap::default();
        while let Some(finding) = queue.pop_front() {
            let extent = self.findings[finding];
            if self.hopeless.contains(&extent) || !seen.insert(extent) {
                continue;
            }
            if let Some(entry) = self.free_entry(finding) {
                return self.shift(finding, entry, &wanted_by);
            }
            for &entry in self.index.candidates(extent) {
                if self.entries[entry].0.covers(extent) && !wanted_by.contains_key(&entry) {
                    wanted_by.insert(entry, finding);
                    queue.extend(self.holders.get(&entry).into_iter().flatten());
                }
            }
        }
        self.hopeless.extend(seen);
    }

    fn free_entry(&mut self, finding: usize) -> Option<usize> {
        let extent = self.findings[finding];
        let (candidates, checked) = (self.index.candidates(extent), self.checked.entry(extent).or_default());
        let is_unusable = |entry: &&usize| self.free[**entry] == 0 || !self.entries[**entry].0.covers(extent);
        *checked += candidates[*checked..].iter().take_while(is_unusable).count();
        candidates.get(*checked).copied()
    }

    /// Moves the finding to the free entry, and gives each entry that is left to the finding that wanted it.
    fn shift(&mut self, mut finding: usize, mut entry: usize, wanted_by: &FxHashMap<usize, usize>) {
        self.free[entry] -= 1;
        loop {
            self.holders.entry(entry).or_default().insert(finding);
            let Some(left) = self.assigned[finding].replace(entry) else { return };
            self.holders.entry(left).or_default().remove(&finding);
            (finding, entry) = (wanted_by[&left], left);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Tries every assignment.
    fn most_covered(entries: &mut [(Extent<'_>, u32)], findings: &[Extent<'_>]) -> usize {
        let Some((first, rest)) = findings.split_first() else { return 0 };
        let mut most = most_covered(entries, rest);
        for entry in 0..entries.len() {
            if entries[entry].1 > 0 && entries[entry].0.covers(*first) {
                entries[entry].1 -= 1;
                most = most.max(1 + most_covered(entries, rest));
                entries[entry].1 += 1;
            }
        }
        most
    }

    fn extents(values: std::ops::Range<usize>) -> impl Strategy<Value = (Severity, BTreeSet<String>)> {
        let severity = prop::sample::select(&[Severity::Info, Severity::Warning, Severity::Error][..]);
        let value = prop::sample::select(&["a", "b", "c", "d"][..]).prop_map(str::to_owned);
        (severity, prop::collection::btree_set(value, values))
    }

    fn extent((severity, values): &(Severity, BTreeSet<String>)) -> Extent<'_> {
        Extent { severity: *severity, values }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn as_many_findings_are_covered_as_by_trying_every_assignment(
            entries in prop::collection::vec((extents(1..4), 0..3u32), 0..6),
            findings in prop::collection::vec(extents(0..3), 0..7),
        ) {
            let mut entries: Vec<_> = entries.iter().map(|(entry, count)| (extent(entry), *count)).collect();
            let findings: Vec<_> = findings.iter().map(extent).collect();
            let assigned = assign(&entries, &findings);
            prop_assert_eq!(assigned.iter().flatten().count(), most_covered(&mut entries, &findings));
            for (finding, entry) in findings.iter().zip(assigned).filter_map(|(it, at)| Some((it, at?))) {
                prop_assert!(entries[entry].0.covers(*finding) && entries[entry].1 > 0);
                entries[entry].1 -= 1;
            }
        }
    }
}
