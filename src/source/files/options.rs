//! What to read, and how.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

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

/// Globs, relative to a folder, for what a walk leaves out. A glob that matches a folder covers all below it.
#[derive(Clone, Debug)]
pub struct Exclude {
    folder: PathBuf,
    globs: GlobSet,
}

impl Exclude {
    pub fn new(folder: &Path, patterns: &[impl AsRef<str>]) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.as_ref().trim_start_matches("./").trim_matches('/');
            globs.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
        let folder = Path::new(".").join(folder);
        Ok(Self { folder: folder.canonicalize().unwrap_or(folder), globs: globs.build()? })
    }

    /// `path` is absolute.
    pub fn covers(&self, path: &Path) -> bool {
        path.strip_prefix(&self.folder).is_ok_and(|relative| {
            relative.ancestors().any(|part| !part.as_os_str().is_empty() && self.globs.is_match(part))
        })
    }
}
