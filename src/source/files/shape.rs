//! Tells Kubernetes objects from other YAML, and unpacks lists.

use super::generators;
use super::reading::Refusal;
use crate::document::{Kind, Node, NodeId, has_placeholder};
use crate::model::{FileContext, Type, group_of_kind};

/// Where an object starts, and what it says it is.
pub(super) struct Header {
    pub root: NodeId,
    pub api_version: String,
    pub kind: String,
}

/// Whether the text is one JSON value that cannot hold an object. Its tree would take many times its size.
pub(super) fn is_json_data(text: &str) -> bool {
    // An escape could spell a letter of those keys.
    let may_hold_an_object = || {
        ["\"kind\"", "\"metadata\"", "\"apiVersion\"", "\\u006", "\\u007"].iter().any(|it| text.contains(it))
    };
    text.trim_start().starts_with(['[', '{'])
        && !may_hold_an_object()
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Whether SOPS has encrypted even the `kind`.
pub(super) fn is_encrypted_whole(root: Node<'_>) -> bool {
    name(root, "kind").is_some_and(|kind| kind.starts_with("ENC[")) && root.get("apiVersion").is_some()
}

/// Other tools' files, such as a Drone pipeline, have a `kind` and `metadata` too.
pub(super) fn is_unknown_kind_without_api_version(root: Node<'_>) -> bool {
    let has_api_version =
        || root.written_children().any(|entry| entry.key().eq_ignore_ascii_case("apiVersion"));
    let is_known = |kind: &str| {
        group_of_kind(kind).is_some() || Type::kinds().any(|(_, known, _)| known.eq_ignore_ascii_case(kind))
    };
    root.get("apiVersion").is_none()
        && root.at(&["metadata", "name"]).is_some()
        && name(root, "kind").is_some_and(|kind| !is_for_another_tool(None, Some(kind)) && !is_known(kind))
        && !has_api_version()
}

/// None for a document that is not meant for a cluster.
pub(super) fn headers(root: Node<'_>, context: FileContext) -> Option<Vec<Result<Header, Refusal>>> {
    let refuse = |at, message| Some(vec![Err(Refusal::new(at, message))]);
    if root.kind() == Kind::List {
        root.children()
            .find(|item| ["apiVersion", "kind", "metadata"].iter().all(|key| item.get(key).is_some()))?;
        return refuse(
            root,
            "kubectl does not read an array of objects: put them under `items` of a `kind: List`",
        );
    }
    let (api_version, kind) = (name(root, "apiVersion"), name(root, "kind"));
    if is_for_another_tool(api_version, kind) {
        return None;
    }
    let items = root.get("items").filter(|_| kind.is_some_and(|kind| kind.ends_with("List")));
    match (api_version, kind, items) {
        (_, Some(kind), Some(items)) if items.kind() == Kind::List => {
            if let Some(inner) = items.children().find(|item| is_list(*item)) {
                return refuse(
                    inner,
                    "kubectl does not read a List inside a List, and loses the outer one too",
                );
            }
            let item_kind = kind.strip_suffix("List").filter(|kind| !kind.is_empty());
            let is_ours =
                api_version.is_some() || items.children().any(|item| item.get("apiVersion").is_some());
            let inherited = (item_kind.and(api_version), item_kind);
            is_ours.then(|| items.children().map(|item| header(item, inherited)).collect())
        }
        (Some(_), Some(_), Some(items)) => refuse(items, "`items` must be a list"),
        (Some(_), Some("List"), None) => Some(Vec::new()),
        (Some(_), Some(_), None) => Some(vec![header(root, (None, None))]),
        _ => {
            (!context.is_patch && is_meant_as_object(root, context)).then(|| vec![header(root, (None, None))])
        }
    }
}

fn header(node: Node<'_>, inherited: (Option<&str>, Option<&str>)) -> Result<Header, Refusal> {
    let field = |key: &str, inherited: Option<&str>| {
        name(node, key).or(inherited).map(str::to_owned).ok_or_else(|| match node.get(key) {
            Some(value) => Refusal::new(value, format!("`{key}` must be a name")),
            None => Refusal::new(node, format!("the object has no `{key}`")),
        })
    };
    if node.kind() != Kind::Map {
        return Err(Refusal::new(node, "an item of a List must be an object"));
    }
    let (api_version, kind) = (field("apiVersion", inherited.0)?, field("kind", inherited.1)?);
    match misspelling(&api_version, &kind) {
        Some(message) => Err(Refusal::new(node.get("kind").unwrap_or(node), message)),
        None => Ok(Header { root: node.id(), api_version, kind }),
    }
}

/// An unknown kind may be newer than we are. But no rule would look at a `deployment` or a `Pod.`, and no server take it.
fn misspelling(api_version: &str, kind: &str) -> Option<String> {
    if has_placeholder(kind) || kind.starts_with('$') || Type::of_kind(api_version, kind).is_some() {
        return None;
    }
    let mut siblings =
        Type::kinds().filter(|(version, ..)| *version == api_version).map(|(_, kind, _)| kind).peekable();
    siblings.peek()?;
    match siblings.chain(["List"]).find(|known| known.eq_ignore_ascii_case(kind)) {
        Some(known) => Some(format!("`kind` must be spelled {known}")),
        None if kind.bytes().all(|byte| byte.is_ascii_alphanumeric()) => None,
        None => Some("`kind` may hold only ASCII letters and digits".to_owned()),
    }
}

fn name<'a>(node: Node<'a>, key: &str) -> Option<&'a str> {
    node.get(key)?.as_str().filter(|name| !name.is_empty())
}

fn is_list(node: Node<'_>) -> bool {
    name(node, "kind").is_some_and(|kind| kind.ends_with("List")) && node.get("items").is_some()
}

/// Kustomizations, kubeconfigs and the settings of some generators look like objects.
fn is_for_another_tool(api_version: Option<&str>, kind: Option<&str>) -> bool {
    match (api_version, kind) {
        (None, Some("Kustomization" | "Component")) | (Some("v1"), Some("Config")) => true,
        (Some(version), _) => {
            version.starts_with("kustomize.config.k8s.io/") || generators::is_settings(version)
        }
        _ => false,
    }
}

/// For a map that lacks `apiVersion` or `kind`. Helm values often have a `kind`, and Chart.yaml has an `apiVersion`.
fn is_meant_as_object(root: Node<'_>, context: FileContext) -> bool {
    let has = |key: &str| root.get(key).is_some();
    let is_named = root.at(&["metadata", "name"]).is_some();
    has("metadata") && has("apiVersion")
        || has("metadata") && has("kind") && (is_named || !context.is_discovered)
        || is_named && has("spec") && !context.is_discovered
}
