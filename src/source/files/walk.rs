//! Finds the manifests and charts below a folder, and the files that would produce objects.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::entries::{self, Entry, EntryKind};
use super::layout::{self, CHART_FILE, KUSTOMIZATION_FILES};
use super::task::{Chart, File, Task};
use super::{Options, charts, generators, templates};
use crate::disk::InputPath;
use crate::model::{FileContext, Problem, ProblemReason, SkipReason, Skipped};

#[derive(Default)]
pub(super) struct Found {
    pub tasks: Vec<Task>,
    pub kustomization_folders: Vec<PathBuf>,
}

/// `root` is `given` made absolute.
pub(super) fn folder(given: &Path, root: &Path, options: &Options<'_>) -> Found {
    let walk = Walk { given, root, options };
    // A folder that Git ignores, and that the user names all the same, is wanted.
    let is_ignored = entries::is_ignored(root);
    let found = walk.run(!is_ignored);
    if found.tasks.is_empty() && root != options.request.working_folder.path() {
        walk.run(false)
    } else {
        found
    }
}

/// Whether a walk opens a file of this name.
pub(super) fn is_read(path: &Path) -> bool {
    layout::has_manifest_extension(path)
        || templates::has_template_extension(path)
        || generators::may_be_one(path)
}

/// Reading it could wait for ever, and so could Helm.
pub(super) fn not_a_file(path: &InputPath) -> Task {
    if path.absolute().is_some_and(|path| path.ends_with(CHART_FILE)) {
        return Task::Problem(Problem::in_file(
            ProblemReason::Unreadable,
            path,
            "a pipe or a device, not a file",
        ));
    }
    Task::Skipped(
        Skipped::file(SkipReason::NotAFile, path, "a pipe or a device").advise("name it to have it read"),
    )
}

struct Walk<'a> {
    given: &'a Path,
    root: &'a Path,
    options: &'a Options<'a>,
}

impl Walk<'_> {
    fn run(&self, obeys_gitignore: bool) -> Found {
        let (mut entries, errors) = self.entries(obeys_gitignore);
        let problems = errors.into_iter().map(|(path, message)| {
            Task::Problem(Problem::in_file(ProblemReason::Unreadable, &self.input(&path), message))
        });
        let mut found = Found { tasks: problems.collect(), ..Found::default() };
        // Links come last, so that a file goes by its own name.
        entries
            .sort_unstable_by(|a, b| (a.is_link, a.path.as_os_str()).cmp(&(b.is_link, b.path.as_os_str())));
        let is_chart_file =
            |entry: &&Entry| entry.path.file_name() == Some(CHART_FILE.as_ref()) && entry.path.is_file();
        let charts: FxHashSet<&OsStr> = entries
            .iter()
            .filter(is_chart_file)
            .filter_map(|entry| Some(entry.path.parent()?.as_os_str()))
            .collect();
        let chart_names = std::cell::LazyCell::new(|| {
            charts
                .iter()
                .filter_map(|folder| charts::name_in_folder(folder.as_ref()))
                .collect::<FxHashSet<_>>()
        });

        let (mut folder, mut is_beside_chart) = (Arc::new(PathBuf::new()), false);
        for entry in &entries {
            let (path, parent) = (entry.path.as_path(), entry.path.parent().unwrap_or(self.root));
            if folder.as_os_str() != parent {
                folder = Arc::new(parent.to_owned());
                is_beside_chart =
                    !charts.is_empty() && parent.ancestors().any(|above| charts.contains(above.as_os_str()));
            }
            if path.file_name().is_some_and(|name| KUSTOMIZATION_FILES.iter().any(|known| name == *known)) {
                found.kustomization_folders.push(parent.to_owned());
            }
            found.tasks.extend(match entry.kind {
                _ if is_chart_file(&entry) => Some(Task::Chart(Chart {
                    path: self.input(parent),
                    target: parent.to_owned(),
                    is_named: parent == self.root,
                })),
                EntryKind::Folder if entry.is_link => self.link_to_folder(path),
                EntryKind::Folder => None,
                EntryKind::Other => {
                    layout::has_manifest_extension(path).then(|| not_a_file(&self.input(path)))
                }
                EntryKind::File if layout::is_archive(path) => charts::name_in_archive(path)
                    .filter(|_| !self.is_in_chart_folder(path))
                    .filter(|name| !chart_names.contains(name))
                    .map(|_| Task::Skipped(charts::packaged(&self.input(path)))),
                EntryKind::File if is_read(path) => {
                    let context =
                        FileContext { is_discovered: true, is_beside_chart, ..FileContext::default() };
                    let target = entry.is_link.then(|| path.canonicalize().ok()).flatten();
                    let target = target.unwrap_or_else(|| path.to_owned());
                    let path = match entry.is_link {
                        true => self.input(path),
                        false => self
                            .options
                            .request
                            .working_folder
                            .plain_file(self.as_given(path), path.to_owned()),
                    };
                    Some(Task::File(File { path, target, folder: folder.clone(), context }))
                }
                EntryKind::File => None,
            });
        }
        let was_walked = |path: &Path| entries.iter().any(|entry| entry.path.parent() == Some(path));
        let marks = entries.iter().map(|entry| entry.path.as_path());
        let projects = generators::cdk8s_projects(marks, &was_walked).into_iter();
        let projects =
            projects.filter(|project| !self.is_excluded(project) && !self.is_excluded(&project.join("dist")));
        found.tasks.extend(projects.map(|project| Task::Skipped(generators::cdk8s(&self.input(&project)))));
        found
    }

    fn input(&self, path: &Path) -> InputPath {
        self.options.request.working_folder.resolved_input(self.as_given(path), path.to_owned())
    }

    fn as_given(&self, path: &Path) -> PathBuf {
        let below = path.strip_prefix(self.root).unwrap_or(path);
        let given = if self.given == Path::new(".") { Path::new("") } else { self.given };
        given.components().chain(below.components()).collect()
    }

    fn is_in_chart_folder(&self, path: &Path) -> bool {
        self.options.all_chart_folders().any(|folder| path.starts_with(folder))
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.options.exclude.is_some_and(|exclude| exclude.covers(path))
    }

    fn entries(&self, obeys_gitignore: bool) -> (Vec<Entry>, Vec<(PathBuf, String)>) {
        // A folder that is excluded whole, and named all the same, is wanted.
        let obeys_exclude = self.options.request.discovered || !self.is_excluded(&self.root.join("any-name"));
        let exclude = self.options.exclude.filter(|_| obeys_exclude).cloned();
        let is_wanted = move |path: &Path| {
            !layout::is_rendered_folder(path) && !exclude.as_ref().is_some_and(|exclude| exclude.covers(path))
        };
        let tracked = obeys_gitignore.then(|| entries::tracked_though_ignored(self.root));
        entries::below(self.root, tracked.as_deref(), is_wanted)
    }

    fn link_to_folder(&self, link: &Path) -> Option<Task> {
        let target = link.canonicalize().ok()?;
        let leads_back = target.starts_with(self.root) || self.root.starts_with(&target);
        let skipped =
            Skipped::file(SkipReason::LinkOutside, &self.input(link), "a link to a folder outside the walk");
        (!leads_back).then(|| Task::Skipped(skipped.advise("name it to have it scanned")))
    }
}
