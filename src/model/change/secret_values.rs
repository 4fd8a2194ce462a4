//! The values of a Secret, for comparing them. Its own tree has them concealed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::document::{self, Kind, Node, Tree};
use crate::model::Object;

/// The Secret's document, parsed again.
pub(super) struct SecretValues(Option<Tree>);

impl SecretValues {
    pub fn of(secret: &Object) -> Self {
        let parse = || {
            let (text, span) = (secret.tree.text()?, secret.tree.root().span().range());
            let line_start = text.content[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let is_indented = text.content[line_start..span.start].trim().is_empty();
            // The line break belongs to a block scalar that ends the document.
            let end = text.content[span.end..].find('\n').map_or(text.content.len(), |at| span.end + at + 1);
            let start = if is_indented { line_start } else { span.start };
            let ends = [if text.content[..span.end].ends_with('\n') { span.end } else { end }, span.end];
            ends.into_iter().find_map(|end| document::parse_in_place(text, start..end))
        };
        Self(parse())
    }

    /// What the server stores for a concealed field: decoded, if it is under `data`.
    pub fn bytes(&self, concealed: Node<'_>) -> Vec<u8> {
        let as_spelt = || concealed.tree().text().map_or("", |text| text.slice(concealed.spelled_at()));
        let text = self.counterpart(concealed).map_or_else(as_spelt, Node::scalar);
        let is_encoded = concealed.parent().is_some_and(|map| map.has_key("data"));
        let decoded = is_encoded.then(|| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok());
        decoded.flatten().unwrap_or_else(|| text.into())
    }

    fn counterpart(&self, node: Node<'_>) -> Option<Node<'_>> {
        let Some(parent) = node.parent() else { return self.0.as_ref().map(Tree::root) };
        let holder = self.counterpart(parent)?;
        match parent.kind() {
            Kind::List => holder.children().nth(parent.children().position(|item| item.id() == node.id())?),
            _ => holder.get(node.key()),
        }
    }
}
