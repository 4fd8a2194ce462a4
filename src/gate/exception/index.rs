//! All the exceptions of a scan, indexed so that a finding is compared only with those that may cover it.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::entry::{Exception, Line, Scope};
use super::{annotation, comment};
use crate::gate::config::{Config, IgnoreEntry};
use crate::gate::name_pattern::NamePattern;
use crate::model::{Input, Site};
use crate::scan::Finding;

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Line(Line),
    Object(usize),
    Config { rule: &'a str, pattern: Option<usize>, name: Option<&'a str> },
}

pub(crate) struct Exceptions<'a> {
    pub(super) all: Vec<Exception<'a>>,
    index: FxHashMap<Key<'a>, Vec<usize>>,
    /// The comments that name no rule, each with its text.
    pub(super) malformed: Vec<(Site, String)>,
}

impl<'a> Exceptions<'a> {
    pub fn gather(input: &Input, config: &'a Config) -> Self {
        let (mut all, mut malformed) = (Vec::new(), Vec::new());
        let mut documents: IndexMap<_, Vec<_>> = IndexMap::new();
        for object in input.objects.iter().filter(|object| !object.tree.directives.is_empty()) {
            documents.entry(Arc::as_ptr(&object.tree)).or_default().push(object);
        }
        for objects in documents.values() {
            comment::read(objects, &objects[0].tree.directives, &mut all, &mut malformed);
        }
        for objects in input.objects.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
            let header = objects[0].tree.text().map(|text| comment::header(text)).unwrap_or_default();
            comment::read(&[&objects[0]], &header, &mut all, &mut malformed);
        }
        input.objects.iter().for_each(|object| annotation::read(object, &mut all));
        all.extend(config.ignore.iter().map(Exception::from_config));
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (position, exception) in all.iter().enumerate() {
            index.entry(exception.scope.key()).or_default().push(position);
        }
        Self { all, index, malformed }
    }

    /// Marks every exception that covers the finding as used. `patterns` are those that its file matches.
    pub fn silence(&self, finding: &Finding, patterns: &[usize]) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let mut is_silenced = false;
        let container = finding.site.as_ref().and_then(Site::container);
        for (key, needs_above) in keys(finding, patterns) {
            for exception in self.index.get(&key).into_iter().flatten().map(|&at| &self.all[at]) {
                if exception.rule == finding.rule.id
                    && allows(&exception.container, container)
                    && exception.scope.covers(finding, needs_above)
                    && !exception.is_subject_of(finding)
                {
                    exception.is_used.set(true);
                    is_silenced = true;
                }
            }
        }
        is_silenced
    }
}

fn keys<'a>(finding: &'a Finding, patterns: &[usize]) -> Vec<(Key<'a>, bool)> {
    let lines = finding.site.iter().flat_map(comment::covering);
    let mut keys: Vec<_> = lines.map(|(line, needs_above)| (Key::Line(line), needs_above)).collect();
    let object = finding.object();
    keys.extend(object.map(|object| (Key::Object(Arc::as_ptr(object).addr()), false)));
    for pattern in patterns.iter().copied().map(Some).chain([None]) {
        let names = object.map(|object| Some(object.name.as_str())).into_iter().chain([None]);
        keys.extend(names.map(|name| (Key::Config { rule: &finding.rule.id, pattern, name }, false)));
    }
    keys
}

impl<'a> Scope<'a> {
    fn key(self) -> Key<'a> {
        match self {
            Self::Line { line, .. } => Key::Line(line),
            Self::Object { address, .. } => Key::Object(address),
            Self::Config(entry) => Key::Config {
                rule: &entry.rule,
                pattern: entry.pattern,
                name: entry.name.as_ref().and_then(NamePattern::as_exact),
            },
        }
    }

    /// What is left to check once the key has matched.
    fn covers(self, finding: &Finding, needs_above: bool) -> bool {
        match self {
            Self::Line { is_above, .. } => is_above || !needs_above,
            Self::Object { pod, .. } => !pod
                .zip(finding.site.as_ref())
                .is_some_and(|(pod, site)| annotation::lies_in_other_pod(site, pod)),
            Self::Config(IgnoreEntry { kind, name, namespace, .. }) => {
                let object = finding.object();
                kind.as_ref().is_none_or(|kind| object.is_some_and(|it| it.kind.eq_ignore_ascii_case(kind)))
                    && allows(name, object.map(|object| object.name.as_str()))
                    && allows(namespace, object.and_then(|object| object.namespace.as_deref()))
            }
        }
    }
}

/// No pattern allows anything, and a pattern needs a name to match.
fn allows(pattern: &Option<NamePattern>, name: Option<&str>) -> bool {
    pattern.as_ref().is_none_or(|pattern| name.is_some_and(|name| pattern.matches(name)))
}
