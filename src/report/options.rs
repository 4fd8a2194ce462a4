//! The formats, and how a report is drawn.

use crate::rule::Severity;
use crate::scan::Finding;

pub(super) const TOOL: &str = env!("CARGO_PKG_NAME");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts and advice, for people
    #[default]
    Text,
    /// One line for each finding
    Short,
    /// Everything, for scripts
    Json,
    /// SARIF 2.1.0, for GitHub code scanning
    Sarif,
    /// Annotations in a GitHub workflow
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// JUnit XML
    Junit,
    /// For a pull request comment or a job summary
    Markdown,
    /// openreports.io objects, to apply to a cluster
    Openreports,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Only `text` and `short` are ever coloured.
    pub color: bool,
    /// The terminal's columns. By default no sentence is wrapped, so that a log can be searched.
    pub width: usize,
    /// Draw every finding in full.
    pub unfold: bool,
    /// The formats for people leave out findings below it.
    pub min_severity: Severity,
    /// The lowest severity that fails the scan; none for `--fail-on never`.
    pub fail_on: Option<Severity>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            color: false,
            width: usize::MAX,
            unfold: false,
            min_severity: Severity::Info,
            fail_on: Some(Severity::Warning),
        }
    }
}

impl Options {
    pub(super) fn shows(&self, finding: &Finding) -> bool {
        finding.severity >= self.min_severity
    }

    /// For formats that tell passed from failed. `--fail-on never` keeps a job green, but not its report.
    pub(super) fn counts_as_failure(&self, finding: &Finding) -> bool {
        finding.severity >= self.fail_on.unwrap_or(Severity::Warning)
    }
}
