//! One line for each finding, in the shape that editors and `grep` know.

use std::io::{self, Write};

use super::style::{Role, Style};
use super::{Options, escape, stream, wording};
use crate::model::Location;
use crate::rule::Severity;
use crate::scan::Report;

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let style = Style::new(options);
    let add = |text: &mut String, location: Option<&Location>, (role, tag): (Role, &str), rest: &str| {
        if let Some(location) = location {
            text.push_str(&style.paint(Role::Place, &escape::line_start(&(wording::place(location) + ": "))));
        }
        text.extend([&style.paint(role, tag), ": ", &escape::plain(rest), "\n"]);
    };
    let findings: Vec<_> = report.findings.iter().filter(|finding| options.shows(finding)).collect();
    stream::each(out, &findings, |text, finding| {
        let tag = format!("{}[{}]", finding.severity, finding.rule.id);
        let location = wording::location(finding);
        add(text, location.as_ref(), (Role::Severity(finding.severity), &tag), &wording::statement(finding));
    })?;
    stream::each(out, &report.problems, |text, problem| {
        add(
            text,
            problem.location.as_ref(),
            (Role::Severity(Severity::Error), "problem"),
            &problem.message_on_one_line(),
        );
    })?;
    stream::each(out, &report.skipped, |text, skipped| {
        add(text, None, (Role::Strong, "skipped"), &format!("{}: {}", skipped.input, skipped.description()));
    })?;
    stream::each(out, &wording::notices(report), |text, notice| {
        add(text, None, (Role::Strong, "notice"), notice)
    })
}
