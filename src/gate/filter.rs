//! Applies the config's severities and every exception to the findings of one input.

use rustc_hash::FxHashMap;

use super::exception::{Exceptions, ScanExtent};
use super::{Gate, Level};
use crate::disk::InputPath;
use crate::model::{Input, Remark, Site};
use crate::rule::RuleSet;
use crate::scan::{self, Finding, Report, Settings};

/// It remembers which exceptions have silenced a finding.
pub struct Filter<'a> {
    gate: &'a Gate,
    exceptions: Exceptions<'a>,
    /// The config's patterns that each file matches.
    files: FxHashMap<InputPath, Vec<usize>>,
}

impl Gate {
    pub fn filter(&self, input: &Input) -> Filter<'_> {
        Filter {
            gate: self,
            exceptions: Exceptions::gather(input, &self.config),
            files: FxHashMap::default(),
        }
    }
}

impl Filter<'_> {
    /// Returns the findings that an exception silenced.
    pub fn apply(&mut self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let mut silenced = Vec::new();
        for mut finding in std::mem::take(findings) {
            self.exceptions.add_comments_behind(&finding);
            let matched = self.patterns_for(&finding);
            // Asked first, so that an exception does not look unused where its rule is off.
            let is_silenced = self.exceptions.silence(&finding, &matched);
            let level = self.gate.levels.of(&finding.rule.id, &matched);
            if let Some(severity) =
                level.map_or(Some(finding.severity), Level::severity).filter(|_| !self.is_excluded(&finding))
            {
                finding.severity = severity;
                if is_silenced { &mut silenced } else { &mut *findings }.push(finding);
            }
        }
        scan::fold_repeats(&mut silenced);
        silenced
    }

    /// Those that match its file, or the template or base that its value is put into. In order.
    fn patterns_for(&mut self, finding: &Finding) -> Vec<usize> {
        let patterns = &self.gate.config.patterns;
        let Some(site) = finding.cause.as_deref().or(finding.site.as_ref()).filter(|_| !patterns.is_empty())
        else {
            return Vec::new();
        };
        let mut matched = Vec::new();
        for location in site.templates().iter().chain([site]).filter_map(Site::location) {
            matched.extend_from_slice(
                self.files.entry(location.file).or_insert_with_key(|file| patterns.matching_input(file)),
            );
        }
        matched.sort_unstable();
        matched.dedup();
        matched
    }

    /// Whether it lies in an excluded patch. If its object is excluded too, the user has named that all the same.
    fn is_excluded(&self, finding: &Finding) -> bool {
        let Some((exclude, site)) = self.gate.config.exclude.as_ref().zip(finding.site.as_ref()) else {
            return false;
        };
        let covers = |site: &Site| {
            scan::in_own_file(site)
                .is_some_and(|it| it.source.path.in_work_tree().is_some_and(|file| exclude.covers(&file)))
        };
        let is_named = site.source.build.as_ref().is_some_and(|build| build.is_named);
        !is_named
            && covers(site)
            && !finding.object().is_some_and(|object| covers(&Site::of(object, object.root)))
    }

    /// The scans to try before an exception is called unused.
    pub fn trials(&self, settings: &Settings) -> Vec<(RuleSet, Settings)> {
        self.exceptions.trials(&self.gate.rules, settings)
    }

    /// The exceptions that have done nothing so far, as remarks for the rules to judge.
    pub fn stale_exceptions(&self, input: &Input, settings: &Settings, report: &Report) -> Vec<Remark> {
        let Gate { known, rules, walked, .. } = self.gate;
        self.exceptions.stale(known, rules, || ScanExtent::new(walked, input, settings, report))
    }
}
