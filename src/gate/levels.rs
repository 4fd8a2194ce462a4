//! The severities that the config gives to rules, everywhere or on some paths.

use rustc_hash::FxHashMap;

use super::config::{Config, Level};

/// By rule, and then by pattern. Each level has its position in the config, where a later one wins.
#[derive(Debug, Default)]
pub(super) struct Levels(FxHashMap<String, FxHashMap<Option<usize>, (usize, Level)>>);

impl Levels {
    /// `asked_for` are the rules that `--rule` names, which the config cannot turn off.
    pub fn new(config: &Config, asked_for: &[String]) -> Self {
        let mut levels = Self::default();
        let entries =
            config.levels.iter().filter(|it| it.level != Level::Off || !asked_for.contains(&it.rule));
        for (position, entry) in entries.enumerate() {
            levels.0.entry(entry.rule.clone()).or_default().insert(entry.pattern, (position, entry.level));
        }
        levels
    }

    /// `patterns` are those that the file matches.
    pub fn of(&self, rule: &str, patterns: &[usize]) -> Option<Level> {
        let by_pattern = self.0.get(rule)?;
        let levels = patterns.iter().copied().map(Some).chain([None]).filter_map(|it| by_pattern.get(&it));
        levels.max_by_key(|(position, _)| position).map(|&(_, level)| level)
    }

    pub fn is_off_everywhere(&self, rule: &str) -> bool {
        self.of(rule, &[]) == Some(Level::Off) && self.0[rule].values().all(|&(_, level)| level == Level::Off)
    }
}
