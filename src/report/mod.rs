//! One file for each output format. Knows nothing of how findings were made.

mod escape;
mod json;
mod short;
mod stream;
mod wording;

use std::io::{self, Write};

use crate::rule::Severity;
use crate::scan::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts and advice, for people
    #[default]
    Text,
    /// One line for each finding
    Short,
    /// Everything, for scripts
    Json,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Only `text` and `short` are ever coloured.
    pub color: bool,
    /// The columns at which prose is wrapped and source lines are clipped.
    pub width: usize,
    /// Draw every finding in full.
    pub unfold: bool,
    /// The lowest severity that fails the scan; none for `--fail-on never`.
    pub fail_on: Option<Severity>,
}

impl Default for Options {
    fn default() -> Self {
        Self { color: false, width: 120, unfold: false, fail_on: Some(Severity::Warning) }
    }
}

/// Writes the whole report and flushes it. `out` needs no buffer of its own.
pub fn write(format: Format, report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut io::BufWriter::new(out);
    match format {
        Format::Text | Format::Short => short::write(report, options, out),
        Format::Json => json::write(report, out),
    }?;
    out.flush()
}
