//! One line for each finding, in the shape that editors and `grep` know.

use std::io::{self, Write};

use super::{Options, escape, stream, wording};
use crate::scan::{Finding, Report};

pub fn write(report: &Report, _options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let add = |text: &mut String, line: &str| text.extend([&escape::line_start(&escape::plain(line)), "\n"]);
    stream::each(out, &report.findings, |text, finding| add(text, &line(finding)))?;
    stream::each(out, &report.problems, |text, problem| {
        add(text, &format!("problem: {}", wording::problem(problem)));
    })?;
    stream::each(out, &report.skipped, |text, skipped| {
        add(text, &format!("skipped: {}: {}", skipped.source, skipped.reason));
    })
}

fn line(finding: &Finding) -> String {
    let place = wording::location(finding).map(|location| wording::place(&location) + ": ");
    let subject = wording::subject(finding).map(|subject| format!(" ({subject})"));
    let (place, subject) = (place.unwrap_or_default(), subject.unwrap_or_default());
    format!("{place}{}[{}]: {}{subject}", finding.severity, finding.rule.id, finding.message)
}
