//! Finds the manifests and charts below a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};

use super::helm::{self, Chart};
use super::plan::{File, Plan, Task};
use super::{Options, kustomize, load};
use crate::disk::paths;
use crate::model::{FileContext, Problem, ProblemReason, SkipReason, Skipped};

/// `root` is `given` made absolute.
pub(super) fn add_folder(plan: &mut Plan, given: &Path, root: &Path, options: &Options<'_>) {
    let name = |path: &Path| {
        let below = path.strip_prefix(root).unwrap_or(path);
        let given =
            if given == Path::new(".") { below.to_owned() } else { given.join(below).components().collect() };
        options.request.working_folder.resolved_input(given, path.to_owned())
    };
    let mut entries = Vec::new();
    for entry in walker(root, options) {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                let path = path_of(&error).unwrap_or(root);
                let message = error.io_error().map_or_else(|| error.to_string(), load::explain);
                plan.add(
                    path.into(),
                    Task::Problem(Problem::in_file(ProblemReason::Unreadable, &name(path), message)),
                );
            }
        }
    }
    // Links come last, so that a file goes by its own name.
    entries.sort_unstable_by(|a, b| {
        (a.path_is_symlink(), a.path().as_os_str()).cmp(&(b.path_is_symlink(), b.path().as_os_str()))
    });
    let is_chart_file = |entry: &&DirEntry| entry.file_name() == helm::CHART_FILE;
    let charts: Vec<&Path> =
        entries.iter().filter(is_chart_file).filter_map(|entry| entry.path().parent()).collect();
    let mut folder = Arc::new(PathBuf::new());
    let mut is_beside_chart = false;
    for entry in &entries {
        let (path, parent) = (entry.path(), entry.path().parent().unwrap_or(root));
        if folder.as_os_str() != parent {
            folder = Arc::new(parent.to_owned());
            is_beside_chart = charts.iter().any(|chart| parent.starts_with(chart));
        }
        if kustomize::FILE_NAMES.iter().any(|known| entry.file_name() == *known) {
            plan.kustomization_folders.insert(parent.to_owned());
        }
        let target =
            || if entry.path_is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
        if is_chart_file(&entry) {
            let chart = Chart { path: name(parent), folder: parent.to_owned(), is_named: parent == root };
            plan.add(parent.into(), Task::Chart(chart));
        } else if let Some((reason, message)) = reason_to_skip(entry, root) {
            plan.add(path.into(), Task::Skipped(Skipped::file(reason, &name(path), message)));
        } else if has_manifest_extension(path) && !is_folder(entry) {
            let context = FileContext { is_discovered: true, is_beside_chart, is_patch: false };
            let file = File { path: name(path), target: target(), folder: folder.clone(), context };
            plan.add(file.target.clone(), Task::File(file));
        }
    }
}

fn walker(root: &Path, options: &Options<'_>) -> ignore::Walk {
    // A folder that is excluded whole, and named all the same, is wanted.
    let exclude = options
        .exclude
        .cloned()
        .filter(|exclude| options.request.discovered || !exclude.covers(&root.join("any-name")));
    // Outside a repository, nothing says where the .gitignore files above would stop.
    let is_in_repository = paths::repository_root(root).is_some();
    WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .git_global(false)
        .require_git(is_in_repository)
        .parents(is_in_repository)
        .filter_entry(move |entry| {
            entry.file_name() != ".git"
                && !helm::is_rendered_folder(entry.path())
                && !exclude.as_ref().is_some_and(|exclude| exclude.covers(entry.path()))
        })
        .build()
}

fn reason_to_skip(entry: &DirEntry, root: &Path) -> Option<(SkipReason, &'static str)> {
    let own_kind = entry.file_type()?;
    let kind = if own_kind.is_symlink() { entry.path().metadata().ok()?.file_type() } else { own_kind };
    if own_kind.is_symlink() && kind.is_dir() {
        let target = entry.path().canonicalize().ok()?;
        let leads_back = target.starts_with(root) || root.starts_with(&target);
        return (!leads_back).then_some((
            SkipReason::LinkOutside,
            "a link to a folder outside the walk: name it to have it scanned",
        ));
    }
    (!kind.is_file() && !kind.is_dir() && has_manifest_extension(entry.path()))
        .then_some((SkipReason::NotAFile, "a pipe or a device: name it to have it read"))
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } | ignore::Error::WithLineNumber { err, .. } => path_of(err),
        _ => None,
    }
}

pub(super) fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The folders that hold `path`, nearest first, up to the root of its repository.
pub(super) fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |inner| inner.parent().filter(|_| !inner.join(".git").exists())).skip(1)
}
