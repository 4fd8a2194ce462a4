//! Follows each object through the kustomizations above it: its names on the way, and the patches that reach it.
//!
//! Kustomize tells only the file that an object started in. Nothing here decides what is built, only where a finding points.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::follow::is_inline;
use super::layer::{Layer, Resource as Listed};
use super::target::{Identity, Target};
use crate::document::Kind;
use crate::model::Object;
use crate::source::build::derived::embedded;
use crate::source::build::field::Field;
use crate::source::build::workspace::Workspace;

/// One object, on one way through the kustomizations.
#[derive(Debug)]
pub(super) struct Resource {
    /// The object as written, or the entry of its generator.
    pub base: Field,
    /// The file, by the path that the kustomization gives it; none if it is generated.
    pub file: Option<PathBuf>,
    pub kind: String,
    pub names: Vec<String>,
    pub namespaces: Vec<String>,
    labels: Vec<Field>,
    annotations: Vec<Field>,
    /// In the order in which they take effect.
    pub changes: Vec<Change>,
    /// The innermost first.
    pub layers: Vec<Arc<Layer>>,
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    /// A strategic merge patch, or the list of a JSON patch.
    Patch(Field),
    /// An entry of `configMapGenerator` or `secretGenerator`, with its kustomization.
    Generator(Field, Arc<Layer>),
    /// The kustomization's own transformers run here.
    Transformers(Arc<Layer>),
}

/// Helm's output, by the file that holds it in the scratch tree.
pub(super) type Rendered = Vec<(PathBuf, Vec<Arc<Object>>)>;

pub(super) fn of(layer: &Arc<Layer>, rendered: &Rendered, workspace: &Workspace) -> Vec<Resource> {
    let mut resources = Vec::new();
    Collector { rendered, workspace }.add(layer, &mut resources);
    resources
}

struct Collector<'a> {
    rendered: &'a Rendered,
    workspace: &'a Workspace,
}

impl Collector<'_> {
    /// In Kustomize's own order. A component is handed what its parent has gathered.
    fn add(&self, layer: &Arc<Layer>, resources: &mut Vec<Resource>) {
        for listed in &layer.resources {
            match listed {
                Listed::Layer(inner) => resources.extend(of(inner, self.rendered, self.workspace)),
                Listed::File(path) => {
                    let parsed = self.workspace.parse(&layer.files[path]);
                    resources.extend(parsed.documents.iter().map(|object| Resource::written(object, path)));
                }
            }
        }
        for (path, objects) in self.rendered.iter().filter(|(path, _)| path.parent() == Some(&layer.folder)) {
            resources.extend(objects.iter().map(|object| Resource::written(object, path)));
        }
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            layer.items(key).into_iter().for_each(|entry| generate(entry, kind, layer, resources));
        }
        layer.components.iter().for_each(|component| self.add(component, resources));
        ["patchesStrategicMerge", "patches"].into_iter().for_each(|key| self.patch(key, layer, resources));
        let text = |key| layer.field(key).map(|field| field.scalar().to_owned());
        let (namespace, prefix, suffix) = (text("namespace"), text("namePrefix"), text("nameSuffix"));
        let pairs = layer.items("labels").into_iter().filter_map(|entry| entry.get("pairs"));
        let (labels, annotations) =
            (Vec::from_iter(pairs.chain(layer.field("commonLabels"))), layer.field("commonAnnotations"));
        for resource in resources.iter_mut() {
            resource.namespaces.extend(namespace.clone());
            let keeps_name =
                matches!(resource.kind.as_str(), "CustomResourceDefinition" | "APIService" | "Namespace");
            if (prefix.is_some() || suffix.is_some()) && !keeps_name {
                let parts = [prefix.as_deref(), Some(resource.name()), suffix.as_deref()];
                resource.names.push(parts.into_iter().flatten().collect());
            }
            resource.labels.extend(labels.iter().cloned());
            resource.annotations.extend(annotations.clone());
        }
        self.patch("patchesJson6902", layer, resources);
        for resource in resources {
            resource.changes.push(Change::Transformers(layer.clone()));
            resource.layers.push(layer.clone());
        }
    }

    fn patch(&self, key: &str, layer: &Layer, resources: &mut Vec<Resource>) {
        for entry in layer.items(key) {
            let content = entry.get("patch").or_else(|| entry.get("path")).unwrap_or_else(|| entry.clone());
            let documents = match layer.file_named(content.scalar()).filter(|_| !is_inline(content.scalar()))
            {
                Some(file) => self.workspace.parse(file).documents.clone(),
                None => embedded(&content).documents,
            };
            let stated = entry.get("target").map(|target| Target::read(&target));
            let may_rename = entry.is_true("options.allowNameChange");
            for document in documents {
                let own = stated.is_none().then(|| Target::named_by(&document));
                let Some(target) = stated.as_ref().or(own.as_ref()) else { continue };
                let patch = Field::root(&document);
                let is_selected = |resource: &Resource| target.selects(&resource.identity());
                if patch.text("$patch") == Some("delete") {
                    resources.retain(|resource| !is_selected(resource));
                }
                resources.iter_mut().filter(|it| is_selected(it)).for_each(|it| it.patch(&patch, may_rename));
            }
        }
    }
}

fn generate(entry: Field, kind: &str, layer: &Arc<Layer>, resources: &mut Vec<Resource>) {
    let name = entry.text("name").unwrap_or_default().to_owned();
    let change = Change::Generator(entry.clone(), layer.clone());
    let adds_to_one = matches!(entry.text("behavior"), Some("merge" | "replace"));
    if let Some(known) =
        resources.iter_mut().find(|it| adds_to_one && it.kind == kind && it.names.contains(&name))
    {
        return known.changes.push(change);
    }
    resources.push(Resource {
        file: None,
        kind: kind.to_owned(),
        names: vec![name],
        namespaces: vec![entry.text("namespace").unwrap_or_default().to_owned()],
        labels: Vec::from_iter(entry.at("options.labels")),
        annotations: Vec::from_iter(entry.at("options.annotations")),
        changes: vec![change],
        layers: Vec::new(),
        base: entry,
    });
}

impl Resource {
    fn written(object: &Arc<Object>, file: &Path) -> Self {
        let base = Field::root(object);
        Self {
            file: Some(file.to_owned()),
            kind: object.kind.clone(),
            names: vec![object.name.clone()],
            namespaces: vec![base.text("metadata.namespace").unwrap_or_default().to_owned()],
            labels: Vec::from_iter(base.at("metadata.labels")),
            annotations: Vec::from_iter(base.at("metadata.annotations")),
            changes: Vec::new(),
            layers: Vec::new(),
            base,
        }
    }

    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    fn identity(&self) -> Identity<'_> {
        let Self { base, kind, names, namespaces, labels, annotations, .. } = self;
        // A generator's entry has no `apiVersion` of its own.
        Identity {
            api_version: if self.file.is_some() { &base.object.api_version } else { "v1" },
            kind,
            names,
            namespaces,
            labels,
            annotations,
        }
    }

    fn patch(&mut self, patch: &Field, may_rename: bool) {
        self.changes.push(Change::Patch(patch.clone()));
        if patch.node().kind() != Kind::List {
            self.labels.extend(patch.at("metadata.labels"));
            self.annotations.extend(patch.at("metadata.annotations"));
            return self.names.extend(patch.text("metadata.name").filter(|_| may_rename).map(str::to_owned));
        }
        for operation in patch.children() {
            let value = operation.text("value").map(str::to_owned);
            match operation.text("path") {
                Some("/metadata/name") => self.names.extend(value),
                Some("/metadata/namespace") => self.namespaces.extend(value),
                Some("/kind") => self.kind = value.unwrap_or_default(),
                _ => {}
            }
        }
    }
}
