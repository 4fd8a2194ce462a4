//! Where objects came from, and places in that text.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::disk::InputPath;
use crate::document::{Node, Position, Span, Text};
use crate::mask;

/// Where a group of objects came from.
#[derive(Debug)]
pub struct Source {
    /// The file or stream, or for rendered input the chart or kustomization.
    pub path: InputPath,
    /// Objects of one unit belong together. A path, so that the nearest variant of an object can be told.
    pub unit: Arc<PathBuf>,
    /// What the spans of its objects refer to.
    pub text: Option<Arc<Text>>,
    pub origin: Origin,
    pub context: FileContext,
    /// Filled by [`Self::secret_values`].
    pub secrets: OnceLock<mask::Values>,
}

impl Source {
    /// A source that is a unit of its own.
    pub fn new(path: InputPath, text: Option<Arc<Text>>, origin: Origin) -> Self {
        Self {
            unit: Arc::new(path.to_string().into()),
            path,
            text,
            origin,
            context: FileContext::default(),
            secrets: OnceLock::new(),
        }
    }

    /// The values of its Secrets, which a build may have copied into its other objects.
    pub fn secret_values(&self) -> &mask::Values {
        self.secrets.get_or_init(|| {
            let inputs =
                if let Origin::Rendered(map) = &self.origin { map.input_texts() } else { Vec::new() };
            mask::secret_values_in(self.text.iter().chain(&inputs).map(|text| text.content.as_str()))
        })
    }
}

/// How a file was found, and what lies around it. The default is a manifest that the user named.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileContext {
    /// Met in a walk, so it need not be a manifest at all.
    pub is_discovered: bool,
    /// In a chart's folder but none of its templates, though the chart may use it as one.
    pub is_beside_chart: bool,
    /// A kustomization names it as a patch.
    pub is_patch: bool,
}

#[derive(Debug)]
pub enum Origin {
    /// A file as it is on disk.
    File,
    Stream,
    /// The output of Helm or Kustomize, whose lines are not the user's.
    Rendered(Box<dyn SourceMap>),
    Cluster,
}

/// Finds a rendered field in the file that it came from.
pub trait SourceMap: std::fmt::Debug + Send + Sync {
    /// `span` is the place in the rendered text. None if that text is all that is known.
    fn locate(
        &self,
        span: Option<Span>,
        object: Option<Node<'_>>,
        field: Option<Node<'_>>,
    ) -> Option<Location>;

    /// The files that the build read, as far as they may hold a Secret that its output lacks.
    fn input_texts(&self) -> Vec<Arc<Text>> {
        Vec::new()
    }

    /// Helm takes values, and may render names with a random part.
    fn is_helm(&self) -> bool {
        false
    }

    /// How many characters at the end of the object's name differ from one rendering to the next.
    fn random_suffix(&self, _object: Node<'_>) -> usize {
        0
    }
}

/// A file and, where it is known for certain, the place in it.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: InputPath,
    pub place: Option<(Arc<Text>, Span)>,
}

impl Location {
    /// The start, and the position just past the end.
    pub fn region(&self) -> Option<(Position, Position)> {
        self.place.as_ref().map(|(text, span)| (text.position(span.start), text.position(span.end)))
    }
}

impl From<InputPath> for Location {
    fn from(file: InputPath) -> Self {
        Self { file, place: None }
    }
}
