//! What to read, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::{InputPath, WorkingFolder};
use crate::model::{Version, WorkloadKinds};

/// What the user names. Relative paths start at `working_folder`.
#[derive(Clone, Debug)]
pub struct Request {
    pub working_folder: WorkingFolder,
    /// Files, folders and charts; `-` is stdin.
    pub paths: Vec<PathBuf>,
    /// Those of `paths` that came with `-f`, by which a user of Helm may mean values.
    pub named_by_filename: Vec<PathBuf>,
    /// Folders to build with Kustomize.
    pub kustomizations: Vec<PathBuf>,
    /// What findings call stdin, or a pipe.
    pub stdin_name: Option<PathBuf>,
    /// Fills omitted namespaces, and goes to Helm.
    pub namespace: Option<String>,
    /// Helm's `--values`, for the charts that are named.
    pub values: Vec<PathBuf>,
    /// Helm's `--set` and its relatives, for the same charts.
    pub sets: Vec<HelmSet>,
    /// Whether charts are rendered.
    pub render: bool,
    /// Named files count as if met in a walk.
    pub discovered: bool,
}

impl Request {
    pub fn new(working_folder: WorkingFolder, paths: Vec<PathBuf>) -> Self {
        Self {
            working_folder,
            paths,
            named_by_filename: Vec::new(),
            kustomizations: Vec::new(),
            stdin_name: None,
            namespace: None,
            values: Vec::new(),
            sets: Vec::new(),
            render: true,
            discovered: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.kustomizations.is_empty()
    }

    /// The folders that will be walked.
    pub fn folders(&self) -> impl Iterator<Item = InputPath> {
        let is_folder = |path: &&PathBuf| self.working_folder.path().join(path).is_dir();
        self.paths.iter().filter(is_folder).map(|path| self.working_folder.input(path))
    }
}

/// The request asks for something that its files cannot give.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// One flag of Helm that sets values. The argument may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HelmSet {
    /// `--set`, `--set-string` or `--set-json`
    pub flag: &'static str,
    pub argument: String,
}

/// A request, with what the config and the cluster add to it.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub request: &'a Request,
    /// The request's, or under `--live` the context's.
    pub namespace: Option<&'a str>,
    pub charts: &'a [ChartValues],
    pub exclude: Option<&'a Exclude>,
    pub kube_version: Option<Version>,
    pub workloads: &'a WorkloadKinds,
}

impl<'a> Options<'a> {
    /// With no config.
    pub fn new(request: &'a Request, workloads: &'a WorkloadKinds) -> Self {
        let namespace = request.namespace.as_deref();
        Self { request, namespace, charts: &[], exclude: None, kube_version: None, workloads }
    }
}

/// The values files that the config gives a chart. The paths are absolute.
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
