//! What a config says, once it is checked.

use std::path::{Path, PathBuf};

use super::format::{FailOn, Level};
use crate::disk::InputPath;
use crate::gate::name_pattern::NamePattern;
use crate::gate::patterns::Patterns;
use crate::model::{PodDefaults, Site, Version, WorkloadKind};
use crate::source::files::{ChartValues, Exclude};

/// The paths in it are absolute.
#[derive(Debug, Default)]
pub struct Config {
    /// The config's own file; none for the defaults.
    pub path: Option<InputPath>,
    pub kube_version: Option<Version>,
    pub fail_on: Option<FailOn>,
    pub exclude: Option<Exclude>,
    pub allow_skipped: AllowSkipped,
    pub baseline: Option<PathBuf>,
    pub rule_dirs: Vec<PathBuf>,
    pub charts: Vec<ChartValues>,
    pub chart_folders: Vec<PathBuf>,
    pub fetch: bool,
    pub workloads: Vec<WorkloadKind>,
    pub pod_defaults: Option<PodDefaults>,
    /// From `rules` and then `overrides`, in the order written.
    pub(crate) levels: Vec<LevelEntry>,
    pub(crate) ignore: Vec<IgnoreEntry>,
    /// The paths of `levels` and `ignore`.
    pub(crate) patterns: Patterns,
}

/// Which skipped input does not fail a scan.
#[derive(Debug, Default)]
pub enum AllowSkipped {
    #[default]
    Nothing,
    Everything,
    Paths(Patterns),
}

impl AllowSkipped {
    /// `path` is absolute. No pattern matches what has no path, such as a cluster's kind or a scan of nothing.
    pub fn allows(&self, path: Option<&Path>) -> bool {
        match self {
            Self::Nothing => false,
            Self::Everything => true,
            Self::Paths(patterns) => path.is_some_and(|path| !patterns.matching(path).is_empty()),
        }
    }
}

#[derive(Debug)]
pub(crate) struct LevelEntry {
    pub rule: String,
    pub site: Site,
    pub level: Level,
    /// A position in [`Config::patterns`].
    pub pattern: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct IgnoreEntry {
    pub rule: String,
    pub site: Site,
    /// A position in [`Config::patterns`].
    pub pattern: Option<usize>,
    /// The file or folder that holds every file which the entry can match.
    pub root: PathBuf,
    pub kind: Option<String>,
    pub name: Option<NamePattern>,
    pub namespace: Option<NamePattern>,
    pub container: Option<NamePattern>,
}
