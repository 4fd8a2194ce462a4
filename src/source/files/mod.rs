//! Files, folders, stdin, charts and kustomizations, read into an `Input`.

mod embedded;
mod helm;
mod kustomize;
mod load;
mod manifest;
mod objects;
mod options;
mod plan;
mod program;
mod remarks;
mod secrets;
mod shape;
mod text_fields;
mod type_check;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use embedded::embedded_configs;
pub use options::{ChartValues, Exclude, Options};

use crate::document::Text;
use crate::model::{Input, Origin, Source, Standing, WorkloadKinds};
use kustomize::Patches;
use manifest::Reading;
use plan::{File, Plan, Task};

pub fn read(options: &Options) -> Input {
    let Plan { tasks, kustomization_folders, .. } = Plan::new(options);
    let patches = Patches::named_in(kustomization_folders.iter().map(PathBuf::as_path));
    let run = |task| run(task, &patches, options);
    // One file does not pay for starting the threads.
    let parts: Vec<Input> = match tasks.len() {
        1 => tasks.into_iter().map(run).collect(),
        _ => tasks.into_par_iter().with_max_len(1).map(run).collect(),
    };
    let mut input = Input::default();
    parts.into_iter().for_each(|part| append(&mut input, part));
    input
}

/// One stream, as if it came on stdin.
pub fn read_text(name: &str, bytes: Vec<u8>, workloads: &WorkloadKinds) -> Input {
    manifest::read(stream(name, Text::decode(bytes)), Reading { workloads, namespace: None })
}

/// A file that `read` gave, with other bytes in its place.
pub fn reread(old: &Source, bytes: Vec<u8>, options: &Options) -> Input {
    let source = stream(&old.name, Text::decode(bytes));
    let source = match &old.origin {
        Origin::File(path) => Source {
            origin: Origin::File(path.clone()),
            unit: old.unit.clone(),
            standing: old.standing,
            ..source
        },
        _ => source,
    };
    manifest::read(source, Reading::under(options))
}

fn run(task: Task, patches: &Patches, options: &Options) -> Input {
    match task {
        Task::File(file) => match load::file(&file.path) {
            Ok(text) => read_file(file, text, patches, options),
            Err(error) => manifest::unreadable(&file.name, load::explain(&error)),
        },
        Task::Stream { name, path } => {
            let text = path.map_or_else(|| load::all(std::io::stdin().lock(), 0), |path| load::file(&path));
            match text {
                Ok(text) => manifest::read(stream(&name, text), Reading::under(options)),
                Err(error) => manifest::unreadable(&name, load::explain(&error)),
            }
        }
        Task::Chart(chart) => helm::read(&chart, options),
        Task::Kustomization(folder) => kustomize::read(&folder, options),
        Task::Unreadable { name, message } => manifest::unreadable(&name, message),
        Task::Skipped { name, reason } => manifest::skipped(&name, reason),
    }
}

fn read_file(file: File, text: Text, patches: &Patches, options: &Options) -> Input {
    let File { name, path, folder, standing } = file;
    let standing = Standing { is_patch: patches.contains(&path), ..standing };
    let source =
        Source { name, unit: folder, text: Some(Arc::new(text)), origin: Origin::File(path), standing };
    manifest::read(source, Reading::under(options))
}

fn stream(name: &str, text: Text) -> Source {
    let text = Arc::new(text);
    let origin =
        helm::Templates::named_in_stream(&text).map_or(Origin::Stream, |map| Origin::Rendered(Box::new(map)));
    Source {
        name: name.to_owned(),
        unit: Arc::new(name.into()),
        text: Some(text),
        origin,
        standing: Default::default(),
    }
}

fn append(input: &mut Input, mut part: Input) {
    input.objects.append(&mut part.objects);
    input.remarks.append(&mut part.remarks);
    input.problems.append(&mut part.problems);
    input.skipped.append(&mut part.skipped);
    input.sources.append(&mut part.sources);
    input.other_documents += part.other_documents;
    input.coverage.has_gaps |= part.coverage.has_gaps;
}

/// A path for the reports: `./` is dropped, and `a/../b` becomes `b` unless `a` is a link.
fn display_name(path: &Path) -> String {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::CurDir => {}
            std::path::Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            part => tidy.push(part),
        }
    }
    let name = tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name.is_empty() { ".".to_owned() } else { name }
}
