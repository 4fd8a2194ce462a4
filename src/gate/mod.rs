//! What a team has decided about its findings: the config, exceptions and the baseline.

pub mod baseline;
mod config;
mod exception;
mod filter;
mod gaps;
mod levels;
mod name_pattern;
mod patterns;
mod selection;

use std::path::{Path, PathBuf};

pub use config::{AllowSkipped, Config, ConfigFile, FailOn, Level};
pub use exception::ANNOTATION;
pub use filter::Filter;
pub use gaps::GapPolicy;
use levels::Levels;
pub use name_pattern::NamePattern;
pub use selection::Selection;

use crate::data_file::{FileError, FileErrors};
use crate::disk::InputPath;
use crate::model::Site;
use crate::rule::RuleSet;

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
    pub fn new(config: Config, known: RuleSet, selection: &Selection) -> Result<Self, FileErrors> {
        let levels = Levels::new(&config, &selection.named);
        let rules = known.only(|rule| selection.includes(&rule.id) && !levels.is_off_everywhere(&rule.id));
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
