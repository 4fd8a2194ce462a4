//! Reads, applies and rewrites a baseline.

use std::collections::BTreeSet;
use std::path::Path;

use super::entry::{Contents, Entry, Gap, Place, join_equal};
use super::found::Found;
use super::matching::{Compare, pair};
use super::names::FileNames;
use super::reach::{Reach, Scan};
use super::{clusters, file};
use crate::data_file::{DataFile, FileError};
use crate::disk::{InputPath, Replacement};
use crate::model::{Problem, ProblemReason, SkipReason, Skipped, SkippedInput};
use crate::scan::Report;

pub struct Baseline {
    path: InputPath,
    contents: Contents,
    names: FileNames,
}

/// How many findings and gaps a written baseline knows.
pub struct Written {
    pub known: usize,
    /// Those among the known that were written under other flags, and so were left as they are.
    pub from_other_scans: usize,
    /// Those that it knew before and that are gone.
    pub resolved: usize,
}

impl Baseline {
    pub fn read(path: &InputPath) -> Result<Self, FileError> {
        let file = DataFile::read(path, "baseline").map_err(|error| match on_disk(path).exists() {
            true => error,
            false => error.with_help("--write-baseline makes one"),
        })?;
        Ok(Self::new(path, file::parse(&file)?))
    }

    /// A file that is there and is no baseline is an error, so that it is not overwritten.
    pub fn read_or_start(path: &InputPath) -> Result<Self, FileError> {
        if on_disk(path).metadata().is_ok_and(|file| file.len() > 0 || !file.is_file()) {
            return Self::read(path);
        }
        Ok(Self::new(path, Contents::default()))
    }

    fn new(path: &InputPath, contents: Contents) -> Self {
        Self { path: path.clone(), contents, names: FileNames::new(on_disk(path)) }
    }

    /// Leaves out the known findings, allows the known gaps, and counts the entries that are resolved.
    pub fn apply(mut self, scan: &Scan<'_>, report: &mut Report) {
        let (found, gaps) = self.look_at(report);
        let reach = Reach::new(scan, report, &mut self.names);
        let entries: Vec<&Entry> = self.contents.entries.iter().collect();
        let is_covered = pair(&entries, &found, &reach, Compare::Everything).is_covered;
        let resolved = self.count_resolved(&reach, &found, &gaps, |entry| !reach.may_lack_a_flag_for(entry));

        let known: BTreeSet<_> = self.contents.gaps.iter().map(|gap| (&gap.place, &gap.reason)).collect();
        for (skipped, gap) in report.skipped.iter_mut().zip(&gaps) {
            skipped.is_allowed |= gap.as_ref().is_some_and(|gap| known.contains(&(&gap.place, &gap.reason)));
        }
        report.summary.resolved += resolved;
        report.summary.baselined += is_covered.iter().filter(|is_covered| **is_covered).count();
        let mut is_covered = is_covered.into_iter();
        report.findings.retain(|_| is_covered.next() != Some(true));
    }

    /// Replaces the entries that this scan could have found again, keeps the rest, and writes the file.
    pub fn update(&mut self, scan: &Scan<'_>, report: &Report) -> Result<Written, Problem> {
        let (found, gaps) = self.look_at(report);
        let reach = Reach::new(scan, report, &mut self.names);
        let resolved = self.count_resolved(&reach, &found, &gaps, |_| true);

        self.contents.entries.retain(|entry| !reach.could_find(entry));
        self.drop_version_1_entries_for(&found, &reach);
        self.add_entries_for(&found, &reach);
        let Contents { entries, gaps: known_gaps, .. } = &mut self.contents;
        known_gaps.retain(|gap| !reach.could_find_gap(gap));
        for gap in gaps.into_iter().flatten() {
            known_gaps.push(Gap { under: reach.conditions_at(&gap.place).clone(), ..gap });
        }
        known_gaps.sort_unstable();
        known_gaps.dedup();

        let others = entries.iter().filter(|entry| !reach.is_own(entry));
        let written = Written {
            known: total(entries.iter().map(|entry| entry.count)) + known_gaps.len(),
            from_other_scans: total(others.map(|entry| entry.count)),
            resolved,
        };
        let saved = file::render(&self.contents)
            .map_err(std::io::Error::from)
            .and_then(|text| Replacement::prepare(on_disk(&self.path), text.as_bytes())?.commit());
        saved.map(|()| written).map_err(|error| {
            let message = format!("cannot write the baseline: {error}");
            Problem::in_file(ProblemReason::NotWritten, &self.path, message)
        })
    }

    /// One item for each finding, and one for each skip.
    fn look_at<'r>(&mut self, report: &'r Report) -> (Vec<Found<'r>>, Vec<Option<Gap>>) {
        self.names.contexts = clusters::identify(&mut self.contents, &report.summary.clusters);
        let found = report.findings.iter().map(|finding| Found::new(finding, &mut self.names)).collect();
        (found, report.skipped.iter().map(|skipped| gap_of(skipped, report, &mut self.names)).collect())
    }

    /// An entry whose finding has become worse is not resolved.
    fn count_resolved(
        &self,
        reach: &Reach<'_>,
        found: &[Found<'_>],
        gaps: &[Option<Gap>],
        is_counted: impl Fn(&Entry) -> bool,
    ) -> usize {
        let entries: Vec<&Entry> = self.contents.entries.iter().filter(|it| reach.could_find(it)).collect();
        let unused = entries.iter().zip(pair(&entries, found, reach, Compare::PlaceOnly).unused);
        let unused = unused.filter(|(entry, count)| *count > 0 && is_counted(entry)).map(|(_, count)| count);
        let open: BTreeSet<&Place> = gaps.iter().flatten().map(|gap| &gap.place).collect();
        let closed =
            self.contents.gaps.iter().filter(|it| !open.contains(&it.place) && reach.could_find_gap(it));
        total(unused) + closed.count()
    }

    /// An entry of version 1 covers any value, so it must not outlive the exact entry that follows it.
    fn drop_version_1_entries_for(&mut self, found: &[Found<'_>], reach: &Reach<'_>) {
        let entries = std::mem::take(&mut self.contents.entries);
        let (mut old, new): (Vec<_>, _) = entries.into_iter().partition(Entry::is_from_version_1);
        let unused = pair(&Vec::from_iter(&old), found, reach, Compare::Everything).unused;
        for (entry, count) in old.iter_mut().zip(unused) {
            (entry.count, entry.item) = (count, None);
        }
        old.retain(|entry| entry.count > 0);
        self.contents.entries = [old, new].concat();
    }

    /// Leaves out the findings that a remaining entry of this scan's own covers.
    fn add_entries_for(&mut self, found: &[Found<'_>], reach: &Reach<'_>) {
        let entries = &mut self.contents.entries;
        let own: Vec<&Entry> =
            entries.iter().filter(|it| !it.is_from_version_1() && reach.is_own(it)).collect();
        let is_covered = pair(&own, found, reach, Compare::Everything).is_covered;
        for (found, _) in found.iter().zip(is_covered).filter(|(_, is_covered)| !is_covered) {
            let under = reach.conditions_at(&found.own.place).clone();
            entries.push(found.to_entry(under, reach.is_alone(&found.own.place, found.rule())));
        }
        join_equal(entries, u32::saturating_add);
    }
}

/// None for a skip that fails no scan, and for an empty stream: its generator has failed, which nobody means to accept.
fn gap_of(skipped: &Skipped, report: &Report, names: &mut FileNames) -> Option<Gap> {
    if !skipped.reason.hides_objects()
        || matches!(skipped.reason, SkipReason::NotRendered | SkipReason::EmptyStream)
    {
        return None;
    }
    let place =
        Place { namespace: skipped.namespace.clone(), object: skipped.object.clone(), ..Place::default() };
    let place = match &skipped.input {
        SkippedInput::Path(path) => Place { file: Some(names.of(path)), ..place },
        SkippedInput::Cluster { what, context } => {
            let only_context = || Some(report.summary.clusters.first()?.context.clone());
            let context = context.clone().or_else(only_context).map(|context| names.of_context(&context));
            Place { context, object: Some(what.clone()), ..place }
        }
    };
    let reason = serde_json::to_value(skipped.reason).ok()?.as_str()?.to_owned();
    Some(Gap { place, reason, under: Default::default() })
}

fn on_disk(path: &InputPath) -> &Path {
    path.absolute().unwrap_or(Path::new(""))
}

fn total(counts: impl IntoIterator<Item = u32>) -> usize {
    counts.into_iter().map(|count| count as usize).sum()
}
