//! Kustomizations and charts that are roots themselves, because no declaration uses them.

use std::path::{Path, PathBuf};

use super::attempt::{ChartRoot, Subject};
use super::context::Context;
use super::plan::{Plan, Preparation, Start};
use crate::disk::paths;
use crate::model::{ApplyMode, SkipReason};
use crate::source::build::helm::Release;
use crate::source::build::kustomize::Follower;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::task::Chart;
use crate::source::files::{ChartValues, charts, layout};

pub(super) fn kustomization(
    preparation: &mut Preparation<'_>,
    folder: &Path,
    is_named: bool,
) -> Result<Plan, Unbuilt> {
    let context = preparation.context;
    let checkout = context.checkout(&preparation.file);
    let layer = if is_named {
        Follower::new(context.tools.clone(), true, true).folder(folder, &checkout)
    } else {
        context.layer(folder)
    };
    // Its local bases are then roots in its place.
    if let Some(fault) = layer.fault().filter(|fault| fault.is_for(SkipReason::RemoteInput)) {
        preparation.use_manifests(layer.own_inputs().cloned());
        return Err(fault);
    }
    Ok(Plan::new(preparation.kustomize(layer, &checkout)?.into(), ApplyMode::Unknown))
}

pub(super) fn chart(preparation: &mut Preparation<'_>, root: &ChartRoot) -> Result<Plan, Unbuilt> {
    let (context, ChartRoot { chart, configured, variant, .. }) = (preparation.context, root);
    let files = configured.iter().flat_map(|it| &it.values).chain(variant);
    let values: Vec<_> =
        files.map(|file| preparation.values_file(&file.canonicalize().unwrap_or(file.clone()))).collect();
    preparation.inputs.is_named |= chart.is_named;
    let opened = preparation.open_chart(&chart.target)?;
    let mut values = values.into_iter().collect::<Result<Vec<_>, _>>()?;
    values.extend(context.values.iter().filter(|_| chart.is_named).cloned());
    let stated = configured.as_ref().and_then(|it| it.release.as_deref());
    let name = context.options.request.release_name.as_deref().or(stated).unwrap_or("release-name");
    let declaration = context.tools.workspace.whole(&preparation.file);
    // Only `helm test` makes a test's pods.
    let flags = ["--include-crds", "--skip-tests"].map(str::to_owned).into();
    Ok(Plan::new(
        Start::Helm(Release { flags, ..preparation.release(opened, name, values, declaration) }).into(),
        ApplyMode::Helm,
    ))
}

/// Each way in which the chart is rendered. A library has none.
pub(super) fn renderings(chart: &Chart, context: &Context<'_>) -> Vec<Subject> {
    if charts::is_library(&chart.target) {
        return Vec::new();
    }
    let is_stated = is_stated(chart, context);
    let root = |configured, variant| {
        Subject::Chart(ChartRoot { chart: chart.clone(), configured, variant, is_stated })
    };
    let configured: Vec<_> =
        configured(chart, context).map(|entry| root(Some(entry.clone()), None)).collect();
    if !configured.is_empty() {
        return configured;
    }
    let has_values = chart.is_named && !context.values.is_empty();
    let variants =
        variants(&chart.target).into_iter().filter(|file| !has_values && !context.scope.excludes(file));
    std::iter::once(None).chain(variants.map(Some)).map(|variant| root(None, variant)).collect()
}

pub(super) fn is_stated(chart: &Chart, context: &Context<'_>) -> bool {
    let has_flags = !context.values.is_empty() || context.options.request.release_name.is_some();
    chart.is_named && (has_flags || chart.target.is_file()) || configured(chart, context).next().is_some()
}

fn configured<'a>(chart: &'a Chart, context: &Context<'a>) -> impl Iterator<Item = &'a ChartValues> {
    context.options.charts.iter().filter(|entry| entry.path == chart.target)
}

/// `values-*.yaml`, `values.*.yaml` and `ci/*-values.yaml`
fn variants(chart: &Path) -> Vec<PathBuf> {
    let named = |folder: PathBuf, fits: fn(&str) -> bool| {
        let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let stem = |file: &PathBuf| file.file_stem().and_then(|stem| stem.to_str()).is_some_and(fits);
        let mut files: Vec<_> = files
            .filter(|file| layout::has_extension(file, &["yaml", "yml"]) && stem(file) && file.is_file())
            .collect();
        files.sort();
        files
    };
    // A schema, or a template of values, is no values file.
    let is_beside = |stem: &str| {
        let rest = stem.strip_prefix("values-").or_else(|| stem.strip_prefix("values."));
        rest.is_some_and(|rest| !matches!(rest, "schema" | "tmpl" | "tpl" | "template"))
    };
    let boundary = paths::repository_root(chart).unwrap_or(chart.parent().unwrap_or(chart));
    let mut all =
        [named(chart.to_owned(), is_beside), named(chart.join("ci"), |stem| stem.ends_with("-values"))]
            .concat();
    all.retain(|file| file.canonicalize().is_ok_and(|target| target.starts_with(boundary)));
    all
}
