//! Turns the config as written into a [`Config`], gathering every fault with its place.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::file::{Chart, Ignore};
use super::word::Word;
use super::{Config, ConfigFile, IgnoreEntry, Level, LevelEntry};
use crate::disk::paths;
use crate::gate::patterns::{Pattern, Patterns};
use crate::model::{Problem, ProblemReason, Site, Source};
use crate::source::files::{ChartValues, Exclude};

pub(super) fn check(file: ConfigFile, source: Arc<Source>) -> Result<Config, Vec<Problem>> {
    let folder = source.unit.to_path_buf();
    let mut checker = Checker { source, patterns: IndexMap::new(), faults: Vec::new() };
    let kube_version = file.kube_version.and_then(|word| checker.accept(&word, word.text.parse()));
    let exclude: Vec<_> =
        file.exclude.iter().filter_map(|word| checker.accept(word, Pattern::parse(&word.text))).collect();
    let mut levels = checker.levels(file.rules, None);
    for entry in file.overrides {
        let pattern = checker.pattern(&entry.path);
        levels.extend(checker.levels(entry.rules, pattern));
    }
    let ignore = file.ignore.into_iter().map(|entry| checker.ignore(entry)).collect();
    let rule_dirs = file.rule_dirs.iter().map(|word| checker.existing(word, "", "folder")).collect();
    let charts = checker.charts(&file.charts);
    let Checker { patterns, faults, .. } = checker;
    if !faults.is_empty() {
        return Err(faults);
    }
    let too_large = |message: String| vec![Problem::new(ProblemReason::Config, message)];
    let exclude = Patterns::new(&folder, exclude).map_err(too_large)?;
    Ok(Config {
        kube_version,
        fail_on: file.fail_on,
        exclude: (!exclude.is_empty())
            .then(|| Exclude(Arc::new(move |path| !exclude.matching(path).is_empty()))),
        baseline: file.baseline.map(|word| paths::resolve(&folder.join(word.text))),
        rule_dirs,
        charts,
        workloads: file.workloads,
        levels,
        ignore,
        patterns: Patterns::new(&folder, patterns.into_values()).map_err(too_large)?,
    })
}

struct Checker {
    source: Arc<Source>,
    patterns: IndexMap<String, Pattern>,
    faults: Vec<Problem>,
}

impl Checker {
    fn site(&self, word: &Word) -> Site {
        let span = self.source.text.as_ref().and_then(|text| word.span(&text.content));
        Site { source: self.source.clone(), object: None, node: None, span }
    }

    fn refuse(&mut self, word: &Word, message: String) {
        self.faults.push(Problem::new(ProblemReason::Config, message).at(self.site(word).location()));
    }

    fn accept<T>(&mut self, word: &Word, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.refuse(word, message)).ok()
    }

    fn pattern(&mut self, word: &Word) -> Option<usize> {
        let pattern = self.accept(word, Pattern::parse(&word.text))?;
        Some(self.patterns.insert_full(word.text.clone(), pattern).0)
    }

    /// `marker` is a file that must lie in the folder, or empty.
    fn existing(&mut self, word: &Word, marker: &str, what: &str) -> PathBuf {
        let path = paths::resolve(&self.source.unit.join(&word.text));
        if !path.exists() || !marker.is_empty() && !path.join(marker).exists() {
            self.refuse(word, format!("there is no {what} `{}`, seen from the config's folder", word.text));
        }
        path
    }

    fn levels(&mut self, rules: IndexMap<Word, Level>, pattern: Option<usize>) -> Vec<LevelEntry> {
        self.refuse_repeats(rules.keys());
        let entry =
            |(rule, level): (Word, _)| LevelEntry { site: self.site(&rule), rule: rule.text, level, pattern };
        rules.into_iter().map(entry).collect()
    }

    fn refuse_repeats<'a>(&mut self, words: impl Iterator<Item = &'a Word>) {
        let mut seen = FxHashSet::default();
        for word in words.filter(|word| !seen.insert(&word.text)) {
            self.refuse(word, format!("`{}` is listed twice", word.text));
        }
    }

    fn ignore(&mut self, entry: Ignore) -> IgnoreEntry {
        let pattern = entry.path.as_ref().and_then(|word| self.pattern(word));
        let folder = self.source.unit.as_path();
        let root = pattern.map_or_else(|| folder.to_owned(), |at| self.patterns[at].root(folder));
        let object = entry.object.and_then(|word| self.accept(&word, kind_and_name(&word.text)));
        let (kind, name) = object.unzip();
        IgnoreEntry {
            site: self.site(&entry.rule),
            rule: entry.rule.text,
            pattern,
            root,
            kind,
            name: name.flatten(),
            namespace: entry.namespace,
            container: entry.container,
        }
    }

    fn charts(&mut self, charts: &[Chart]) -> Vec<ChartValues> {
        self.refuse_repeats(charts.iter().map(|chart| &chart.path));
        let chart = |chart: &Chart| {
            let path = self.existing(&chart.path, "Chart.yaml", "chart");
            let values = chart.values.iter().map(|word| self.existing(word, "", "values file")).collect();
            ChartValues { path, values }
        };
        charts.iter().map(chart).collect()
    }
}

fn kind_and_name(text: &str) -> Result<(String, Option<String>), String> {
    let (kind, name) = text.split_once('/').unwrap_or((text, "*"));
    let is_kind = !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric());
    match name {
        "*" if is_kind => Ok((kind.to_owned(), None)),
        _ if is_kind && !name.is_empty() && !name.contains(['/', '*']) => {
            Ok((kind.to_owned(), Some(name.to_owned())))
        }
        _ => Err(format!("`{text}` is no object such as StatefulSet/db, and no kind such as StatefulSet")),
    }
}
