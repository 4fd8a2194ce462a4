//! The old revision on disk, and the way from a path of the work tree to its counterpart.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::RevisionError;
use super::export::{copy, export};
use super::git::Repository;
use super::ignored::serves_old_revision;
use super::request::repository_of;
use crate::disk::{InputPath, Revision, WorkingFolder, paths};
use crate::program::TempFolder;
use crate::source::files::{ChartValues, Exclude, Request};

/// The folder is removed when this is dropped.
pub struct OldCheckout {
    revision: Arc<Revision>,
    /// Of the work tree.
    top: PathBuf,
    /// Paths of the work tree.
    changed: BTreeSet<PathBuf>,
    _scratch: TempFolder,
}

impl OldCheckout {
    /// Of the commit at which HEAD branched off `since`.
    pub fn new(request: &Request, since: &str) -> Result<Self, RevisionError> {
        let top = repository_of(request)?;
        let repository = Repository::new(&top);
        let (commit, scratch) = (repository.merge_base(since)?, TempFolder::new()?);
        // The working folder gets a counterpart too, so that relative paths lead to the same files.
        let here = request.working_folder.path();
        let work_tree = top.ancestors().find(|folder| here.starts_with(folder)).unwrap_or(&top).to_owned();
        let name = work_tree.file_name().unwrap_or("old".as_ref());
        let revision = Revision { commit, scratch: paths::resolve(scratch.path()).join(name), work_tree };
        let changed = export(&repository, &revision.commit, &revision.in_scratch(&top))?;
        std::fs::create_dir_all(revision.in_scratch(here))?;
        Ok(Self { revision: Arc::new(revision), top, changed, _scratch: scratch })
    }

    pub fn commit(&self) -> &str {
        &self.revision.commit
    }

    /// Whether the change touches the file, or a file in the folder. The path may be of either state.
    pub fn is_changed(&self, path: &InputPath) -> bool {
        let holds_change = |path: &Path| {
            let path = self.revision.in_work_tree(path);
            self.changed.range(path.clone()..).next().is_some_and(|first| first.starts_with(&path))
        };
        path.absolute().is_none_or(holds_change) || path.target().is_some_and(holds_change)
    }

    /// Whether the old revision has a changed file that the request's paths do not hold.
    pub fn has_changed_outside(&self, request: &Request) -> bool {
        let named: Vec<_> = request.paths.iter().map(|path| resolved(request, path)).collect();
        let mut outside = self.changed.iter().filter(|file| !named.iter().any(|it| file.starts_with(it)));
        outside.any(|file| self.revision.in_scratch(file).exists())
    }

    /// Leaves out the paths that the change has deleted, which are no mistake of the user's.
    pub fn without_deleted(&self, request: &Request) -> Request {
        let is_kept = |path: &&PathBuf| {
            let path = resolved(request, path);
            path.symlink_metadata().is_ok() || !self.revision.in_scratch(&path).exists()
        };
        let kept = |paths: &[PathBuf]| paths.iter().filter(is_kept).cloned().collect();
        Request {
            paths: kept(&request.paths),
            kustomizations: kept(&request.kustomizations),
            ..request.clone()
        }
    }

    /// A request for the whole repository, unless this is one already.
    pub fn whole_repository(&self, request: &Request) -> Option<Request> {
        let (values, sets, named_by_filename, kustomizations) = Default::default();
        let paths = vec![Path::new(".").join(paths::relative(&self.top, request.working_folder.path()))];
        let whole = Request {
            paths,
            values,
            sets,
            named_by_filename,
            kustomizations,
            discovered: false,
            ..request.clone()
        };
        (!request.paths.iter().any(|path| resolved(request, path) == self.top)).then_some(whole)
    }

    /// The same request for the old revision, without the paths that this lacks.
    pub fn request(&self, today: &Request) -> Request {
        let here = self.revision.in_scratch(today.working_folder.path());
        let spelt = |given: &PathBuf| {
            let old = self.counterpart(&resolved(today, given))?;
            Some(if paths::resolve(&here.join(given)) == old { given.clone() } else { old })
        };
        let existing = |paths: &[PathBuf]| paths.iter().filter_map(spelt).collect();
        Request {
            working_folder: WorkingFolder::in_revision(&here, Some(self.revision.clone())),
            paths: existing(&today.paths),
            named_by_filename: Vec::new(),
            kustomizations: existing(&today.kustomizations),
            values: existing(&today.values),
            chart_folders: today
                .chart_folders
                .iter()
                .map(|it| self.chart_folder(&resolved(today, it)))
                .collect(),
            ..today.clone()
        }
    }

    /// The old revision's own if it has the folder, since a vendored chart changes with the rest.
    pub fn chart_folder(&self, today: &Path) -> PathBuf {
        self.counterpart(today).unwrap_or_else(|| today.to_owned())
    }

    /// None if the old revision lacks the chart.
    pub fn chart_values(&self, today: &ChartValues) -> Option<ChartValues> {
        let values = today.values.iter().filter_map(|file| self.counterpart(file)).collect();
        Some(ChartValues { path: self.counterpart(&today.path)?, values, ..today.clone() })
    }

    pub fn exclude(&self, today: Exclude) -> Exclude {
        let revision = self.revision.clone();
        Exclude(Arc::new(move |path| today.covers(&revision.in_work_tree(path))))
    }

    /// Copies those of today's files that Git ignores, since no revision has them. `files` are what today's builds read.
    pub fn add_ignored<'p>(
        &self,
        files: impl Iterator<Item = &'p PathBuf>,
        chart_folders: &[PathBuf],
    ) -> Result<(), RevisionError> {
        for file in files.filter(|file| file.starts_with(&self.top) && !self.changed.contains(*file)) {
            let old = self.revision.in_scratch(file);
            // Nothing is written through a link of the old revision.
            let is_free = old.symlink_metadata().is_err() && paths::resolve(&old) == old;
            if is_free
                && !chart_folders.iter().any(|it| file.starts_with(it))
                && serves_old_revision(file, &old)
            {
                copy(file, &old)?;
            }
        }
        Ok(())
    }

    /// A path outside the repository is the same in both states.
    fn counterpart(&self, today: &Path) -> Option<PathBuf> {
        let old =
            if today.starts_with(&self.top) { self.revision.in_scratch(today) } else { today.to_owned() };
        old.exists().then_some(old)
    }
}

fn resolved(request: &Request, given: &Path) -> PathBuf {
    paths::resolve(&request.working_folder.path().join(given))
}
