//! Carries out the tasks of a request, in parallel.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::helm::{self, Values};
use super::kustomize::{self, Patches};
use super::plan::Plan;
use super::reading::Reading;
use super::task::{File, Task};
use super::{Options, UsageError, generators, layout, load, manifest, templates};
use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{
    FileContext, Input, Origin, Problem, ProblemReason, SkipReason, Skipped, Source, WorkloadKinds,
};
use crate::panics;

pub fn read(options: &Options<'_>) -> Result<Input, UsageError> {
    let plan = Plan::new(options);
    let names_a_chart = plan.named_charts().next().is_some();
    check_values(options, names_a_chart)?;
    let values = match Values::read(options.request) {
        Ok(values) => values,
        Err(problem) => return Ok(problem.into()),
    };
    let patches = Patches::named_in(plan.kustomization_folders.iter().map(PathBuf::as_path));
    let reader = Reader { options, values, patches };
    // One file does not pay for starting the threads.
    let parts: Vec<_> = match plan.tasks.len() {
        1 => plan.tasks.into_iter().map(|task| reader.run(task)).collect(),
        _ => plan.tasks.into_par_iter().with_max_len(1).map(|task| reader.run(task)).collect(),
    };
    let mut input = Input::default();
    for part in parts {
        input.append(part?);
    }
    if names_a_chart {
        check_filenames(options, &input)?;
    }
    Ok(input)
}

/// One stream, as if it came on stdin.
pub fn read_text(name: &str, bytes: Vec<u8>, workloads: &WorkloadKinds) -> Input {
    let source =
        Source::new(InputPath::without_file(name), Some(Arc::new(Text::decode(bytes))), Origin::Stream);
    manifest::read(source, Reading { workloads, namespace: None })
}

/// A file that [`read`] gave, with other bytes in its place.
pub fn reread(old: &Source, bytes: Vec<u8>, options: &Options<'_>) -> Input {
    let source = Source::new(old.path.clone(), Some(Arc::new(Text::decode(bytes))), Origin::File);
    manifest::read(Source { unit: old.unit.clone(), context: old.context, ..source }, Reading::under(options))
}

/// Values that reach no chart would be dropped in silence. A hook's flags hold for whatever files it is handed.
fn check_values(Options { request, .. }: &Options<'_>, names_a_chart: bool) -> Result<(), UsageError> {
    let is_stdin = |path: &&PathBuf| matches!(path.to_str(), Some("-" | "/dev/stdin"));
    let in_values = request.values.iter().filter(is_stdin).count();
    if in_values + usize::from(request.paths.iter().any(|path| is_stdin(&path))) > 1 {
        return Err(UsageError("standard input can be read only once".to_owned()));
    }
    let flag = request.values.first().map(|_| "--values").or(request.sets.first().map(|set| set.flag));
    match flag.filter(|_| !names_a_chart && !request.discovered) {
        Some(flag) => Err(UsageError(format!(
            "{flag} applies to the charts that are named, and none is: give a chart's own folder"
        ))),
        None => Ok(()),
    }
}

/// `-f` names a manifest here, as in kubectl, but values in Helm.
fn check_filenames(Options { request, .. }: &Options<'_>, input: &Input) -> Result<(), UsageError> {
    let holds_no_object = |given: &&PathBuf| {
        let absolute = request.working_folder.path().join(given);
        match load::if_readable(&absolute) {
            Some(text) => {
                !layout::is_archive(given)
                    && !given.ends_with(layout::CHART_FILE)
                    && !layout::folders_above(&absolute).any(layout::is_rendered_folder)
                    && !templates::spells_an_object(&text.content)
                    && !input
                        .objects
                        .iter()
                        .any(|object| object.source.path == request.working_folder.input(given))
            }
            // A stream, if it is anything: one that gave a source, and that source no object.
            None => {
                let is_stream = |source: &Source| matches!(source.origin, Origin::Stream);
                !absolute.is_dir()
                    && input.sources.iter().any(|source| is_stream(source))
                    && !input.objects.iter().any(|object| is_stream(&object.source))
                    && input.problems.is_empty()
            }
        }
    };
    let beside_a_chart =
        request.named_by_filename.iter().filter(|_| request.paths.len() > 1 && !request.discovered);
    match beside_a_chart.into_iter().find(holds_no_object).map(|given| given.display()) {
        Some(path) => Err(UsageError(format!(
            "-f {path} holds no Kubernetes object; to give the chart its values, write --values {path}"
        ))),
        None => Ok(()),
    }
}

struct Reader<'a> {
    options: &'a Options<'a>,
    values: Values,
    patches: Patches,
}

impl Reader<'_> {
    fn run(&self, task: Task) -> Result<Input, UsageError> {
        match task {
            Task::File(file) => unless_it_panics(&file.path.clone(), || Ok(self.file(file))),
            Task::Stream { name, path } => unless_it_panics(&name, || Ok(self.stream(&name, path))),
            Task::Chart(chart) => {
                unless_it_panics(&chart.path, || helm::read(&chart, &self.values, self.options))
            }
            Task::Kustomization(folder) => {
                unless_it_panics(&folder, || Ok(kustomize::read(&folder, self.options)))
            }
            Task::Problem(problem) => Ok(problem.into()),
            Task::Skipped(skipped) => Ok(skipped.into()),
        }
    }

    fn file(&self, File { path, target, folder, context }: File) -> Input {
        let is_manifest =
            !context.is_discovered || path.absolute().is_some_and(layout::has_manifest_extension);
        let text = match load::file(&target) {
            Ok(text) => text,
            Err(error) if is_manifest => return load::problem(&path, &error).into(),
            // Its name gave no reason to think that it holds objects.
            Err(_) => return Input::default(),
        };
        if let Some(project) = generators::of_file(&path, &text) {
            return project.into();
        }
        let is_template = !is_manifest
            && !context.is_beside_chart
            && path.absolute().is_some_and(templates::has_template_extension)
            && templates::spells_an_object(&text.content);
        let context = FileContext { is_patch: self.patches.contains(&target), ..context };
        let source =
            Source { unit: folder, context, ..Source::new(path, Some(Arc::new(text)), Origin::File) };
        if is_manifest {
            return manifest::read(source, Reading::under(self.options));
        }
        let mut input = Input::default();
        if is_template {
            templates::record(&mut input, &Arc::new(source), None);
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
        let templates = helm::Templates::named_in_stream(&text, &self.options.request.working_folder);
        let origin = templates.map_or(Origin::Stream, |map| Origin::Rendered(Box::new(map)));
        manifest::read(Source::new(name.clone(), Some(Arc::new(text)), origin), Reading::under(self.options))
    }
}

fn unless_it_panics(
    path: &InputPath,
    read: impl FnOnce() -> Result<Input, UsageError>,
) -> Result<Input, UsageError> {
    panics::catch(read)
        .unwrap_or_else(|message| Ok(Problem::in_file(ProblemReason::Panic, path, message).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_one_file_is_a_problem_that_quotes_nothing() {
        let path = InputPath::without_file("secret.yaml");
        let input = unless_it_panics(&path, || panic!("hunter2")).unwrap();
        let [problem] = &input.problems[..] else { panic!("{input:?}") };
        assert_eq!((problem.reason, problem.file()), (ProblemReason::Panic, Some(&path)));
        assert!(!problem.message.contains("hunter2") && input.coverage.has_gaps);
    }
}
