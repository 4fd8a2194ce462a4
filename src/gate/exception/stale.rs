//! Exceptions that do nothing, as remarks for the rules to judge.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Exception, Reach, Scope};
use super::index::Exceptions;
use super::versions;
use crate::model::{Input, Origin, Remark, RemarkKind, Site};
use crate::rule::cel::{LookupKind, Variable};
use crate::rule::{Rule, RuleSet, Target};
use crate::scan::{Report, Settings};

impl Exceptions<'_> {
    /// The scans to try before an exception is called unused, each with its rules.
    pub fn trials(&self, rules: &RuleSet, settings: &Settings) -> Vec<(RuleSet, Settings)> {
        let unused: BTreeSet<_> = self
            .all
            .iter()
            .filter(|it| !it.is_used.get() && it.reach == Reach::Known)
            .map(|it| &it.rule)
            .collect();
        let mut ids_by_versions = BTreeMap::<_, Vec<&str>>::new();
        for rule in unused.into_iter().filter_map(|id| rules.get(id)) {
            if versions::has_needed_versions(rule, settings) {
                for versions in versions::trials(rule, settings) {
                    ids_by_versions.entry(versions).or_default().push(&rule.id);
                }
            }
        }
        let trial = |((kube_version, upgrade_to), ids): (_, Vec<&str>)| {
            (
                rules.only(|rule| ids.contains(&rule.id.as_str())),
                Settings { kube_version, upgrade_to, ..*settings },
            )
        };
        ids_by_versions.into_iter().map(trial).collect()
    }

    /// `known` are all the rules that were loaded, and `selected` those that ran.
    pub fn stale<'s>(
        &self,
        known: &RuleSet,
        selected: &RuleSet,
        extent: impl FnOnce() -> ScanExtent<'s>,
    ) -> Vec<Remark> {
        let mut remarks: Vec<_> = (self.malformed.iter().filter(|(site, _)| is_reported(site)))
            .map(|(site, text)| remark(RemarkKind::MalformedException, site, text, ""))
            .collect();
        let mut unused = self
            .all
            .iter()
            .filter(|it| !it.is_used.get() && it.reach != Reach::Borrowed && is_reported(&it.site))
            .peekable();
        if unused.peek().is_none() {
            return remarks;
        }
        let (extent, mut is_reason_reported) = (extent(), false);
        let mut has_versions = FxHashMap::default();
        let mut has_versions = |rule: &Rule| {
            *has_versions
                .entry(rule.id.clone())
                .or_insert_with(|| versions::has_needed_versions(rule, extent.settings))
        };
        for exception @ Exception { rule, site, container, .. } in unused.filter(|it| extent.saw_all_of(it)) {
            // A reason that lacks its dash gets one hint, not one for each word.
            is_reason_reported &= exception.may_be_reason;
            if known.get(rule).is_none() {
                if std::mem::replace(&mut is_reason_reported, exception.may_be_reason) {
                    continue;
                }
                remarks.push(remark(
                    RemarkKind::UnknownException,
                    site,
                    rule,
                    known.nearest_id(rule).unwrap_or(""),
                ));
            } else if selected
                .get(rule)
                .is_some_and(|rule| has_versions(rule) && extent.could_have_found(rule, exception))
            {
                let text = container.as_ref().map_or(rule.clone(), |container| format!("{rule}:{container}"));
                remarks.push(remark(RemarkKind::UnusedException, site, &text, ""));
            }
        }
        // Argo CD applies a file with its comments, so they are read as it lies and as it is applied.
        let mut seen = FxHashSet::default();
        let place = |remark: &Remark| {
            remark.site.location().and_then(|it| Some((it.file, it.place?.1, remark.text.clone())))
        };
        remarks.retain(|remark| place(remark).is_none_or(|place| seen.insert(place)));
        remarks
    }
}

fn remark(kind: RemarkKind, site: &Site, text: &str, nearest: &str) -> Remark {
    Remark {
        kind,
        site: site.clone(),
        other: None,
        text: text.into(),
        becomes: nearest.into(),
        is_fixable: false,
    }
}

fn is_below(folders: &[PathBuf], path: &Path) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// A ReplicaSet or Pod only inherits the annotation of its owner.
fn is_reported(site: &Site) -> bool {
    site.object.as_ref().is_none_or(|object| object.is_reported && object.controller().is_none())
}

/// What a scan read and knew. An exception is called unused only if this scan could have used it.
pub(crate) struct ScanExtent<'a> {
    /// The folders that were read whole.
    walked: &'a [PathBuf],
    settings: &'a Settings,
    has_gaps: bool,
    read: Vec<PathBuf>,
    unread: Vec<PathBuf>,
}

impl<'a> ScanExtent<'a> {
    pub fn new(walked: &'a [PathBuf], input: &Input, settings: &'a Settings, report: &Report) -> Self {
        let unread = report.unread().filter_map(|path| path.in_work_tree().map(Cow::into_owned)).collect();
        // Only named files are listed: `walked` covers the others.
        let named =
            input.sources.iter().filter_map(|source| match (&source.origin, source.path.in_work_tree()) {
                (Origin::File, Some(path)) if !is_below(walked, &path) => Some(path.into_owned()),
                _ => None,
            });
        let mut read: Vec<_> = named.collect();
        read.sort();
        Self { walked, settings, has_gaps: input.coverage.has_any_gap(), read, unread }
    }

    /// Whether the scan read every file that the exception is about.
    fn saw_all_of(&self, exception: &Exception<'_>) -> bool {
        let Scope::Config(entry) = exception.scope else { return true };
        is_below(self.walked, &entry.root) || self.read.binary_search(&entry.root).is_ok()
    }

    fn could_have_found(&self, rule: &Rule, exception: &Exception<'_>) -> bool {
        let Site { source, object, .. } = &exception.site;
        let (is_live, uses) = (matches!(source.origin, Origin::Cluster), &rule.program.firing);
        let looks_up = |how| uses.lookups_of(how).next().is_some();
        let path = match (exception.scope, &source.origin) {
            (Scope::Config(entry), _) => Some(entry.root.clone()),
            // With other values, or in another overlay, the exception may well be needed.
            (_, Origin::Rendered(_)) => return false,
            _ if exception.reach != Reach::Known => return false,
            _ if object.as_ref().is_some_and(|object| object.is_fragment) => return false,
            (_, Origin::File) => source.path.in_work_tree().map(Cow::into_owned),
            _ => None,
        };
        let overlaps =
            |path: &PathBuf| self.unread.iter().any(|it| it.starts_with(path) || path.starts_with(it));
        let is_complete = (is_live || self.settings.complete) && !self.has_gaps;
        let has_neighbours =
            is_live || is_complete || path.as_ref().is_some_and(|path| is_below(self.walked, path));
        let needs_cluster = looks_up(LookupKind::Everywhere)
            || uses.variable(Variable::Stored)
            || uses.variable(Variable::Live)
            || rule.program.target == Target::Cluster;
        let lacks_something = path.as_ref().is_some_and(overlaps)
            || !uses.lookups.is_empty() && !has_neighbours
            || looks_up(LookupKind::Complete) && !is_complete
            || needs_cluster && !is_live
            || is_live && rule.program.target == Target::Source
            // The exception may be meant for another change than this one.
            || rule.program.target == Target::Change;
        !lacks_something
    }
}
