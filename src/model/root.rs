//! What is applied as a whole, and what a scan knows of each build of it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::SyncPolicy;
use crate::disk::InputPath;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub kind: RootKind,
    /// A kustomization and a chart go by their folder.
    pub name: String,
    /// The file that declares it.
    pub file: InputPath,
}

/// JSON shows these names in `via`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum RootKind {
    FluxKustomization,
    HelmRelease,
    Application,
    #[serde(rename = "kustomization")]
    Kustomization,
    #[serde(rename = "chart")]
    Chart,
}

impl RootKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::FluxKustomization => "FluxKustomization",
            Self::HelmRelease => "HelmRelease",
            Self::Application => "Application",
            Self::Kustomization => "kustomization",
            Self::Chart => "chart",
        }
    }
}

/// `HelmRelease web`
impl fmt::Display for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApplyMode {
    ClientSide,
    ServerSide,
    /// Helm writes no last-applied annotation, whichever way it applies.
    Helm,
    Unknown,
}

impl ApplyMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClientSide => "client-side",
            Self::ServerSide => "server-side",
            Self::Helm => "helm",
            Self::Unknown => "unknown",
        }
    }
}

/// Which Kubernetes version a build stands for, under `--upgrade-to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltFor {
    BothVersions,
    /// The chart renders differently after the upgrade.
    CurrentVersion,
    TargetVersion,
}

/// One build of a root. A chart has one for each of its values files.
#[derive(Debug)]
pub struct Build {
    pub root: Root,
    pub apply_mode: ApplyMode,
    /// The user asked for this very build with `-k`.
    pub is_named: bool,
    /// The user gave the chart some values.
    pub has_values: bool,
    /// A whole document of values is in a Secret, or is not in the input.
    pub lacks_values: bool,
    /// False for a second build of a root, which adds findings but no counts.
    pub is_counted: bool,
    pub built_for: BuiltFor,
    /// The values file that lies with a chart, for a further rendering of it.
    pub variant: Option<InputPath>,
    /// Set once every root is built.
    pub deployment: OnceLock<Deployment>,
}

/// Hashes of the kind, namespace and name of workloads.
pub type WorkloadNames = Arc<FxHashSet<u64>>;

/// How a build gets to a cluster, and what goes there with it.
#[derive(Debug)]
pub struct Deployment {
    /// The outermost roots that lead to the build.
    pub deployers: Vec<Root>,
    pub sync_policy: SyncPolicy,
    pub own: WorkloadNames,
    /// For each of the deployers, the workloads of all that it deploys.
    pub deployed_with: Vec<WorkloadNames>,
}

impl Build {
    pub fn is_for_upgrade(&self) -> bool {
        self.built_for == BuiltFor::TargetVersion
    }

    pub fn deployers(&self) -> &[Root] {
        self.deployment.get().map_or(&[], |it| &it.deployers)
    }

    /// Whether the two go to different clusters, as staging and production do: both would deploy the same workload.
    pub fn is_alternative_to(&self, other: &Self) -> bool {
        let Some((ours, theirs)) = self.deployment.get().zip(other.deployment.get()) else { return false };
        let collide = |a: &WorkloadNames, b: &WorkloadNames| !Arc::ptr_eq(a, b) && !a.is_disjoint(b);
        collide(&ours.own, &theirs.own)
            || ours.deployed_with.iter().all(|a| theirs.deployed_with.iter().all(|b| collide(a, b)))
    }
}

/// A name without the hash of the content that Kustomize appends to what it generates. The dash stays.
pub fn without_hash_suffix(name: &str) -> &str {
    // Ten hex digits, with 0, 1, 3, a and e replaced so that they spell no word.
    let is_hash = |part: &str| part.len() == 10 && part.chars().all(|c| "2456789bcdfghkmt".contains(c));
    name.rsplit_once('-').filter(|(_, last)| is_hash(last)).map_or(name, |(start, _)| &name[..=start.len()])
}
