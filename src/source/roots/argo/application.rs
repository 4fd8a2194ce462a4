//! An Application: which tool builds each of its sources, and with which options.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::{Value, json};

use super::helm;
use super::sources::sources;
use crate::disk::paths;
use crate::model::ApplyMode;
use crate::source::build::checkout::Found;
use crate::source::build::derived::Composition;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::{Cause, Unbuilt};
use crate::source::files::layout;
use crate::source::roots::plan::{Plan, Preparation, Start};

pub fn application(preparation: &mut Preparation<'_>, application: &Field) -> Result<Plan, Unbuilt> {
    let prints_something = |source: &Field| {
        source.text("ref").is_none() || source.text("path").or(source.text("chart")).is_some()
    };
    let (mut recipes, mut left_out) = (Vec::new(), Vec::new());
    for source in sources(application).into_iter().filter(prints_something) {
        match start(preparation, application, &source)
            .map_err(|it| it.at(source.get("path").unwrap_or(source.clone()).site()))
        {
            Ok(start) => recipes.push(start.into()),
            Err(unbuilt) => left_out.push(unbuilt),
        }
    }
    // What is broken comes first, and what fails no scan last.
    let left_out = left_out.into_iter().min_by_key(|it| match it.cause {
        Cause::Lacks(reason) => 2 - u8::from(reason.hides_objects()),
        _ => 0,
    });
    if recipes.is_empty() {
        return Err(left_out.unwrap_or_else(|| Unbuilt::unsupported("it names no source")));
    }
    let options = application.items("spec.syncPolicy.syncOptions");
    let is_server_side =
        options.iter().any(|option| matches!(option.scalar(), "ServerSideApply=true" | "Replace=true"));
    let apply_mode = if is_server_side { ApplyMode::ServerSide } else { ApplyMode::ClientSide };
    Ok(Plan { recipes, apply_mode, lacks_values: false, left_out })
}

fn start(preparation: &mut Preparation<'_>, application: &Field, source: &Field) -> Result<Start, Unbuilt> {
    let url = source.text("repoURL");
    if source.text("chart").is_some() || url.is_some_and(|url| url.starts_with("oci://")) {
        return helm::from_repository(preparation, application, source);
    }
    let repository = preparation.repository();
    let (base, found) = repository.find(url, source.text("path").unwrap_or_default(), &preparation.file)?;
    let Found::Folder(folder) = found else {
        return Err(Unbuilt::broken("its `path` is a file, not a folder"));
    };
    let mut merged = Composition::copy_of(source);
    for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", application.object.name)]
    {
        let Ok(file) = repository.checkout.find_file(&folder, &name) else { continue };
        preparation.use_file(&file);
        let parsed = preparation.context.tools.workspace.parse(&file);
        parsed
            .documents
            .iter()
            .map(Field::root)
            .for_each(|overrides| merged.merge(overrides.json(), &overrides));
    }
    let source = merged.finish();
    let is_set =
        |key: &&str| source.get(key).is_some_and(|options| *key == "plugin" || has_content(&options.json()));
    match ["plugin", "helm", "kustomize", "directory"].into_iter().find(is_set) {
        Some("plugin") => {
            // What lies there is the plugin's input, and so no root of its own.
            preparation.use_manifests(preparation.context.layer(&folder).inputs());
            preparation.inputs.used.extend(layout::is_chart(&folder).then_some(folder));
            Err(Unbuilt::unsupported("a config management plugin builds it"))
        }
        Some("kustomize") => kustomize(preparation, &source, &folder),
        None if layout::kustomization_in(&folder).is_some() => kustomize(preparation, &source, &folder),
        Some("helm") => helm::from_folder(preparation, application, &source, &base, &folder),
        None if layout::is_chart(&folder) => {
            helm::from_folder(preparation, application, &source, &base, &folder)
        }
        _ => directory(preparation, &source, &folder),
    }
}

/// Go cannot tell `recurse: false` from no setting.
fn has_content(options: &Value) -> bool {
    match options {
        Value::Object(map) => map.values().any(has_content),
        Value::Array(items) => !items.is_empty(),
        other => ![Value::Null, false.into(), "".into()].contains(other),
    }
}

/// Argo CD runs `kustomize edit` on the folder's own kustomization.
fn kustomize(preparation: &mut Preparation<'_>, source: &Field, folder: &Path) -> Result<Start, Unbuilt> {
    let (context, checkout) = (preparation.context, preparation.repository().checkout.clone());
    let (file, written) = preparation.written_kustomization(folder, &checkout)?;
    let mut edited =
        written.as_ref().map_or_else(|| Composition::new(json!({}), source), Composition::copy_of);
    let options = |key: &str| source.items(&format!("kustomize.{key}"));
    for key in ["namePrefix", "nameSuffix", "namespace"] {
        let setting = source.get("kustomize").and_then(|it| it.get(key)).filter(|it| !it.scalar().is_empty());
        setting.into_iter().for_each(|field| edited.set(key, field.scalar().into(), &field));
    }
    options("images")
        .iter()
        .for_each(|image| edited.update_named("images", image_entry(image.scalar()), image));
    for entry in options("replicas") {
        let count = entry.text("count").and_then(|count| count.parse::<i64>().ok());
        edited.update_named("replicas", json!({"name": entry.text("name"), "count": count}), &entry);
    }
    if let Some(labels) = source.at("kustomize.commonLabels") {
        let in_selectors = !source.is_true("kustomize.labelWithoutSelector");
        let in_templates = source.is_true("kustomize.labelIncludeTemplates");
        edited.append("labels", json!({"pairs": labels.json(), "includeSelectors": in_selectors, "includeTemplates": in_templates}), &labels);
    }
    if let Some((options, annotations)) =
        source.get("kustomize").zip(source.at("kustomize.commonAnnotations"))
    {
        edited.merge(json!({"commonAnnotations": annotations.json()}), &options);
    }
    options("patches").iter().for_each(|patch| edited.append("patches", patch.json(), patch));
    let is_optional = source.is_true("kustomize.ignoreMissingComponents");
    let components = options("components")
        .into_iter()
        .filter(|it| !is_optional || checkout.locate(folder, it.scalar()).is_ok());
    components.for_each(|component| edited.append("components", component.json(), &component));
    preparation.kustomize(context.follower.edited(folder, Some(file), edited.finish(), &checkout), &checkout)
}

/// `[OLD=]NEW[:TAG][@DIGEST]`, as `kustomize edit set image` reads it.
fn image_entry(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (new, digest) = new.split_once('@').map_or((new, None), |(new, digest)| (new, Some(digest)));
    let (name, tag) = new
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .map_or((new, None), |(name, tag)| (name, Some(tag)));
    let fields =
        [("name", old.or(Some(name))), ("newName", old.and(Some(name))), ("newTag", tag), ("digest", digest)];
    // A `*` keeps what the kustomization has. All else that is not stated is cleared.
    fields.into_iter().filter(|(_, value)| *value != Some("*")).collect()
}

fn directory(preparation: &mut Preparation<'_>, source: &Field, folder: &Path) -> Result<Start, Unbuilt> {
    let glob =
        |key| source.text(key).and_then(|pattern| Glob::new(pattern).ok()).map(|glob| glob.compile_matcher());
    let (included, excluded) = (glob("directory.include"), glob("directory.exclude"));
    let checkout = preparation.repository().checkout.clone();
    let mut files: Vec<PathBuf> = Vec::new();
    for file in checkout.files_below(folder) {
        let relative = paths::relative(&file, folder);
        let is_selected = (source.is_true("directory.recurse") || !relative.contains('/'))
            && included.as_ref().is_none_or(|glob| glob.is_match(&relative))
            && !excluded.as_ref().is_some_and(|glob| glob.is_match(&relative));
        match file.extension().and_then(|extension| extension.to_str()).filter(|_| is_selected) {
            Some("jsonnet") => return Err(Unbuilt::unsupported("it holds Jsonnet")),
            Some("yaml" | "yml" | "json") => files.push(checkout.find_file(folder, &relative)?),
            _ => {}
        }
    }
    preparation.use_manifests(files.iter().cloned());
    let workspace = &preparation.context.tools.workspace;
    files.retain(|file| !workspace.read(file).is_ok_and(|blob| blob.contains("+argocd:skip-file-rendering")));
    Ok(Start::Files(files))
}
