//! Turns the paths given into tasks, in a fixed order, with each file and chart once.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::helm::{self, Chart};
use super::{Options, load, walk};
use crate::model::Standing;

pub(super) enum Task {
    File(File),
    /// A pipe, or stdin if it has no path.
    Stream {
        name: String,
        path: Option<PathBuf>,
    },
    Chart(Chart),
    Kustomization(PathBuf),
    Unreadable {
        name: String,
        message: String,
    },
    Skipped {
        name: String,
        reason: &'static str,
    },
}

pub(super) struct File {
    pub name: String,
    /// Absolute, with links resolved.
    pub path: PathBuf,
    pub folder: Arc<PathBuf>,
    pub standing: Standing,
}

#[derive(Default)]
pub(super) struct Plan {
    pub tasks: Vec<Task>,
    /// Where a kustomization may lie that names one of the files as a patch.
    pub kustomization_folders: BTreeSet<PathBuf>,
    task_of: FxHashMap<PathBuf, usize>,
}

impl Plan {
    pub fn new(options: &Options) -> Self {
        let mut plan = Self::default();
        for name in &options.paths {
            if name == "-" {
                plan.add("-".into(), Task::Stream { name: "<stdin>".to_owned(), path: None });
            } else if let Err(error) = plan.add_path(name, options) {
                plan.add(
                    name.into(),
                    Task::Unreadable { name: name.clone(), message: load::explain(&error) },
                );
            }
        }
        for folder in &options.kustomizations {
            // No file has this path, so the folder can be both built and walked.
            let key = folder.canonicalize().unwrap_or_else(|_| folder.clone()).join("\0");
            plan.add(key, Task::Kustomization(folder.clone()));
        }
        let has_values = !options.values.is_empty() || !options.sets.is_empty();
        let takes_values = |task: &Task| matches!(task, Task::Chart(chart) if chart.is_named);
        if has_values && !options.discovered && !plan.tasks.iter().any(takes_values) {
            let name = if options.values.is_empty() { "--set" } else { "--values" }.to_owned();
            let message =
                "applies to the charts that are named, and none is: give a chart's own folder".to_owned();
            plan.tasks.push(Task::Unreadable { name, message });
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
                    known.standing.is_discovered &= file.standing.is_discovered
                }
                (Task::Chart(known), Task::Chart(chart)) => known.is_named |= chart.is_named,
                _ => {}
            },
        }
    }

    fn add_path(&mut self, name: &str, options: &Options) -> std::io::Result<()> {
        let given = Path::new(name);
        let kind = given.metadata()?.file_type();
        if !kind.is_file() && !kind.is_dir() {
            self.add(given.into(), Task::Stream { name: name.to_owned(), path: Some(given.into()) });
            return Ok(());
        }
        let path = given.canonicalize()?;
        if options.discovered && options.exclude.as_ref().is_some_and(|exclude| exclude.covers(&path)) {
            return Ok(());
        }
        self.kustomization_folders.extend(walk::folders_above(&path).map(Path::to_owned));
        if let Some(chart) = helm::owner(given, &path, options) {
            self.add(chart.path.clone(), Task::Chart(chart));
        } else if kind.is_dir() {
            walk::add_folder(self, given, &path, options);
        } else if !options.discovered || walk::has_manifest_extension(given) {
            let file = File {
                name: name.to_owned(),
                folder: Arc::new(path.parent().unwrap_or(&path).to_owned()),
                standing: Standing {
                    is_discovered: options.discovered,
                    is_beside_chart: options.discovered && walk::folders_above(&path).any(helm::is_chart),
                    is_patch: false,
                },
                path: path.clone(),
            };
            self.add(path, Task::File(file));
        }
        Ok(())
    }
}
