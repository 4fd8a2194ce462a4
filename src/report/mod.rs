//! One file for each output format. Knows nothing of how findings were made.

mod edits;
mod escape;
mod github;
mod gitlab;
mod grouping;
mod json;
mod junit;
mod markdown;
mod openreports;
mod rules;
mod sarif;
mod short;
mod stream;
mod style;
mod summary;
mod text;
mod wording;

use std::io::{self, Write};

pub use edits::{FixMode, edits};
pub use escape::plain;
pub use rules::{ListFormat, explain, list_rules, reference};
pub use text::draw_error;
pub use wording::problem;

use crate::rule::Severity;
use crate::scan::{Finding, Report};

const TOOL: &str = env!("CARGO_PKG_NAME");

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
    /// The lowest severity that fails the scan; none for `--fail-on never`.
    pub fail_on: Option<Severity>,
}

impl Default for Options {
    fn default() -> Self {
        Self { color: false, width: usize::MAX, unfold: false, fail_on: Some(Severity::Warning) }
    }
}

impl Options {
    /// For formats that tell passed from failed. `--fail-on never` keeps a job green, but not its report.
    fn counts_as_failure(&self, finding: &Finding) -> bool {
        finding.severity >= self.fail_on.unwrap_or(Severity::Warning)
    }
}

/// Writes the whole report and flushes it. `out` needs no buffer of its own.
pub fn write(format: Format, report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut io::BufWriter::new(out);
    match format {
        Format::Text => text::write(report, options, out),
        Format::Short => short::write(report, options, out),
        Format::Json => json::write(report, out),
        Format::Sarif => sarif::write(report, out),
        Format::Github => github::write(report, out),
        Format::Gitlab => gitlab::write(report, out),
        Format::Junit => junit::write(report, options, out),
        Format::Markdown => markdown::write(report, options, out),
        Format::Openreports => openreports::write(report, options, out),
    }?;
    out.flush()
}
