//! Tells from Helm's error whether a chart is broken or lacks something, and says so without quoting a value.

use std::sync::LazyLock;

use regex::Regex;

use super::release::{Release, Values};
use crate::mask;
use crate::model::{Site, SkipReason};
use crate::program::error_message;
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::build::workspace::Workspace;

/// What Helm says of a chart that no values can make work.
const BROKEN: [&str; 5] = [
    "parse error at (",
    "parse error in (",
    "cannot load Chart.yaml",
    "cannot load values.yaml",
    "validation: chart.metadata",
];

pub(super) fn explain(release: &Release, stderr: &str, workspace: &Workspace) -> Unbuilt {
    let is_typed_by_user = |values: &Values| matches!(values, Values::Set { written: None, .. });
    if let Some((_, rest)) = stderr.split_once("Error: failed parsing --set")
        && release.values.iter().any(is_typed_by_user)
    {
        // Helm's own words would quote the value.
        let flag = rest.split("data").next().unwrap_or_default().trim();
        let example = if flag == "-json" { "'ports=[80,443]'" } else { "image.tag=1.2" };
        return Unbuilt::new(
            Cause::Usage,
            format!("Helm cannot read --set{flag}: write KEY=VALUE, as in {example}"),
        );
    }
    let message =
        format!("the chart does not render: {}", error_message(stderr, |it| without_values(&it, release)));
    let (is_ours, site) = place(release, stderr, workspace);
    if BROKEN.iter().any(|words| stderr.contains(words)) && is_ours {
        return Unbuilt { site, ..Unbuilt::broken(message) };
    }
    let missing = release.chart.family().into_iter().filter(|chart| chart.is_missing);
    let missing: Vec<&str> = missing.map(|chart| chart.name.as_str()).collect();
    // The parent may well have failed on a dependency's helpers or default values.
    if !missing.is_empty()
        && ["no template", "nil pointer", "not defined"].iter().any(|words| stderr.contains(words))
    {
        return missing_dependencies(release, &missing, workspace);
    }
    if stderr.contains("chart requires kubeVersion") {
        return Unbuilt::lacks(
            SkipReason::ChartFailed,
            message,
            "use a chart that allows this Kubernetes version",
        );
    }
    Unbuilt { site, ..Unbuilt::new(Cause::Lacks(SkipReason::ChartFailed), message) }
}

pub(super) fn missing_dependencies(release: &Release, names: &[&str], workspace: &Workspace) -> Unbuilt {
    let mut advice = "pass --fetch, or name a folder that holds them with --chart-dir".to_owned();
    if let Some(folder) =
        release.chart.path.as_ref().filter(|path| release.is_editable(path) && path.is_dir())
    {
        advice = format!("run `helm dependency build {}`, {advice}", workspace.name(folder));
    }
    let message = format!("the chart's dependencies are missing ({})", names.join(", "));
    Unbuilt::lacks(SkipReason::ChartMissing, message, advice)
}

/// Whether the fault lies in the repository, and its line there.
fn place(release: &Release, stderr: &str, workspace: &Workspace) -> (bool, Option<Site>) {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)error (?:at|in) \([\w.-]+/([\w./-]+):(\d+)").expect("a test matches it")
    });
    let is_ours = |path: &std::path::PathBuf| release.is_editable(path);
    let Some(place) = PLACE.captures(stderr) else {
        return (release.chart.path.as_ref().is_some_and(is_ours), None);
    };
    let file =
        release.chart.resolve(&place[1]).and_then(|(chart, name)| chart.files.get(name)?.on_disk.clone());
    let Some(parsed) = file.filter(is_ours).map(|file| workspace.parse(&file)) else { return (false, None) };
    let line = parsed.source.text.as_ref().and_then(|text| text.line(place[2].parse().ok()?));
    (true, Some(Site::in_text(&parsed.source, line)))
}

/// A chart can put any of its values into its error.
fn without_values(message: &str, release: &Release) -> String {
    let defaults =
        release.chart.family().into_iter().filter_map(|chart| Some(&chart.files.get("values.yaml")?.blob));
    let (mut documents, mut sets) = (Vec::from_iter(defaults), Vec::new());
    for values in &release.values {
        match values {
            Values::Document { blob, .. } | Values::FileContent { blob, .. } => documents.push(blob),
            Values::Set { argument, .. } => sets.push(argument.clone()),
        }
    }
    mask::without_helm_values(message, documents.into_iter().map(|blob| blob.text().content.clone()), &sets)
}
