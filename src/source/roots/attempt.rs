//! A root, before and after the attempt to build it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::catalog::Provenance;
use super::plan::Inputs;
use crate::model::{Input, Object, Root, RootKind};
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::ChartValues;
use crate::source::files::task::Chart;

#[derive(Clone)]
pub(super) enum Subject {
    /// A Flux Kustomization, a HelmRelease or an Application.
    Declared(Field),
    /// A declaration that is known not to build, such as an ApplicationSet with a generator that asks a service.
    Unbuildable(Field, Unbuilt),
    Kustomization {
        folder: PathBuf,
        /// With `-k`.
        is_named: bool,
    },
    Chart(ChartRoot),
}

/// A chart that is a root itself.
#[derive(Clone)]
pub(super) struct ChartRoot {
    pub chart: Chart,
    pub configured: Option<ChartValues>,
    /// One of the values files that lie with it, for a further rendering.
    pub variant: Option<PathBuf>,
    /// The user has said how it is rendered, so it is a root even if a release installs it.
    pub is_stated: bool,
}

impl Subject {
    pub fn declaration(&self) -> Option<&Field> {
        match self {
            Self::Declared(declaration) | Self::Unbuildable(declaration, _) => Some(declaration),
            Self::Kustomization { .. } | Self::Chart(_) => None,
        }
    }

    pub fn variant(&self) -> Option<&PathBuf> {
        if let Self::Chart(chart) = self { chart.variant.as_ref() } else { None }
    }

    pub fn is_release(&self) -> bool {
        self.declaration().and_then(|it| it.object.declared_root()) == Some(RootKind::HelmRelease)
    }
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub subject: Subject,
    pub provenance: Provenance,
}

pub(super) struct Attempt {
    pub root: Root,
    pub subject: Subject,
    /// The attempts that print its declaration. Equal declarations from one file are one root.
    pub parents: Vec<usize>,
    pub starts: BTreeSet<usize>,
    /// Where its objects go, if that is one namespace.
    pub namespace: Option<String>,
    pub inputs: Inputs,
    /// A named file feeds it, so it is reported on.
    pub is_fed: bool,
    pub outcome: Outcome,
}

pub(super) enum Outcome {
    Built(Box<Built>),
    Failed(Unbuilt),
    /// No named file feeds it, and it declares nothing.
    NotNeeded,
}

#[derive(Default)]
pub(super) struct Built {
    pub input: Input,
    /// The objects that may be declarations or their sources, and whether a named file has a part in each.
    pub printed: Vec<(Arc<Object>, bool)>,
    /// A part that could not be built.
    pub left_out: Option<Unbuilt>,
}

impl Attempt {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed(_))
    }
}
