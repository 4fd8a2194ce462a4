//! What a team has decided about its findings: the config, exceptions and the baseline.

pub mod baseline;
mod config;
mod exception;
mod filter;
mod gaps;
mod levels;
mod name_pattern;
mod patterns;

use std::path::{Path, PathBuf};

pub use config::{AllowSkipped, Config, ConfigFile, FailOn, Level};
pub use exception::ANNOTATION;
pub use filter::Filter;
pub use gaps::GapPolicy;
use levels::Levels;

use crate::data_file::{FileError, FileErrors};
use crate::disk::InputPath;
use crate::model::Site;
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
    pub fn new(config: Config, known: RuleSet, selection: Selection<'_>) -> Result<Self, FileErrors> {
        let Selection { only, skipped } = selection;
        let levels = Levels::new(&config, only);
        let mut rules = known.clone();
        rules.retain(|rule| {
            (only.is_empty() || only.contains(&rule.id))
                && !skipped.contains(&rule.id)
                && !levels.is_off_everywhere(&rule.id)
        });
        let gate = Self { config, rules, known, levels, walked: Vec::new() };
        let unknown = gate.config.levels.iter().filter(|entry| gate.known.get(&entry.rule).is_none());
        let errors = unknown.map(|entry| {
            let Site { source, span, .. } = &entry.site;
            FileError::new(
                &source.path,
                source.text.clone().zip(*span),
                format!("unknown rule `{}`", entry.rule),
            )
            .with_help(match gate.known.nearest_id(&entry.rule) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "`kubectl pitfalls rules` lists them".to_owned(),
            })
        });
        FileErrors::check(errors.collect()).map(|()| gate)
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
}

pub fn no_such_rule(rules: &RuleSet, id: &str) -> String {
    match rules.nearest_id(id) {
        Some(nearest) => format!("unknown rule `{id}`; the nearest is `{nearest}`"),
        None => format!("unknown rule `{id}`; `kubectl pitfalls rules` lists them"),
    }
}
