//! What a team has decided about its findings: the config, exceptions and the baseline.

mod baseline;
mod config;
mod exception;
mod filter;
mod levels;
mod patterns;

use std::path::{Path, PathBuf};

pub use baseline::{Baseline, Scanned};
pub use config::{Config, ConfigFile, FailOn, Level};
pub use exception::ANNOTATION;
pub use filter::Filter;
use levels::Levels;

use crate::disk::InputPath;
use crate::model::{Problem, ProblemReason, Site};
use crate::rule::RuleSet;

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
            .map(|(id, site)| {
                Problem::new(ProblemReason::Config, no_such_rule(&gate.known, id))
                    .at(site.and_then(Site::location))
            })
            .collect();
        if faults.is_empty() { Ok(gate) } else { Err(faults) }
    }

    /// Tells the gate which folders will be walked.
    pub fn scanning(self, folders: impl Iterator<Item = InputPath>) -> Self {
        Self { walked: folders.filter_map(|folder| folder.absolute().map(Path::to_owned)).collect(), ..self }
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
