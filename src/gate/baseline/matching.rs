//! Decides which entries cover which findings.
//!
//! Each pass groups entries and findings by a key, and pairs them within each group. The strictest pass comes first.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::assign::{Extent, assign};
use super::entry::{Conditions, Entry, Place};
use super::found::{Alias, Found};
use super::names::without_random_part;
use super::reach::Reach;

/// How many of a name's last `-`-separated parts may be the random one.
const PARTS_TRIED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compare {
    Everything,
    /// An entry is paired with a finding at its place even if that has become worse.
    PlaceOnly,
}

pub(super) struct Matches {
    /// For each finding.
    pub is_covered: Vec<bool>,
    /// For each entry, how much of its count is left.
    pub unused: Vec<u32>,
}

pub(super) fn pair(
    entries: &[&Entry],
    findings: &[Found<'_>],
    reach: &Reach<'_>,
    compare: Compare,
) -> Matches {
    let unused = entries.iter().map(|entry| entry.count).collect();
    let matches = Matches { is_covered: vec![false; findings.len()], unused };
    let mut matcher = Matcher { entries, findings, reach, compare, matches };
    let random_parts = (0..PARTS_TRIED).map(Name::RandomPart);
    for name in [Name::Same, Name::InAnyFile].into_iter().chain(random_parts).chain([Name::OtherRelease]) {
        for by in [By::ObjectsTo, By::Value, By::Version1Item, By::Version1Field, By::Version1Target] {
            matcher.pass(name, by);
        }
    }
    matcher.matches
}

/// How a pass compares the names of objects.
#[derive(Clone, Copy)]
enum Name {
    Same,
    /// The entry is of a build, whose findings may have been placed in another file since.
    InAnyFile,
    /// Helm no longer renders the entry's object, and the finding's differs only in this part, counted from the end.
    RandomPart(usize),
    /// The entry is of a chart on its own, which releases now install under their names and in their namespaces.
    OtherRelease,
}

/// Which entries a pass takes, and what it compares within an object.
#[derive(Clone, Copy, PartialEq, Eq)]
enum By {
    ObjectsTo,
    Value,
    /// Only decides which of several findings on the items of one list is the new one.
    Version1Item,
    Version1Field,
    /// Any field of the container, pod spec or object, if the rule reports each of those at most once.
    Version1Target,
}

#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    origin: [&'a Option<String>; 4],
    object: Option<Cow<'a, str>>,
    rule: &'a str,
    field: &'a str,
    item: Option<&'a str>,
}

impl<'a> Key<'a> {
    fn new(place: &'a Place, object: Option<&'a str>, name: Name, rule: &'a str) -> Option<Self> {
        let object = match name {
            Name::Same | Name::InAnyFile => object.map(Cow::Borrowed),
            Name::OtherRelease => Some(object?.split_once('/')?.0.into()),
            Name::RandomPart(part) => Some(without_random_part(object?, part)?.into()),
        };
        let origin = match name {
            Name::InAnyFile => [&None, place.via.as_ref().map(|_| &place.via)?, &None, &place.namespace],
            Name::OtherRelease => [&place.file, &place.via, &None, &None],
            Name::Same | Name::RandomPart(_) => [&place.file, &place.via, &place.context, &place.namespace],
        };
        Some(Self { origin, object, rule, field: "", item: None })
    }
}

#[derive(Default)]
struct Group<'a> {
    findings: Vec<usize>,
    entries: BTreeMap<&'a Conditions, Vec<usize>>,
}

struct Matcher<'a> {
    entries: &'a [&'a Entry],
    findings: &'a [Found<'a>],
    reach: &'a Reach<'a>,
    compare: Compare,
    matches: Matches,
}

impl<'a> Matcher<'a> {
    fn pass(&mut self, name: Name, by: By) {
        let entries = (0..self.entries.len()).filter(|&entry| self.takes_part(entry, name, by));
        let entries: Vec<usize> = entries.collect();
        if entries.is_empty() {
            return;
        }
        let mut groups = IndexMap::<Key<'a>, Group<'a>, FxBuildHasher>::default();
        for (position, found) in self.findings.iter().enumerate() {
            let aliases = std::iter::once(&found.own)
                .chain(&found.others)
                .filter(|_| !self.matches.is_covered[position]);
            for key in aliases.filter_map(|alias| finding_key(found, alias, name, by)) {
                let findings = &mut groups.entry(key).or_default().findings;
                findings.extend((findings.last() != Some(&position)).then_some(position));
            }
        }
        for position in entries {
            let entry = self.entries[position];
            for key in entry_keys(entry, name, by) {
                if let Some(group) = groups.get_mut(&key) {
                    group.entries.entry(&entry.under).or_default().push(position);
                }
            }
        }
        groups.values().for_each(|group| self.pair_group(group, name, by));
    }

    fn takes_part(&self, position: usize, name: Name, by: By) -> bool {
        let entry = self.entries[position];
        let is_of_this_kind = match by {
            By::ObjectsTo => !entry.is_from_version_1() && entry.objects_to.is_some(),
            By::Value => !entry.is_from_version_1() && entry.objects_to.is_none(),
            By::Version1Item => entry.item.is_some(),
            By::Version1Field | By::Version1Target => entry.is_from_version_1(),
        };
        let is_gone = || entry.place.via.is_some() && self.reach.objects_at(&entry.place).is_empty();
        is_of_this_kind
            && self.matches.unused[position] > 0
            && match name {
                Name::Same => true,
                Name::InAnyFile => entry.place.via.is_some(),
                Name::RandomPart(_) => is_gone(),
                Name::OtherRelease => entry.place.via.is_some() && !self.reach.has_read(&entry.place),
            }
    }

    /// Scans under different conditions record the same finding once each, so their entries must not add up.
    /// The scan whose entries cover the most is taken.
    fn pair_group(&mut self, group: &Group<'a>, name: Name, by: By) {
        let sources = group
            .findings
            .iter()
            .filter_map(|it| Some(Arc::as_ptr(&self.findings[*it].finding.site.as_ref()?.source)));
        // What was accepted in the chart is accepted in each of its releases.
        let releases =
            if matches!(name, Name::OtherRelease) { BTreeSet::from_iter(sources).len() as u32 } else { 1 };
        let compares = self.compare == Compare::Everything && matches!(by, By::ObjectsTo | By::Value);
        let extent = |severity: Option<_>, value, objects_to: &'a Option<_>| match severity {
            Some(severity) if compares => {
                let declared = objects_to.as_ref().filter(|_| by == By::ObjectsTo);
                Extent { severity, values: declared.unwrap_or(value) }
            }
            _ => Extent::IGNORED,
        };
        let findings = group.findings.iter().map(|&position| &self.findings[position]);
        let findings: Vec<_> =
            findings.map(|found| extent(Some(found.severity), &found.value, &found.objects_to)).collect();
        let attempts = group.entries.values().map(|positions| {
            let entries = positions.iter().map(|&position| {
                let Entry { severity, value, objects_to, .. } = self.entries[position];
                (extent(*severity, value, objects_to), self.matches.unused[position].saturating_mul(releases))
            });
            (positions, assign(&entries.collect::<Vec<_>>(), &findings))
        });
        let best = attempts.max_by_key(|(_, assigned)| assigned.iter().flatten().count());
        let Some((positions, assigned)) = best else { return };
        for (&finding, entry) in group.findings.iter().zip(assigned) {
            if let Some(entry) = entry {
                self.matches.is_covered[finding] = true;
                let unused = &mut self.matches.unused[positions[entry]];
                *unused = unused.saturating_sub(1);
            }
        }
    }
}

fn finding_key<'a>(found: &'a Found<'_>, alias: &'a Alias, name: Name, by: By) -> Option<Key<'a>> {
    if !matches!(name, Name::Same | Name::InAnyFile) && !found.is_from_helm {
        return None;
    }
    let (object, field, item) = match by {
        By::ObjectsTo => (&alias.place.object, found.objects_to.as_ref().map(|_| &found.target)?, None),
        By::Value => (&alias.place.object, &alias.field, None),
        By::Version1Item => (&alias.version_1_object, &alias.field, Some(found.version_1_item()?)),
        By::Version1Field => (&alias.version_1_object, &alias.field, None),
        By::Version1Target => {
            (&alias.version_1_object, found.is_one_per_target().then_some(&found.target)?, None)
        }
    };
    Some(Key { field, item, ..Key::new(&alias.place, object.as_deref(), name, found.rule())? })
}

fn entry_keys(entry: &Entry, name: Name, by: By) -> impl Iterator<Item = Key<'_>> {
    let field = entry.field.as_str();
    let ends_of_parents = std::iter::once(0).chain(field.match_indices('.').map(|(end, _)| end));
    let parents = ends_of_parents.take_while(move |_| by == By::Version1Target).map(|end| &field[..end]);
    let item = entry.item.as_deref().filter(|_| by == By::Version1Item);
    std::iter::once(field).chain(parents).filter_map(move |field| {
        Some(Key { field, item, ..Key::new(&entry.place, entry.place.object.as_deref(), name, &entry.rule)? })
    })
}
