//! The objects that no change rule judges, because what was read is not what gets applied.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::difference::is_rewritten;
use super::pairing::{Pair, kind_and_name};
use super::place::path_of;
use super::snapshot::Snapshot;
use crate::document::Node;
use crate::model::Object;
use crate::model::sync_policy::has_mark;

/// The settings by which a kustomization changes the identity or the selector of all its objects.
const NAMING_KEYS: [&str; 5] = ["namespace", "namePrefix", "nameSuffix", "commonLabels", "labels"];

/// A fragment, a hook, or an object that Flux is told to leave alone.
pub(super) fn is_not_applied(object: &Object) -> bool {
    let node = object.node();
    let is_hook = |key| node.at(&["metadata", "annotations", key]).is_some();
    is_fragment(object)
        || is_hook("helm.sh/hook")
        || is_hook("argocd.argoproj.io/hook")
        || has_mark(node, "kustomize.toolkit.fluxcd.io/reconcile", "disabled")
        || has_mark(node, "kustomize.toolkit.fluxcd.io/ssa", "Ignore")
}

/// Flux creates such an object, and never updates it.
pub(super) fn is_only_created(object: &Object) -> bool {
    has_mark(object.node(), "kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent")
}

/// It lacks a field without which the server would refuse it, so a patch must supply that.
fn is_fragment(object: &Object) -> bool {
    let (node, lacks) = (object.node(), |path: &[&str]| object.node().at(path).is_none());
    object.is_built_in_fragment() && !object.is_live()
        || object.source.context.is_patch
        || match kind_and_name(object) {
            ("", "Service", _) => {
                lacks(&["spec", "ports"])
                    && node.str_at(&["spec", "clusterIP"]) != Some("None")
                    && node.str_at(&["spec", "type"]) != Some("ExternalName")
            }
            ("", "PersistentVolumeClaim", _) => {
                lacks(&["spec", "accessModes"]) || lacks(&["spec", "resources", "requests", "storage"])
            }
            ("", "PersistentVolume", _) => lacks(&["spec", "accessModes"]) || lacks(&["spec", "capacity"]),
            ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding", _) => {
                lacks(&["roleRef", "kind"])
            }
            ("storage.k8s.io", "StorageClass", _) => lacks(&["provisioner"]),
            ("apiextensions.k8s.io", "CustomResourceDefinition", _) => {
                lacks(&["spec", "group"]) || lacks(&["spec", "names"])
            }
            _ => false,
        }
}

/// What kustomizations that were not built would do to the files as they lie.
pub(super) struct Patches<'a> {
    /// Each with its folder, which ends in `/` or is empty.
    kustomizations: Vec<(String, &'a Object)>,
    /// The folders of those whose names or labels the change alters.
    renaming: Vec<String>,
    /// The kind and name of each fragment that the change adds or alters.
    fragments: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Patches<'a> {
    pub fn new(sides: [&'a Snapshot; 2], pairs: &[Pair<'a>]) -> Self {
        let [old, new] = sides.map(|side| {
            side.kustomizations.iter().map(|object| (folder_of(object), &**object)).collect::<Vec<_>>()
        });
        let naming = |object: &Object| NAMING_KEYS.map(|key| object.node().get(key).map(Node::to_json));
        let is_altered = |(folder, own): &&(String, &Object)| {
            old.iter().any(|(other_folder, other)| other_folder == folder && naming(other) != naming(own))
        };
        let unchanged = pairs.iter().filter(|[old, new]| is_fragment(new) && !is_rewritten(old, new));
        let unchanged: FxHashSet<_> = unchanged.map(|[_, new]| Arc::as_ptr(new)).collect();
        let fragments =
            sides[1].objects.iter().filter(|it| is_fragment(it) && !unchanged.contains(&Arc::as_ptr(it)));
        Self {
            renaming: new.iter().filter(is_altered).map(|(folder, _)| folder.clone()).collect(),
            fragments: fragments.map(|it| (it.kind.as_str(), it.name.as_str())).collect(),
            kustomizations: [old, new].concat(),
        }
    }

    pub fn may_rename(&self, object: &Object) -> bool {
        self.renaming.iter().any(|folder| lies_below(object, folder))
    }

    pub fn may_change(&self, object: &Object) -> bool {
        let is_target = |target: Node<'_>| {
            // A name is a regular expression there.
            let fits = |name: &str| name == object.name || name.contains(['*', '|', '+', '[']);
            target.str_at(&["kind"]) == Some(&object.kind) && target.str_at(&["name"]).is_none_or(fits)
        };
        let has_patch = |kustomization: &Object| {
            let lists =
                ["patches", "patchesJson6902"].into_iter().filter_map(|key| kustomization.node().get(key));
            lists.flat_map(Node::children).filter_map(|patch| patch.get("target")).any(is_target)
        };
        object.source.build.is_none()
            && (self.may_rename(object)
                || self.fragments.contains(&(object.kind.as_str(), object.name.as_str()))
                || self.kustomizations.iter().any(|(folder, it)| lies_below(object, folder) && has_patch(it)))
    }

    pub fn has_kustomization_above(&self, object: &Object) -> bool {
        self.kustomizations.iter().any(|(folder, _)| lies_below(object, folder))
    }
}

fn folder_of(kustomization: &Object) -> String {
    let mut path = path_of(&kustomization.source.path);
    path.truncate(path.rfind('/').map_or(0, |at| at + 1));
    path
}

fn lies_below(object: &Object, folder: &str) -> bool {
    object.source.build.is_none()
        && object.source.path.in_repository().is_some_and(|it| it.starts_with(folder))
}
