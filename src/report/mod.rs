//! One file for each output format. Knows nothing of how findings were made.

mod changes;
mod cluster;
mod edits;
mod escape;
mod github;
mod gitlab;
mod grouping;
mod json;
mod junit;
mod markdown;
mod openreports;
mod options;
mod page;
mod preflight;
mod recognise;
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
pub use options::{Format, Options};
pub use recognise::is_report;
pub use rules::{ListFormat, explain, field_notes_page, list_mentions, list_rules, reference};
pub use text::draw_error;
pub use wording::problem;

use crate::scan::Report;

/// Writes the whole report and flushes it. `out` needs no buffer of its own.
pub fn write(format: Format, report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut io::BufWriter::new(out);
    match format {
        Format::Text if report.preflight.is_some() => preflight::write_text(report, options, out),
        Format::Markdown if report.preflight.is_some() => preflight::write_markdown(report, options, out),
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
