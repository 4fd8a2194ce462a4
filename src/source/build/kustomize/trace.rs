//! Finds a field of Kustomize's output in the base, the patch or the kustomization that gave it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::resources::{self, Change, Rendered, Resource};
use super::stated::{self, Statement};
use crate::document::{Node, Text};
use crate::memo::Memo;
use crate::model::{Image, Object, Site, SourceMap, Trace};
use crate::source::build::Tools;
use crate::source::build::checkout::join;
use crate::source::build::derived::narrow;
use crate::source::build::field::{Field, path_between};

pub(super) const ORIGIN: &str = "config.kubernetes.io/origin";

#[derive(Debug)]
pub struct Kustomized {
    top: Arc<Layer>,
    rendered: Rendered,
    tools: Arc<Tools>,
    resources: Memo<(), Arc<Resources>>,
}

#[derive(Debug)]
struct Resources {
    all: Vec<Resource>,
    by_name: FxHashMap<String, Vec<usize>>,
    by_file: FxHashMap<PathBuf, Vec<usize>>,
}

impl Kustomized {
    pub(super) fn new(top: Arc<Layer>, rendered: Rendered, tools: Arc<Tools>) -> Self {
        Self { top, rendered, tools, resources: Memo::default() }
    }

    /// To tell origins, Kustomize notes each patch on each object, and parses all of an object's notes to add one. With
    /// 50 patches over 500 objects that takes 20 s instead of 0.5. Without origins, objects are traced by name alone.
    pub(super) fn origins_are_slow(&self) -> bool {
        const FEW_PATCHES: usize = 8;
        const NOTES_PARSED_IN_A_SECOND: usize = 30_000;
        let patches = |layer: &Layer| layer.field("patches").map_or(0, |list| list.node().children().count());
        let notes_parsed =
            |it: &Resource| it.layers.iter().map(|layer| patches(layer)).sum::<usize>().pow(2) / 2;
        self.top.family().into_iter().map(patches).sum::<usize>() > FEW_PATCHES
            && self.resources().all.iter().map(notes_parsed).sum::<usize>() > NOTES_PARSED_IN_A_SECOND
    }

    /// Whether any file that has a part in this object of the output meets the test.
    pub fn is_shaped_by(&self, built: &Object, is_meant: &dyn Fn(&Path) -> bool) -> bool {
        let resources = self.resources();
        let Some(resource) = resources.find(built, &self.top.folder) else {
            return self.top.inputs().iter().any(|it| is_meant(it));
        };
        let is_in_file = |field: &Field| {
            field.object.source.map().is_none() && field.object.source.path.absolute().is_some_and(is_meant)
        };
        let names_file = |entry: &Field, layer: &Layer| {
            let references = entry.node().written_descendants().filter_map(Node::as_str);
            references.filter_map(|it| layer.file_named(it.rsplit('=').next()?)).any(is_meant)
        };
        is_in_file(&resource.base)
            || resource.changes.iter().any(|change| match change {
                Change::Patch(patch) => is_in_file(patch),
                Change::Generator(entry, layer) => names_file(entry, layer),
                Change::Transformers(layer) => {
                    let mut others = ["transformers", "replacements", "configurations"]
                        .into_iter()
                        .filter_map(|key| layer.field(key));
                    layer.file.as_deref().is_some_and(is_meant) || others.any(|list| names_file(&list, layer))
                }
            })
    }

    fn resources(&self) -> Arc<Resources> {
        self.resources.get_or((), || {
            let all = resources::of(&self.top, &self.rendered, &self.tools.workspace);
            let mut resources =
                Resources { all, by_name: FxHashMap::default(), by_file: FxHashMap::default() };
            for (position, resource) in resources.all.iter().enumerate() {
                resources.by_name.entry(resource.name().to_owned()).or_default().push(position);
                resource
                    .file
                    .iter()
                    .for_each(|file| resources.by_file.entry(file.clone()).or_default().push(position));
            }
            Arc::new(resources)
        })
    }

    fn trace_field(&self, resource: &Resource, built: &Field) -> Trace {
        let (node, path) = (built.node(), path_between(built.object.root, built.node()));
        let Statement { field: in_base, is_exact } = stated::in_document(&resource.base, &path);
        let base = (is_exact && resource.file.is_some()).then(|| in_base.clone());
        // A comment on the value itself is about that value, which a patch has replaced.
        let around = if in_base.node().is_scalar() {
            in_base.node().parent().map(|it| in_base.with(it))
        } else {
            Some(in_base.clone())
        };
        let mut trace = Trace {
            site: in_base.site(),
            template: None,
            enclosing: around.iter().map(Field::site).collect(),
        };
        if base.is_some() && stated::is_structure(node) {
            return trace;
        }
        // The last to state a field wins, and a transformer may then change it further.
        let (mut stated, mut transformed) = (base.clone().map(|field| field.site()), None);
        let mut is_settled = base.as_ref().is_some_and(|base| stated::gives(base.node(), node));
        for change in &resource.changes {
            match change {
                Change::Patch(patch) => {
                    let Some(field) = stated::in_patch(patch, &path, !is_settled) else { continue };
                    let gives = stated::gives(field.node(), node);
                    // A patch that repeats the base is what counts, but not one that a later change has undone.
                    if (gives || !is_settled) && !(stated.is_some() && stated::is_structure(node)) {
                        (stated, transformed, is_settled) = (Some(field.site()), None, gives);
                    }
                }
                Change::Generator(entry, layer) => {
                    if let Some(site) = stated::in_generator(entry, layer, &path, &self.tools.workspace) {
                        (stated, transformed, is_settled) = (Some(site), None, true);
                    }
                }
                Change::Transformers(layer) if node.has_key("image") => {
                    let Some(entry) = image_entry(layer, stated.as_ref(), transformed.as_ref()) else {
                        continue;
                    };
                    trace.enclosing.push(entry.site());
                    // With only a new tag, the image is still the base's choice.
                    transformed = entry.get("newName").filter(|_| !is_settled).or(transformed);
                }
                Change::Transformers(layer) if !is_settled => {
                    transformed = stated::in_kustomization(layer, node, &resource.names).or(transformed);
                }
                Change::Transformers(_) => {}
            }
        }
        match (transformed, stated) {
            (Some(setting), stated) => Trace { site: setting.site(), template: stated, ..trace },
            (None, Some(site)) => Trace { site, ..trace },
            (None, None) => trace,
        }
    }

    fn kustomization(&self) -> Option<Site> {
        let file = self.top.file.as_ref().map(|file| self.tools.workspace.whole(file));
        file.or_else(|| self.top.document.as_ref().map(Field::site))
    }
}

/// The entry of `images` for the image as it is called at this point.
fn image_entry(layer: &Layer, stated: Option<&Site>, new_name: Option<&Field>) -> Option<Field> {
    let image = new_name.map(Field::scalar).or_else(|| Some(stated?.node()?.scalar()))?;
    let without_tag = |image: &str| {
        let parsed = Image::parse(image);
        let cut = image.strip_suffix(parsed.digest).unwrap_or(image).trim_end_matches('@');
        cut.strip_suffix(parsed.tag).unwrap_or(cut).trim_end_matches(':').to_owned()
    };
    let name = without_tag(image);
    layer
        .items("images")
        .into_iter()
        .rfind(|entry| entry.text("name").is_some_and(|own| own == name || own == image))
}

impl Resources {
    /// Kustomize names the file, and the name and namespace tell which of its objects, on which way.
    fn find(&self, built: &Object, folder: &Path) -> Option<&Resource> {
        let origin = built.node().str_at(&["metadata", "annotations", ORIGIN]).unwrap_or_default();
        if origin.lines().any(|line| line.starts_with("repo: ")) {
            return None;
        }
        let path = origin.lines().find_map(|line| line.strip_prefix("path: "));
        let file = path.map(|path| join(folder, path.trim_matches(['"', '\''])));
        let without_hash = built.name.rsplit_once('-').map(|(name, _)| name);
        let named = [Some(built.name.as_str()), without_hash]
            .into_iter()
            .flatten()
            .filter_map(|name| self.by_name.get(name));
        let fits = |it: &&Resource| it.kind == built.kind && (file.is_none() || it.file == file);
        let at = |positions: Vec<&Vec<usize>>| {
            positions.into_iter().flatten().map(|at| &self.all[*at]).filter(fits).collect::<Vec<_>>()
        };
        let mut candidates = at(named.collect());
        if candidates.is_empty() {
            // A replacement or a transformer's file has renamed it.
            candidates = at(Vec::from_iter(self.by_file.get(file.as_ref()?)));
        }
        let rank = |it: &&Resource| {
            let is_in_namespace = it.namespaces.last().map(String::as_str)
                == Some(built.namespace.as_deref().unwrap_or_default());
            (
                it.name() == built.name,
                is_in_namespace,
                built.name.contains(it.name()).then_some(it.name().len()),
            )
        };
        candidates.into_iter().rev().max_by_key(rank)
    }
}

impl SourceMap for Kustomized {
    /// What is remote, or comes from a generator's own file, is placed in the kustomization.
    fn trace(&self, site: &Site) -> Option<Trace> {
        let resources = self.resources();
        let found = Field::of(site).and_then(|field| {
            Some(self.trace_field(resources.find(&field.object, &self.top.folder)?, &field))
        });
        found
            .map(|trace| Trace { site: narrow(site, trace.site), ..trace })
            .or_else(|| self.kustomization().map(Trace::from))
    }

    /// Kustomize leaves a Secret that is marked `local-config` out of its output.
    fn input_texts(&self) -> Vec<Arc<Text>> {
        let resources = self.resources();
        let secrets =
            resources.all.iter().filter(|resource| resource.kind == "Secret" && resource.file.is_some());
        let mut texts: Vec<_> =
            secrets.filter_map(|resource| resource.base.object.source.text.clone()).collect();
        texts.dedup_by(|a, b| Arc::ptr_eq(a, b));
        texts
    }
}
