//! Workflow commands, which GitHub Actions turns into annotations.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::options::TOOL;
use super::{escape, grouping, stream, wording};
use crate::model::Location;
use crate::rule::Severity;
use crate::scan::Report;

/// GitHub cuts a message at 4096 characters; a finding has four lines at most, and the link is the last.
const LINE_LIMIT: usize = 1000;

/// A step shows only its first ten annotations of each level, so what was not checked leads, then the worst.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    stream::each(out, &report.problems, |text, problem| {
        annotate(text, ("error", "Not checked"), problem.location.as_ref(), [wording::problem(problem)]);
    })?;
    stream::each(
        out,
        &grouping::by_reason(&report.skipped).collect::<Vec<_>>(),
        |text, (reason, sources)| {
            annotate(text, ("notice", "Skipped"), None, [reason.clone(), sources.join(", ")]);
        },
    )?;
    stream::each(out, &wording::notices(report), |text, &notice| {
        annotate(text, ("notice", TOOL), None, [notice.to_owned()]);
    })?;
    stream::each(out, &grouping::worst_first(&report.findings), |text, finding| {
        let level = if finding.severity == Severity::Info { "notice" } else { finding.severity.name() };
        let location = wording::location(finding);
        // The plain log shows the message alone.
        let statement = format!("[{}] {}", finding.rule.id, wording::statement(finding));
        let lines =
            [wording::placed(location.as_ref(), &statement)].into_iter().chain(wording::advice(finding));
        annotate(text, (level, &finding.rule.id), location.as_ref(), lines);
    })
}

fn annotate(
    text: &mut String,
    (level, title): (&str, &str),
    location: Option<&Location>,
    lines: impl IntoIterator<Item = String>,
) {
    let _ = write!(text, "::{level} ");
    if let Some((path, location)) = location.and_then(|at| Some((at.file.in_repository()?, at))) {
        let _ = write!(text, "file={},", property(path));
        if let Some((start, end)) = location.region_in_work_tree() {
            let _ = write!(text, "line={},endLine={},", start.line, end.line);
            if start.line == end.line {
                let _ = write!(text, "col={},endColumn={},", start.column, end.column);
            }
        }
    }
    let lines: Vec<String> = lines
        .into_iter()
        .map(|line| escape::clip(&escape::line_start(&escape::plain(&line)), LINE_LIMIT).replace('%', "%25"))
        .collect();
    let _ = writeln!(text, "title={}::{}", property(title), lines.join("%0A"));
}

fn property(value: &str) -> String {
    escape::plain(value).replace('%', "%25").replace(':', "%3A").replace(',', "%2C")
}
