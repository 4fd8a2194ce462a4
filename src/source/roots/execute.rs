//! Carries out a plan, and reads what it prints as objects.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::attempt::{Attempt, Built, Subject};
use super::context::Context;
use super::plan::{Plan, Recipe, Start};
use super::substitute::{BadSubstitution, Variables};
use crate::disk::InputPath;
use crate::model::{Build, BuiltFor, Input, Object, Problem, ProblemReason, Site, Source, Version};
use crate::source::build::derived::Derived;
use crate::source::build::field::Field;
use crate::source::build::helm::{self, Capabilities, Release};
use crate::source::build::kustomize::{self, Kustomized};
use crate::source::build::output::Output;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::manifest;
use crate::source::files::reading::Reading;

const NO_SUBSTITUTION: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// One text that a recipe ends in.
struct Printed {
    output: Output,
    /// Kustomize's own output, which tells the files that have a part in each object.
    kustomized: Option<(Output, Arc<Kustomized>)>,
    is_file: bool,
}

pub(super) fn execute(attempt: &Attempt, plan: &Plan, context: &Context<'_>) -> Result<Built, Unbuilt> {
    let execution = Execution { attempt, plan, context };
    let (current, target) = (context.options.kube_version, context.options.upgrade_to);
    let now = execution.run(current.or(target))?;
    let has_charts = plan.recipes.iter().any(|recipe| releases(recipe).next().is_some());
    let mut built = Built { left_out: plan.left_out.clone(), ..Built::default() };
    let after = match target
        .filter(|_| current.is_some() && has_charts)
        .map(|target| (target, execution.run(Some(target))))
    {
        Some((_, Ok(after))) => Some(after).filter(|after| !texts(after).eq(texts(&now))),
        Some((target, Err(unbuilt))) if attempt.is_fed => {
            let message =
                format!("{} fails after the upgrade to {target}: {}", attempt.root, unbuilt.message);
            built.input.problems.push(Problem::in_file(
                ProblemReason::BuildFailed,
                &attempt.root.file,
                message,
            ));
            None
        }
        _ => None,
    };
    let (input, printed) =
        execution.read(now, if after.is_some() { BuiltFor::CurrentVersion } else { BuiltFor::BothVersions });
    built.input.append(input);
    built
        .input
        .append(after.map(|after| execution.read(after, BuiltFor::TargetVersion).0).unwrap_or_default());
    Ok(Built { printed, ..built })
}

fn texts(printed: &[Printed]) -> impl Iterator<Item = &str> {
    printed.iter().map(|it| it.output.text.content.as_str())
}

fn releases(recipe: &Recipe) -> impl Iterator<Item = &Release> {
    let (own, inflated) = match &recipe.start {
        Start::Helm(release) => (Some(release), &[][..]),
        Start::Kustomize(_, releases) => (None, releases.as_slice()),
        Start::Files(_) => (None, &[][..]),
    };
    own.into_iter().chain(inflated.iter().map(|(_, release)| release))
}

struct Execution<'a> {
    attempt: &'a Attempt,
    plan: &'a Plan,
    context: &'a Context<'a>,
}

impl Execution<'_> {
    fn run(&self, version: Option<Version>) -> Result<Vec<Printed>, Unbuilt> {
        let all: Result<Vec<_>, _> =
            self.plan.recipes.iter().map(|recipe| self.run_recipe(recipe, version)).collect();
        Ok(all?.into_iter().flatten().collect())
    }

    fn run_recipe(&self, recipe: &Recipe, version: Option<Version>) -> Result<Vec<Printed>, Unbuilt> {
        let (tools, path) = (&self.context.tools, self.path());
        let render = |release: &Release| {
            let cluster = Capabilities { version, ..self.context.capabilities.clone() };
            let namespace = release.namespace.as_deref().or(self.namespace()).map(str::to_owned);
            helm::render(
                &Release { capabilities: release.capabilities.over(&cluster), namespace, ..release.clone() },
                &path,
                tools,
            )
        };
        let (mut output, kustomized) = match &recipe.start {
            Start::Files(files) => return files.iter().map(|file| self.file(file)).collect(),
            Start::Helm(release) => (render(release)?, None),
            Start::Kustomize(layer, releases) => {
                let charts: Result<Vec<_>, _> =
                    releases.iter().map(|(folder, release)| Ok((folder.clone(), render(release)?))).collect();
                let (raw, map) = kustomize::build(layer, &charts?, &path, tools)?;
                (raw.rewrite(|document| substituted(document, recipe.variables.as_ref()))?, Some((raw, map)))
            }
        };
        for settings in &recipe.post_renderers {
            output = kustomize::post_render(&output, settings, tools).map_err(|it| it.at(settings.site()))?;
        }
        if let Some(metadata) = &recipe.common_metadata {
            output = output.with_metadata(&metadata.json())?;
        }
        Ok(vec![Printed { output, kustomized, is_file: false }])
    }

    /// A file that is applied as it lies.
    fn file(&self, file: &Path) -> Result<Printed, Unbuilt> {
        let workspace = &self.context.tools.workspace;
        let (parsed, mut map) = (workspace.parse(file), Derived::default());
        let unreadable =
            || Unbuilt::broken(workspace.read(file).err().unwrap_or_default()).at(parsed.whole());
        parsed.documents.iter().for_each(|it| map.add(it.node().span().start as usize, Field::root(it)));
        let output = Output {
            path: parsed.source.path.clone(),
            text: parsed.source.text.clone().ok_or_else(unreadable)?,
            map: Arc::new(map),
        };
        Ok(Printed { output, kustomized: None, is_file: true })
    }

    /// What the objects' source goes by.
    fn path(&self) -> InputPath {
        match &self.attempt.subject {
            Subject::Kustomization { folder, .. } => self.context.tools.workspace.name(folder),
            Subject::Chart(root) => self.context.tools.workspace.name(&root.chart.target),
            _ => self.attempt.root.file.clone(),
        }
    }

    fn namespace(&self) -> Option<&str> {
        self.attempt.namespace.as_deref().or(self.context.options.namespace)
    }

    fn read(&self, printed: Vec<Printed>, built_for: BuiltFor) -> (Input, Vec<(Arc<Object>, bool)>) {
        let Self { attempt, plan, context } = self;
        let build = Arc::new(Build {
            root: attempt.root.clone(),
            apply_mode: plan.apply_mode,
            is_named: matches!(attempt.subject, Subject::Kustomization { is_named: true, .. }),
            has_values: plan.recipes.iter().flat_map(releases).any(|release| !release.values.is_empty()),
            lacks_values: plan.lacks_values,
            is_counted: attempt.subject.variant().is_none() && built_for != BuiltFor::TargetVersion,
            built_for,
            variant: attempt.subject.variant().map(|file| context.tools.workspace.name(file)),
            deployment: OnceLock::new(),
        });
        // Below the declaring file, so that "nearest by path" holds for roots too.
        let file =
            attempt.root.file.absolute().map_or_else(|| attempt.root.file.to_string().into(), PathBuf::from);
        let variant = attempt
            .subject
            .variant()
            .map(|file| file.to_string_lossy().replace('/', ":"))
            .unwrap_or_default();
        let unit = Arc::new(file.join(format!(
            "{} {:?} {variant} {built_for:?}",
            attempt.root.name.replace('/', ":"),
            attempt.namespace
        )));

        let (mut input, mut objects, mut later) = (Input::default(), Vec::new(), FxHashSet::default());
        let mut parts = Vec::new();
        for printed in printed.iter().rev() {
            let is_fed_whole = attempt.is_fed && context.scope.is_hook;
            let reports = |object: &Object| {
                !self.is_excluded(object) && (is_fed_whole || self.is_named(object, printed))
            };
            let mut source =
                Source { unit: unit.clone(), build: Some(build.clone()), ..printed.output.source() };
            // Argo CD passes over what is no object.
            source.context.is_discovered = printed.is_file;
            let reading = Reading {
                workloads: context.options.workloads,
                namespace: self.namespace(),
                reports: &reports,
            };
            let mut part = manifest::read(source, reading);
            if plan.recipes.len() > 1 {
                let name = |it: &Object| {
                    (it.group().to_owned(), it.kind.clone(), it.namespace.clone(), it.name.clone())
                };
                part.objects.retain(|object| !later.contains(&name(object)));
                later.extend(part.objects.iter().filter(|it| !it.name.is_empty()).map(|object| name(object)));
            }
            let followed =
                part.objects.iter().filter(|object| !object.is_workload() && !self.is_excluded(object));
            objects.extend(followed.map(|object| (object.clone(), self.is_named(object, printed))));
            parts.push(part);
        }
        parts.into_iter().rev().for_each(|part| input.append(part));
        (Input { other_documents: 0, ..input }, objects)
    }

    /// Whether a named file has a part in the object.
    fn is_named(&self, object: &Object, printed: &Printed) -> bool {
        let holds = |file: &Path| self.context.scope.holds(file);
        if self.attempt.inputs.is_named || !self.attempt.is_fed {
            return self.attempt.inputs.is_named;
        }
        let Some((raw, map)) = &printed.kustomized else {
            return printed.output.path.absolute().is_some_and(holds);
        };
        let mut trail =
            std::iter::successors(Some(Site::of_unshared(object)), |site| Some(site.trace()?.site));
        let is_raw = |site: &Site| site.source.text.as_ref().is_some_and(|text| Arc::ptr_eq(text, &raw.text));
        trail.find(is_raw).and_then(|site| site.object).is_none_or(|built| map.is_shaped_by(&built, &holds))
    }

    fn is_excluded(&self, object: &Object) -> bool {
        let is_excluded = |site: Site| {
            site.location()
                .is_some_and(|it| it.file.absolute().is_some_and(|file| self.context.scope.excludes(file)))
        };
        self.context.scope.has_exclusions() && is_excluded(Site::of_unshared(object))
    }
}

fn substituted(document: &Arc<Object>, variables: Option<&Variables>) -> Result<String, Unbuilt> {
    let text = kustomize::without_origin(document);
    let is_disabled = |key| document.node().str_at(&["metadata", key, NO_SUBSTITUTION]) == Some("disabled");
    let Some(variables) = variables.filter(|_| !is_disabled("labels") && !is_disabled("annotations")) else {
        return Ok(text);
    };
    variables.substitute(&text).map_err(|BadSubstitution(name)| {
        let start = format!("${{{name}");
        let field = document
            .node()
            .written_descendants()
            .find(|node| node.scalar().contains(&start) && variables.substitute(node.scalar()).is_err());
        let message = format!("Flux cannot substitute a `${{` in {document}");
        let advice = format!("write `$${{` there, or annotate the object with `{NO_SUBSTITUTION}: disabled`");
        Unbuilt { advice: Some(advice), ..Unbuilt::broken(message) }
            .at(Site::of(document, field.map_or(document.root, |it| it.id())))
    })
}
