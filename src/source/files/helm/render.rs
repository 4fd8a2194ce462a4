//! Runs `helm template`, and says what would help if that fails.

use std::path::Path;
use std::sync::Arc;

use super::chart::{is_library, is_same};
use super::source_map::Templates;
use super::values::{self, Values};
use crate::document::Text;
use crate::mask;
use crate::model::{Input, Location, Origin, Problem, ProblemReason, SkipReason, Skipped, Source};
use crate::program::{Failure, Program, error_message};
use crate::source::files::layout::CHART_FILE;
use crate::source::files::reading::Reading;
use crate::source::files::task::Chart;
use crate::source::files::{Options, UsageError, load, manifest};

pub(in crate::source::files) fn read(
    chart: &Chart,
    values: &Values,
    options: &Options<'_>,
) -> Result<Input, UsageError> {
    if is_library(&chart.target) {
        return Ok(Input { other_documents: 1, ..Input::default() });
    }
    if !options.request.render {
        let message = "a chart, left unrendered by --no-render";
        return Ok(Skipped::file(SkipReason::NotRendered, &chart.path, message).into());
    }
    let skipped = match render(chart, values, options) {
        Ok(text) => return Ok(read_rendered(chart, text, options)),
        Err(Failure::Machine(error)) => {
            return Ok(Problem::in_file(ProblemReason::Machine, &chart.path, error.to_string()).into());
        }
        Err(Failure::NotInstalled(_)) => {
            Skipped::file(SkipReason::ProgramMissing, &chart.path, "a chart, and `helm` is not on the PATH")
                .advise("install Helm 3.16 or newer")
        }
        Err(Failure::Failed(stderr)) => {
            explain(chart, &stderr, |message| without_values(&message, chart, values, options))?
        }
        Err(timeout @ Failure::TimedOut(_)) => does_not_render(chart, &timeout.to_string()),
    };
    Ok(if chart.is_named && !options.request.discovered {
        Problem::in_file(ProblemReason::BuildFailed, &chart.path, skipped.description()).into()
    } else {
        skipped.into()
    })
}

fn render(chart: &Chart, values: &Values, options: &Options<'_>) -> Result<Text, Failure> {
    let mut helm = Program::new("helm")?;
    // No plugin runs, and the result does not depend on the user's current context.
    let none = helm.temp_folder().join("none");
    helm.env("HELM_PLUGINS", Some(none.as_ref())).env("HELM_NO_PLUGINS", Some("1".as_ref()));
    helm.env("KUBECONFIG", Some(none.as_ref()));
    helm.env("HELM_NAMESPACE", None).env("HELM_KUBECONTEXT", None).env("HELM_DEBUG", None);
    // To validate values, Helm would fetch any URL that a schema refers to, also a packed subchart's.
    helm.args(["template", "--skip-schema-validation", "release-name"]).args([&chart.target]);
    // The `crds` of a folder are read as the files that they are.
    helm.args(chart.target.is_file().then_some("--include-crds"));
    helm.args(options.kube_version.map(|version| format!("--kube-version={version}")));
    helm.args(options.namespace.map(|namespace| format!("--namespace={namespace}")));
    let configured = options.charts.iter().filter(|known| is_same(&known.path, &chart.target));
    helm.args(configured.flat_map(|known| &known.values).map(|file| values::flag(file)));
    if chart.is_named {
        helm.args(values.files.iter().map(|file| values::flag(file)));
        helm.args(options.request.sets.iter().map(|set| format!("{}={}", set.flag, set.argument)));
    }
    load::output(helm)
}

fn read_rendered(chart: &Chart, text: Text, options: &Options<'_>) -> Input {
    let origin =
        Origin::Rendered(Box::new(Templates::of_chart(chart, &text, &options.request.working_folder)));
    let source = Source::new(chart.path.clone(), Some(Arc::new(text)), origin);
    let source = Source { unit: Arc::new(chart.target.join(CHART_FILE)), ..source };
    let mut input = manifest::read(source, Reading::under(options));
    let Some(exclude) = options.exclude else { return input };

    // What is excluded and named all the same is wanted.
    let named = options.request.paths.iter().filter(|_| !options.request.discovered);
    let named = named.filter_map(|path| options.request.working_folder.path().join(path).canonicalize().ok());
    let wanted: Vec<_> =
        named.filter(|path| exclude.covers(path) || exclude.covers(&path.join("any-name"))).collect();
    let is_excluded = |file: &Path| exclude.covers(file) && !wanted.iter().any(|path| file.starts_with(path));
    input.retain(|Location { file, .. }| !file.absolute().is_some_and(is_excluded));
    input
}

fn explain(
    chart: &Chart,
    stderr: &str,
    mask_values: impl FnOnce(String) -> String,
) -> Result<Skipped, UsageError> {
    let after = |words: &str| Some(stderr.split_once(words)?.1.lines().next()?.trim());
    if let Some(flag) = after("Error: failed parsing --set").and_then(|rest| rest.split("data").next()) {
        // Helm's own words would quote the value.
        let example = if flag.trim() == "-json" { "'ports=[80,443]'" } else { "image.tag=1.2" };
        return Err(UsageError(format!(
            "Helm cannot read --set{}: write KEY=VALUE, as in {example}",
            flag.trim()
        )));
    }
    Ok(if stderr.contains("unknown flag: --skip-schema-validation") {
        Skipped::file(SkipReason::ProgramMissing, &chart.path, "a chart, and this `helm` is too old")
            .advise("install Helm 3.16 or newer")
    } else if let Some(missing) = after("but missing in charts/ directory:") {
        does_not_render(chart, &format!("its dependencies are missing ({missing})"))
            .advise(format!("run `helm dependency build {}`", chart.path))
    } else {
        does_not_render(chart, &error_message(stderr, mask_values))
            .advise("if it needs values, give them with --values, or under `charts` in .pitfalls.yaml")
    })
}

/// A chart can put any of its values into its error.
fn without_values(message: &str, chart: &Chart, values: &Values, options: &Options<'_>) -> String {
    let given = options.charts.iter().flat_map(|known| &known.values).chain(&values.files).cloned();
    let subcharts = std::fs::read_dir(chart.target.join("charts")).into_iter().flatten().flatten();
    let defaults =
        subcharts.map(|entry| entry.path()).chain([chart.target.clone()]).map(|it| it.join("values.yaml"));
    let texts = given.chain(defaults).filter_map(|file| Some(load::if_readable(&file)?.content));
    let sets: Vec<String> = options.request.sets.iter().map(|set| set.argument.clone()).collect();
    mask::without_helm_values(message, texts, &sets)
}

fn does_not_render(chart: &Chart, reason: &str) -> Skipped {
    Skipped::file(SkipReason::ChartFailed, &chart.path, format!("the chart does not render: {reason}"))
}
