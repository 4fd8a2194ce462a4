//! What a front end asks for. Relative paths start at the working folder of [`Request::files`].

use std::path::PathBuf;
use std::time::Duration;

use indicatif::MultiProgress;

use crate::disk::WorkingFolder;
use crate::gate::FailOn;
use crate::report::{self, Format};
use crate::rule::Severity;
use crate::scan::Settings;
use crate::source::cluster::{Overrides, Selector};
use crate::source::files;

/// What it states wins over the config.
#[derive(Debug)]
pub struct Request {
    pub files: files::Request,
    /// With files, the cluster is where they will be applied. Without, it is what is scanned.
    pub cluster: Option<ClusterRequest>,
    /// Report only what has changed in the files since HEAD branched off this revision.
    pub since: Option<String>,
    pub rules: RuleRequest,
    pub settings: Settings,
    pub baseline: BaselineChoice,
    pub fail_on: Option<FailOn>,
    /// Any skipped input is a problem.
    pub strict: bool,
    /// No skipped input is a problem, nor is a scan of nothing.
    pub allow_skipped: bool,
    pub report_files: Vec<ReportFile>,
    /// Report files show every finding in full.
    pub unfold: bool,
    /// Report files for people leave out findings below it.
    pub min_severity: Severity,
    /// The report names the files that hold no Kubernetes object.
    pub names_other_files: bool,
}

impl Request {
    /// `output` says how the destination is drawn on.
    pub fn report_options(&self, fail_on: Option<Severity>, output: report::Options) -> report::Options {
        report::Options { fail_on, unfold: self.unfold, min_severity: self.min_severity, ..output }
    }

    /// A scan of these files with the defaults.
    pub fn new(files: files::Request) -> Self {
        Self {
            files,
            cluster: None,
            since: None,
            rules: RuleRequest::default(),
            settings: Settings::default(),
            baseline: BaselineChoice::default(),
            fail_on: None,
            strict: false,
            allow_skipped: false,
            report_files: Vec::new(),
            unfold: false,
            min_severity: Severity::Info,
            names_other_files: false,
        }
    }

    /// Whether the rules about changes take the cluster as the old state.
    pub(super) fn compares_with_cluster(&self) -> bool {
        self.cluster.is_some()
            && !self.files.is_empty()
            && self.since.is_none()
            && !self.settings.is_preflight
    }

    pub fn working_folder(&self) -> &WorkingFolder {
        &self.files.working_folder
    }
}

#[derive(Clone, Debug, Default)]
pub struct RuleRequest {
    pub config: ConfigChoice,
    /// Folders with the user's rules, besides those of the config.
    pub folders: Vec<PathBuf>,
    /// Ids, topics or patterns; empty for all.
    pub only: Vec<String>,
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub enum ConfigChoice {
    #[default]
    Nearest,
    File(PathBuf),
    None,
}

#[derive(Clone, Debug, Default)]
pub enum BaselineChoice {
    /// The config's, if it names one.
    #[default]
    Configured,
    Read(PathBuf),
    Write(PathBuf),
    None,
}

#[derive(Clone, Debug)]
pub struct ReportFile {
    pub format: Format,
    pub path: PathBuf,
}

#[derive(Debug)]
pub struct ClusterRequest {
    /// None for `KUBECONFIG` or `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    pub overrides: Overrides,
    /// Empty for the current one.
    pub contexts: Vec<String>,
    pub all_contexts: bool,
    /// None for the context's own.
    pub namespace: Option<String>,
    pub all_namespaces: bool,
    pub selector: Option<Selector>,
    /// Chooses namespaces by their labels.
    pub namespace_selector: Option<Selector>,
    pub request_timeout: Option<Duration>,
    /// Where progress is drawn.
    pub progress: MultiProgress,
}

impl ClusterRequest {
    /// Whether every object of a cluster is reported on.
    pub fn is_whole(&self) -> bool {
        let chooses = |selector: &Option<Selector>| selector.as_ref().is_some_and(|it| !it.is_empty());
        self.all_namespaces && !chooses(&self.selector) && !chooses(&self.namespace_selector)
    }

    /// Whether several clusters are scanned.
    pub fn is_fleet(&self) -> bool {
        self.all_contexts || self.contexts.iter().any(|context| *context != self.contexts[0])
    }
}
