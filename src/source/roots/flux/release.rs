//! A Flux HelmRelease.

use std::sync::Arc;

use super::source::{self, reference};
use crate::model::{ApplyMode, SkipReason};
use crate::source::build::derived::embedded;
use crate::source::build::field::Field;
use crate::source::build::helm::{Chart, ChartName, Release, Values};
use crate::source::build::unbuilt::Unbuilt;
use crate::source::build::workspace::Blob;
use crate::source::roots::plan::{Plan, Preparation, Recipe, Start};

/// Helm takes no longer name.
const LONGEST_NAME: usize = 53;

pub fn release(preparation: &mut Preparation<'_>, declaration: &Field) -> Result<Plan, Unbuilt> {
    let (own_values, lacks_values) = values(preparation, declaration)?;
    let (chart, mut values) = chart(preparation, declaration)?;
    values.extend(own_values);
    let switches = [
        (
            "--include-crds",
            declaration.text("spec.install.crds") != Some("Skip")
                && !declaration.is_true("spec.install.skipCRDs"),
        ),
        (
            "--no-hooks",
            declaration.is_true("spec.install.disableHooks")
                && declaration.is_true("spec.upgrade.disableHooks"),
        ),
        ("--skip-tests", !declaration.is_true("spec.test.enable")),
    ];
    let release = Release {
        namespace: declaration
            .text("spec.targetNamespace")
            .map(str::to_owned)
            .or(declaration.object.namespace.clone()),
        flags: switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned()).collect(),
        ..preparation.release(chart, &name(declaration), values, declaration.site())
    };
    let recipe = Recipe {
        post_renderers: declaration
            .items("spec.postRenderers")
            .iter()
            .filter_map(|it| it.get("kustomize"))
            .collect(),
        common_metadata: declaration.at("spec.commonMetadata"),
        ..Start::Helm(release).into()
    };
    Ok(Plan { lacks_values, ..Plan::new(recipe, ApplyMode::Helm) })
}

fn name(declaration: &Field) -> String {
    let own = &declaration.object.name;
    let name = match (declaration.text("spec.releaseName"), declaration.text("spec.targetNamespace")) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{own}"),
        (None, None) => own.clone(),
    };
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let digits: String =
        Blob::new(name.clone()).digest()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{digits}", &name[..name.floor_char_boundary(40)])
}

/// Weakest first, and whether a whole document of them is not to be had.
fn values(preparation: &mut Preparation<'_>, declaration: &Field) -> Result<(Vec<Values>, bool), Unbuilt> {
    let (mut values, mut lacks_values) = (Vec::new(), false);
    for entry in declaration.items("spec.valuesFrom") {
        let (holder, key) =
            (preparation.lookup(&reference(&entry)), entry.text("valuesKey").unwrap_or("values.yaml"));
        let is_required = holder.is_some() || !entry.is_true("optional");
        let text = holder
            .filter(|it| !it.object.is_secret())
            .and_then(|it| it.get("data")?.get(key))
            .filter(|it| !it.scalar().starts_with("ENC["));
        match (entry.text("targetPath"), text) {
            (Some(path), Some(text)) => {
                values.push(set(path, text.scalar(), entry.is_true("literal"), Some(text.clone())))
            }
            (Some(path), None) if is_required => values.push(set(path, "${UNKNOWN}", true, None)),
            (None, Some(text)) => values.push(Values::parsed(Blob::new(text.scalar()), &embedded(&text))?),
            (None, None) => lacks_values |= is_required,
            (Some(_), None) => {}
        }
    }
    values.extend(declaration.at("spec.values").as_ref().map(Values::inline));
    Ok((values, lacks_values))
}

fn set(path: &str, value: &str, is_literal: bool, written: Option<Field>) -> Values {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    let (flag, value) = match unquoted {
        _ if is_literal => ("--set-literal", value),
        Some(text) => ("--set-string", text),
        None => ("--set", value),
    };
    Values::Set { flag, argument: format!("{path}={value}"), written }
}

/// With the `valuesFiles` that take the place of its defaults.
fn chart(
    preparation: &mut Preparation<'_>,
    declaration: &Field,
) -> Result<(Arc<Chart>, Vec<Values>), Unbuilt> {
    let Some(chart_ref) = declaration.at("spec.chartRef") else {
        let spec = declaration.at("spec.chart.spec").ok_or_else(|| {
            Unbuilt::lacks(
                SkipReason::ChartMissing,
                "it names no chart",
                "scan it with the base that it patches",
            )
        })?;
        return chart_of_spec(preparation, &spec);
    };
    let wanted = reference(&chart_ref);
    let undeclared = || {
        let message = format!("its {} {} is not in the input", wanted.kind, wanted.name);
        Unbuilt::lacks(
            SkipReason::ChartMissing,
            message,
            "scan it together with the folder that declares its source",
        )
    };
    let source = preparation.lookup(&wanted).ok_or_else(undeclared)?;
    match wanted.kind.as_str() {
        "HelmChart" => chart_of_spec(preparation, &source.get("spec").ok_or_else(undeclared)?),
        "OCIRepository" => {
            let (repository, name) = source
                .text("spec.url")
                .and_then(|url| url.trim_end_matches('/').rsplit_once('/'))
                .ok_or_else(undeclared)?;
            let tag = source.text("spec.ref.tag").filter(|tag| *tag != "latest");
            let range = source.text("spec.ref.semver").or(tag).unwrap_or_default().to_owned();
            let name = ChartName { name: name.to_owned(), range, repository: Some(repository.to_owned()) };
            Ok((preparation.find_chart(&name)?, Vec::new()))
        }
        kind => Err(Unbuilt::unsupported(format!("its chart comes from an {kind}"))),
    }
}

fn chart_of_spec(
    preparation: &mut Preparation<'_>,
    spec: &Field,
) -> Result<(Arc<Chart>, Vec<Values>), Unbuilt> {
    let (name, source_ref) = spec.get("chart").zip(spec.get("sourceRef")).ok_or_else(|| {
        Unbuilt::lacks(
            SkipReason::ChartMissing,
            "it names no chart, or no source",
            "scan it with the base that it patches",
        )
    })?;
    let mut files = spec.items("valuesFiles");
    files.splice(0..0, spec.get("valuesFile"));
    let (may_be_missing, mut values) = (spec.is_true("ignoreMissingValuesFiles"), Vec::new());
    let chart = if source_ref.text("kind") == Some("HelmRepository") {
        let repository =
            preparation.lookup(&reference(&source_ref)).and_then(|it| it.text("spec.url").map(str::to_owned));
        let range = spec.text("version").unwrap_or_default().to_owned();
        let chart =
            preparation.find_chart(&ChartName { name: name.scalar().to_owned(), range, repository })?;
        for file in &files {
            match chart.file(file.scalar().trim_start_matches("./")) {
                Some((blob, _)) => values.push(Values::Document { blob: blob.clone(), written: None }),
                None if may_be_missing => {}
                None => {
                    return Err(
                        Unbuilt::broken(format!("the chart has no `{}`", file.scalar())).at(file.site())
                    );
                }
            }
        }
        chart
    } else {
        let source =
            source::find(preparation, &source_ref, name.scalar()).map_err(|it| it.at(name.site()))?;
        for file in &files {
            match source.checkout.find_file(&source.base, file.scalar()) {
                Ok(path) => values.push(preparation.values_file(&path)?),
                Err(_) if may_be_missing => {}
                Err(unbuilt) => return Err(unbuilt.at(file.site())),
            }
        }
        preparation.open_chart(source.found.path())?
    };
    Ok((if values.is_empty() { chart } else { Arc::new(chart.without_defaults()) }, values))
}
