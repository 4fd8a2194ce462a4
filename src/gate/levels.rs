//! The severities that the config gives to rules, everywhere or on some paths.

use rustc_hash::FxHashMap;

use super::config::{Config, Level};

#[derive(Debug, Default)]
pub(super) struct Levels(FxHashMap<String, Vec<(Option<usize>, Level)>>);

impl Levels {
    /// `asked_for` are the rules that `--rule` names, which the config cannot turn off.
    pub fn new(config: &Config, asked_for: &[String]) -> Self {
        let mut levels = Self::default();
        for entry in config.levels.iter().filter(|it| it.level != Level::Off || !asked_for.contains(&it.rule))
        {
            levels.0.entry(entry.rule.clone()).or_default().push((entry.pattern, entry.level));
        }
        levels
    }

    /// `patterns` are those that the file matches, in order.
    pub fn of(&self, rule: &str, patterns: &[usize]) -> Option<Level> {
        let applies = |pattern: Option<usize>| pattern.is_none_or(|at| patterns.binary_search(&at).is_ok());
        self.0.get(rule)?.iter().rev().find(|(pattern, _)| applies(*pattern)).map(|&(_, level)| level)
    }

    pub fn is_off_everywhere(&self, rule: &str) -> bool {
        self.of(rule, &[]) == Some(Level::Off) && self.0[rule].iter().all(|&(_, level)| level == Level::Off)
    }
}
