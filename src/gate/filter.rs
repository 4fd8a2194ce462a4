//! Applies the config's severities and every exception to the findings of one input.

use rustc_hash::FxHashMap;

use super::exception::{Exceptions, ScanExtent};
use super::{Gate, Level};
use crate::disk::InputPath;
use crate::model::{Input, Remark, Site};
use crate::rule::Rule;
use crate::scan::{Finding, Report, Settings};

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

impl<'a> Filter<'a> {
    /// Returns how many findings an exception silenced.
    pub fn apply(&mut self, findings: &mut Vec<Finding>) -> usize {
        let (patterns, mut silenced) = (&self.gate.config.patterns, 0);
        findings.retain_mut(|finding| {
            let location = finding.site.as_ref().filter(|_| !patterns.is_empty()).and_then(Site::location);
            let matched = location.map_or(&[][..], |location| {
                self.files.entry(location.file).or_insert_with_key(|file| patterns.matching_input(file))
            });
            // Asked first, so that an exception does not look unused where its rule is off.
            let is_silenced = self.exceptions.silence(finding, matched);
            let level = self.gate.levels.of(&finding.rule.id, matched);
            let Some(severity) = level.map_or(Some(finding.severity), Level::severity) else { return false };
            finding.severity = severity;
            silenced += usize::from(is_silenced);
            !is_silenced
        });
        silenced
    }

    /// The scans to try before an exception is called unused.
    pub fn trials(&self, settings: &Settings) -> Vec<(&'a Rule, Settings)> {
        self.exceptions.trials(&self.gate.rules, settings)
    }

    /// The exceptions that have done nothing so far, as remarks for the rules to judge.
    pub fn stale_exceptions(&self, input: &Input, settings: &Settings, report: &Report) -> Vec<Remark> {
        let Gate { known, rules, walked, .. } = self.gate;
        self.exceptions.stale(known, rules, || ScanExtent::new(walked, input, settings, report))
    }
}
