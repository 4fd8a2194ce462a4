//! The `helm` options of an Application's source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;

use super::sources::sources;
use crate::model::SkipReason;
use crate::source::build::checkout::join;
use crate::source::build::derived::embedded;
use crate::source::build::field::Field;
use crate::source::build::helm::{Capabilities, Chart, ChartName, Release, Values};
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::build::workspace::Blob;
use crate::source::roots::plan::{Preparation, Start};

/// Where a chart's relative and absolute values files count from.
enum Home<'a> {
    Folder {
        chart: &'a Path,
        top: &'a Path,
    },
    /// None while it is not at hand yet.
    Package(Option<&'a Chart>),
}

pub(super) fn from_folder(
    preparation: &mut Preparation<'_>,
    application: &Field,
    source: &Field,
    top: &Path,
    folder: &Path,
) -> Result<Start, Unbuilt> {
    let values = values(preparation, application, source, &Home::Folder { chart: folder, top });
    let chart = preparation.open_chart(folder)?;
    Ok(release(preparation, application, source, chart, values?))
}

pub(super) fn from_repository(
    preparation: &mut Preparation<'_>,
    application: &Field,
    source: &Field,
) -> Result<Start, Unbuilt> {
    let url = source.text("repoURL").unwrap_or_default().trim_end_matches('/');
    let (url, name) =
        source.text("chart").map(|chart| (url, chart)).or_else(|| url.rsplit_once('/')).unwrap_or_default();
    // Argo CD takes a URL with no scheme for a registry.
    let repository = Some(if url.contains("://") { url.to_owned() } else { format!("oci://{url}") });
    let range = source
        .text("targetRevision")
        .filter(|it| !matches!(*it, "HEAD" | "latest"))
        .unwrap_or_default()
        .to_owned();
    values(preparation, application, source, &Home::Package(None))?;
    let chart = preparation.find_chart(&ChartName { name: name.to_owned(), range, repository })?;
    let values = values(preparation, application, source, &Home::Package(Some(&chart)))?;
    Ok(release(preparation, application, source, chart, values))
}

fn release(
    preparation: &Preparation<'_>,
    application: &Field,
    source: &Field,
    chart: Arc<Chart>,
    values: Vec<Values>,
) -> Start {
    let name = source.text("helm.releaseName").unwrap_or(&application.object.name);
    let crds = (!source.is_true("helm.skipCrds")).then_some("--include-crds");
    Start::Helm(Release {
        namespace: source
            .text("helm.namespace")
            .or(application.text("spec.destination.namespace"))
            .map(str::to_owned),
        flags: crds.into_iter().chain(["--skip-tests"]).map(str::to_owned).collect(),
        capabilities: source.get("helm").as_ref().map(Capabilities::stated_in).unwrap_or_default(),
        ..preparation.release(chart, name, values, application.site())
    })
}

/// Weakest first.
fn values(
    preparation: &mut Preparation<'_>,
    application: &Field,
    source: &Field,
    home: &Home<'_>,
) -> Result<Vec<Values>, Unbuilt> {
    let mut values = Vec::new();
    for entry in source.items("helm.valueFiles") {
        match files(preparation, application, &with_environment(entry.scalar(), application), home) {
            Ok(found) => values.extend(found),
            Err(unbuilt)
                if unbuilt.cause == Cause::Broken
                    && unbuilt.site.is_none()
                    && source.is_true("helm.ignoreMissingValueFiles") => {}
            Err(unbuilt) => return Err(unbuilt.at(entry.site())),
        }
    }
    match (source.at("helm.valuesObject"), source.at("helm.values")) {
        (Some(map), _) => values.push(Values::inline(&map)),
        (None, Some(text)) => values.push(Values::parsed(Blob::new(text.scalar()), &embedded(&text))?),
        (None, None) => {}
    }
    for parameter in source.items("helm.parameters") {
        let value = with_environment(parameter.text("value").unwrap_or_default(), application);
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
        values.push(Values::Set {
            flag: if parameter.is_true("forceString") { "--set-string" } else { "--set" },
            argument: format!("{}={value}", parameter.text("name").unwrap_or_default()),
            written: parameter.get("value").or(Some(parameter.clone())),
        });
    }
    for parameter in source.items("helm.fileParameters") {
        let path = with_environment(parameter.text("path").unwrap_or_default(), application);
        let (name, blob) = (
            parameter.text("name").unwrap_or_default(),
            blobs(preparation, application, &path, home).map_err(|it| it.at(parameter.site()))?,
        );
        values.extend(blob.into_iter().map(|(blob, _)| Values::FileContent { key: name.to_owned(), blob }));
    }
    Ok(values)
}

fn files(
    preparation: &mut Preparation<'_>,
    application: &Field,
    reference: &str,
    home: &Home<'_>,
) -> Result<Vec<Values>, Unbuilt> {
    let found = blobs(preparation, application, reference, home)?.into_iter();
    found
        .map(|(blob, file)| {
            file.map_or(Ok(Values::Document { blob, written: None }), |file| preparation.values_file(&file))
        })
        .collect()
}

/// With its file, if that is in the repository.
type Content = (Arc<Blob>, Option<PathBuf>);

/// What a path or a pattern leads to.
fn blobs(
    preparation: &mut Preparation<'_>,
    application: &Field,
    reference: &str,
    home: &Home<'_>,
) -> Result<Vec<Content>, Unbuilt> {
    if reference.contains("://") {
        let advice = "pipe what it renders to `kubectl pitfalls scan -`, or scan the cluster";
        return Err(Unbuilt::lacks(SkipReason::RemoteInput, "it takes values from a URL", advice));
    }
    let repository = preparation.repository();
    let is_pattern = |part: &str| part.contains(['*', '?', '[']);
    let (folder, path) = match (reference.strip_prefix('$').and_then(|rest| rest.split_once('/')), home) {
        (Some((name, path)), _) => {
            let source = sources(application).into_iter().find(|source| source.text("ref") == Some(name));
            let source =
                source.ok_or_else(|| Unbuilt::unsupported(format!("no source has the ref `{name}`")))?;
            // The first part is enough to tell the repository, and the file itself may be missing.
            let first = path
                .split('/')
                .find(|part| !matches!(*part, "" | "."))
                .filter(|part| !is_pattern(part))
                .unwrap_or_default();
            (repository.find(source.text("repoURL"), first, &preparation.file)?.0, path)
        }
        (None, Home::Folder { chart, top }) => reference
            .strip_prefix('/')
            .map_or((chart.to_path_buf(), reference), |path| (top.to_path_buf(), path)),
        (None, Home::Package(None)) => return Ok(Vec::new()),
        (None, Home::Package(Some(chart))) => {
            let file = chart.file(reference.trim_start_matches("./"));
            return file
                .map(|(blob, _)| vec![(blob.clone(), None)])
                .ok_or_else(|| Unbuilt::broken(format!("the chart has no `{reference}`")));
        }
    };
    let mut paths = vec![path.to_owned()];
    if is_pattern(path) {
        let literal: Vec<&str> = path.split('/').take_while(|part| !is_pattern(part)).collect();
        let start = repository.checkout.find(&folder, &literal.join("/"))?;
        let rest: Vec<&str> = path.split('/').skip(literal.len()).collect();
        let glob = GlobBuilder::new(&rest.join("/"))
            .literal_separator(true)
            .build()
            .map_err(|error| Unbuilt::broken(error.to_string()))?
            .compile_matcher();
        let matching = repository
            .checkout
            .files_below(start.path())
            .into_iter()
            .filter(|file| file.strip_prefix(start.path()).is_ok_and(|it| glob.is_match(it)));
        paths = matching
            .map(|file| join(&folder, &file.to_string_lossy()).to_string_lossy().into_owned())
            .collect();
    }
    let read = |path: &String| {
        let file = repository.checkout.find_file(&folder, path)?;
        preparation.use_file(&file);
        Ok((preparation.context.tools.workspace.read(&file).map_err(Unbuilt::broken)?, Some(file)))
    };
    paths.iter().map(read).collect()
}

/// Argo CD fills in its build environment. The other variables depend on the commit, and stay unknown.
fn with_environment(text: &str, application: &Field) -> String {
    let namespace = application.text("spec.destination.namespace").unwrap_or_default();
    let variables = [("ARGOCD_APP_NAMESPACE", namespace), ("ARGOCD_APP_NAME", &application.object.name)];
    variables.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
    })
}
