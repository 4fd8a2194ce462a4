//! What to read, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{MultiProgress, ProgressDrawTarget};

use crate::disk::{InputPath, WorkingFolder, paths};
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
    /// For a chart that is a root itself.
    pub release_name: Option<String>,
    /// For charts, besides those that the Kubernetes version and the input give.
    pub api_versions: Vec<String>,
    /// Folders with the charts that releases and dependencies name.
    pub chart_folders: Vec<PathBuf>,
    /// Missing charts and remote bases may be downloaded.
    pub fetch: bool,
    /// Where builds and downloaded charts are kept.
    pub cache: Option<PathBuf>,
    /// Whether roots are built.
    pub render: bool,
    /// Where progress is drawn.
    pub progress: MultiProgress,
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
            release_name: None,
            api_versions: Vec::new(),
            chart_folders: Vec::new(),
            fetch: false,
            cache: None,
            render: true,
            progress: MultiProgress::with_draw_target(ProgressDrawTarget::hidden()),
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

/// New contents for some files, by their resolved paths.
pub type Edits = rustc_hash::FxHashMap<PathBuf, Vec<u8>>;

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
    pub chart_folders: &'a [PathBuf],
    pub fetch: bool,
    pub exclude: Option<&'a Exclude>,
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    /// Those that the cluster serves, as `group/version` and `group/version/Kind`.
    pub served_apis: &'a [String],
    /// Also build the roots that no named file feeds, as evidence.
    pub builds_all: bool,
    /// Read in place of what these files hold on disk.
    pub edits: Option<&'a Edits>,
    pub workloads: &'a WorkloadKinds,
}

impl<'a> Options<'a> {
    /// With no config.
    pub fn new(request: &'a Request, workloads: &'a WorkloadKinds) -> Self {
        let namespace = request.namespace.as_deref();
        Self {
            request,
            namespace,
            charts: &[],
            chart_folders: &[],
            fetch: false,
            exclude: None,
            kube_version: None,
            upgrade_to: None,
            served_apis: &[],
            builds_all: false,
            edits: None,
            workloads,
        }
    }
}

impl Options<'_> {
    /// Those of the flags and of the config, resolved.
    pub fn all_chart_folders(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.request.chart_folders.iter().chain(self.chart_folders);
        folders.map(|folder| paths::resolve(&self.request.working_folder.path().join(folder)))
    }
}

/// One way in which the config has a chart rendered. The paths are absolute.
#[derive(Clone, Debug)]
pub struct ChartValues {
    pub path: PathBuf,
    pub values: Vec<PathBuf>,
    pub release: Option<String>,
    pub namespace: Option<String>,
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
