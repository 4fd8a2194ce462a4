//! Turns a candidate into a plan, by its kind.

use std::path::PathBuf;

use super::attempt::{Attempt, Candidate, Outcome, Subject};
use super::catalog::{Catalog, written_in};
use super::context::Context;
use super::plan::{Inputs, Plan, Preparation};
use super::{argo, flux, standalone};
use crate::model::{Object, Root, RootKind, Site};
use crate::panics;
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::files::layout::{self, CHART_FILE, KUSTOMIZATION_FILES};

/// The plan is None if there is nothing to build.
pub(super) fn prepare(
    candidate: Candidate,
    context: &Context<'_>,
    catalog: &Catalog,
) -> (Attempt, Option<Plan>) {
    let Candidate { subject, provenance } = candidate;
    let root = root_of(&subject, context);
    let inputs = Inputs { is_named: provenance.is_named, ..Inputs::default() };
    let mut preparation =
        Preparation { context, catalog, provenance: &provenance, file: file_of(&subject, context), inputs };
    let plan = panics::catch(|| match (&subject, root.kind) {
        (Subject::Declared(it), RootKind::FluxKustomization) => flux::kustomization(&mut preparation, it),
        (Subject::Declared(it), RootKind::HelmRelease) => flux::release(&mut preparation, it),
        (Subject::Declared(it), _) => argo::application(&mut preparation, it),
        (Subject::Unbuildable(_, unbuilt), _) => Err(Unbuilt::clone(unbuilt)),
        (Subject::Kustomization { folder, is_named }, _) => {
            standalone::kustomization(&mut preparation, folder, *is_named)
        }
        (Subject::Chart(chart), _) => standalone::chart(&mut preparation, chart),
    });
    let plan = plan.unwrap_or_else(|message| Err(Unbuilt::new(Cause::Panic, message)));
    // One of Flux's may print the ConfigMap that holds another root's variables or values.
    let may_feed_others = preparation.inputs.may_declare || root.kind == RootKind::FluxKustomization;
    let (is_fed, is_needed) = (preparation.is_fed(), preparation.is_needed() || may_feed_others);
    let attempt = Attempt {
        namespace: namespace_of(&subject, context),
        parents: Vec::from_iter(provenance.parent),
        starts: provenance.starts.clone(),
        outcome: plan.as_ref().err().cloned().map_or(Outcome::NotNeeded, Outcome::Failed),
        inputs: preparation.inputs,
        is_fed,
        root,
        subject,
    };
    (attempt, plan.ok().filter(|_| is_needed))
}

/// The file that its paths count from. A declaration on stdin counts as lying in the working folder.
pub(super) fn file_of(subject: &Subject, context: &Context<'_>) -> PathBuf {
    match subject {
        Subject::Declared(it) | Subject::Unbuildable(it, _) => {
            written_in(&it.object).unwrap_or_else(|| context.options.request.working_folder.path().join("-"))
        }
        Subject::Kustomization { folder, .. } => {
            folder.join(layout::kustomization_in(folder).unwrap_or(KUSTOMIZATION_FILES[0]))
        }
        Subject::Chart(root) if root.chart.target.is_dir() => root.chart.target.join(CHART_FILE),
        Subject::Chart(root) => root.chart.target.clone(),
    }
}

fn root_of(subject: &Subject, context: &Context<'_>) -> Root {
    let workspace = &context.tools.workspace;
    let (kind, name) = match subject {
        Subject::Declared(it) | Subject::Unbuildable(it, _) => {
            let location = Site::of(&it.object, it.object.root).location();
            let file = location.map_or_else(|| it.object.source.path.clone(), |location| location.file);
            return Root {
                kind: it.object.declared_root().unwrap_or(RootKind::Application),
                name: it.object.name.clone(),
                file,
            };
        }
        Subject::Kustomization { folder, .. } => (RootKind::Kustomization, workspace.name(folder)),
        Subject::Chart(root) => (RootKind::Chart, workspace.name(&root.chart.target)),
    };
    Root { kind, name: name.to_string(), file: workspace.name(&file_of(subject, context)) }
}

/// The one that fills omitted namespaces.
fn namespace_of(subject: &Subject, context: &Context<'_>) -> Option<String> {
    let stated = match subject {
        Subject::Declared(it) | Subject::Unbuildable(it, _) => target_namespace(&it.object),
        Subject::Chart(root) => context
            .options
            .request
            .namespace
            .as_deref()
            .or(root.configured.as_ref().and_then(|it| it.namespace.as_deref())),
        Subject::Kustomization { .. } => None,
    };
    stated.map(str::to_owned)
}

pub(super) fn target_namespace(declaration: &Object) -> Option<&str> {
    let stated = [&["spec", "targetNamespace"][..], &["spec", "destination", "namespace"]]
        .map(|path| declaration.node().str_at(path));
    let own = declaration.namespace.as_deref().filter(|_| declaration.kind == "HelmRelease");
    stated.into_iter().flatten().find(|namespace| !namespace.is_empty()).or(own)
}
