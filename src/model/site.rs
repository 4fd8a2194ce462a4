//! A field of an object, or a place in a text, that a finding points at.

use std::sync::Arc;

use super::{Object, Source};
use crate::document::{Node, NodeId, Span};

/// What a finding or one of its labels points at.
#[derive(Clone, Debug)]
pub struct Site {
    pub source: Arc<Source>,
    /// For a config embedded in a ConfigMap, the ConfigMap.
    pub object: Option<Arc<Object>>,
    /// A node of the object's tree.
    pub node: Option<NodeId>,
    /// Set where the place is narrower than the node: a key alone, a line of an embedded config, dropped text.
    pub span: Option<Span>,
}

impl Site {
    pub fn of(object: &Arc<Object>, node: NodeId) -> Self {
        let Some((holder, value)) = &object.holder else {
            return Self {
                source: object.source.clone(),
                object: Some(object.clone()),
                node: Some(node),
                span: None,
            };
        };
        // A config in a literal block is parsed where it lies, so its spans are the file's.
        let in_place = object.tree.shares_text_with(&holder.tree);
        Self { span: in_place.then(|| mark(object.tree.node(node))), ..Self::of(holder, *value) }
    }

    /// An object as a whole, while it is still being read.
    pub fn of_unshared(object: &Object) -> Self {
        Self::of(&Arc::new(Object::untyped(object.tree.clone(), object.root, &object.source)), object.root)
    }

    /// A place in a text, outside any object. Without a span it is the whole file.
    pub fn in_text(source: &Arc<Source>, span: Option<Span>) -> Self {
        Self { source: source.clone(), object: None, node: None, span }
    }

    pub fn node(&self) -> Option<Node<'_>> {
        Some(self.object.as_ref()?.tree.node(self.node?))
    }

    /// `spec.template.spec.volumes[0].gitRepo`
    pub fn field(&self) -> Option<String> {
        Some(self.node()?.path_from(self.object.as_ref()?.root)).filter(|path| !path.is_empty())
    }

    /// The name of the container that holds the field.
    pub fn container(&self) -> Option<&str> {
        let is_list = |node: Node<'_>| {
            matches!(
                node.key(),
                "containers" | "initContainers" | "ephemeralContainers" | "steps" | "sidecars"
            )
        };
        self.node()?.ancestors().find(|node| node.parent().is_some_and(is_list))?.str_at(&["name"])
    }

    /// The bytes of `source.text` to point at.
    pub fn span(&self) -> Option<Span> {
        self.source.text.as_ref()?;
        self.span.or_else(|| self.node().map(mark))
    }
}

/// A field starts at its key and takes in a scalar on the same line. A whole map or list is never marked.
pub fn mark(node: Node<'_>) -> Span {
    let Some(text) = node.tree().text() else { return Span::default() };
    let value = node.span();
    let first_line = |span: Span| {
        let bytes = text.slice(span).as_bytes();
        let length = memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len());
        Span { start: span.start, end: span.start + length as u32 }
    };
    match node.key_span() {
        Some(key) if node.is_scalar() && value.start >= key.end => {
            let whole = Span { start: key.start, end: value.end };
            if first_line(whole) == whole { whole } else { key }
        }
        Some(key) => key,
        None if node.is_scalar() => first_line(value),
        None => {
            let first = node
                .written_children()
                .next()
                .map(mark)
                .filter(|first| node.span().range().contains(&(first.start as usize)));
            first_line(Span { start: value.start, end: first.map_or(value.end, |first| first.end) })
        }
    }
}
