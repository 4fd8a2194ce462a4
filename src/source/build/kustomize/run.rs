//! Runs `kustomize build` on a copy of what a kustomization reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::layer::Layer;
use super::trace::{Kustomized, ORIGIN};
use crate::disk::InputPath;
use crate::model::{Object, SkipReason};
use crate::program::error_message;
use crate::source::build::Tools;
use crate::source::build::derived::{Composition, text_of};
use crate::source::build::field::Field;
use crate::source::build::output::Output;
use crate::source::build::runner::{Job, JobError, Tool};
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::build::workspace::Blob;

/// Helm's output, as a further resource of the kustomization in a folder.
pub type Inflated = (PathBuf, Output);

/// From 5.8 on, Kustomize leaves the namespace of an object with this annotation alone.
const FROM_HELM: &str = "internal.config.kubernetes.io/helm-generated";

/// The output may have an annotation on each object that tells its file: see [`without_origin`].
pub fn build(
    top: &Arc<Layer>,
    charts: &[Inflated],
    path: &InputPath,
    tools: &Arc<Tools>,
) -> Result<(Output, Arc<Kustomized>), Unbuilt> {
    let mark = |(folder, output): &Inflated| {
        Ok((folder.clone(), output.with_metadata(&json!({"annotations": {FROM_HELM: "true"}}))?))
    };
    run(top, &charts.iter().map(mark).collect::<Result<Vec<_>, Unbuilt>>()?, path, tools)
}

/// Applies the `patches` and `images` of a Flux post-renderer to Helm's output.
pub fn post_render(rendered: &Output, settings: &Field, tools: &Arc<Tools>) -> Result<Output, Unbuilt> {
    let mut kustomization = Composition::new(json!({}), settings);
    for key in ["patches", "images"] {
        settings.get(key).into_iter().for_each(|list| kustomization.set(key, list.json(), &list));
    }
    // These two were dropped from Flux's API in 2.3, and are still in older repositories.
    for patch in settings.items("patchesStrategicMerge") {
        kustomization.append("patches", json!({"patch": patch.json().to_string()}), &patch);
    }
    for entry in settings.items("patchesJson6902") {
        let Value::Object(mut patch) = entry.json() else { continue };
        patch.insert("patch".to_owned(), patch.get("patch").map(Value::to_string).into());
        kustomization.append("patches", patch.into(), &entry);
    }
    // Flux takes no path there, and so nothing is followed.
    let patches = kustomization.json.get_mut("patches").and_then(Value::as_array_mut).into_iter().flatten();
    patches
        .filter_map(Value::as_object_mut)
        .for_each(|patch| patch.retain(|key, _| !key.eq_ignore_ascii_case("path")));
    let layer = Arc::new(Layer::new(Path::new(""), None, Some(kustomization.finish())));
    let (output, _) = run(&layer, &[(PathBuf::new(), rendered.clone())], &rendered.path, tools)?;
    output.rewrite(|document| Ok(without_origin(document)))
}

fn run(
    top: &Arc<Layer>,
    charts: &[Inflated],
    path: &InputPath,
    tools: &Arc<Tools>,
) -> Result<(Output, Arc<Kustomized>), Unbuilt> {
    if let Some(fault) = top.fault() {
        return Err(fault);
    }
    let (mut files, mut rendered) = (BTreeMap::new(), Vec::new());
    for (position, (folder, output)) in charts.iter().enumerate() {
        let file = folder.join(format!("kubectl-pitfalls-chart-{position}.yaml"));
        files.insert(file.clone(), Blob::new(output.text.content.clone()));
        rendered.push((file, output.documents()?));
    }
    let family = top.family();
    let is_online = family.iter().any(|layer| layer.is_online);
    let map = Arc::new(Kustomized::new(top.clone(), rendered.clone(), tools.clone()));
    // Only its origin tells a remote object from a local one of the same name.
    let asks_for_origins = is_online || !map.origins_are_slow();
    for layer in &family {
        for (path, file) in &layer.files {
            let unreadable = |why| Unbuilt::broken(format!("{}: {why}", tools.workspace.name(file)));
            files.insert(path.clone(), tools.workspace.read(file).map_err(unreadable)?);
        }
        let charts =
            rendered.iter().map(|(file, _)| file).filter(|file| file.parent() == Some(&layer.folder));
        let name = layer
            .file
            .as_deref()
            .filter(|file| file.parent() == Some(&layer.folder))
            .and_then(Path::file_name);
        let text = kustomization(layer, charts, asks_for_origins && std::ptr::eq(*layer, &**top)).to_string();
        files.insert(layer.folder.join(name.unwrap_or("kustomization.yaml".as_ref())), Blob::new(text));
    }
    let base = top
        .folder
        .ancestors()
        .find(|base| files.keys().all(|path| path.starts_with(base)))
        .unwrap_or(&top.folder);
    let relative = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
    let job = Job {
        tool: Tool::Kustomize,
        // As Flux and Argo CD run it. Every path has been followed, and the scratch folder holds nothing else.
        arguments: vec![
            "--load-restrictor=LoadRestrictionsNone".to_owned(),
            format!("./{}", relative(&top.folder).display()),
        ],
        files: files.into_iter().map(|(path, blob)| (relative(&path), blob)).collect(),
        is_online,
    };
    let text = tools.runner.run(&job).map_err(|error| match error {
        JobError::NoAnswer(unbuilt) => unbuilt,
        JobError::Failed(stderr) => {
            let message = format!("Kustomize fails: {}", error_message(&stderr, |message| message));
            // A download may work the next time.
            Unbuilt::new(
                if job.is_online { Cause::Lacks(SkipReason::RemoteInput) } else { Cause::Broken },
                message,
            )
        }
    })?;
    Ok((Output { path: path.clone(), text, map: map.clone() }, map))
}

/// Kustomize turns its file into JSON first, so it makes no difference that we have.
fn kustomization<'a>(
    layer: &Layer,
    charts: impl Iterator<Item = &'a PathBuf>,
    asks_for_origins: bool,
) -> Value {
    let mut json = layer.document.as_ref().map_or(json!({}), Field::json);
    let Some(fields) = json.as_object_mut() else { return json };
    fields.retain(|key, _| !["helmCharts", "helmGlobals"].iter().any(|it| key.eq_ignore_ascii_case(it)));
    for entry in fields.values_mut().filter_map(Value::as_array_mut).flatten() {
        let reference = if entry.get("path").is_some() { &mut entry["path"] } else { entry };
        if let Some(direct) = reference.as_str().and_then(|it| layer.redirects.get(it)) {
            *reference = direct.as_str().into();
        }
    }
    let mut add = |key: &str, item: Value| match fields.get_mut(key).and_then(Value::as_array_mut) {
        Some(list) => list.push(item),
        None => drop(fields.insert(key.to_owned(), json!([item]))),
    };
    charts.filter_map(|file| file.file_name()?.to_str()).for_each(|name| add("resources", name.into()));
    if asks_for_origins {
        add("buildMetadata", "originAnnotations".into());
    }
    json
}

/// The text of one document of the output, as it is without our `buildMetadata`.
pub fn without_origin(document: &Object) -> String {
    let text = text_of(document);
    let Some(annotations) = document.node().at(&["metadata", "annotations"]) else { return text };
    let Some(origin) = annotations.get(ORIGIN) else { return text };
    let removed = if annotations.written_children().count() == 1 { annotations } else { origin };
    let offset = |at: u32| (at - document.node().span().start) as usize;
    let cut = || {
        let start = text.get(..offset(removed.key_span()?.start))?.rfind('\n')? + 1;
        let last = start + text.get(start..offset(removed.span().end).min(text.len()))?.trim_end().len();
        Some([&text[..start], &text[last + text[last..].find('\n')? + 1..]].concat())
    };
    cut().unwrap_or_else(|| text.clone())
}
