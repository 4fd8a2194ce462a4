//! Charts: which files belong to one, and what `helm template` makes of it.

mod outline;
mod templates;
mod trace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub(super) use templates::Templates;

use super::manifest::{self, Reading};
use super::program::{self, Failure};
use super::{Options, load, walk};
use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{Input, Origin, Problem, ProblemReason, SkipReason, Skipped, Source};

pub(super) const CHART_FILE: &str = "Chart.yaml";

#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub path: InputPath,
    /// Absolute, with links resolved.
    pub folder: PathBuf,
    /// It was given on the command line, or one of its files was.
    pub is_named: bool,
}

pub(super) fn is_chart(folder: &Path) -> bool {
    folder.join(CHART_FILE).is_file()
}

/// A chart's templates and subcharts are read through Helm only.
pub(super) fn is_rendered_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "templates" || name == "charts")
        && path.parent().is_some_and(is_chart)
}

/// The chart to render for a named template or values file. A subchart is rendered through its parent.
pub(super) fn owner(given: &InputPath, path: &Path, options: &Options<'_>) -> Option<Chart> {
    if is_chart(path) {
        return None;
    }
    let outermost =
        std::iter::once(path).chain(walk::folders_above(path)).filter(|path| is_rendered_folder(path)).last();
    let Some(folder) = outermost.and_then(Path::parent).or_else(|| chart_beside(path)) else {
        let chart =
            options.charts.iter().find(|chart| chart.values.iter().any(|file| is_same(file, path)))?;
        let folder = chart.path.canonicalize().ok()?;
        return Some(Chart {
            path: options.request.working_folder.input_at(&folder),
            folder,
            is_named: true,
        });
    };
    let steps_up = path.strip_prefix(folder).ok()?.iter().map(|_| "..");
    let as_given = Some(given.join(steps_up.collect::<PathBuf>())).filter(|it| it.absolute() == Some(folder));
    let path = as_given.unwrap_or_else(|| options.request.working_folder.input_at(folder));
    Some(Chart { path, folder: folder.to_owned(), is_named: true })
}

/// For Chart.yaml, and for a values file next to it or under `ci/`.
fn chart_beside(file: &Path) -> Option<&Path> {
    let (name, folder) = (file.file_name()?.to_str()?, file.parent()?);
    let is_values = name.contains("values") && walk::has_manifest_extension(file);
    let chart =
        if is_values && folder.ends_with("ci") && !is_chart(folder) { folder.parent()? } else { folder };
    Some(chart).filter(|chart| (is_values || name == CHART_FILE) && is_chart(chart))
}

fn is_same(path: &Path, absolute: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| path == absolute)
}

pub(super) fn read(chart: &Chart, options: &Options<'_>) -> Input {
    if is_library(&chart.folder) {
        return Input { other_documents: 1, ..Input::default() };
    }
    if !options.request.render {
        return Skipped::file(
            SkipReason::NotRendered,
            &chart.path,
            "a chart, left unrendered by --no-render",
        )
        .into();
    }
    let (reason, message) = match render(chart, options) {
        Ok(text) => {
            let origin = Origin::Rendered(Box::new(Templates::of_chart(
                chart,
                &text,
                &options.request.working_folder,
            )));
            let source = Source::new(chart.path.clone(), Some(Arc::new(text)), origin);
            let source = Source { unit: Arc::new(chart.folder.join(CHART_FILE)), ..source };
            return manifest::read(source, Reading::under(options));
        }
        Err(Failure::NotInstalled) => {
            (SkipReason::ProgramMissing, "a chart, and `helm` is not on the PATH".to_owned())
        }
        Err(Failure::Failed(reason)) => {
            let reason = without_values(&reason, chart, options);
            (SkipReason::ChartFailed, format!("the chart does not render: {reason}"))
        }
    };
    if chart.is_named && !options.request.discovered {
        Problem::in_file(ProblemReason::BuildFailed, &chart.path, message).into()
    } else {
        Skipped::file(reason, &chart.path, message).into()
    }
}

/// A chart can put any of its values into its error.
fn without_values(error: &str, chart: &Chart, options: &Options<'_>) -> String {
    let given = options.charts.iter().flat_map(|known| &known.values).chain(&options.request.values);
    let subcharts = std::fs::read_dir(chart.folder.join("charts")).into_iter().flatten().flatten();
    let defaults = subcharts.map(|entry| entry.path()).chain([chart.folder.clone()]);
    let files = given
        .map(|file| options.request.working_folder.path().join(file))
        .chain(defaults.map(|folder| folder.join("values.yaml")));
    let sets: Vec<String> = options.request.sets.iter().map(|set| set.argument.clone()).collect();
    crate::mask::without_helm_values(
        error,
        files.filter_map(|file| Some(load::if_readable(&file)?.content)),
        &sets,
    )
}

/// It has no objects of its own.
fn is_library(chart: &Path) -> bool {
    load::documents(&chart.join(CHART_FILE))
        .iter()
        .any(|tree| tree.root().str_at(&["type"]) == Some("library"))
}

fn render(chart: &Chart, options: &Options<'_>) -> Result<Text, Failure> {
    let empty = tempfile::tempdir()?;
    let mut helm = Command::new("helm");
    helm.arg("template").arg("release-name").arg(&chart.folder);
    // No plugin runs, and the result does not depend on the user's current context.
    helm.env("HELM_PLUGINS", empty.path())
        .env("HELM_NO_PLUGINS", "1")
        .env("KUBECONFIG", empty.path().join("none"));
    helm.env_remove("HELM_NAMESPACE").env_remove("HELM_KUBECONTEXT").env_remove("HELM_DEBUG");
    helm.args(options.kube_version.map(|version| format!("--kube-version={version}")));
    helm.args(options.namespace.as_ref().map(|namespace| format!("--namespace={namespace}")));
    helm.args(has_remote_schema(&chart.folder).then_some("--skip-schema-validation"));
    let configured = options.charts.iter().filter(|known| is_same(&known.path, &chart.folder));
    let given = options.request.values.iter().filter(|_| chart.is_named);
    for file in configured.flat_map(|known| &known.values).chain(given) {
        // Helm would fetch what looks like a URL.
        helm.arg("--values").arg(options.request.working_folder.path().join(file));
    }
    helm.args(
        options
            .request
            .sets
            .iter()
            .filter(|_| chart.is_named)
            .map(|set| format!("{}={}", set.flag, set.argument)),
    );
    program::output(&mut helm, program::TIME_LIMIT)
}

/// Helm would fetch it, for the chart or for an unpacked subchart.
fn has_remote_schema(chart: &Path) -> bool {
    let is_remote =
        |after: &str| after.trim_start_matches([':', '"', ' ', '\t', '\r', '\n']).starts_with("http");
    let schema = load::if_readable(&chart.join("values.schema.json"));
    let subcharts = std::fs::read_dir(chart.join("charts")).into_iter().flatten().flatten();
    schema.is_some_and(|schema| schema.content.split("\"$ref\"").skip(1).any(is_remote))
        || subcharts
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .any(|entry| has_remote_schema(&entry.path()))
}
