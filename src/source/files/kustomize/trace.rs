//! Finds a field of Kustomize's output in the base or patch that gave it.

use std::sync::OnceLock;

use super::layers::{self, Layer};
use crate::disk::InputPath;
use crate::document::{Flags, Kind, Node, Span};
use crate::model::{Location, SourceMap, mark};
use crate::source::files::layout::kustomization_in;

/// The keys by which Kubernetes merges the items of its lists.
const MERGE_KEYS: [&str; 7] =
    ["mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"];

#[derive(Debug)]
pub(super) struct Origins {
    folder: InputPath,
    layers: OnceLock<Vec<Layer>>,
}

impl Origins {
    pub fn new(folder: InputPath) -> Self {
        Self { folder, layers: OnceLock::new() }
    }

    fn find(&self, object: &Built<'_>, field: Option<Node<'_>>) -> Option<Location> {
        let layers = self.layers.get_or_init(|| layers::collect(&self.folder));
        let base = base_of(object, layers)?;
        let unplaced = Location { file: base.file.clone(), place: None };
        let Some(field) = field else { return Some(unplaced) };
        let mut path: Vec<Node<'_>> =
            field.ancestors().take_while(|node| node.id() != object.root.id()).collect();
        path.reverse();
        let patches = layers.iter().filter(|layer| layer.is_patch && applies(layer, base, object));
        let stated: Vec<_> = std::iter::once(base)
            .chain(patches)
            .filter_map(|layer| Some((layer, state(layer, &path)?)))
            .collect();
        // For a scalar the last layer wins. A map or list that several layers add to is shown in the first.
        let found = if field.is_scalar() {
            stated
                .iter()
                .rfind(|(_, node)| node.scalar() == field.scalar() || node.spelling() == field.scalar())
        } else {
            stated.first()
        };
        let Some((layer, node)) = found.filter(|_| !field.flags().has(Flags::CONCEALED)) else {
            return Some(unplaced);
        };
        // A Secret's neighbouring lines are not for a report.
        let text = node.tree().text().filter(|_| layer.has_lines && object.kind != "Secret");
        Some(Location { file: layer.file.clone(), place: text.map(|text| (text.clone(), mark(*node))) })
    }
}

impl SourceMap for Origins {
    /// Kustomize leaves a Secret that is marked `local-config` out of its output.
    fn input_texts(&self) -> Vec<std::sync::Arc<crate::document::Text>> {
        let layers = self.layers.get_or_init(|| layers::collect(&self.folder));
        let secrets = layers.iter().filter(|layer| layer.kind == "Secret");
        let mut texts: Vec<_> = secrets.filter_map(|layer| layer.node().tree().text().cloned()).collect();
        texts.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
        texts
    }

    /// A field that is generated, remote or not found is placed in the kustomization file.
    fn locate(&self, _: Option<Span>, object: Option<Node<'_>>, field: Option<Node<'_>>) -> Option<Location> {
        object.and_then(|root| self.find(&Built::new(root), field)).or_else(|| {
            Some(self.folder.join(self.folder.absolute().and_then(kustomization_in).unwrap_or(".")).into())
        })
    }
}

/// An object of the output.
struct Built<'a> {
    root: Node<'a>,
    kind: &'a str,
    name: &'a str,
    namespace: Option<&'a str>,
}

impl<'a> Built<'a> {
    fn new(root: Node<'a>) -> Self {
        let metadata = |key| root.str_at(&["metadata", key]);
        let name = metadata("name").or_else(|| metadata("generateName")).unwrap_or_default();
        Self {
            root,
            kind: root.str_at(&["kind"]).unwrap_or_default(),
            name,
            namespace: metadata("namespace"),
        }
    }
}

/// The built name may have gained a prefix and a suffix, so this is the base with the longest name inside it, unless
/// two bases tie.
fn base_of<'a>(object: &Built<'_>, layers: &'a [Layer]) -> Option<&'a Layer> {
    let rank = |layer: &Layer| (layer.name.len(), Some(layer.namespace.as_str()) == object.namespace);
    let bases = layers
        .iter()
        .filter(|layer| !layer.is_patch && layer.kind == object.kind && object.name.contains(&layer.name));
    let best = bases.clone().max_by_key(|layer| rank(layer))?;
    (bases.filter(|layer| rank(layer) == rank(best)).count() == 1).then_some(best)
}

/// A target's name is a regular expression, and may hold some of the prefixes and suffixes.
fn applies(patch: &Layer, base: &Layer, object: &Built<'_>) -> bool {
    let matches_pattern = || {
        regex::Regex::new(&format!("^(?:{})$", patch.name))
            .is_ok_and(|pattern| pattern.is_match(&base.name) || pattern.is_match(object.name))
    };
    (patch.kind.is_empty() || patch.kind == object.kind)
        && (patch.name.is_empty()
            || patch.name.contains(&base.name) && object.name.contains(&patch.name)
            || patch.name.contains(['*', '+', '|', '[']) && matches_pattern())
}

/// What a layer says at the end of a path in the output.
fn state<'a>(layer: &'a Layer, path: &[Node<'_>]) -> Option<Node<'a>> {
    if layer.node().kind() != Kind::List {
        return descend(layer.node(), path);
    }
    let operations = layer.node().children().filter_map(|operation| {
        let steps: Vec<&str> = operation.str_at(&["path"])?.split('/').skip(1).collect();
        let (above, below) = path.split_at_checked(steps.len())?;
        let value = operation.get("value")?;
        let is_item = above.last()?.parent()?.kind() == Kind::List;
        let is_there = steps.iter().zip(above).all(|(step, node)| is_step(step, *node));
        (is_there && (!is_item || is_same_item(value, *above.last()?))).then(|| descend(value, below))?
    });
    operations.last()
}

/// Whether a step of a JSON pointer leads to the node.
fn is_step(step: &str, node: Node<'_>) -> bool {
    match node.parent().filter(|parent| parent.kind() == Kind::List) {
        Some(list) => {
            step == "-"
                || step.parse().ok() == list.written_children().position(|item| item.id() == node.id())
        }
        None => step.replace("~1", "/").replace("~0", "~") == node.key(),
    }
}

fn descend<'a>(from: Node<'a>, path: &[Node<'_>]) -> Option<Node<'a>> {
    path.iter().try_fold(from, |here, wanted| match here.kind() {
        Kind::List => {
            let mut same = here.children().filter(|item| is_same_item(*item, *wanted));
            same.next().filter(|_| same.next().is_none())
        }
        _ => here.get(wanted.key()),
    })
}

fn is_same_item(stated: Node<'_>, built: Node<'_>) -> bool {
    match MERGE_KEYS.iter().find_map(|key| stated.get(key).zip(built.get(key))) {
        Some((stated, built)) if stated.is_scalar() => stated.scalar() == built.scalar(),
        _ => stated.to_json() == built.to_json(),
    }
}
