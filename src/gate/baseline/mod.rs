//! The findings that a team has accepted for now.

mod file;

use std::path::{Path, PathBuf};

use file::{Entries, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::Gate;
use crate::disk::{InputPath, Replacement, paths};
use crate::document::{Kind, Node};
use crate::model::{Input, Origin, Problem, ProblemReason, Site};
use crate::scan::{self, Finding, Report};

pub struct Baseline {
    path: InputPath,
    entries: Entries,
    names: FileNames,
}

/// What a scan looked at, which decides the entries that it may replace.
#[derive(Clone, Copy)]
pub enum Scanned<'a> {
    Files(&'a Input),
    /// The report's clusters. With a selector the scan reported on only some of their objects.
    Clusters {
        has_selector: bool,
    },
}

impl Baseline {
    pub fn read(path: &InputPath) -> Result<Self, Problem> {
        let text = std::fs::read_to_string(on_disk(path)).map_err(|error| {
            fault(path, format!("cannot read the baseline: {error}; --write-baseline makes one"))
        })?;
        Ok(Self::new(path, file::parse(&text).map_err(|message| fault(path, message))?))
    }

    /// A file that is there and is no baseline is an error, so that it is not overwritten.
    pub fn read_or_start(path: &InputPath) -> Result<Self, Problem> {
        if on_disk(path).metadata().is_ok_and(|file| file.len() > 0 || !file.is_file()) {
            return Self::read(path);
        }
        Ok(Self::new(path, Entries::new()))
    }

    fn new(path: &InputPath, entries: Entries) -> Self {
        let resolved = on_disk(path);
        let folder = resolved.parent().unwrap_or(resolved).to_owned();
        let repository = paths::repository_root(&folder).map(Path::to_owned);
        Self {
            path: path.clone(),
            entries,
            names: FileNames { folder, repository, known: FxHashMap::default() },
        }
    }

    /// Leaves out the known findings. Of more equal findings than it knows, the last are new.
    pub fn apply(mut self, report: &mut Report) {
        let before = report.findings.len();
        report.findings.retain(|finding| !take(&mut self.entries, &self.names.key(finding)));
        let mut left = Entries::new();
        for (key, count) in self.entries {
            *left.entry(key.loosened()).or_default() += count;
        }
        report.findings.retain(|finding| !take(&mut left, &self.names.key(finding).loosened()));
        report.summary.baselined += before - report.findings.len();
    }

    /// Replaces the entries that this scan would have found again, keeps the rest, and writes the file.
    pub fn update(&mut self, report: &Report, scanned: Scanned<'_>, gate: &Gate) -> Result<usize, Problem> {
        match scanned {
            Scanned::Files(input) => self.forget_files(input, report, gate),
            Scanned::Clusters { has_selector: false } => self.forget_clusters(report, gate),
            Scanned::Clusters { has_selector: true } => {}
        }
        let mut found = Entries::new();
        for finding in &report.findings {
            *found.entry(self.names.key(finding)).or_default() += 1;
        }
        for (key, count) in found {
            let known = self.entries.entry(key).or_default();
            *known = count.max(*known);
        }
        file::render(&self.entries)
            .map_err(std::io::Error::from)
            .and_then(|text| Replacement::prepare(on_disk(&self.path), text.as_bytes())?.commit())
            .map_err(|error| fault(&self.path, format!("cannot write the baseline: {error}")))?;
        Ok(self.entries.values().sum())
    }

    fn forget_files(&mut self, input: &Input, report: &Report, gate: &Gate) {
        let broken = report.problems.iter().filter_map(|problem| problem.location.as_ref());
        let broken: FxHashSet<_> = broken.flat_map(|location| on_disk(&location.file).ancestors()).collect();
        let whole = input.sources.iter().filter(|source| !broken.contains(on_disk(&source.path)));
        let read: FxHashSet<_> = whole.map(|source| self.names.of(&source.path)).collect();
        let walked: Vec<_> =
            gate.walked.iter().map(|folder| (self.names.root(folder).to_owned(), folder)).collect();
        self.entries.retain(|key, _| {
            let (Some(file), Some(rule)) =
                (key.via.as_ref().or(key.file.as_ref()), gate.rules.get(&key.rule))
            else {
                return true;
            };
            let mut places = walked.iter().map(|(root, folder)| (paths::resolve(&root.join(file)), folder));
            match places.find(|(path, folder)| path.starts_with(folder)) {
                Some((path, _)) => !read.contains(file) && path.exists(),
                None => !read.contains(file) || !rule.program.firing.lookups.is_empty(),
            }
        });
    }

    fn forget_clusters(&mut self, report: &Report, gate: &Gate) {
        if !report.problems.is_empty() || !report.skipped.is_empty() {
            return;
        }
        self.entries.retain(|key, _| {
            let was_listed = report.summary.clusters.iter().any(|cluster| {
                key.context.as_ref() == Some(&cluster.context)
                    && (cluster.namespace.is_none() || cluster.namespace == key.namespace)
            });
            !was_listed || gate.rules.get(&key.rule).is_none()
        });
    }
}

/// Names files so that neither the working folder nor the place of the checkout matters.
struct FileNames {
    folder: PathBuf,
    repository: Option<PathBuf>,
    known: FxHashMap<InputPath, String>,
}

impl FileNames {
    fn key(&mut self, finding: &Finding) -> Key {
        let file = finding.site.as_ref().and_then(Site::location).map(|location| self.of(&location.file));
        let source = finding.site.as_ref().map(|site| &site.source);
        let rendering = source.filter(|source| matches!(source.origin, Origin::Rendered(_)));
        let object = finding.object();
        Key {
            context: finding.context.as_deref().filter(|_| file.is_none()).map(str::to_owned),
            file,
            via: rendering.map(|source| self.of(&source.path)),
            namespace: object.and_then(|object| object.namespace.clone()),
            object: object.map(|object| format!("{}/{}", object.kind, object.name)),
            rule: finding.rule.id.clone(),
            field: scan::identity(finding),
            item: finding.site.as_ref().and_then(unnamed_item),
        }
    }

    fn of(&mut self, file: &InputPath) -> String {
        if let Some(name) = self.known.get(file) {
            return name.clone();
        }
        let path = on_disk(file);
        // A stream, or a template that only a stream's comment names, has no place on disk.
        let name = if path.exists() { paths::relative(path, self.root(path)) } else { file.to_string() };
        self.known.insert(file.clone(), name.clone());
        name
    }

    /// The baseline's repository comes first, so that the files of a submodule keep their full path.
    fn root<'a>(&'a self, path: &'a Path) -> &'a Path {
        let own = self.repository.as_deref().filter(|root| path.starts_with(root));
        own.or_else(|| paths::repository_root(path)).unwrap_or(&self.folder)
    }
}

fn unnamed_item(site: &Site) -> Option<String> {
    let root = site.object.as_ref()?.root;
    let is_unnamed = |node: &Node<'_>| {
        node.parent().is_some_and(|list| list.kind() == Kind::List) && node.str_at(&["name"]).is_none()
    };
    let item = site.node()?.ancestors().take_while(|node| node.id() != root).find(is_unnamed)?;
    Some(
        Sha256::digest(item.to_json().to_string()).iter().take(3).map(|byte| format!("{byte:02x}")).collect(),
    )
}

fn take(entries: &mut Entries, key: &Key) -> bool {
    entries.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

fn on_disk(path: &InputPath) -> &Path {
    path.absolute().unwrap_or(Path::new(""))
}

fn fault(path: &InputPath, message: String) -> Problem {
    Problem::in_file(ProblemReason::Config, path, message)
}
