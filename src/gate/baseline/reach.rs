//! What one scan looked at. It may replace, or call resolved, only the entries that it could have found again.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Conditions, Entry, Gap, Place};
use super::found::{is_from_helm, object_name};
use super::names::{FileNames, UNNAMED_STREAM, without_set_values};
use crate::disk::{InputPath, paths};
use crate::model::{Input, Object, Origin, ProblemReason};
use crate::rule::RuleSet;
use crate::rule::cel::{LookupKind, Variable};
use crate::scan::{Report, Settings, field_path};

/// What a scan was asked to do.
pub struct Scan<'a> {
    /// The selected rules.
    pub rules: &'a RuleSet,
    /// As the flags give them. What the config gives holds for every scan, so it does not set one apart.
    pub flags: Settings,
    /// None for a scan of clusters.
    pub files: Option<Files<'a>>,
    pub has_selector: bool,
}

pub struct Files<'a> {
    pub input: &'a Input,
    /// The folders that were read whole.
    pub walked: Vec<PathBuf>,
    pub stdin_name: Option<InputPath>,
    pub namespace: Option<&'a str>,
    pub is_rendered: bool,
    /// Helm's values files, and the arguments of `--set` and its like.
    pub values: Vec<InputPath>,
    pub sets: Vec<&'a str>,
}

pub(super) struct Reach<'a> {
    scan: &'a Scan<'a>,
    report: &'a Report,
    conditions: Conditions,
    /// The baseline's name for each of the report's clusters.
    contexts: Vec<String>,
    /// Each source that the scan opened, by its name in the baseline.
    sources: FxHashMap<String, Read>,
    /// Each walked folder, after the folder that its files' names start from.
    walked: Vec<(PathBuf, &'a Path)>,
    /// By source, then by kind and name.
    objects: FxHashMap<String, FxHashMap<String, Vec<&'a Object>>>,
    /// The files that declare a root which was skipped.
    unbuilt_declarations: FxHashSet<String>,
    /// A problem that is not confined to one file may have cost any finding.
    is_in_doubt: bool,
    has_gaps: bool,
}

struct Read {
    conditions: Conditions,
    /// No part of it was refused or skipped.
    is_whole: bool,
    /// It was a file on its own, so that the objects around it may be missing.
    is_named_file: bool,
}

impl<'a> Reach<'a> {
    pub fn new(scan: &'a Scan<'a>, report: &'a Report, names: &mut FileNames) -> Self {
        let Settings { kube_version, upgrade_to, complete, .. } = scan.flags;
        let conditions = Conditions {
            kube_version: kube_version.map(|version| version.to_string()),
            upgrade_to: upgrade_to.map(|version| version.to_string()),
            complete: complete && report.summary.clusters.is_empty(),
            ..Conditions::default()
        };
        let mut problems = report.problems.iter();
        let mut reach = Self {
            scan,
            report,
            conditions,
            contexts: report.summary.clusters.iter().map(|it| names.of_context(&it.context)).collect(),
            sources: FxHashMap::default(),
            walked: Vec::new(),
            objects: FxHashMap::default(),
            unbuilt_declarations: FxHashSet::default(),
            is_in_doubt: problems.any(|it| it.location.is_none() || it.reason == ProblemReason::RuleFailed),
            has_gaps: !report.problems.is_empty() || !report.skipped.is_empty(),
        };
        if let Some(files) = &scan.files {
            reach.add_files(files, names);
        }
        reach
    }

    fn add_files(&mut self, files: &'a Files<'a>, names: &mut FileNames) {
        self.conditions.no_render = !files.is_rendered;
        self.conditions.namespace = files.namespace.map(str::to_owned);
        self.conditions.live.clone_from(&self.contexts);
        self.conditions.live.sort();
        self.walked = files.walked.iter().map(|folder| (names.root(folder).to_owned(), &**folder)).collect();
        let of_chart = Conditions {
            values: files.values.iter().map(|file| names.of(file)).collect(),
            set: files.sets.iter().copied().map(without_set_values).collect(),
            ..self.conditions.clone()
        };

        let skipped =
            self.report.skipped.iter().filter(|it| it.object.is_none() && it.reason.hides_objects());
        let problems = self.report.problems.iter().filter_map(|problem| problem.file());
        let unread: FxHashSet<&InputPath> = problems.chain(skipped.filter_map(|it| it.path())).collect();
        // A problem in a template leaves its chart in doubt.
        let holding_unread: FxHashSet<&Path> =
            unread.iter().filter_map(|path| path.absolute()).flat_map(Path::ancestors).collect();
        let roots = &files.input.roots;
        let unbuilt_files: FxHashSet<&InputPath> =
            roots.unbuilt.iter().flat_map(|root| &root.files).collect();
        let declaring =
            self.report.skipped.iter().filter(|it| it.object.is_some()).filter_map(|it| it.path());
        self.unbuilt_declarations = declaring.map(|file| names.of(file)).collect();
        for file in roots.judged_files.iter().filter(|file| file.absolute().is_some_and(Path::is_file)) {
            let is_whole = !unread.contains(file) && !unbuilt_files.contains(file);
            self.sources.insert(
                names.of(file),
                Read { conditions: self.conditions.clone(), is_whole, is_named_file: false },
            );
        }
        for source in &files.input.sources {
            let (name, path) = (names.of(&source.path), source.path.absolute());
            let is_stream = matches!(source.origin, Origin::Stream)
                || name == UNNAMED_STREAM
                || files.stdin_name.as_ref() == Some(&source.path);
            let conditions = match is_stream {
                true => Conditions { stream: Some(name.clone()), ..self.conditions.clone() },
                false if is_from_helm(source) => of_chart.clone(),
                false => self.conditions.clone(),
            };
            let is_whole = match path.filter(|_| !is_stream) {
                Some(path) => !holding_unread.contains(path) && !unbuilt_files.contains(&source.path),
                // A problem in a stream may be put down to a template that one of its comments names.
                None => {
                    unread.iter().all(|it| *it != &source.path && it.absolute().is_some_and(Path::exists))
                }
            };
            let is_walked = path.is_some_and(|path| files.walked.iter().any(|it| path.starts_with(it)));
            let is_named_file = !is_stream && !is_walked && !matches!(source.origin, Origin::Rendered(_));
            self.sources.insert(name, Read { conditions, is_whole, is_named_file });
        }
        for object in files.input.objects.iter().chain(&roots.replaced) {
            let of_source = self.objects.entry(names.of(&object.source.path)).or_default();
            of_source.entry(object_name(object)).or_default().push(object);
        }
    }

    /// What an entry for this place is written under.
    pub fn conditions_at(&self, place: &Place) -> &Conditions {
        self.source_of(place).map_or(&self.conditions, |source| &source.conditions)
    }

    /// Whether the rule looks at other objects, and had only this file's.
    pub fn is_alone(&self, place: &Place, rule: &str) -> bool {
        let looks_around = self.scan.rules.get(rule).is_some_and(|it| !it.program.firing.lookups.is_empty());
        looks_around && self.sources.len() == 1 && self.source_of(place).is_some_and(|it| it.is_named_file)
    }

    /// Whether the entry was written by a scan like this one. Version 1 did not record that.
    pub fn is_own(&self, entry: &Entry) -> bool {
        entry.is_from_version_1() || entry.under == *self.conditions_at(&entry.place)
    }

    pub fn could_find(&self, entry: &Entry) -> bool {
        let Some(rule) = self.scan.rules.get(&entry.rule).filter(|_| self.is_own(entry)) else {
            return false;
        };
        if self.scan.files.is_none() {
            return !self.has_gaps && !self.scan.has_selector && self.was_listed(&entry.place);
        }
        let uses = &rule.program.firing;
        if entry.place == Place::default() {
            // The finding is about the Kubernetes version.
            return !entry.is_from_version_1() && (uses.lookups.is_empty() || !self.walked.is_empty());
        }
        let Some(source) = self.source_of(&entry.place) else { return self.was_deleted(&entry.place) };
        if entry.place.via.as_ref().is_some_and(|via| self.unbuilt_declarations.contains(via)) {
            return false;
        }
        let lacks_objects = !uses.lookups.is_empty() && source.is_named_file && !entry.alone;
        let was_held_back = self.has_gaps && uses.lookups_of(LookupKind::Complete).next().is_some();
        let has_evidence = if entry.under.complete { !was_held_back } else { !lacks_objects };
        has_evidence && self.was_read(&entry.place, &entry.under)
    }

    /// Version 1 did not record its flags, so a finding may be missing only because this scan lacks one.
    /// That is ruled out if the rule reads no flag that is lacking, or if the field is gone.
    pub fn may_lack_a_flag_for(&self, entry: &Entry) -> bool {
        let Some(rule) = self.scan.rules.get(&entry.rule).filter(|_| entry.is_from_version_1()) else {
            return false;
        };
        let (summary, uses) = (&self.report.summary, &rule.program.firing);
        let is_complete = self.scan.flags.complete || !summary.clusters.is_empty();
        let lacks_a_flag = uses.variable(Variable::KubeVersion) && summary.kube_version.is_none()
            || uses.variable(Variable::UpgradeTo) && summary.upgrade_to.is_none()
            || uses.lookups_of(LookupKind::Complete).next().is_some() && !is_complete;
        let has_field = |object: &&Object| {
            object.node().written_descendants().any(|node| field_path(node, object.root) == entry.field)
        };
        let is_gone = || self.scan.files.is_some() && !self.objects_at(&entry.place).iter().any(has_field);
        lacks_a_flag && (entry.place.object.is_none() || !is_gone())
    }

    /// The objects of this scan's files that have the place's source, kind and name.
    pub fn objects_at(&self, place: &Place) -> &[&'a Object] {
        let objects = || self.objects.get(place.source()?)?.get(place.object.as_ref()?);
        objects().map_or(&[], Vec::as_slice)
    }

    pub fn could_find_gap(&self, Gap { place, under, .. }: &Gap) -> bool {
        under == self.conditions_at(place)
            && match (&place.context, self.source_of(place)) {
                (Some(_), _) => self.scan.files.is_none() && !self.is_in_doubt && self.was_listed(place),
                (None, Some(_)) => self.was_read(place, under),
                (None, None) => self.was_deleted(place),
            }
    }

    pub fn has_read(&self, place: &Place) -> bool {
        self.source_of(place).is_some()
    }

    fn source_of(&self, place: &Place) -> Option<&Read> {
        self.sources.get(place.source()?)
    }

    /// One unnamed stream cannot be told from the next, so it speaks only for the objects that it holds.
    /// Values from such a stream may be any, so they speak for none.
    fn was_read(&self, place: &Place, under: &Conditions) -> bool {
        let holds_object = || place.object.is_none() || !self.objects_at(place).is_empty();
        !self.is_in_doubt
            && self.source_of(place).is_some_and(|source| source.is_whole)
            && (under.stream.as_deref() != Some(UNNAMED_STREAM) || holds_object())
            && !under.values.iter().any(|file| file == UNNAMED_STREAM)
    }

    fn was_deleted(&self, place: &Place) -> bool {
        let Some(name) = place.source().filter(|name| *name != UNNAMED_STREAM) else { return false };
        let mut places = self.walked.iter().map(|(root, folder)| (paths::resolve(&root.join(name)), folder));
        places.any(|(path, folder)| path.starts_with(folder) && !path.exists())
    }

    fn was_listed(&self, place: &Place) -> bool {
        self.report.summary.clusters.iter().zip(&self.contexts).any(|(cluster, context)| {
            let holds_place =
                |listed: &Vec<String>| place.namespace.as_ref().is_some_and(|it| listed.contains(it));
            place.context.as_ref() == Some(context) && cluster.namespaces.as_ref().is_none_or(holds_place)
        })
    }
}
