//! Carries out the tasks of a request, in parallel.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::listed::Listed;
use super::piped::PipedChart;
use super::plan::Plan;
use super::reading::Reading;
use super::task::{Chart, File, Task};
use super::{Options, generators, layout, load, manifest, templates};
use crate::disk::{InputPath, paths};
use crate::document::Text;
use crate::model::{Input, Origin, Problem, ProblemReason, SkipReason, Skipped, Source, WorkloadKinds};
use crate::panics;

/// What the paths of a request hold, before any root is built.
#[derive(Default)]
pub struct Written {
    pub parts: Vec<Part>,
    pub charts: Vec<Chart>,
    /// The folders that have one.
    pub kustomizations: Vec<PathBuf>,
    /// Those above a named path, which may list it.
    pub kustomizations_above: Vec<PathBuf>,
}

/// What one file or stream gives as it lies.
pub struct Part {
    /// Absolute, with links resolved.
    pub file: Option<PathBuf>,
    pub input: Input,
}

/// Leaves out the files that `is_wanted` refuses.
pub fn read(
    options: &Options<'_>,
    reading: Reading<'_>,
    is_wanted: impl Fn(&Path) -> bool + Sync,
) -> Written {
    let plan = Plan::new(options);
    let reader = Reader { options, reading, listed: Listed::of(&plan) };
    let Plan { mut tasks, kustomization_folders, kustomizations, .. } = plan;
    let charts = tasks.extract_if(.., |task| matches!(task, Task::Chart(_)));
    let charts =
        charts.filter_map(|task| if let Task::Chart(chart) = task { Some(chart) } else { None }).collect();
    let run = |task: Task| {
        let file = if let Task::File(file) = &task { Some(file.target.clone()) } else { None };
        file.as_deref().is_none_or(&is_wanted).then(|| Part { file, input: reader.run(task) })
    };
    // One file does not pay for starting the threads.
    let parts = match tasks.len() {
        0 | 1 => tasks.into_iter().filter_map(run).collect(),
        _ => tasks.into_par_iter().with_max_len(1).filter_map(run).collect(),
    };
    let above =
        kustomization_folders.difference(&kustomizations).filter(|it| layout::kustomization_in(it).is_some());
    Written {
        parts,
        charts,
        kustomizations_above: above.cloned().collect(),
        kustomizations: kustomizations.into_iter().collect(),
    }
}

/// One stream, as if it came on stdin.
pub fn read_text(name: &str, bytes: impl AsRef<[u8]>, workloads: &WorkloadKinds) -> Input {
    let source = Source::new(
        InputPath::without_file(name),
        Some(Arc::new(Text::decode(bytes.as_ref()))),
        Origin::Stream,
    );
    manifest::read(source, Reading { workloads, namespace: None, reports: &|_| true })
}

/// A file that [`read`] gave, with other bytes in its place.
pub fn reread(old: &Source, bytes: &[u8], options: &Options<'_>) -> Input {
    let source = Source::new(old.path.clone(), Some(Arc::new(Text::decode(bytes))), Origin::File);
    manifest::read(Source { unit: old.unit.clone(), context: old.context, ..source }, Reading::under(options))
}

struct Reader<'a> {
    options: &'a Options<'a>,
    reading: Reading<'a>,
    listed: Listed,
}

impl Reader<'_> {
    fn run(&self, task: Task) -> Input {
        match task {
            Task::File(file) => unless_it_panics(&file.path.clone(), || self.file(file)),
            Task::Stream { name, path } => unless_it_panics(&name, || self.stream(&name, path)),
            Task::Chart(_) => Input::default(),
            Task::Problem(problem) => problem.into(),
            Task::Skipped(skipped) => skipped.into(),
        }
    }

    fn file(&self, File { path, target, folder, context }: File) -> Input {
        let is_manifest =
            !context.is_discovered || path.absolute().is_some_and(layout::has_manifest_extension);
        let edited = self.options.edits.and_then(|edits| edits.get(&target));
        let text = match edited.map_or_else(|| load::file(&target), |bytes| Ok(Text::decode(bytes))) {
            Ok(text) => text,
            Err(error) if is_manifest => return load::problem(&path, &error).into(),
            // Its name gave no reason to think that it holds objects.
            Err(_) => return Input::default(),
        };
        if let Some(project) = generators::of_file(&path, &text) {
            return project.into();
        }
        let context = self.listed.context_of(&target, context);
        let is_template = !is_manifest
            && path.absolute().is_some_and(templates::has_template_extension)
            && templates::spells_an_object(&text.content);
        let source =
            Source { unit: folder, context, ..Source::new(path, Some(Arc::new(text)), Origin::File) };
        if !is_manifest {
            let mut input = Input::default();
            if is_template {
                templates::record(&mut input, &Arc::new(source), None);
            }
            return input;
        }
        let input = manifest::read(source, self.reading);
        let is_listed = context.is_resource || context.is_patch;
        if context.is_beside_chart && !is_listed && input.skipped.is_empty() && is_chart_input(&target) {
            return Input { sources: input.sources, other_documents: 1, ..Input::default() };
        }
        input
    }

    fn stream(&self, name: &InputPath, path: Option<PathBuf>) -> Input {
        let text = match load::stream(path.as_deref()) {
            Ok(text) if text.content.trim().is_empty() => {
                let skipped = Skipped::file(SkipReason::EmptyStream, name, "nothing was piped in");
                return skipped.advise("check that the command before the pipe succeeds").into();
            }
            Ok(text) => text,
            Err(error) => return load::problem(name, &error).into(),
        };
        let templates = PipedChart::of(&text, &self.options.request.working_folder);
        let origin = templates.map_or(Origin::Stream, |map| Origin::rendered(Arc::new(map)));
        manifest::read(Source::new(name.clone(), Some(Arc::new(text)), origin), self.reading)
    }
}

/// Whether the file lies in a chart's subfolder, for its templates to read. A chart at the top of a repository has the
/// whole project below it, so there only `files/` counts.
fn is_chart_input(file: &Path) -> bool {
    let Some(chart) = layout::folders_above(file).find(|folder| layout::is_chart(folder)) else {
        return false;
    };
    let is_top = paths::repository_root(chart) == Some(chart);
    file.parent() != Some(chart)
        && !file.starts_with(chart.join("crds"))
        && (!is_top || file.starts_with(chart.join("files")))
}

fn unless_it_panics(path: &InputPath, read: impl FnOnce() -> Input) -> Input {
    panics::catch(read).unwrap_or_else(|message| Problem::in_file(ProblemReason::Panic, path, message).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_one_file_is_a_problem_that_quotes_nothing() {
        let path = InputPath::without_file("secret.yaml");
        let input = unless_it_panics(&path, || panic!("hunter2"));
        let [problem] = &input.problems[..] else { panic!("{input:?}") };
        assert_eq!((problem.reason, problem.file()), (ProblemReason::Panic, Some(&path)));
        assert!(!problem.message.contains("hunter2") && input.coverage.has_gaps);
    }
}
