//! Follows every path of a kustomization before Kustomize starts, so that it reads nothing else and fetches nothing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::layer::{Layer, Resource, entries_named};
use crate::disk::paths;
use crate::mask;
use crate::memo::Memo;
use crate::model::{Object, SkipReason};
use crate::source::build::Tools;
use crate::source::build::checkout::{Checkout, Found, join};
use crate::source::build::derived::embedded;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::listed::PATCH_LISTS;

/// Far more than any repository nests.
const MOST_DEPTH: usize = 100;

pub struct Follower {
    tools: Arc<Tools>,
    /// The user named the kustomization, and so allows whatever Kustomize does by default.
    is_trusted: bool,
    may_fetch: bool,
    layers: Memo<(PathBuf, PathBuf), Arc<Layer>>,
}

impl Follower {
    pub fn new(tools: Arc<Tools>, is_trusted: bool, may_fetch: bool) -> Self {
        Self { tools, is_trusted, may_fetch: may_fetch || is_trusted, layers: Memo::default() }
    }

    /// The kustomization in a folder, as it is written.
    pub fn folder(&self, folder: &Path, checkout: &Checkout) -> Arc<Layer> {
        self.folder_below(folder, checkout, &[])
    }

    /// The file and the document of the kustomization in a folder, for a root to edit.
    pub fn written(&self, folder: &Path, checkout: &Checkout) -> Result<(PathBuf, Option<Field>), Unbuilt> {
        let name = checkout.kustomization_in(folder);
        let name = name.ok_or_else(|| {
            Unbuilt::broken(format!("{} has no kustomization", self.tools.workspace.name(folder)))
        })?;
        let file = match checkout.locate(folder, name)? {
            Found::File(file) if file.starts_with(&checkout.top) || file.starts_with(folder) => file,
            _ => return Err(Unbuilt::outside(name)),
        };
        let whole = || self.tools.workspace.whole(&file);
        self.tools
            .workspace
            .read(&file)
            .map_err(|why| Unbuilt::broken(format!("{name}: {why}")).at(whole()))?;
        let parsed = self.tools.workspace.parse(&file);
        match parsed.fault() {
            Some((message, site)) => Err(Unbuilt::broken(message).at(site)),
            None => Ok((file, parsed.documents.first().map(Field::root))),
        }
    }

    /// A kustomization that a root has edited or generated.
    pub fn edited(
        &self,
        folder: &Path,
        file: Option<PathBuf>,
        document: Field,
        checkout: &Checkout,
    ) -> Arc<Layer> {
        self.follow(Layer::new(folder, file, Some(document)), checkout, &[])
    }

    /// `above` are the folders that include this one.
    fn folder_below(&self, folder: &Path, checkout: &Checkout, above: &[&Path]) -> Arc<Layer> {
        let follow = || match self.written(folder, checkout) {
            Ok((file, document)) => self.follow(Layer::new(folder, Some(file), document), checkout, above),
            Err(fault) => {
                let file = checkout.kustomization_in(folder).map(|name| folder.join(name));
                Arc::new(Layer { faults: vec![fault], ..Layer::new(folder, file, None) })
            }
        };
        if checkout.is_artifact() {
            follow()
        } else {
            self.layers.get_or((folder.to_owned(), checkout.top.clone()), follow)
        }
    }

    fn follow(&self, layer: Layer, checkout: &Checkout, above: &[&Path]) -> Arc<Layer> {
        let folder = layer.folder.clone();
        let mut walk = Walk { follower: self, checkout, above: [above, &[&folder]].concat(), layer };
        walk.all();
        Arc::new(walk.layer)
    }
}

struct Walk<'a> {
    follower: &'a Follower,
    checkout: &'a Checkout,
    above: Vec<&'a Path>,
    layer: Layer,
}

impl Walk<'_> {
    fn all(&mut self) {
        for entry in
            ["resources", "bases"].into_iter().flat_map(|key| self.layer.items(key)).collect::<Vec<_>>()
        {
            let resource = self.resource(&entry);
            self.layer.resources.extend(resource);
        }
        for entry in self.layer.items("components") {
            match self.resource(&entry) {
                Some(Resource::Layer(component)) => self.layer.components.push(component),
                Some(Resource::File(_)) => self.fail(&entry, Unbuilt::broken("a component must be a folder")),
                None => {}
            }
        }
        for entry in ["generators", "transformers", "validators"]
            .into_iter()
            .flat_map(|key| self.layer.items(key))
            .collect::<Vec<_>>()
        {
            self.configurations(&entry).iter().for_each(|document| self.built_in(&Field::root(document)));
        }
        let Some(document) = self.layer.document.clone() else { return };
        for key in ["crds", "configurations", "replacements"].into_iter().chain(PATCH_LISTS) {
            self.layer.items(key).iter().for_each(|entry| self.file_or_inline(entry));
        }
        entries_named(&document, "openapi").for_each(|openapi| self.file_or_inline(&openapi));
        for key in ["configMapGenerator", "secretGenerator"] {
            self.layer.items(key).iter().for_each(|generator| self.generator(generator));
        }
        for chart in self.layer.items("helmCharts") {
            let files = chart.get("valuesFile").into_iter().chain(chart.items("additionalValuesFiles"));
            files.filter(|file| !file.scalar().is_empty()).for_each(|file| self.file(&file, file.scalar()));
        }
        for entry in self.layer.items("helmChartInflationGenerator") {
            self.fail(
                &entry,
                Unbuilt::lacks(
                    SkipReason::Unsupported,
                    "`helmChartInflationGenerator` is not supported",
                    "use `helmCharts`",
                ),
            );
        }
    }

    /// A file, or a folder with a kustomization.
    fn resource(&mut self, entry: &Field) -> Option<Resource> {
        let reference = entry.scalar();
        let folder = match self.find(entry, reference)? {
            Found::File(file) => return Some(Resource::File(self.add_file(reference, file))),
            Found::Folder(folder) => folder,
        };
        if self.above.contains(&folder.as_path()) {
            self.fail(
                entry,
                Unbuilt::broken(format!("the kustomization includes itself through `{reference}`")),
            );
        } else if self.above.len() > MOST_DEPTH {
            self.fail(
                entry,
                Unbuilt::broken(format!("kustomizations are nested deeper than the limit of {MOST_DEPTH}")),
            );
        } else if self.checkout.kustomization_in(&folder).is_none() {
            self.fail(entry, Unbuilt::broken(format!("`{reference}` is a folder with no kustomization")));
        } else {
            self.redirect(reference, &folder);
            return Some(Resource::Layer(self.follower.folder_below(&folder, self.checkout, &self.above)));
        }
        None
    }

    /// The documents that an entry of `generators` or `transformers` holds or names.
    fn configurations(&mut self, entry: &Field) -> Vec<Arc<Object>> {
        if is_inline(entry.scalar()) {
            return embedded(entry).documents;
        }
        let files: Vec<PathBuf> = match self.resource(entry) {
            Some(Resource::File(path)) => Vec::from_iter(self.layer.files.get(&path).cloned()),
            Some(Resource::Layer(layer)) => {
                self.layer.configurations.push(layer.clone());
                let files = layer
                    .family()
                    .into_iter()
                    .flat_map(|it| it.resources.iter().map(move |resource| (it, resource)));
                files
                    .filter_map(|(it, resource)| {
                        if let Resource::File(path) = resource { it.files.get(path).cloned() } else { None }
                    })
                    .collect()
            }
            None => Vec::new(),
        };
        files.iter().flat_map(|file| self.follower.tools.workspace.parse(file).documents.clone()).collect()
    }

    /// Its paths start at the kustomization that uses it.
    fn built_in(&mut self, config: &Field) {
        let object = &config.object;
        if object.api_version != "builtin" || object.kind == "HelmChartInflationGenerator" {
            return self.fail(
                config,
                Unbuilt::unsupported(format!("it needs the Kustomize plugin {}", object.kind)),
            );
        }
        // The annotations and namespace transformers have a `path` too, but deeper.
        for key in ["path", "targetFilePath"] {
            entries_named(config, key).for_each(|path| self.file_or_inline(&path));
        }
        for list in entries_named(config, "paths").chain(entries_named(config, "replacements")) {
            list.children().for_each(|entry| self.file_or_inline(&entry));
        }
        self.generator(config);
    }

    fn generator(&mut self, generator: &Field) {
        let items = |key| entries_named(generator, key).flat_map(|list| list.children().collect::<Vec<_>>());
        for entry in items("files") {
            self.file(&entry, entry.scalar().split_once('=').map_or(entry.scalar(), |(_, path)| path));
        }
        items("envs")
            .chain(entries_named(generator, "env"))
            .for_each(|entry| self.file(&entry, entry.scalar()));
        // Kustomize's own error names no line, and quotes every literal.
        for literal in items("literals").filter(|literal| literal.scalar().find('=').is_none_or(|at| at == 0))
        {
            self.fail(
                &literal,
                Unbuilt::broken("an item in the `literals` of a generator is invalid, expected key=value"),
            );
        }
    }

    /// A path, a map with a `path`, or the content itself.
    fn file_or_inline(&mut self, entry: &Field) {
        let paths =
            entry.node().is_scalar().then(|| entry.clone()).into_iter().chain(entries_named(entry, "path"));
        for path in paths.filter(|path| !path.scalar().is_empty() && !is_inline(path.scalar())) {
            self.file(&path, path.scalar());
        }
    }

    fn file(&mut self, entry: &Field, reference: &str) {
        match self.find(entry, reference) {
            Some(Found::File(file)) => drop(self.add_file(reference, file)),
            Some(Found::Folder(_)) => {
                self.fail(entry, Unbuilt::broken(format!("`{reference}` is a folder, not a file")))
            }
            None => {}
        }
    }

    fn add_file(&mut self, reference: &str, file: PathBuf) -> PathBuf {
        let path = join(&self.layer.folder, reference);
        self.redirect(reference, &path);
        self.layer.files.insert(path.clone(), file);
        path
    }

    /// The scratch tree has no links, and nothing above what the build reads.
    fn redirect(&mut self, reference: &str, target: &Path) {
        let direct = paths::relative(target, &self.layer.folder);
        if paths::tidy(Path::new(reference), |_| false) != Path::new(&direct) {
            self.layer.redirects.insert(reference.to_owned(), direct);
        }
    }

    /// None if it is remote, or has been recorded as a fault.
    fn find(&mut self, entry: &Field, reference: &str) -> Option<Found> {
        static URL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i-u)^(git::|gh:|github\.com[/:]|[a-z][a-z0-9+]*://|[a-z][a-z0-9-]*@[\w.-]+[:/])")
                .expect("a test matches it")
        });
        if (reference.contains([':', '@']) || reference.to_lowercase().starts_with("github.com"))
            && URL.is_match(reference)
        {
            self.layer.is_online = true;
            if !self.follower.may_fetch {
                let message = format!("it needs {}, which is remote", mask::error(reference));
                self.fail(
                    entry,
                    Unbuilt::lacks(SkipReason::RemoteInput, message, "pass --fetch to have it downloaded"),
                );
            }
            return None;
        }
        // What Kustomize allows by default: a base anywhere, and a file below the kustomization that names it.
        let is_unbounded = self.follower.is_trusted || !self.checkout.is_git;
        let is_allowed = |found: &Found| match found {
            _ if found.path().starts_with(&self.checkout.top) => true,
            Found::Folder(_) => is_unbounded,
            Found::File(file) => is_unbounded && file.starts_with(&self.layer.folder),
        };
        let found = self.checkout.locate(&self.layer.folder, reference);
        let found = found
            .and_then(|found| if is_allowed(&found) { Ok(found) } else { Err(Unbuilt::outside(reference)) });
        found.map_err(|fault| self.fail(entry, fault)).ok()
    }

    fn fail(&mut self, entry: &Field, fault: Unbuilt) {
        // What is no path may be a value in the wrong place, and so a secret.
        let path = entry.scalar().split_once('=').map_or(entry.scalar(), |(_, path)| path);
        let is_path = path.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c))
            && (path == entry.scalar() || path.contains('.'));
        let message = if is_path {
            fault.message
        } else {
            fault
                .message
                .replace(&format!("`{path}`"), "this entry")
                .replace(&format!("`{}`", entry.scalar()), "this entry")
        };
        self.layer.faults.push(Unbuilt { message, ..fault }.at(entry.site()));
    }
}

pub(super) fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.trim_start().starts_with('{')
}
