//! Joins the builds with the files that are still judged as they lie, and reports each root that did not build.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::attempt::{Attempt, Outcome, Subject};
use super::context::Context;
use super::survivors::Survivor;
use crate::model::{Input, Problem, ProblemReason, RootKind, Site, SkipReason, Skipped, UnbuiltRoot};
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::files::UsageError;
use crate::source::files::read::Part;

/// `evidence` are the files around those of a hook. `is_unlisted` tells a file beside a kustomization that none names.
pub(super) fn assemble(
    named: Vec<Part>,
    evidence: Vec<Part>,
    roots: Vec<Survivor>,
    is_unlisted: impl Fn(&Path) -> bool,
    context: &Context<'_>,
) -> Result<Input, UsageError> {
    let files_of = |is_meant: &dyn Fn(&Attempt) -> bool| -> FxHashSet<PathBuf> {
        roots
            .iter()
            .map(|it| &it.attempt)
            .filter(|it| is_meant(it))
            .flat_map(|it| it.inputs.used.iter().cloned())
            .collect()
    };
    let (used, unbuilt) = (files_of(&|it| !it.has_failed()), files_of(&Attempt::has_failed));
    let partly_judged = files_of(&|it| !(it.inputs.is_named || it.is_fed && context.scope.is_hook));
    let workspace = &context.tools.workspace;
    let mut input = Input::default();
    input.roots.judged_files =
        used.iter().filter(|file| !partly_judged.contains(*file)).map(|file| workspace.name(file)).collect();
    let inputs = roots.iter().map(|it| &it.attempt.inputs);
    input.roots.read_files = inputs.flat_map(|it| it.used.iter().chain(&it.read)).cloned().collect();

    let is_used = |part: &Part| part.file.as_ref().is_some_and(|file| used.contains(file));
    for mut part in named {
        if is_used(&part) {
            input.roots.replaced.append(&mut part.input.objects);
            input.sources.append(&mut part.input.sources);
            continue;
        }
        let is_unused =
            |file: &&PathBuf| !unbuilt.contains(*file) && !context.scope.names(file) && is_unlisted(file);
        if part.file.as_ref().filter(is_unused).is_some() {
            input.roots.unused_files.extend(part.input.sources.iter().map(|source| source.path.clone()));
        }
        input.append(part.input);
    }
    evidence.into_iter().filter(|part| !is_used(part)).for_each(|part| input.append(as_evidence(part.input)));

    // Such a chart is deployed with that file, so it does not matter that it needs one.
    let is_deployed_variant = |it: &&Attempt| {
        it.subject.variant().is_some_and(|file| !file.parent().is_some_and(|it| it.ends_with("ci")))
    };
    let built_variants =
        roots.iter().map(|it| &it.attempt).filter(is_deployed_variant).filter(|it| !it.has_failed());
    let has_built_variant: FxHashSet<_> = built_variants.map(|it| it.root.clone()).collect();
    let failed_defaults: FxHashSet<_> = roots
        .iter()
        .map(|it| &it.attempt)
        .filter(|it| it.has_failed() && it.subject.variant().is_none())
        .map(|it| it.root.clone())
        .collect();
    for Survivor { mut attempt, is_below_chart } in roots {
        let is_counted = attempt.is_fed && attempt.subject.variant().is_none();
        let (built, failure) = match std::mem::replace(&mut attempt.outcome, Outcome::NotNeeded) {
            Outcome::Built(built) => (built.input, built.left_out),
            Outcome::Failed(unbuilt) => (Input::default(), Some(unbuilt)),
            Outcome::NotNeeded => {
                input.roots.is_partial = true;
                input.coverage.add_gap(attempt.namespace.as_deref());
                continue;
            }
        };
        input.append(if attempt.is_fed { built } else { as_evidence(built) });
        let failure = failure.filter(|it| match attempt.subject.variant() {
            None => !(it.is_for(SkipReason::ChartFailed) && has_built_variant.contains(&attempt.root)),
            // The root is one entry, however many of its renderings fail.
            Some(_) => !failed_defaults.contains(&attempt.root) || has_built_variant.contains(&attempt.root),
        });
        input.roots.found += usize::from(is_counted);
        input.roots.built += usize::from(is_counted && failure.is_none());
        if let Some(unbuilt) = failure.as_ref().filter(|it| !it.is_for(SkipReason::OtherRepository)) {
            let declaration = attempt.subject.declaration().map(|it| it.object.clone());
            input.roots.unbuilt.push(UnbuiltRoot {
                root: attempt.root.clone(),
                why: unbuilt.message.clone(),
                files: attempt.inputs.used.iter().map(|file| workspace.name(file)).collect(),
                objects: declaration.into_iter().chain(attempt.inputs.references.iter().cloned()).collect(),
            });
        }
        match failure {
            Some(unbuilt) if attempt.is_fed => {
                report(&mut input, &attempt, unbuilt, is_below_chart, context)?
            }
            Some(_) => input.coverage.add_gap(attempt.namespace.as_deref()),
            None => {}
        }
    }
    // A base that five roots use has its fault five times.
    let mut seen = FxHashSet::default();
    input.problems.retain(|it| {
        seen.insert((
            it.message.clone(),
            it.location.as_ref().map(|at| (at.file.clone(), at.region().map(|it| it.0.line))),
        ))
    });
    let mut seen = FxHashSet::default();
    input
        .skipped
        .retain(|it| it.reason != SkipReason::Template || seen.insert((it.input.clone(), it.object.clone())));
    Ok(input)
}

/// Only its objects and its gaps count.
fn as_evidence(input: Input) -> Input {
    Input { objects: input.objects, coverage: input.coverage, ..Input::default() }
}

fn report(
    input: &mut Input,
    attempt: &Attempt,
    unbuilt: Unbuilt,
    is_below_chart: bool,
    context: &Context<'_>,
) -> Result<(), UsageError> {
    let Unbuilt { cause, mut message, mut advice, site } = unbuilt;
    let (root, declaration, workspace) =
        (&attempt.root, attempt.subject.declaration(), &context.tools.workspace);
    let (path, is_named) = match &attempt.subject {
        Subject::Kustomization { folder, is_named } => (workspace.name(folder), *is_named),
        Subject::Chart(it) => {
            let is_named = it.chart.is_named && !context.scope.is_hook && it.variant.is_none();
            (workspace.name(it.variant.as_ref().unwrap_or(&it.chart.target)), is_named)
        }
        _ => (root.file.clone(), false),
    };
    if cause == Cause::Lacks(SkipReason::ChartFailed)
        && root.kind == RootKind::Chart
        && attempt.subject.variant().is_none()
    {
        advice.get_or_insert_with(|| {
            "if it needs values, give them with --values, or under `charts` in .pitfalls.yaml".to_owned()
        });
    }
    let object = declaration.map(|it| format!("{}/{}", it.object.kind, it.object.name));
    match declaration {
        Some(declaration) => message = format!("{} {}: {message}", declaration.object.kind, root.name),
        None if cause == Cause::Lacks(SkipReason::ProgramMissing) => {
            message = format!("a {}, and {message}", root.kind.name())
        }
        None => {}
    }
    let reason = match cause {
        Cause::Usage => return Err(UsageError(message)),
        // A controller has only the repository.
        Cause::Lacks(SkipReason::OutsideRepository) if declaration.is_some() && !is_below_chart => None,
        Cause::Lacks(SkipReason::ChartMissing) if root.kind == RootKind::HelmRelease => {
            Some(SkipReason::HelmRelease)
        }
        Cause::Lacks(reason) => Some(reason).filter(|_| !is_named),
        Cause::Broken if is_below_chart => Some(SkipReason::ChartFailed),
        Cause::Broken | Cause::Machine | Cause::Panic => None,
    };
    let skipped = Skipped {
        object,
        advice,
        root: Some(root.clone()),
        ..Skipped::file(reason.unwrap_or(SkipReason::ChartFailed), &path, message)
    };
    if reason.is_some() {
        input.add_skipped(skipped.in_namespace(attempt.namespace.as_deref()));
        return Ok(());
    }
    let reason = match cause {
        Cause::Machine => ProblemReason::Machine,
        Cause::Panic => ProblemReason::Panic,
        _ => ProblemReason::BuildFailed,
    };
    let place = site.or_else(|| declaration.map(|it| it.site())).as_ref().and_then(Site::location);
    let fallback = if root.kind == RootKind::Kustomization && root.file.absolute().is_some_and(Path::exists) {
        root.file.clone()
    } else {
        path
    };
    let message = match root.kind {
        RootKind::Kustomization if reason == ProblemReason::BuildFailed => {
            format!("the kustomization does not build: {}", skipped.description())
        }
        _ => skipped.description(),
    };
    let problem = Problem { root: skipped.root, ..Problem::new(reason, message) };
    input.add_problem(problem.at(place.or(Some(fallback.into()))).in_namespace(attempt.namespace.as_deref()));
    Ok(())
}
