//! A YAML file of our own. serde_yaml reads its values. It gives no spans, so those come from our tree.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::error::FileError;
use super::file::DataFile;
use super::key_path::{ItemsByList, KeyPath, items_by_list, written_key};
use super::suggestion::nearest;
use super::syntax;
use crate::document::{Flags, Kind, Node, Span, Tree, parse_stream};

#[derive(Debug)]
pub struct YamlFile {
    file: DataFile,
    /// The documents that are not empty. Parsed when a span is first needed.
    trees: OnceLock<Vec<Tree>>,
    items: OnceLock<ItemsByList>,
}

/// For `#[serde(deserialize_with)]`: `exclude: null` means what `exclude:` does.
pub fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl YamlFile {
    pub fn new(file: DataFile) -> Self {
        Self { file, trees: OnceLock::new(), items: OnceLock::new() }
    }

    pub fn file(&self) -> &DataFile {
        &self.file
    }

    /// The file's one document; none if it is empty. `what` names the file in an error.
    pub fn parse<T: DeserializeOwned>(&self, what: &str) -> Result<Option<T>, FileError> {
        self.deserialize().map_err(|error| {
            // A manifest may be a Secret, so none of its lines is shown.
            let is_manifest = self.file.content().lines().any(|line| line.starts_with("apiVersion:"))
                || self.root().is_some_and(|root| root.get("apiVersion").is_some());
            match is_manifest {
                true => {
                    self.file.error(format!("this has `apiVersion`, so it is a manifest and not a {what}"))
                }
                false => error,
            }
        })
    }

    pub fn has(&self, path: &KeyPath) -> bool {
        self.node(path).is_some()
    }

    /// The value as kubectl would read it.
    pub fn node(&self, path: &KeyPath) -> Option<Node<'_>> {
        let (node, is_found) = self.follow(path)?;
        is_found.then_some(node)
    }

    /// A scalar without its quotes, or else its key. Where the path leads nowhere, the last key on the way.
    pub fn value_span(&self, path: &KeyPath) -> Option<Span> {
        let (node, _) = self.follow(path)?;
        Some(if node.is_scalar() && !node.span().is_empty() {
            self.unquoted(node.span())
        } else {
            self.head(node)
        })
    }

    pub fn key_span(&self, path: &KeyPath) -> Option<Span> {
        Some(self.head(self.follow(path)?.0))
    }

    pub fn error_at_value(&self, path: &KeyPath, message: impl Into<String>) -> FileError {
        self.error_at(self.value_span(path), message)
    }

    pub fn error_at_key(&self, path: &KeyPath, message: impl Into<String>) -> FileError {
        self.error_at(self.key_span(path), message)
    }

    /// An error for each key that its map already has. In a map of names, serde keeps the last in silence.
    pub fn repeated_keys(&self) -> Vec<FileError> {
        let (mut errors, mut first_uses) = (Vec::new(), FxHashMap::default());
        for entry in self.root().into_iter().flat_map(Node::written_descendants) {
            let (Some(map), Some(span)) = (entry.parent(), entry.key_span()) else { continue };
            let key = written_key(entry);
            let first = *first_uses.entry((map.id(), key)).or_insert(span);
            if first != span && !entry.flags().has(Flags::MERGED) {
                let line = self.file.text().position(first.start).line;
                let error = self
                    .file
                    .error_at(self.unquoted(span), format!("repeated key: `{key}` is written twice"));
                errors.push(error.with_help(format!("join it with the `{key}` on line {line}")));
            }
        }
        errors
    }

    fn follow(&self, path: &KeyPath) -> Option<(Node<'_>, bool)> {
        let root = self.root()?;
        Some(path.follow(root, self.items.get_or_init(|| items_by_list(root))))
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Result<Option<T>, FileError> {
        let mut value = None;
        for document in serde_yaml::Deserializer::from_str(self.file.content()) {
            if value.is_none() {
                value = Option::deserialize(document).map_err(|error| self.explain(&error))?;
            } else if Option::<IgnoredAny>::deserialize(document)
                .map_err(|error| self.explain(&error))?
                .is_some()
            {
                let start = self.trees().get(1).map(|tree| self.head(tree.root()));
                return Err(self
                    .error_at(start, "a second document starts here, and only one is read")
                    .with_help("remove the `---` above it, or give it a file of its own"));
            }
        }
        Ok(value)
    }

    /// serde_yaml's errors have no kinds, so their words must tell.
    fn explain(&self, error: &serde_yaml::Error) -> FileError {
        // Broken syntax often shows first as a value of the wrong type.
        let mut documents = serde_yaml::Deserializer::from_str(self.file.content());
        if let Some(error) = documents.find_map(|document| IgnoredAny::deserialize(document).err()) {
            return match error.location() {
                Some(location) => syntax::error(&self.file, location.index(), &without_location(&error)),
                None => self.file.error(error.to_string()),
            };
        }
        let reason = without_location(error);
        if reason.contains("duplicate field")
            && let Some(error) = self.repeated_keys().into_iter().next()
        {
            return error;
        }
        let span = error.location().map(|location| self.span_from(location.index()));
        for (serde_words, our_words) in
            [("unknown field", "unknown key"), ("unknown variant", "unknown value")]
        {
            if let Some((_, rest)) = reason.split_once(serde_words)
                && let Some((name, known)) = rest.rsplit_once(", expected ")
            {
                let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
                let name = name.trim_matches([' ', '`']);
                let help = match nearest(&name.to_lowercase(), known.iter().copied()) {
                    Some(nearest) if !name.is_empty() => format!("did you mean `{nearest}`?"),
                    _ => format!("use one of {}", known.join(", ")),
                };
                let message = match name {
                    "" => "the value is missing".to_owned(),
                    _ => format!("{our_words} `{name}`"),
                };
                return self.error_at(span, message).with_help(help);
            }
        }
        let plain_words = [
            ("missing field", "missing key"),
            ("invalid type: sequence,", "found a list,"),
            ("invalid type: map,", "found a map,"),
            ("invalid type: unit value,", "found no value,"),
            ("invalid type: ", "found the "),
            ("expected a sequence", "expected a list"),
            ("expected a boolean", "expected true or false"),
        ];
        self.error_at(
            span,
            plain_words.iter().fold(reason, |text, (theirs, ours)| text.replace(theirs, ours)),
        )
    }

    fn trees(&self) -> &[Tree] {
        self.trees.get_or_init(|| {
            let documents = parse_stream(self.file.text(), |document| document.tree).documents;
            documents.into_iter().flatten().filter(|tree| tree.root().kind() != Kind::Null).collect()
        })
    }

    fn root(&self) -> Option<Node<'_>> {
        self.trees().first().map(Tree::root)
    }

    /// The key or scalar that starts at this offset.
    fn span_from(&self, offset: usize) -> Span {
        let nodes = self.root().into_iter().flat_map(Node::written_descendants);
        let spans = nodes.flat_map(|node| [node.key_span(), node.is_scalar().then(|| node.span())]);
        let found = spans.flatten().find(|span| span.start as usize == offset);
        found.unwrap_or_else(|| self.file.character_at(offset))
    }

    /// A node's key or, for a list item or a document, the first key or scalar in it.
    fn head(&self, node: Node<'_>) -> Span {
        let mut spans =
            node.written_descendants().map(|node| node.key_span().or(node.is_scalar().then(|| node.span())));
        self.unquoted(spans.find_map(|span| span).unwrap_or(node.span()))
    }

    fn unquoted(&self, span: Span) -> Span {
        match self.file.text().slice(span).as_bytes() {
            [b'"', _, .., b'"'] | [b'\'', _, .., b'\''] => Span { start: span.start + 1, end: span.end - 1 },
            _ => span,
        }
    }

    fn error_at(&self, span: Option<Span>, message: impl Into<String>) -> FileError {
        match span {
            Some(span) => self.file.error_at(span, message),
            None => self.file.error(message),
        }
    }
}

fn without_location(error: &serde_yaml::Error) -> String {
    let location = error.location().map(|at| format!(" at line {} column {}", at.line(), at.column()));
    error.to_string().replacen(&location.unwrap_or_default(), "", 1)
}
