//! The local resources and patches of a kustomization, in the order in which they take effect.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::patches::{patch_entries, patch_path};
use crate::disk::InputPath;
use crate::document::{Kind, Node, NodeId, Tree};
use crate::source::files::layout::kustomization_in;
use crate::source::files::{embedded, load};

/// One object, strategic merge patch or JSON patch.
#[derive(Debug)]
pub(super) struct Layer {
    pub file: InputPath,
    tree: Arc<Tree>,
    root: NodeId,
    pub is_patch: bool,
    /// False for an inline patch whose text had to be decoded.
    pub has_lines: bool,
    /// Of the objects that it applies to; empty for any.
    pub kind: String,
    pub name: String,
    pub namespace: String,
}

impl Layer {
    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.root)
    }
}

#[derive(Default)]
struct Collector {
    layers: Vec<Layer>,
    seen: FxHashSet<PathBuf>,
    kustomizations: Vec<(InputPath, Tree)>,
}

pub(super) fn collect(folder: &InputPath) -> Vec<Layer> {
    let mut collector = Collector::default();
    collector.resource(folder);
    collector.layers
}

/// The folder's kustomization file and the local ones that it includes, bases first.
pub(super) fn kustomizations(folder: &InputPath) -> Vec<(InputPath, Tree)> {
    let mut collector = Collector::default();
    collector.resource(folder);
    collector.kustomizations
}

impl Collector {
    fn resource(&mut self, path: &InputPath) {
        let Some(target) = path.absolute().and_then(|path| path.canonicalize().ok()) else { return };
        if !self.seen.insert(target.clone()) {
            return;
        }
        let Some(file) = kustomization_in(&target).map(|name| path.join(name)) else {
            return self.add(path, documents(path), None, true);
        };
        for tree in documents(&file) {
            let lists =
                ["bases", "resources", "components"].into_iter().filter_map(|key| tree.root().get(key));
            lists
                .flat_map(Node::children)
                .filter_map(Node::as_str)
                .for_each(|inner| self.resource(&path.join(inner)));
            patch_entries(tree.root()).for_each(|entry| self.patch(entry, path, &file));
            self.kustomizations.push((file.clone(), tree));
        }
    }

    fn patch(&mut self, entry: Node<'_>, folder: &InputPath, kustomization: &InputPath) {
        if let Some(file) = patch_path(entry).map(|path| folder.join(path)) {
            return self.add(&file, documents(&file), Some(entry), true);
        }
        let inline = entry.get("patch").unwrap_or(entry);
        let trees = embedded::trees(inline);
        let has_lines = trees.iter().all(|tree| tree.shares_text_with(inline.tree()));
        self.add(kustomization, trees, Some(entry), has_lines);
    }

    fn add(&mut self, file: &InputPath, trees: Vec<Tree>, patch_entry: Option<Node<'_>>, has_lines: bool) {
        let target = patch_entry.and_then(|entry| entry.get("target"));
        for tree in trees.into_iter().map(Arc::new) {
            let items = tree.root().get("items").filter(|items| items.kind() == Kind::List);
            for root in items.map_or_else(|| vec![tree.root()], |items| items.children().collect()) {
                let field = |in_target: &str, own: &[&str]| {
                    target
                        .map_or_else(|| root.str_at(own), |target| target.str_at(&[in_target]))
                        .unwrap_or_default()
                        .to_owned()
                };
                self.layers.push(Layer {
                    file: file.clone(),
                    tree: tree.clone(),
                    root: root.id(),
                    is_patch: patch_entry.is_some(),
                    has_lines,
                    kind: field("kind", &["kind"]),
                    name: field("name", &["metadata", "name"]),
                    namespace: field("namespace", &["metadata", "namespace"]),
                });
            }
        }
    }
}

fn documents(file: &InputPath) -> Vec<Tree> {
    file.absolute().map(load::documents).unwrap_or_default()
}
