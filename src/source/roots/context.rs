//! What the roots of one scan share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::repository::Repository;
use super::scope::Scope;
use crate::memo::Memo;
use crate::model::{Object, is_built_in_group};
use crate::source::build::Tools;
use crate::source::build::checkout::Checkout;
use crate::source::build::helm::{Capabilities, Library, Values};
use crate::source::build::kustomize::{Follower, Layer};
use crate::source::files::Options;

pub(super) struct Context<'a> {
    pub options: &'a Options<'a>,
    pub tools: Arc<Tools>,
    pub scope: &'a Scope,
    pub library: Library,
    pub follower: Follower,
    pub capabilities: Capabilities,
    /// From the command line, for the charts that are named.
    pub values: Vec<Values>,
    /// Every URL that a declaration in the input names as its source.
    urls: Vec<String>,
    checkouts: Memo<PathBuf, Arc<Checkout>>,
    repositories: Memo<PathBuf, Arc<Repository>>,
}

impl<'a> Context<'a> {
    /// `objects` are those of all the files, as they lie.
    pub fn new<'o>(
        options: &'a Options<'a>,
        tools: Arc<Tools>,
        scope: &'a Scope,
        values: Vec<Values>,
        objects: impl Iterator<Item = &'o Arc<Object>> + Clone,
    ) -> Self {
        let may_fetch = options.fetch || options.request.fetch;
        let stated = options.request.api_versions.iter().chain(options.served_apis).cloned();
        let apis = Arc::new(objects.clone().flat_map(|object| custom_apis(object)).chain(stated).collect());
        let declares =
            |object: &&Arc<Object>| object.declared_root().is_some() || object.kind == "GitRepository";
        let fields = objects.filter(declares).flat_map(|object| object.node().written_descendants());
        Self {
            library: Library::new(tools.clone(), options.all_chart_folders().collect(), may_fetch),
            follower: Follower::new(tools.clone(), false, may_fetch),
            capabilities: Capabilities { version: options.kube_version, apis },
            urls: fields
                .filter(|it| matches!(it.key(), "url" | "repoURL"))
                .map(|it| it.scalar().to_owned())
                .collect(),
            options,
            tools,
            scope,
            values,
            checkouts: Memo::default(),
            repositories: Memo::default(),
        }
    }

    /// The one that holds the file.
    pub fn checkout(&self, file: &Path) -> Arc<Checkout> {
        let top = self
            .options
            .request
            .working_folder
            .repository_of(file)
            .map_or_else(|| self.tools.workspace.top_without_git(file), Path::to_owned);
        self.checkouts.get_or(top.clone(), || Checkout::new(&top))
    }

    pub fn repository(&self, file: &Path) -> Arc<Repository> {
        let checkout = self.checkout(file);
        self.repositories.get_or(checkout.top.clone(), || {
            Arc::new(Repository::new(checkout, self.urls.iter().map(String::as_str)))
        })
    }

    /// The kustomization in a folder, as it is written.
    pub fn layer(&self, folder: &Path) -> Arc<Layer> {
        self.follower.folder(folder, &self.checkout(&folder.join("kustomization.yaml")))
    }
}

/// A cluster serves what a definition in the input defines, and the kinds of the input's custom objects.
fn custom_apis(object: &Object) -> Vec<String> {
    let both = |api_version: &str, kind: &str| [api_version.to_owned(), format!("{api_version}/{kind}")];
    let is_plain = |api: &String| api.bytes().all(|it| it.is_ascii_alphanumeric() || b"./-".contains(&it));
    let mut apis = Vec::new();
    if !is_built_in_group(object.group()) {
        apis.extend(both(&object.api_version, &object.kind));
    } else if let Some(spec) = object.node().get("spec").filter(|_| object.kind == "CustomResourceDefinition")
    {
        let (group, kind) = (
            spec.str_at(&["group"]).unwrap_or_default(),
            spec.str_at(&["names", "kind"]).unwrap_or_default(),
        );
        let versions = spec.get("versions").into_iter().flat_map(|versions| versions.children());
        let served =
            versions.filter(|version| version.get("served").and_then(|it| it.as_bool()) != Some(false));
        apis.extend(
            served
                .filter_map(|it| it.str_at(&["name"]))
                .flat_map(|name| both(&format!("{group}/{name}"), kind)),
        );
    }
    apis.retain(is_plain);
    apis
}
