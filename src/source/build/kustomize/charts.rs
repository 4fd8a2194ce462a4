//! The `helmCharts` of a kustomization, as releases. We render them as Kustomize would, since it would download them.

use std::sync::Arc;

use super::layer::Layer;
use crate::source::build::Tools;
use crate::source::build::checkout::{Checkout, Found};
use crate::source::build::field::Field;
use crate::source::build::helm::{Capabilities, Chart, ChartName, Library, Release, Values};
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::layout;

/// Each with the folder of its kustomization.
pub fn chart_releases(
    top: &Layer,
    checkout: &Checkout,
    library: &Library,
    is_needed: bool,
    tools: &Tools,
) -> Result<Vec<(std::path::PathBuf, Release)>, Unbuilt> {
    let (mut releases, mut open) = (Vec::new(), vec![(top, None)]);
    if top.family().iter().all(|layer| layer.field("helmCharts").is_none()) {
        return Ok(releases);
    }
    while let Some((layer, inherited)) = open.pop() {
        // The outermost namespace is the one that the objects end up in.
        let namespace = inherited.or_else(|| Some(layer.field("namespace")?.scalar().to_owned()));
        if releases.iter().all(|(folder, _)| *folder != layer.folder) {
            for entry in layer.items("helmCharts") {
                let chart =
                    chart(&entry, layer, checkout, library, is_needed).map_err(|it| it.at(entry.site()))?;
                let release =
                    Release { repository: checkout.top.clone(), ..release(&entry, chart, layer, tools)? };
                releases.push((
                    layer.folder.clone(),
                    Release { namespace: release.namespace.clone().or(namespace.clone()), ..release },
                ));
            }
        }
        open.extend(layer.included().map(|inner| (&**inner, namespace.clone())));
    }
    Ok(releases)
}

fn chart(
    entry: &Field,
    layer: &Layer,
    checkout: &Checkout,
    library: &Library,
    is_needed: bool,
) -> Result<Arc<Chart>, Unbuilt> {
    let name = entry.text("name").ok_or_else(|| Unbuilt::broken("an entry of `helmCharts` has no name"))?;
    let (version, repository) = (entry.text("version"), entry.text("repo"));
    let globals = layer.field("helmGlobals");
    let home = globals.as_ref().and_then(|globals| globals.text("chartHome")).unwrap_or("charts");
    let folder = match version.filter(|_| repository.is_some()) {
        Some(version) => format!("{home}/{name}-{version}/{name}"),
        None => format!("{home}/{name}"),
    };
    match checkout.find(&layer.folder, &folder) {
        Ok(Found::Folder(folder)) if layout::is_chart(&folder) => library.open(&folder, is_needed),
        _ => {
            let (name, range) = (name.to_owned(), version.unwrap_or_default().to_owned());
            library.find(&ChartName { name, range, repository: repository.map(str::to_owned) }, is_needed)
        }
    }
}

fn release(entry: &Field, chart: Arc<Chart>, layer: &Layer, tools: &Tools) -> Result<Release, Unbuilt> {
    let file = |reference: Field| {
        layer.file_named(reference.scalar()).map(|file| Values::file(file, &tools.workspace))
    };
    let (own, inline) =
        (entry.get("valuesFile").and_then(file), entry.get("valuesInline").map(|it| Ok(Values::inline(&it))));
    let values = match entry.text("valuesMerge") {
        Some("replace") if inline.is_some() => [inline, None],
        Some("merge") => [inline, own],
        _ => [own, inline],
    };
    let more = entry.items("additionalValuesFiles").into_iter().filter_map(file);
    let switches = [("includeCRDs", "--include-crds"), ("skipHooks", "--no-hooks")];
    let flags = switches.into_iter().filter(|(key, _)| entry.is_true(key)).map(|(_, flag)| flag.to_owned());
    // Unlike Helm, whoever applies the output does create a test's pods.
    let flags = flags.chain(entry.is_true("skipTests").then(|| "--skip-tests".to_owned()));
    let name_template = entry.text("nameTemplate").filter(|_| entry.text("releaseName").is_none());
    Ok(Release {
        chart,
        name: entry.text("releaseName").unwrap_or("release-name").to_owned(),
        namespace: entry.text("namespace").map(str::to_owned),
        values: values.into_iter().flatten().chain(more).collect::<Result<_, _>>()?,
        flags: flags.chain(name_template.map(|template| format!("--name-template={template}"))).collect(),
        capabilities: Capabilities::stated_in(entry),
        declaration: entry.site(),
        repository: layer.folder.clone(),
    })
}
