//! The result of a scan, as every output format gets it.

use std::cmp::Reverse;

use super::Finding;
use super::changes::ChangeSummary;
use super::preflight::{Preflight, Readiness};
use crate::disk::InputPath;
use crate::model::{Problem, Skipped, Version};
use crate::rule::Severity;

#[derive(Debug, Default)]
pub struct Report {
    /// In a fixed order: that of the input, then by place.
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Skipped>,
    /// Sentences on the scan itself: rules that were held back, a version newer than the rules' data.
    pub notices: Vec<String>,
    /// The files that hold no Kubernetes object, if they were asked for.
    pub other_files: Vec<InputPath>,
    pub summary: Summary,
    /// Set if two states were compared.
    pub changes: Option<ChangeSummary>,
    /// Set by `preflight`.
    pub preflight: Option<Preflight>,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub files: usize,
    pub objects: usize,
    /// Those of the objects whose pods were judged whole.
    pub workloads: usize,
    pub roots: RootCounts,
    /// Documents that are no Kubernetes objects.
    pub other_documents: usize,
    /// Findings silenced by a comment, an annotation or the config.
    pub suppressed: usize,
    /// Findings left out because the baseline knows them.
    pub baselined: usize,
    /// Findings left out because the old revision has them too.
    pub unchanged: usize,
    /// Entries of the baseline that this scan could have found again, and did not.
    pub resolved: usize,
    /// Findings that `fix` fixes, and those that it fixes only with `--unsafe`.
    pub fixable: usize,
    pub fixable_unsafely: usize,
    /// Given or detected; none for a fleet of several versions.
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    pub clusters: Vec<ClusterSummary>,
    pub config: Option<InputPath>,
    pub rules_lacking: RulesLacking,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct RootCounts {
    pub found: usize,
    pub built: usize,
}

/// How many rules could not say all that they know.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RulesLacking {
    /// They tell patch releases apart, and a bare 1.33 stands for the newest.
    pub patch_version: usize,
    /// They report on Nodes.
    pub cluster: usize,
}

#[derive(Debug)]
pub struct ClusterSummary {
    pub context: String,
    pub version: Option<Version>,
    /// None for all.
    pub namespaces: Option<Vec<String>>,
    /// That of its `kube-system` namespace, which is the same under any context; none if the user may not read it.
    pub uid: Option<String>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// None unless `preflight` made the report.
    pub fn readiness(&self) -> Option<Readiness> {
        let is_known = self.preflight.as_ref()?.unknown_because.is_empty() && self.problems.is_empty();
        Some(match self.findings.iter().any(Finding::is_blocker) {
            true => Readiness::Blocked,
            false if is_known => Readiness::Ready,
            false => Readiness::Unknown,
        })
    }

    /// What is failing now comes first, the worst of it leading, and what is idle last.
    pub fn put_failing_first(&mut self) {
        if self.findings.iter().any(|finding| finding.state.is_some()) {
            self.findings.sort_by_key(|finding| {
                let is_idle = finding.state.as_ref().is_some_and(|state| state.is_idle());
                (Reverse(finding.is_urgent().then_some(finding.severity)), is_idle)
            });
        }
    }

    /// The files and other sources of which something was refused or skipped.
    pub fn unread(&self) -> impl Iterator<Item = &InputPath> {
        self.problems.iter().filter_map(Problem::file).chain(self.skipped.iter().filter_map(Skipped::path))
    }
}
