//! Turns the config as written into a [`Config`], and gathers every error with its place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::format::{AllowSkippedSpec, Chart, ConfigFile, Ignore, Level};
use super::pod_defaults;
use super::settings::{AllowSkipped, Config, IgnoreEntry, LevelEntry};
use crate::data_file::{FileError, FileErrors, KeyPath, YamlFile};
use crate::disk::paths;
use crate::document::Span;
use crate::gate::name_pattern::NamePattern;
use crate::gate::patterns::{Pattern, Patterns};
use crate::model::{Origin, PodDefaults, Site, Source};
use crate::source::files::{ChartValues, Exclude};

pub(super) fn check(written: ConfigFile, file: &YamlFile) -> Result<Config, FileErrors> {
    let path = file.file().path();
    let folder = path.absolute().and_then(Path::parent).unwrap_or(Path::new(""));
    let source = Arc::new(Source::new(path.clone(), Some(file.file().text().clone()), Origin::File));
    let mut checker =
        Checker { file, folder, source, patterns: IndexMap::new(), errors: file.repeated_keys() };

    let mut levels = checker.levels(&KeyPath::new("rules"), written.rules, None);
    for (at, entry) in items("overrides", written.overrides) {
        let pattern = checker.shared_pattern(&at.join("path"), &entry.path);
        levels.extend(checker.levels(&at.join("rules"), entry.rules, pattern));
    }
    let exclude = checker.pattern_list("exclude", written.exclude);
    let config = Config {
        path: Some(path.clone()),
        kube_version: written
            .kube_version
            .and_then(|text| checker.accept(&KeyPath::new("kubeVersion"), text.parse())),
        fail_on: written.fail_on,
        exclude: (!exclude.is_empty())
            .then(|| Exclude(Arc::new(move |path| !exclude.matching(path).is_empty()))),
        allow_skipped: match written.allow_skipped {
            None | Some(AllowSkippedSpec::All(false)) => AllowSkipped::Nothing,
            Some(AllowSkippedSpec::All(true)) => AllowSkipped::Everything,
            Some(AllowSkippedSpec::Paths(list)) => {
                AllowSkipped::Paths(checker.pattern_list("allowSkipped", list))
            }
        },
        baseline: written.baseline.and_then(|text| checker.path(&KeyPath::new("baseline"), &text)),
        rule_dirs: items("ruleDirs", written.rule_dirs)
            .filter_map(|(at, text)| checker.existing_path(&at, &text, "folder"))
            .collect(),
        charts: checker.charts(written.charts),
        chart_folders: items("chartDirs", written.chart_dirs)
            .filter_map(|(at, text)| checker.existing_path(&at, &text, "folder"))
            .collect(),
        fetch: written.fetch,
        workloads: written.workloads,
        pod_defaults: (!written.pod_defaults.is_empty()).then(|| checker.pod_defaults()).flatten(),
        levels,
        ignore: items("ignore", written.ignore).map(|(at, entry)| checker.ignore(&at, entry)).collect(),
        patterns: {
            let patterns = std::mem::take(&mut checker.patterns).into_values();
            checker.accept(&KeyPath::default(), Patterns::new(folder, patterns)).unwrap_or_default()
        },
    };
    checker.errors.sort_by_key(|error| error.place.span.as_ref().map(|(_, span)| *span));
    FileErrors::check(checker.errors).map(|()| config)
}

/// The items of the list under a key, each with its key path.
fn items<T>(key: &str, list: Vec<T>) -> impl Iterator<Item = (KeyPath, T)> {
    list.into_iter().enumerate().map(move |(index, item)| (KeyPath::new(key).join(index), item))
}

/// Each method that gives None has added an error.
struct Checker<'f> {
    file: &'f YamlFile,
    folder: &'f Path,
    source: Arc<Source>,
    /// Those of `overrides` and `ignore`, by their text.
    patterns: IndexMap<String, Pattern>,
    errors: Vec<FileError>,
}

impl Checker<'_> {
    fn site(&self, span: Option<Span>) -> Site {
        Site { source: self.source.clone(), object: None, node: None, span }
    }

    fn accept<T>(&mut self, at: &KeyPath, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.errors.push(self.file.error_at_value(at, message))).ok()
    }

    fn refuse<T>(&mut self, at: &KeyPath, message: impl Into<String>, help: &str) -> Option<T> {
        self.errors.push(self.file.error_at_value(at, message).with_help(help));
        None
    }

    /// Refuses a value that would match everything, or nothing, without the user's knowing.
    fn text<'t>(&mut self, at: &KeyPath, text: &'t str) -> Option<&'t str> {
        if text.trim().is_empty() {
            let help = "give it a value, in quotes if it starts with `!` or `#`, or remove it";
            self.refuse(at, format!("`{at}` is empty"), help)
        } else if text.contains(char::REPLACEMENT_CHARACTER) {
            self.refuse(at, "this value is not valid UTF-8", "save the file as UTF-8")
        } else {
            Some(text)
        }
    }

    fn pattern(&mut self, at: &KeyPath, text: &str) -> Option<Pattern> {
        let text = self.text(at, text)?;
        if has_windows_separator(text) && !self.folder.join(text.replace('\\', "")).exists() {
            let message = "a backslash does not separate folders here";
            return self.refuse(at, message, "use `/`, on Windows too");
        }
        self.accept(at, Pattern::parse(text))
    }

    fn pattern_list(&mut self, key: &str, list: Vec<String>) -> Patterns {
        let patterns: Vec<_> = items(key, list).filter_map(|(at, text)| self.pattern(&at, &text)).collect();
        self.accept(&KeyPath::new(key), Patterns::new(self.folder, patterns)).unwrap_or_default()
    }

    /// The pattern's position in [`Config::patterns`].
    fn shared_pattern(&mut self, at: &KeyPath, text: &str) -> Option<usize> {
        let pattern = self.pattern(at, text)?;
        Some(self.patterns.insert_full(text.to_owned(), pattern).0)
    }

    fn name_pattern(&mut self, at: &KeyPath, text: &str) -> Option<NamePattern> {
        let text = self.text(at, text)?;
        self.accept(at, NamePattern::parse(text))
    }

    fn path(&mut self, at: &KeyPath, text: &str) -> Option<PathBuf> {
        self.text(at, text).map(|text| paths::resolve(&self.folder.join(text)))
    }

    fn existing_path(&mut self, at: &KeyPath, text: &str, what: &str) -> Option<PathBuf> {
        let path = self.path(at, text)?;
        if path.exists() { Some(path) } else { self.refuse_missing(at, text, what) }
    }

    fn refuse_missing<T>(&mut self, at: &KeyPath, text: &str, what: &str) -> Option<T> {
        let help = match text.contains('\\') {
            true => "use `/`, on Windows too",
            false => "paths start at the config's folder",
        };
        self.refuse(at, format!("there is no {what} `{text}`"), help)
    }

    fn levels(
        &self,
        at: &KeyPath,
        rules: IndexMap<String, Level>,
        pattern: Option<usize>,
    ) -> Vec<LevelEntry> {
        let entry = |(rule, level): (String, Level)| LevelEntry {
            site: self.site(self.file.key_span(&at.join(&*rule))),
            rule,
            level,
            pattern,
        };
        rules.into_iter().map(entry).collect()
    }

    fn ignore(&mut self, at: &KeyPath, entry: Ignore) -> IgnoreEntry {
        self.text(&at.join("rule"), &entry.rule);
        let pattern = entry.path.and_then(|text| self.shared_pattern(&at.join("path"), &text));
        let (kind, name) = entry.object.and_then(|text| self.object(&at.join("object"), &text)).unzip();
        IgnoreEntry {
            site: self.site(self.file.value_span(&at.join("rule"))),
            rule: entry.rule,
            pattern,
            root: pattern
                .map_or_else(|| self.folder.to_owned(), |index| self.patterns[index].root(self.folder)),
            kind,
            name: name.flatten(),
            namespace: entry.namespace.and_then(|text| self.name_pattern(&at.join("namespace"), &text)),
            container: entry.container.and_then(|text| self.name_pattern(&at.join("container"), &text)),
        }
    }

    /// `KIND/NAME` or `KIND`.
    fn object(&mut self, at: &KeyPath, text: &str) -> Option<(String, Option<NamePattern>)> {
        let text = self.text(at, text)?;
        let (kind, name) = text.split_once('/').unwrap_or((text, "*"));
        let is_kind = !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric());
        if !is_kind || name.is_empty() || name.contains('/') {
            let help = "write StatefulSet/db, StatefulSet/db-* or StatefulSet";
            return self.refuse(at, format!("`{text}` is not an object or a kind"), help);
        }
        let name = if name == "*" { None } else { Some(self.name_pattern(at, name)?) };
        Some((kind.to_owned(), name))
    }

    fn pod_defaults(&mut self) -> Option<PodDefaults> {
        let at = KeyPath::new("podDefaults");
        let spec = self.file.node(&at)?;
        self.errors.extend(pod_defaults::type_errors(self.file, &at, spec));
        Some(PodDefaults::new(spec, self.source.clone()))
    }

    fn charts(&mut self, charts: Vec<Chart>) -> Vec<ChartValues> {
        let chart = |(at, chart): (KeyPath, Chart)| {
            let values = chart.values.iter().enumerate();
            let values = values.filter_map(|(index, text)| {
                self.existing_path(&at.join("values").join(index), text, "values file")
            });
            let (values, path) = (values.collect(), paths::resolve(&self.folder.join(&chart.path)));
            if !path.join("Chart.yaml").exists() {
                return self.refuse_missing(&at.join("path"), &chart.path, "chart");
            }
            Some(ChartValues { path, values, release: chart.release, namespace: chart.namespace })
        };
        items("charts", charts).filter_map(chart).collect()
    }
}

/// `k8s\pod.yaml` or `k8s\*.yaml`, but not an escape such as `\[`. In double quotes, YAML makes `\n` a line end.
fn has_windows_separator(pattern: &str) -> bool {
    let starts_a_name =
        |rest: &str| rest.chars().next().is_none_or(|c| c.is_alphanumeric() || c == '*' || c == '_');
    pattern.split('\\').skip(1).any(starts_a_name)
        || pattern.trim_end_matches('\n').contains(char::is_control)
}
