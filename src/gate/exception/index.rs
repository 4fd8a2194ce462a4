//! All the exceptions of a scan, indexed so that a finding is compared only with those that may cover it.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Exception, Line, Reach, Scope};
use super::{annotation, comment};
use crate::gate::config::{Config, IgnoreEntry};
use crate::gate::name_pattern::NamePattern;
use crate::model::{Input, Object, Site, address};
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
    /// The documents that [`Self::add_comments_behind`] has read, by their text and their start.
    behind: FxHashSet<(usize, Option<u32>)>,
}

impl<'a> Exceptions<'a> {
    pub fn gather(input: &Input, config: &'a Config) -> Self {
        let (mut all, mut malformed) = (Vec::new(), Vec::new());
        read_comments(&input.roots.replaced, &mut all, &mut malformed);
        // Their twins in the builds' traces do the silencing, and may be needed in a build that this scan lacks.
        all.iter_mut().for_each(|exception| exception.reach = Reach::Unknown);
        read_comments(&input.objects, &mut all, &mut malformed);
        input.objects.iter().for_each(|object| annotation::read(object, &mut all));
        all.extend(config.ignore.iter().map(Exception::from_config));
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (position, exception) in all.iter().enumerate() {
            index.entry(exception.scope.key()).or_default().push(position);
        }
        Self { all, index, malformed, behind: FxHashSet::default() }
    }

    /// Takes in the comments of the bases, patches and values that have a part in a built finding. Kustomize drops them.
    pub fn add_comments_behind(&mut self, finding: &Finding) {
        for site in
            finding.site.iter().filter(|site| site.source.build.is_some()).flat_map(Site::trail).skip(1)
        {
            let Some((object, text)) = site.object.as_ref().zip(site.source.text.as_ref()) else { continue };
            let mut is_new = |start| self.behind.insert((Arc::as_ptr(text).addr(), start));
            let header = if is_new(None) { comment::header(text) } else { Vec::new() };
            let own =
                if is_new(Some(object.tree.root().span().start)) { &object.tree.directives[..] } else { &[] };
            let mut found = Vec::new();
            comment::read(&[object], &[&header, own].concat(), &mut found, &mut Vec::new());
            for exception in found {
                self.index.entry(exception.scope.key()).or_default().push(self.all.len());
                self.all.push(Exception { reach: Reach::Borrowed, ..exception });
            }
        }
    }

    /// Marks every exception that covers the finding as used. `patterns` are those that its file matches.
    pub fn silence(&self, finding: &Finding, patterns: &[usize]) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let mut is_silenced = false;
        let container = finding.site.as_ref().and_then(Site::container);
        let trail = finding.site.as_ref().map(Site::trail).unwrap_or_default();
        let names = names(finding, &trail);
        for (key, needs_above) in keys(finding, &trail, &names, patterns) {
            for exception in self.index.get(&key).into_iter().flatten().map(|&at| &self.all[at]) {
                if exception.rule == finding.rule.id
                    && allows(&exception.container, container)
                    && exception.scope.covers(finding, &names, needs_above)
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

fn read_comments(objects: &[Arc<Object>], all: &mut Vec<Exception<'_>>, malformed: &mut Vec<(Site, String)>) {
    let mut documents: IndexMap<_, Vec<_>> = IndexMap::new();
    for object in objects.iter().filter(|object| !object.tree.directives.is_empty()) {
        documents.entry(Arc::as_ptr(&object.tree)).or_default().push(object);
    }
    for objects in documents.values() {
        comment::read(objects, &objects[0].tree.directives, all, malformed);
    }
    for objects in objects.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
        let header = objects[0].tree.text().map(|text| comment::header(text)).unwrap_or_default();
        comment::read(&[&objects[0]], &header, all, malformed);
    }
}

/// A name, and a namespace.
type Name = (String, Option<String>);

/// What the finding's object is called: as it is deployed, in its base, and in a rendering of its chart alone.
fn names(finding: &Finding, trail: &[Site]) -> Vec<Name> {
    let Some(built) = finding.object() else { return Vec::new() };
    let mut names = Vec::new();
    for object in
        trail.iter().filter_map(|site| site.object.as_ref()).filter(|object| object.kind == built.kind)
    {
        let others =
            object.source.map().map(|map| map.names_without_release(&object.name)).unwrap_or_default();
        names.extend(
            others.into_iter().chain([object.name.clone()]).map(|name| (name, object.namespace.clone())),
        );
    }
    names.extend(finding.owner().map(|owner| (owner.name.clone(), owner.namespace.clone())));
    names
}

fn keys<'a>(
    finding: &'a Finding,
    trail: &[Site],
    names: &'a [Name],
    patterns: &[usize],
) -> Vec<(Key<'a>, bool)> {
    let lines = trail.iter().flat_map(comment::covering);
    let mut keys: Vec<_> = lines.map(|(line, needs_above)| (Key::Line(line), needs_above)).collect();
    keys.extend(objects(finding).map(|object| (Key::Object(address(object)), false)));
    for pattern in patterns.iter().copied().map(Some).chain([None]) {
        let names = names.iter().map(|(name, _)| Some(name.as_str())).chain([None]);
        keys.extend(names.map(|name| (Key::Config { rule: &finding.rule.id, pattern, name }, false)));
    }
    keys
}

/// An exception for a workload also covers what only its Pods have.
fn objects(finding: &Finding) -> impl Iterator<Item = &Arc<Object>> {
    finding.object().into_iter().chain(finding.owner())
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
    fn covers(self, finding: &Finding, names: &[Name], needs_above: bool) -> bool {
        match self {
            Self::Line { is_above, .. } => is_above || !needs_above,
            Self::Object { .. } if finding.is_only_in_pods => true,
            Self::Object { pod, .. } => !pod
                .zip(finding.site.as_ref())
                .is_some_and(|(pod, site)| annotation::lies_in_other_pod(site, pod)),
            Self::Config(IgnoreEntry { kind, name, namespace, .. }) => {
                let is_named =
                    |(own, within): &Name| allows(name, Some(own)) && allows(namespace, within.as_deref());
                kind.as_ref().is_none_or(|kind| objects(finding).any(|it| it.kind.eq_ignore_ascii_case(kind)))
                    && (name.is_none() && namespace.is_none() || names.iter().any(is_named))
            }
        }
    }
}

/// No pattern allows anything, and a pattern needs a name to match.
fn allows(pattern: &Option<NamePattern>, name: Option<&str>) -> bool {
    pattern.as_ref().is_none_or(|pattern| name.is_some_and(|name| pattern.matches(name)))
}
