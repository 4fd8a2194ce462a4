//! Turns the paths given into tasks, in a fixed order, with each file and chart once.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::task::{Chart, File, Task};
use super::{Options, charts, layout, load, walk};
use crate::disk::InputPath;
use crate::model::FileContext;

#[derive(Default)]
pub(super) struct Plan {
    pub tasks: Vec<Task>,
    /// Where a kustomization may lie that names one of the files as a patch.
    pub kustomization_folders: BTreeSet<PathBuf>,
    /// Those of them that are named, or lie in a named folder.
    pub kustomizations: BTreeSet<PathBuf>,
    /// By the bytes of a resolved path, which are quicker to hash than its parts.
    task_of: FxHashMap<OsString, usize>,
}

impl Plan {
    pub fn new(options: &Options<'_>) -> Self {
        let (mut plan, request) = (Self::default(), options.request);
        // With nothing to build it, a kustomization is a folder like any other.
        let unbuilt = request.kustomizations.iter().filter(|_| !request.render);
        for given in request.paths.iter().chain(unbuilt) {
            if given.as_os_str() == "-" {
                plan.add(Task::Stream { name: stream_name("<stdin>".as_ref(), options), path: None });
            } else if let Err(error) = plan.add_path(given, options) {
                plan.add(Task::Problem(load::problem(&request.working_folder.input(given), &error)));
            }
        }
        plan
    }

    /// Whether a file will be read at this very path, which then holds no link.
    pub fn has_file(&self, path: &Path) -> bool {
        self.task_of.get(path.as_os_str()).is_some_and(|&at| matches!(self.tasks[at], Task::File(_)))
    }

    /// What is both met in a walk and named counts as named.
    fn add(&mut self, task: Task) {
        let position = match self.task_of.entry(task.key().unwrap_or_default().into()) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                entry.insert(self.tasks.len());
                return self.tasks.push(task);
            }
        };
        match (&mut self.tasks[position], task) {
            (Task::File(known), Task::File(file)) => {
                known.context.is_discovered &= file.context.is_discovered
            }
            (Task::Chart(known), Task::Chart(chart)) => known.is_named |= chart.is_named,
            (known @ Task::Skipped(_), named @ (Task::Chart(_) | Task::Stream { .. })) => *known = named,
            _ => {}
        }
    }

    fn add_path(&mut self, given: &Path, options: &Options<'_>) -> io::Result<()> {
        let (working_folder, is_discovered) = (&options.request.working_folder, options.request.discovered);
        let (path, absolute) = (working_folder.input(given), working_folder.path().join(given));
        if is_discovered && layout::is_side_file(given) {
            return Ok(());
        }
        let kind = absolute.metadata()?.file_type();
        if !kind.is_file() && !kind.is_dir() {
            let stream = || Task::Stream { name: stream_name(given, options), path: Some(absolute) };
            self.add(if is_discovered { walk::not_a_file(&path) } else { stream() });
            return Ok(());
        }
        let target = absolute.canonicalize()?;
        if is_discovered && options.exclude.is_some_and(|exclude| exclude.covers(&target)) {
            return Ok(());
        }
        self.kustomization_folders.extend(layout::folders_above(&target).map(Path::to_owned));
        if layout::KUSTOMIZATION_FILES.iter().any(|name| target.ends_with(name)) {
            self.kustomizations.extend(target.parent().map(Path::to_owned));
        }
        if let Some(chart) = charts::owner(&path, &target, options) {
            self.add(Task::Chart(chart));
        } else if kind.is_dir() {
            let found = walk::folder(given, &target, options);
            found.tasks.into_iter().for_each(|task| self.add(task));
            self.kustomization_folders.extend(found.kustomization_folders.iter().cloned());
            self.kustomizations.extend(found.kustomization_folders);
        } else if layout::is_archive(given) && (!is_discovered || charts::name_in_archive(&target).is_some())
        {
            self.add(Task::Chart(Chart { path, target, is_named: true }));
        } else if !is_discovered || walk::is_read(given) {
            let is_beside_chart = is_discovered && layout::folders_above(&target).any(layout::is_chart);
            let context = FileContext { is_discovered, is_beside_chart, ..FileContext::default() };
            let folder = Arc::new(target.parent().unwrap_or(&target).to_owned());
            self.add(Task::File(File { path, target, folder, context }));
        }
        Ok(())
    }
}

fn stream_name(default: &Path, options: &Options<'_>) -> InputPath {
    let named = options.request.stdin_name.as_ref().map(|name| options.request.working_folder.input(name));
    named.unwrap_or_else(|| InputPath::without_file(default))
}
