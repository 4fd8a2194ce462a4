//! What a base, a patch, a generator or a kustomization says about one field of the output.

use super::layer::Layer;
use crate::document::{Flags, Kind, Node, Span};
use crate::model::Site;
use crate::source::build::field::{Field, child, step_to};
use crate::source::build::workspace::Workspace;

/// The keys by which Kubernetes merges the items of its lists.
const MERGE_KEYS: [&str; 7] =
    ["mountPath", "devicePath", "containerPort", "port", "name", "ip", "topologyKey"];

pub(super) struct Statement {
    pub field: Field,
    /// False if it is only the nearest map or list above.
    pub is_exact: bool,
}

/// `path` leads from the top of the built object to the field.
pub(super) fn in_document(document: &Field, path: &[Node<'_>]) -> Statement {
    let mut here = document.node();
    for wanted in path {
        match if here.kind() == Kind::List { same_item(here, *wanted) } else { here.get(wanted.key()) } {
            Some(next) => here = next,
            None => return Statement { field: document.with(here), is_exact: false },
        }
    }
    Statement { field: document.with(here), is_exact: true }
}

/// A patch may have moved the item, and a transformer may have renamed what it refers to.
fn same_item<'a>(list: Node<'a>, built: Node<'_>) -> Option<Node<'a>> {
    let in_place = child(list, &step_to(built));
    let is_equal = |item: &Node<'_>| item.to_json() == built.to_json();
    let is_as_long =
        || built.parent().is_some_and(|other| other.children().count() == list.children().count());
    let mut same_key = list.children().filter(|item| has_same_key(*item, built) == Some(true));
    let (first, second) = (same_key.next(), same_key.next());
    match (first, second) {
        (Some(only), None) => Some(only),
        (Some(_), Some(_)) => in_place.filter(|item| has_same_key(*item, built) == Some(true)).or(first),
        _ => in_place.filter(is_equal).or_else(|| list.children().find(is_equal)).or_else(|| {
            let is_renamed = |item: &Node<'_>| {
                has_same_key(*item, built).is_none() || item.written_descendants().any(Node::is_placeholder)
            };
            in_place.filter(|item| is_as_long() && is_renamed(item))
        }),
    }
}

/// None if the items have no merge key.
fn has_same_key(stated: Node<'_>, built: Node<'_>) -> Option<bool> {
    let (stated, built) = MERGE_KEYS.iter().find_map(|key| stated.get(key).zip(built.get(key)))?;
    stated.is_scalar().then(|| stated.scalar() == built.scalar())
}

/// With `may_have_moved`, a later patch may have put an item into a list before the one that this patch counted to.
pub(super) fn in_patch(patch: &Field, path: &[Node<'_>], may_have_moved: bool) -> Option<Field> {
    let exact = |document: &Field, path| {
        Some(in_document(document, path)).filter(|it| it.is_exact).map(|it| it.field)
    };
    if patch.node().kind() != Kind::List {
        // These only say which object is meant.
        let is_header = matches!(path, [] | [_])
            && path.iter().all(|it| matches!(it.key(), "apiVersion" | "kind" | "metadata"))
            || matches!(path, [first, second] if first.has_key("metadata") && matches!(second.key(), "name" | "namespace"));
        return exact(patch, path).filter(|_| !is_header);
    }
    let operation = |operation: Field| {
        let steps: Vec<String> = operation
            .text("path")?
            .split('/')
            .skip(1)
            .map(|it| it.replace("~1", "/").replace("~0", "~"))
            .collect();
        let value = operation.get("value").filter(|_| operation.text("op") != Some("test"))?;
        let is_in_list = |node: &Node<'_>| node.parent().is_some_and(|parent| parent.kind() == Kind::List);
        let leads_there =
            |(step, node): (&String, &Node<'_>)| *step == step_to(*node) || step == "-" && is_in_list(node);
        let has_moved = || {
            let is_index =
                |(step, node): (&String, &Node<'_>)| is_in_list(node) && step.parse::<usize>().is_ok();
            let stated = path.get(steps.len()..).and_then(|below| exact(&value, below));
            steps.iter().zip(path).all(|pair| leads_there(pair) || is_index(pair))
                && stated.zip(path.last()).is_some_and(|(stated, built)| gives(stated.node(), *built))
        };
        if !(steps.iter().zip(path).all(leads_there) || may_have_moved && has_moved()) {
            return None;
        }
        let Some((above, below)) = path.split_at_checked(steps.len()) else {
            // It sets something inside the field.
            return Some(value).filter(|_| !path.last().is_none_or(|field| is_structure(*field)));
        };
        let item = above.last().filter(|node| is_in_list(node));
        let is_that_item = item.is_none_or(|item| {
            has_same_key(value.node(), *item).unwrap_or_else(|| gives(value.node(), *item))
        });
        exact(&value, below).filter(|_| is_that_item)
    };
    patch
        .children()
        .filter_map(operation)
        .max_by_key(|stated| path.last().is_some_and(|built| gives(stated.node(), *built)))
}

/// Whether what is stated is still in the output: a scalar as it is, and of a map or list some part.
pub(super) fn gives(stated: Node<'_>, built: Node<'_>) -> bool {
    if stated.is_scalar() {
        let is_hidden = built.flags().has(Flags::CONCEALED);
        return is_hidden || stated.scalar() == built.scalar() || stated.spelling() == built.scalar();
    }
    let mut children = stated.children().peekable();
    children.peek().is_none()
        || children.any(|part| match stated.kind() {
            Kind::List => {
                built.children().any(|item| has_same_key(part, item) != Some(false) && gives(part, item))
            }
            _ => built.get(part.key()).is_some_and(|entry| gives(part, entry)),
        })
}

/// The object, a pod spec, a container and the like. Every patch passes through these, so a finding on one, which is
/// about a field that it lacks, belongs to whoever stated it first.
pub(super) fn is_structure(node: Node<'_>) -> bool {
    let is_containers = |node: Node<'_>| matches!(node.key(), "containers" | "initContainers");
    node.parent().is_none_or(is_containers)
        || is_containers(node)
        || matches!(node.key(), "spec" | "template" | "jobTemplate" | "metadata")
}

/// The literal, the file or the line of an env file that gives a key of the data.
pub(super) fn in_generator(
    entry: &Field,
    layer: &Layer,
    path: &[Node<'_>],
    workspace: &Workspace,
) -> Option<Site> {
    let [data, key] = path else { return None };
    let key = Some(key.key()).filter(|_| data.has_key("data"))?;
    let sets_key = |line: &str| line.trim_start().split_once('=').is_some_and(|(name, _)| name == key);
    let literal =
        entry.items("literals").into_iter().find(|literal| sets_key(literal.scalar())).map(|it| it.site());
    let whole_file = |item: Field| {
        let (name, path) =
            item.scalar().split_once('=').unwrap_or((item.scalar().rsplit('/').next()?, item.scalar()));
        let parsed = workspace.parse(layer.file_named(path).filter(|_| name == key)?);
        Some(parsed.documents.first().map_or_else(|| parsed.whole(), |document| Field::root(document).site()))
    };
    let line = |item: Field| {
        let parsed = workspace.parse(layer.file_named(item.scalar())?);
        let text = parsed.source.text.as_ref()?;
        let line = (1..).map_while(|number| text.line(number)).find(|line| sets_key(text.slice(*line)))?;
        Some(Site::in_text(&parsed.source, Some(Span { end: line.start + key.len() as u32, ..line })))
    };
    let env_files = entry.items("envs").into_iter().chain(entry.get("env"));
    literal
        .or_else(|| entry.items("files").into_iter().find_map(whole_file))
        .or_else(|| env_files.into_iter().find_map(line))
}

/// The setting of a kustomization that gives the field its value. `names` are those that the object has had.
pub(super) fn in_kustomization(layer: &Layer, built: Node<'_>, names: &[String]) -> Option<Field> {
    let is_equal = |setting: &Field| setting.scalar() == built.scalar();
    let own = match built.key() {
        _ if !built.is_scalar() => return None,
        "replicas" => {
            let is_named =
                |entry: &Field| entry.text("name").is_some_and(|name| names.iter().any(|own| own == name));
            layer
                .items("replicas")
                .into_iter()
                .filter(is_named)
                .filter_map(|entry| entry.get("count"))
                .find(is_equal)
        }
        "namespace" => layer.field("namespace").filter(is_equal),
        key => {
            let pairs = layer.items("labels").into_iter().filter_map(|entry| entry.get("pairs"));
            let maps = pairs.chain(
                ["commonLabels", "commonAnnotations"].into_iter().filter_map(|name| layer.field(name)),
            );
            maps.filter_map(|map| map.get(key)).find(is_equal)
        }
    };
    let sets_key = |replacement: &Field| {
        let paths = replacement.items("targets").into_iter().flat_map(|target| target.items("fieldPaths"));
        paths
            .into_iter()
            .any(|path| !built.key().is_empty() && path.scalar().trim_end_matches(']').ends_with(built.key()))
    };
    own.or_else(|| layer.items("replacements").into_iter().rfind(sets_key))
}
