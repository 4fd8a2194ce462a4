//! What to read, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Version, WorkloadKinds};

#[derive(Clone, Debug)]
pub struct Options {
    /// Files, folders and charts; `-` is stdin.
    pub paths: Vec<String>,
    /// Folders to build with Kustomize.
    pub kustomizations: Vec<PathBuf>,
    /// Fills omitted namespaces, and goes to Helm.
    pub namespace: Option<String>,
    /// Helm's `--values` and `--set`, for the charts that are named.
    pub values: Vec<PathBuf>,
    pub sets: Vec<String>,
    pub charts: Vec<ChartValues>,
    /// Whether charts are rendered.
    pub render: bool,
    /// Named files count as if met in a walk.
    pub discovered: bool,
    pub kube_version: Option<Version>,
    pub exclude: Option<Exclude>,
    pub workloads: WorkloadKinds,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            kustomizations: Vec::new(),
            namespace: None,
            values: Vec::new(),
            sets: Vec::new(),
            charts: Vec::new(),
            render: true,
            discovered: false,
            kube_version: None,
            exclude: None,
            workloads: WorkloadKinds::default(),
        }
    }
}

/// The values files that the configuration gives a chart. Paths are absolute, or relative to the working folder.
#[derive(Clone, Debug)]
pub struct ChartValues {
    pub path: PathBuf,
    pub values: Vec<PathBuf>,
}

/// Tells, by its absolute path, a file or folder that a walk leaves out.
#[derive(Clone)]
pub struct Exclude(pub Arc<dyn Fn(&Path) -> bool + Send + Sync>);

impl Exclude {
    pub fn covers(&self, path: &Path) -> bool {
        self.0(path)
    }
}

impl std::fmt::Debug for Exclude {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Exclude")
    }
}
