//! What a team has decided about its findings: the config, exceptions and the baseline.

mod baseline;
mod config;
mod exception;
mod levels;
mod patterns;

use std::path::{Path, PathBuf};

pub use baseline::{Baseline, Scanned};
pub use config::{Config, ConfigFile, FailOn, Level};
pub use exception::ANNOTATION;
use exception::Exceptions;
use levels::Levels;
use rustc_hash::FxHashMap;

use crate::disk::paths;
use crate::model::{Input, Problem, Site};
use crate::rule::{RuleSet, Target};
use crate::scan::{self, Finding, Report, Settings};

/// The rules that the command line asks for and leaves out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    pub only: &'a [String],
    pub skipped: &'a [String],
}

pub struct Gate {
    pub config: Config,
    /// The selected rules.
    pub rules: RuleSet,
    known: RuleSet,
    levels: Levels,
    /// The folders that the scan reads whole.
    walked: Vec<PathBuf>,
}

impl Gate {
    pub fn new(config: Config, known: RuleSet, selection: Selection<'_>) -> Result<Self, Vec<Problem>> {
        let Selection { only, skipped } = selection;
        let levels = Levels::new(&config, only);
        let mut rules = known.clone();
        rules.retain(|rule| {
            (only.is_empty() || only.contains(&rule.id))
                && !skipped.contains(&rule.id)
                && !levels.is_off_everywhere(&rule.id)
        });
        let gate = Self { config, rules, known, levels, walked: Vec::new() };
        let in_config = gate.config.levels.iter().map(|entry| (&entry.rule, Some(&entry.site)));
        let faults: Vec<_> = (only.iter().chain(skipped).map(|id| (id, None)).chain(in_config))
            .filter(|(id, _)| gate.known.get(id).is_none())
            .map(|(id, site)| Problem {
                message: no_such_rule(&gate.known, id),
                location: site.and_then(Site::location),
            })
            .collect();
        if faults.is_empty() { Ok(gate) } else { Err(faults) }
    }

    /// Tells the gate which files and folders will be read.
    pub fn scanning<'a>(self, paths: impl Iterator<Item = &'a Path>) -> Self {
        Self { walked: paths.filter(|path| path.is_dir()).map(paths::resolve).collect(), ..self }
    }

    /// Every rule that was loaded, selected or not.
    pub fn known(&self) -> &RuleSet {
        &self.known
    }

    /// What the config makes of a rule, apart from its overrides by path.
    pub fn level(&self, rule: &str) -> Option<Level> {
        self.levels.of(rule, &[])
    }

    fn walks(&self, path: &Path) -> bool {
        self.walked.iter().any(|folder| path.starts_with(folder))
    }

    /// Runs the selected rules, then applies the config's severities and every exception.
    pub fn check(&self, input: &Input, settings: &Settings) -> Report {
        let mut report = scan::run(&self.rules, input, settings);
        let mut sieve = Sieve {
            gate: self,
            exceptions: Exceptions::gather(input, &self.config),
            files: FxHashMap::default(),
        };
        report.summary.suppressed += sieve.sift(&mut report.findings);
        for (rule, trial) in sieve.exceptions.trials(&self.rules, settings) {
            let mut rules = self.rules.clone();
            rules.retain(|other| other.id == rule.id);
            sieve.sift(&mut scan::run(&rules, input, &trial).findings);
        }

        // An exception may itself be about a stale one. That only shows once those have been sifted.
        let mut stale = self.judge_exceptions(&sieve.exceptions, input, settings, &report);
        if sieve.sift(&mut stale) > 0 {
            stale = self.judge_exceptions(&sieve.exceptions, input, settings, &report);
            report.summary.suppressed += sieve.sift(&mut stale);
        }
        report.findings.append(&mut stale);
        report
    }

    fn judge_exceptions(
        &self,
        exceptions: &Exceptions<'_>,
        input: &Input,
        settings: &Settings,
        report: &Report,
    ) -> Vec<Finding> {
        let remarks = exceptions.stale(self, input, settings, report);
        if remarks.is_empty() {
            return Vec::new();
        }
        let mut rules = self.rules.clone();
        rules.retain(|rule| rule.program.target == Target::Source);
        scan::run(&rules, &Input { remarks, ..Input::default() }, settings).findings
    }
}

pub fn no_such_rule(rules: &RuleSet, id: &str) -> String {
    match nearest_rule(rules, id) {
        Some(nearest) => format!("unknown rule `{id}`; the nearest is `{nearest}`"),
        None => format!("unknown rule `{id}`; `kubectl pitfalls rules` lists them"),
    }
}

fn nearest_rule<'r>(rules: &'r RuleSet, id: &str) -> Option<&'r str> {
    // No id is this long, and the cost of comparing grows with the length.
    let id: String = id.chars().take(100).flat_map(char::to_lowercase).collect();
    crate::data_file::nearest(&id, rules.rules().iter().map(|rule| rule.id.as_str()))
}

struct Sieve<'a> {
    gate: &'a Gate,
    exceptions: Exceptions<'a>,
    /// The config's patterns that each file matches.
    files: FxHashMap<String, Vec<usize>>,
}

impl Sieve<'_> {
    /// Returns how many findings an exception silenced.
    fn sift(&mut self, findings: &mut Vec<Finding>) -> usize {
        let (patterns, mut silenced) = (&self.gate.config.patterns, 0);
        findings.retain_mut(|finding| {
            let location = finding.site.as_ref().filter(|_| !patterns.is_empty()).and_then(Site::location);
            let matched = location.map_or(&[][..], |location| {
                self.files
                    .entry(location.file)
                    .or_insert_with_key(|file| patterns.matching(&paths::resolve(Path::new(file))))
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
}
