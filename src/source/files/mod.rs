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
mod shape;
mod text_fields;
mod type_check;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

pub use embedded::embedded_configs;
pub use options::{ChartValues, Exclude, HelmSet, Options, Request};

use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{FileContext, Input, Origin, Source, WorkloadKinds};
use kustomize::Patches;
use manifest::Reading;
use plan::{File, Plan, Task};

pub fn read(options: &Options<'_>) -> Input {
    let Plan { tasks, kustomization_folders, .. } = Plan::new(options);
    let patches = Patches::named_in(kustomization_folders.iter().map(PathBuf::as_path));
    let run = |task| run(task, &patches, options);
    // One file does not pay for starting the threads.
    let parts: Vec<Input> = match tasks.len() {
        1 => tasks.into_iter().map(run).collect(),
        _ => tasks.into_par_iter().with_max_len(1).map(run).collect(),
    };
    let mut input = Input::default();
    parts.into_iter().for_each(|part| input.append(part));
    input
}

/// One stream, as if it came on stdin.
pub fn read_text(name: &str, bytes: Vec<u8>, workloads: &WorkloadKinds) -> Input {
    let source =
        Source::new(InputPath::without_file(name), Some(Arc::new(Text::decode(bytes))), Origin::Stream);
    manifest::read(source, Reading { workloads, namespace: None })
}

/// A file that `read` gave, with other bytes in its place.
pub fn reread(old: &Source, bytes: Vec<u8>, options: &Options<'_>) -> Input {
    let text = Some(Arc::new(Text::decode(bytes)));
    let source = Source {
        path: old.path.clone(),
        unit: old.unit.clone(),
        text,
        origin: Origin::File,
        context: old.context,
        secrets: Default::default(),
    };
    manifest::read(source, Reading::under(options))
}

fn run(task: Task, patches: &Patches, options: &Options<'_>) -> Input {
    match task {
        Task::File(file) => match load::file(&file.target) {
            Ok(text) => read_file(file, text, patches, options),
            Err(error) => load::problem(&file.path, &error).into(),
        },
        Task::Stream { name, path } => {
            let text = path.map_or_else(|| load::all(std::io::stdin().lock(), 0), |path| load::file(&path));
            match text {
                Ok(text) => read_stream(name, text, options),
                Err(error) => load::problem(&name, &error).into(),
            }
        }
        Task::Chart(chart) => helm::read(&chart, options),
        Task::Kustomization(folder) => kustomize::read(&folder, options),
        Task::Problem(problem) => problem.into(),
        Task::Skipped(skipped) => skipped.into(),
    }
}

fn read_file(file: File, text: Text, patches: &Patches, options: &Options<'_>) -> Input {
    let File { path, target, folder, context } = file;
    let context = FileContext { is_patch: patches.contains(&target), ..context };
    let source = Source { unit: folder, context, ..Source::new(path, Some(Arc::new(text)), Origin::File) };
    manifest::read(source, Reading::under(options))
}

fn read_stream(name: InputPath, text: Text, options: &Options<'_>) -> Input {
    let templates = helm::Templates::named_in_stream(&text, &options.request.working_folder);
    let origin = templates.map_or(Origin::Stream, |map| Origin::Rendered(Box::new(map)));
    manifest::read(Source::new(name, Some(Arc::new(text)), origin), Reading::under(options))
}
