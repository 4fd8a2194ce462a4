//! Where objects and their fields are.

use std::path::PathBuf;
use std::sync::Arc;

use super::Object;
use crate::document::{Node, NodeId, Position, Span, Text};

/// Where a group of objects came from.
#[derive(Debug)]
pub struct Source {
    /// The path as the user gave it, `<stdin>`, or for rendered input the chart or kustomization.
    pub name: String,
    /// Objects of one unit belong together. A path, so that the nearest variant of an object can be told.
    pub unit: Arc<PathBuf>,
    /// What the spans of its objects refer to.
    pub text: Option<Arc<Text>>,
    pub origin: Origin,
    pub standing: Standing,
}

/// What a file's surroundings say of it. The default is a manifest that was asked for by name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// Met in a walk, so it need not be a manifest at all.
    pub is_discovered: bool,
    /// In a chart's folder but none of its templates, though the chart may use it as one.
    pub is_beside_chart: bool,
    /// A kustomization names it as a patch.
    pub is_patch: bool,
}

#[derive(Debug)]
pub enum Origin {
    /// A file as it lies, with its absolute path.
    File(PathBuf),
    Stream,
    /// The output of Helm or Kustomize, whose lines are not the user's.
    Rendered(Box<dyn SourceMap>),
    Cluster,
}

/// Finds a rendered field in the file that it came from.
pub trait SourceMap: std::fmt::Debug + Send + Sync {
    fn locate(&self, site: &Site) -> Location;

    /// How many characters at the end of the object's name differ from one rendering to the next.
    fn random_suffix(&self, _object: &Object) -> usize {
        0
    }
}

/// A file and, where it is known for certain, the place in it.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub place: Option<(Arc<Text>, Span)>,
}

impl Location {
    /// The start, and the position just past the end.
    pub fn region(&self) -> Option<(Position, Position)> {
        self.place.as_ref().map(|(text, span)| (text.position(span.start), text.position(span.end)))
    }
}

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

    pub fn node(&self) -> Option<Node<'_>> {
        Some(self.object.as_ref()?.tree.node(self.node?))
    }

    /// `spec.template.spec.volumes[0].gitRepo`
    pub fn field(&self) -> Option<String> {
        Some(self.node()?.path_from(self.object.as_ref()?.root)).filter(|path| !path.is_empty())
    }

    /// The name of the container that holds the field.
    pub fn container(&self) -> Option<&str> {
        let is_list =
            |node: Node<'_>| matches!(node.key(), "containers" | "initContainers" | "ephemeralContainers");
        self.node()?.ancestors().find(|node| node.parent().is_some_and(is_list))?.str_at(&["name"])
    }

    /// The bytes of `source.text` to point at.
    pub fn span(&self) -> Option<Span> {
        self.source.text.as_ref()?;
        self.span.or_else(|| self.node().map(mark))
    }

    /// None for a live object.
    pub fn location(&self) -> Option<Location> {
        match &self.source.origin {
            Origin::Cluster => None,
            Origin::Rendered(map) => Some(map.locate(self)),
            Origin::File(_) | Origin::Stream => Some(self.location_as_read()),
        }
    }

    /// The place in the very text that was parsed.
    pub fn location_as_read(&self) -> Location {
        Location { file: self.source.name.clone(), place: self.source.text.clone().zip(self.span()) }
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
