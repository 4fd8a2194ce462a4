//! Reads one kubeconfig file as kubectl does: an empty or null field is unset, and a path is relative to the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kube::config::{AuthInfo, Cluster};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::document::{Kind, Node, Text, Tree, parse_stream};

#[derive(Default)]
pub struct Entries {
    pub current_context: Option<String>,
    pub clusters: Vec<(String, Cluster)>,
    pub users: Vec<(String, User)>,
    pub contexts: Vec<(String, Context)>,
}

#[derive(Clone, Default)]
pub struct User {
    pub auth: AuthInfo,
    /// The file that holds the entry, and so takes its refreshed tokens.
    pub file: PathBuf,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Context {
    pub cluster: String,
    pub user: String,
    pub namespace: Option<String>,
}

impl Entries {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let Some(tree) = parse(Text::decode(&bytes))? else { return Ok(Self::default()) };
        let (root, folder) = (tree.root(), path.parent().unwrap_or(path));
        let mut clusters: Vec<(String, Cluster)> = entries(root, "cluster")?;
        clusters.iter_mut().for_each(|(_, cluster)| resolve(folder, &mut cluster.certificate_authority));
        let users = entries(root, "user")?.into_iter().map(|(name, mut auth): (String, AuthInfo)| {
            let command = auth.exec.as_mut().map(|exec| &mut exec.command);
            // A bare name is looked up on the PATH.
            let command =
                command.filter(|it| it.as_ref().is_some_and(|it| it.contains(std::path::is_separator)));
            let files = [&mut auth.client_certificate, &mut auth.client_key, &mut auth.token_file];
            files.into_iter().chain(command).for_each(|file| resolve(folder, file));
            (name, User { auth, file: path.to_owned() })
        });
        Ok(Self {
            current_context: Some(text_of(root, "current-context").to_owned())
                .filter(|name| !name.is_empty()),
            clusters,
            users: users.collect(),
            contexts: entries(root, "context")?,
        })
    }

    /// [`find`] takes the first entry of a name, so the earlier file wins.
    pub fn append(&mut self, later: Self) {
        self.current_context = self.current_context.take().or(later.current_context);
        self.clusters.extend(later.clusters);
        self.users.extend(later.users);
        self.contexts.extend(later.contexts);
    }
}

pub fn find<T: Clone>(entries: &[(String, T)], name: &str) -> Option<T> {
    entries.iter().find(|(own, _)| own == name).map(|(_, entry)| entry.clone())
}

/// The first document, which is all that kubectl reads. None for an empty file.
pub fn parse(text: Text) -> Result<Option<Tree>, String> {
    let text = Arc::new(text);
    match parse_stream(&text, |document| document.tree).documents.into_iter().next() {
        Some(Ok(tree)) if tree.root().kind() == Kind::Map => Ok(Some(tree)),
        Some(Ok(tree)) if tree.root().kind() != Kind::Null => Err("it is not a map of entries".to_owned()),
        Some(Err(error)) => {
            Err(format!("line {}: {}", text.position(error.span(&text).start).line, error.message))
        }
        _ => Ok(None),
    }
}

/// Reads the file that a field names.
pub fn read_named(field: &str, path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| {
        // The token or key itself may stand where its path belongs.
        let is_file_name = Path::new(path).extension().is_some_and(|extension| extension.len() <= 5);
        format!(
            "cannot read the {field}{}: {error}",
            if is_file_name { format!(" {path}") } else { String::new() }
        )
    })
}

/// Empty if the field is unset.
pub fn text_of<'a>(map: Node<'a>, key: &str) -> &'a str {
    map.get(key).filter(|field| field.is_scalar() && field.kind() != Kind::Null).map_or("", Node::scalar)
}

/// The list `users` holds items of a `name` and a `user`, and so on.
fn entries<T: DeserializeOwned + Default>(root: Node<'_>, key: &str) -> Result<Vec<(String, T)>, String> {
    let items = root.get(&format!("{key}s")).into_iter().flat_map(Node::children);
    let read = |item: Node<'_>| {
        let name = text_of(item, "name").to_owned();
        let Some(entry) = item.get(key).filter(|entry| is_set(*entry)) else {
            return Ok((name, T::default()));
        };
        match serde_json::from_value(without_unset_fields(entry)) {
            Ok(entry) => Ok((name, entry)),
            // serde's message would quote the value, which may be a credential.
            Err(_) => {
                let line = entry.tree().text().map_or(0, |text| text.position(entry.span().start).line);
                Err(format!("line {line}: a field of the {key} `{name}` has a value of the wrong type"))
            }
        }
    };
    items.map(read).collect()
}

fn is_set(field: Node<'_>) -> bool {
    let is_nameless_provider = field.key() == "auth-provider" && text_of(field, "name").is_empty();
    field.kind() != Kind::Null && field.as_str() != Some("") && !is_nameless_provider
}

fn without_unset_fields(node: Node<'_>) -> Value {
    match node.kind() {
        Kind::List if node.key() == "extensions" => {
            let is_whole = |item: &Value| item["name"].is_string() && !item["extension"].is_null();
            node.children().map(Node::to_json).filter(is_whole).collect()
        }
        Kind::List => node.children().map(without_unset_fields).collect(),
        Kind::Map => {
            let fields = node.children().filter(|field| is_set(*field));
            fields.map(|field| (field.key(), without_unset_fields(field))).collect()
        }
        // No field is a number, so `namespace: 2024` can only mean the text.
        Kind::Int | Kind::Float => node.spelling().into(),
        _ => node.to_json(),
    }
}

fn resolve(folder: &Path, file: &mut Option<String>) {
    if let Some(file) = file {
        *file = folder.join(&file).to_string_lossy().into_owned();
    }
}
