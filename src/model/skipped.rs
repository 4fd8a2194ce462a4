//! Input that was left out, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Root;
use crate::disk::InputPath;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub reason: SkipReason,
    pub input: SkippedInput,
    /// `HelmRelease/web`, where only that object of a file was left out.
    pub object: Option<String>,
    /// The one namespace that its objects are known to belong to.
    pub namespace: Option<String>,
    /// The root that was not built.
    pub root: Option<Root>,
    /// What it is.
    pub message: String,
    /// How to have it checked.
    pub advice: Option<String>,
    /// It does not fail the scan: it hides no objects, or a flag, the config or the baseline accepts it.
    pub is_allowed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SkippedInput {
    Path(InputPath),
    /// A resource such as `deployments`, or `namespace shop`. The context is named only in a scan of several.
    Cluster {
        what: String,
        context: Option<String>,
    },
}

/// JSON shows these names as a skip's `code`, and baselines store them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// Helm or Kustomize is not installed, or gives no answer.
    ProgramMissing,
    /// A chart does not render, though it might with other values.
    ChartFailed,
    /// A chart or a dependency is in no chart folder.
    ChartMissing,
    /// A root, under `--no-render`.
    NotRendered,
    /// A root needs a base or values from a URL.
    RemoteInput,
    /// A root reads a path outside its repository.
    OutsideRepository,
    /// A root needs a plugin, or an ApplicationSet generator that asks a service.
    Unsupported,
    /// A root's source is another repository.
    OtherRepository,
    /// A `.tgz` that was met in a walk, with no source beside it.
    PackagedChart,
    /// A release whose chart is not at hand, or that no scan renders: one from a cluster's dump, or k3s's.
    HelmRelease,
    /// A template of a Kubernetes object, outside any chart.
    Template,
    /// An object that SOPS has encrypted whole.
    Encrypted,
    /// A manifest by its name, but with bytes that no text has.
    NotText,
    /// Stdin or a pipe gave nothing, as after a command that failed.
    EmptyStream,
    /// The project of a tool such as helmfile or Tanka.
    Generator,
    /// A custom resource seems to have a pod spec, but with other types.
    UnknownPodSpec,
    /// The user may not list a kind of workload that the scan is about.
    ForbiddenWorkload,
    /// The user may not list another kind.
    Forbidden,
    /// A rule asks for Secrets, which are never listed.
    Secrets,
    NoSuchNamespace,
    /// A document has an unknown `kind` and no `apiVersion`.
    UnknownKind,
    /// A link to a folder outside the walk.
    LinkOutside,
    /// A pipe or a device that was met in a walk.
    NotAFile,
    /// With `--since`: input that the change touches cannot be read or built in the old revision.
    OldRevision,
    /// With `--since`: input is broken, and was so before a change that does not touch it.
    BrokenBefore,
}

impl SkipReason {
    /// Whether the input holds objects that will be deployed, or would produce them. Such a gap fails the scan.
    pub fn hides_objects(self) -> bool {
        match self {
            Self::ProgramMissing
            | Self::ChartFailed
            | Self::ChartMissing
            | Self::NotRendered
            | Self::RemoteInput
            | Self::OutsideRepository
            | Self::Unsupported
            | Self::PackagedChart
            | Self::HelmRelease
            | Self::Template
            | Self::Encrypted
            | Self::NotText
            | Self::EmptyStream
            | Self::Generator
            | Self::UnknownPodSpec
            | Self::NoSuchNamespace
            | Self::OldRevision
            | Self::BrokenBefore
            | Self::ForbiddenWorkload => true,
            Self::OtherRepository
            | Self::Forbidden
            | Self::Secrets
            | Self::UnknownKind
            | Self::LinkOutside
            | Self::NotAFile => false,
        }
    }
}

impl Skipped {
    pub fn new(reason: SkipReason, input: SkippedInput, message: impl Into<String>) -> Self {
        Self {
            reason,
            input,
            object: None,
            namespace: None,
            root: None,
            message: message.into(),
            advice: None,
            is_allowed: false,
        }
    }

    pub fn file(reason: SkipReason, path: &InputPath, message: impl Into<String>) -> Self {
        Self::new(reason, SkippedInput::Path(path.clone()), message)
    }

    pub fn in_cluster(reason: SkipReason, what: String, message: impl Into<String>) -> Self {
        Self::new(reason, SkippedInput::Cluster { what, context: None }, message)
    }

    pub fn in_namespace(self, namespace: Option<&str>) -> Self {
        Self { namespace: namespace.map(str::to_owned), ..self }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// The message and the advice.
    pub fn description(&self) -> String {
        self.advice
            .as_ref()
            .map_or_else(|| self.message.clone(), |advice| format!("{}; {advice}", self.message))
    }

    pub fn path(&self) -> Option<&InputPath> {
        match &self.input {
            SkippedInput::Path(path) => Some(path),
            SkippedInput::Cluster { .. } => None,
        }
    }
}

impl fmt::Display for SkippedInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.fmt(f),
            Self::Cluster { what, context: None } => f.write_str(what),
            Self::Cluster { what, context: Some(context) } => write!(f, "{what} (context {context})"),
        }
    }
}
