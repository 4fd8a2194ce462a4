//! Turns the paths given into tasks, in a fixed order, with each file and chart once.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::helm::{self, Chart};
use super::{Options, load, walk};
use crate::disk::InputPath;
use crate::model::{FileContext, Problem, ProblemReason, Skipped};

pub(super) enum Task {
    File(File),
    /// A pipe, or stdin if it has no path.
    Stream {
        name: InputPath,
        path: Option<PathBuf>,
    },
    Chart(Chart),
    Kustomization(InputPath),
    Problem(Problem),
    Skipped(Skipped),
}

pub(super) struct File {
    pub path: InputPath,
    /// Absolute, with links resolved.
    pub target: PathBuf,
    pub folder: Arc<PathBuf>,
    pub context: FileContext,
}

#[derive(Default)]
pub(super) struct Plan {
    pub tasks: Vec<Task>,
    /// Where a kustomization may lie that names one of the files as a patch.
    pub kustomization_folders: BTreeSet<PathBuf>,
    task_of: FxHashMap<PathBuf, usize>,
}

impl Plan {
    pub fn new(options: &Options<'_>) -> Self {
        let (mut plan, request) = (Self::default(), options.request);
        for given in &request.paths {
            if given.as_os_str() == "-" {
                plan.add(
                    "-".into(),
                    Task::Stream { name: stream_name("<stdin>".as_ref(), options), path: None },
                );
            } else if let Err(error) = plan.add_path(given, options) {
                plan.add(
                    given.clone(),
                    Task::Problem(load::problem(&request.working_folder.input(given), &error)),
                );
            }
        }
        for folder in request.kustomizations.iter().map(|given| request.working_folder.input(given)) {
            // No file has this path, so the folder can be both built and walked.
            plan.add(folder.absolute().unwrap_or(Path::new("")).join("\0"), Task::Kustomization(folder));
        }
        let has_values = !request.values.is_empty() || !request.sets.is_empty();
        let takes_values = |task: &Task| matches!(task, Task::Chart(chart) if chart.is_named);
        if has_values && !request.discovered && !plan.tasks.iter().any(takes_values) {
            let name = InputPath::without_file(if request.values.is_empty() { "--set" } else { "--values" });
            let message = "applies to the charts that are named, and none is: give a chart's own folder";
            plan.tasks.push(Task::Problem(Problem::in_file(ProblemReason::Unreadable, &name, message)));
        }
        plan
    }

    /// What is both met in a walk and named counts as named.
    pub fn add(&mut self, key: PathBuf, task: Task) {
        match self.task_of.entry(key) {
            Entry::Vacant(entry) => {
                entry.insert(self.tasks.len());
                self.tasks.push(task);
            }
            Entry::Occupied(entry) => match (&mut self.tasks[*entry.get()], task) {
                (Task::File(known), Task::File(file)) => {
                    known.context.is_discovered &= file.context.is_discovered
                }
                (Task::Chart(known), Task::Chart(chart)) => known.is_named |= chart.is_named,
                _ => {}
            },
        }
    }

    fn add_path(&mut self, given: &Path, options: &Options<'_>) -> std::io::Result<()> {
        let working_folder = &options.request.working_folder;
        let absolute = working_folder.path().join(given);
        let kind = absolute.metadata()?.file_type();
        if !kind.is_file() && !kind.is_dir() {
            self.add(given.into(), Task::Stream { name: stream_name(given, options), path: Some(absolute) });
            return Ok(());
        }
        let path = absolute.canonicalize()?;
        if options.request.discovered && options.exclude.is_some_and(|exclude| exclude.covers(&path)) {
            return Ok(());
        }
        self.kustomization_folders.extend(walk::folders_above(&path).map(Path::to_owned));
        if let Some(chart) = helm::owner(&working_folder.input(given), &path, options) {
            self.add(chart.folder.clone(), Task::Chart(chart));
        } else if kind.is_dir() {
            walk::add_folder(self, given, &path, options);
        } else if !options.request.discovered || walk::has_manifest_extension(given) {
            let file = File {
                path: working_folder.input(given),
                folder: Arc::new(path.parent().unwrap_or(&path).to_owned()),
                context: FileContext {
                    is_discovered: options.request.discovered,
                    is_beside_chart: options.request.discovered
                        && walk::folders_above(&path).any(helm::is_chart),
                    is_patch: false,
                },
                target: path.clone(),
            };
            self.add(path, Task::File(file));
        }
        Ok(())
    }
}

fn stream_name(default: &Path, options: &Options<'_>) -> InputPath {
    let named = options.request.stdin_name.as_ref().map(|name| options.request.working_folder.input(name));
    named.unwrap_or_else(|| InputPath::without_file(default))
}
