//! A Kubernetes object: a node of a tree, with its identity and where it came from.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::pod_spec_diff::PodSpecDiff;
use super::{Origin, Pod, RootKind, Source, WorkloadKinds, is_built_in_group, is_cluster_scoped};
use crate::document::{Node, NodeId, Patch, Provenance, Tree};
use crate::mask::Mask;

#[derive(Debug)]
pub struct Object {
    pub tree: Arc<Tree>,
    /// Not the tree's root for an item of a List.
    pub root: NodeId,
    pub source: Arc<Source>,
    pub api_version: String,
    pub kind: String,
    /// `metadata.name`, else the `generateName` prefix, else empty.
    pub name: String,
    /// As written, or as `-n` filled it in.
    pub namespace: Option<String>,
    pub pods: Vec<Pod>,
    /// A patch, or a workload that an operator completes: a missing field proves nothing.
    pub is_fragment: bool,
    /// False for an object that only serves as evidence about others.
    pub is_reported: bool,
    /// Set by a live scan, which drops the owners in between. For other objects [`super::Owners`] works it out.
    pub made_from: Option<MadeFrom>,
    /// For a config embedded in a ConfigMap: that ConfigMap, and the value that holds the config.
    pub holder: Option<(Arc<Object>, NodeId)>,
    mask: OnceLock<Box<Mask>>,
}

/// The `ownerReferences` entry with `controller: true`.
#[derive(Clone, Copy, Debug)]
pub struct Controller<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub uid: &'a str,
}

/// The pod template of a workload that is judged in place of its ReplicaSets, Jobs and Pods.
#[derive(Debug)]
pub struct Template {
    pub owner: Arc<Object>,
    pub diff: PodSpecDiff,
    /// Of its pod spec.
    pub digest: u64,
    pub(super) has_exact_copy: AtomicBool,
}

impl Template {
    /// Whether some Pod runs just what the template says. A live scan keeps no such Pod.
    pub fn has_exact_copy(&self) -> bool {
        self.has_exact_copy.load(Ordering::Relaxed)
    }

    pub fn note_exact_copy(&self) {
        self.has_exact_copy.store(true, Ordering::Relaxed);
    }
}

/// How a ReplicaSet, Job or Pod relates to the template above it.
#[derive(Clone, Debug)]
pub struct MadeFrom {
    pub template: Arc<Template>,
    pub revision: Revision,
    /// Of its own pod spec, to compare with the template's.
    pub digest: u64,
}

impl MadeFrom {
    /// Whether it runs, or will run, something that the template does not say.
    pub fn differs(&self) -> bool {
        self.revision != Revision::Retired && self.digest != self.template.digest
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Revision {
    /// Made from the template as it is now.
    Current,
    Older,
    Unknown,
    /// Not current, and it runs no longer.
    Retired,
}

/// A key for this very object: two objects can have the same kind, namespace and name.
pub fn address(object: &Arc<Object>) -> usize {
    Arc::as_ptr(object).addr()
}

impl Object {
    /// `api_version` and `kind` are given, because the items of a typed list take them from the list.
    pub fn new(
        tree: Arc<Tree>,
        root: NodeId,
        (api_version, kind): (&str, &str),
        source: Arc<Source>,
        workloads: &WorkloadKinds,
    ) -> Self {
        let node = tree.node(root);
        let metadata =
            |key: &str| node.at(&["metadata", key]).map(Node::scalar).filter(|text| !text.is_empty());
        let (pods, is_fragment) = workloads.pods(api_version, kind, node);
        Self {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            name: metadata("name").or_else(|| metadata("generateName")).unwrap_or_default().to_owned(),
            namespace: metadata("namespace").map(str::to_owned),
            pods,
            is_fragment,
            is_reported: true,
            made_from: None,
            holder: None,
            mask: OnceLock::new(),
            tree,
            root,
            source,
        }
    }

    /// Any document as it is written, such as a patch, a kustomization or a values file. No rule sees it.
    pub fn untyped(tree: Arc<Tree>, root: NodeId, source: &Arc<Source>) -> Self {
        let text = |key: &str| tree.node(root).str_at(&[key]).unwrap_or_default();
        let (api_version, kind) = (text("apiVersion"), text("kind"));
        Self::new(tree.clone(), root, (api_version, kind), source.clone(), &WorkloadKinds::NONE)
    }

    /// The same object in a tree of its own, as [`Node::copy_with`] makes it.
    pub fn copy_with(&self, patch: &Patch<'_>) -> (Self, Vec<Provenance>) {
        let (tree, provenance) = self.node().copy_with(patch);
        let moved = |old: NodeId| provenance.iter().position(|it| it.original == old).unwrap_or(0) as NodeId;
        let pods =
            self.pods.iter().map(|pod| Pod { spec: moved(pod.spec), metadata: pod.metadata.map(moved) });
        let copy = Self {
            tree: Arc::new(tree),
            root: 0,
            source: self.source.clone(),
            api_version: self.api_version.clone(),
            kind: self.kind.clone(),
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            pods: pods.collect(),
            holder: self.holder.clone(),
            made_from: self.made_from.clone(),
            mask: OnceLock::new(),
            ..*self
        };
        (copy, provenance)
    }

    #[inline]
    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.root)
    }

    /// What must not be printed of this object.
    pub fn mask(&self) -> &Mask {
        self.mask.get_or_init(|| Box::new(Mask::new(&self.tree, self.root, self.source.secret_values())))
    }

    pub fn group(&self) -> &str {
        super::kinds::group_of(&self.api_version)
    }

    pub fn is_workload(&self) -> bool {
        !self.pods.is_empty()
    }

    pub fn is_cluster_scoped(&self) -> bool {
        is_cluster_scoped(&self.kind) && is_built_in_group(self.group())
    }

    pub fn is_secret(&self) -> bool {
        self.kind == "Secret" && self.group().is_empty()
    }

    /// The kind of root that it declares. An ApplicationSet declares Applications.
    pub fn declared_root(&self) -> Option<RootKind> {
        match (self.kind.as_str(), self.group()) {
            ("Kustomization", "kustomize.toolkit.fluxcd.io") => Some(RootKind::FluxKustomization),
            ("HelmRelease", "helm.toolkit.fluxcd.io") => Some(RootKind::HelmRelease),
            ("Application" | "ApplicationSet", "argoproj.io") => Some(RootKind::Application),
            _ => None,
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.source.origin, Origin::Cluster)
    }

    /// No operator completes a built-in kind, so such a fragment is a patch.
    pub fn is_built_in_fragment(&self) -> bool {
        self.is_fragment && is_built_in_group(self.group())
    }

    pub fn uid(&self) -> Option<&str> {
        self.node().str_at(&["metadata", "uid"]).filter(|uid| !uid.is_empty())
    }

    /// The manifest that a client-side `kubectl apply` has recorded, as JSON.
    pub fn last_applied(&self) -> Option<&str> {
        self.node().str_at(&["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"])
    }

    pub fn is_being_deleted(&self) -> bool {
        self.node().at(&["metadata", "deletionTimestamp"]).is_some()
    }

    /// Whether they share a namespace or, where one of them names none, a unit.
    pub fn is_beside(&self, other: &Self) -> bool {
        match (&self.namespace, &other.namespace) {
            (Some(a), Some(b)) => a == b,
            _ => self.source.unit == other.source.unit,
        }
    }

    /// The first pod spec, which for most workloads is the only one.
    pub fn pod_spec(&self) -> Option<Node<'_>> {
        Some(self.tree.node(self.pods.first()?.spec))
    }

    pub fn controller(&self) -> Option<Controller<'_>> {
        let mut owners = self.node().at(&["metadata", "ownerReferences"])?.children();
        let owner = owners.find(|owner| owner.get("controller").and_then(Node::as_bool) == Some(true))?;
        let field = |key: &str| owner.str_at(&[key]).unwrap_or_default();
        Some(Controller { kind: field("kind"), name: field("name"), uid: field("uid") })
    }

    /// The `labels` map of each pod template that has one.
    pub fn pod_labels(&self) -> impl Iterator<Item = Option<Node<'_>>> {
        self.pods.iter().map(|pod| self.tree.node(pod.metadata?).get("labels"))
    }
}

/// `Deployment demo/shop`
impl std::fmt::Display for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.kind)?;
        match &self.namespace {
            _ if self.name.is_empty() => Ok(()),
            Some(namespace) => write!(f, " {namespace}/{}", self.name),
            None => write!(f, " {}", self.name),
        }
    }
}
