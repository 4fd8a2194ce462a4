//! Where objects came from, and places in that text.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{Build, RootKind};
use crate::disk::InputPath;
use crate::document::{Position, Span, Text};
use crate::mask;

/// Where a group of objects came from.
#[derive(Debug)]
pub struct Source {
    /// The file or stream, or for rendered input the chart, the kustomization or the file that declares the root.
    pub path: InputPath,
    /// Objects of one unit belong together. A path, so that the nearest variant of an object can be told.
    pub unit: Arc<PathBuf>,
    /// What the spans of its objects refer to.
    pub text: Option<Arc<Text>>,
    pub origin: Origin,
    pub context: FileContext,
    /// For the objects of a root.
    pub build: Option<Arc<Build>>,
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
            build: None,
            secrets: OnceLock::new(),
        }
    }

    /// A chart counts as one file, and so does a kustomization whose own files were not read as they lie.
    pub fn counts_as_file(&self) -> bool {
        let is_counted = |build: &Arc<Build>| build.root.kind != RootKind::Kustomization || build.is_named;
        !matches!(self.origin, Origin::Cluster) && self.build.as_ref().is_none_or(is_counted)
    }

    /// The values of its Secrets, which a build may have copied into its other objects.
    pub fn secret_values(&self) -> &mask::Values {
        self.secrets.get_or_init(|| {
            let inputs =
                if let Origin::Rendered(from) = &self.origin { from.input_texts() } else { Vec::new() };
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
    /// A kustomization lists it under `resources`.
    pub is_resource: bool,
    /// A kustomization names it as a patch.
    pub is_patch: bool,
}

#[derive(Debug)]
pub enum Origin {
    /// A file as it is on disk.
    File,
    Stream,
    /// The output of Helm or Kustomize, whose lines are not the user's.
    Rendered(Arc<dyn RenderedFrom>),
    Cluster,
}

/// What a text was rendered from. It holds objects, which hold sources, so its one type is in `trace`, above them all.
pub trait RenderedFrom: Any + std::fmt::Debug + Send + Sync {
    /// The files that the build read, as far as they may hold a Secret that its output lacks.
    fn input_texts(&self) -> Vec<Arc<Text>>;
}

/// A file and, where it is known for certain, the place in it.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: InputPath,
    pub place: Option<(Arc<Text>, Span)>,
}

impl Location {
    /// For a code host, which has no lines of an older revision to point at.
    pub fn region_in_work_tree(&self) -> Option<(Position, Position)> {
        self.region().filter(|_| self.file.revision().is_none())
    }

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
