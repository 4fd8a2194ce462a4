//! What admission sets on every pod, and an object as it is with that.

use std::sync::Arc;

use super::object::Object;
use super::site::{Site, mark};
use super::source::Source;
use crate::document::{Kind, Node, NodeId, Patch, Provenance, Tree};

const STATIC_POD_FOLDER: &str = "etc/kubernetes/manifests";

/// A part of a pod spec.
#[derive(Debug)]
pub struct PodDefaults {
    tree: Tree,
    /// The config.
    pub source: Arc<Source>,
}

impl PodDefaults {
    /// `spec` is a node of the config.
    pub fn new(spec: Node<'_>, source: Arc<Source>) -> Self {
        Self { tree: spec.copy_with(&Patch::default()).0, source }
    }

    /// The place in the config of a node that was added to an object; 0 is the whole of the defaults.
    pub fn site(&self, node: NodeId) -> Site {
        Site { source: self.source.clone(), object: None, node: None, span: Some(mark(self.tree.node(node))) }
    }

    /// A copy of the object whose pod specs have the defaults. None if they would change nothing.
    pub fn apply(&self, object: &Object) -> Option<(Object, Vec<Provenance>)> {
        if !object.is_workload() || !awaits_admission(object) {
            return None;
        }
        let mut patch = Patch::default();
        for pod in &object.pods {
            find_missing(object.tree.node(pod.spec), self.tree.root(), &mut patch);
        }
        (!patch.additions.is_empty()).then(|| object.copy_with(&patch))
    }
}

/// A stored Pod has been through admission, and a static pod never goes. What a patch or an operator's pod spec leaves
/// out may be set elsewhere, and would then win.
fn awaits_admission(object: &Object) -> bool {
    let is_pod = object.kind == "Pod" && object.group().is_empty();
    !(object.is_live() || object.is_fragment || is_pod && (object.uid().is_some() || is_static(object)))
}

fn is_static(pod: &Object) -> bool {
    let annotation = |key: &str| pod.node().str_at(&["metadata", "annotations", key]);
    let mut folders = pod.source.path.target().into_iter().flat_map(std::path::Path::ancestors);
    matches!(annotation("kubernetes.io/config.source"), Some("file" | "http"))
        || annotation("kubernetes.io/config.mirror").is_some()
        || folders.any(|folder| folder.ends_with(STATIC_POD_FOLDER))
}

/// Adds to the patch each default that `written` lacks.
fn find_missing<'d>(written: Node<'_>, defaults: Node<'d>, patch: &mut Patch<'d>) {
    for default in defaults.children() {
        match (written.kind(), defaults.kind()) {
            (Kind::Map, Kind::Map) => match written.get(default.key()) {
                Some(stated) => find_missing(stated, default, patch),
                None => patch.append(written, default),
            },
            // Items without names cannot be told apart, so there the pod's own list wins whole.
            (Kind::List, Kind::List) => {
                let is_stated = |wanted| written.children().any(|item| name(item) == Some(wanted));
                if name(default).is_some_and(|name| !is_stated(name)) {
                    patch.append(written, default);
                }
            }
            _ => {}
        }
    }
}

/// A resolver option may carry its value in its name, as in `ndots:2`.
fn name(item: Node<'_>) -> Option<&str> {
    item.str_at(&["name"])?.split(':').next()
}
