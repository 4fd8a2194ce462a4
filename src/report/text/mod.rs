//! The report for people. Unless it is unfolded, it is short enough to read to the end, whatever was scanned.

mod budget;
mod diagnostic;
mod error;
mod excerpt;
mod findings;
mod fold;
mod frame;
mod row;
mod snippet;
mod unchecked;
mod window;

pub use error::draw_error;

use std::io::{self, Write};

use self::budget::Part;
use super::style::{Role, Style};
use super::{Options, changes, summary, wording};
use crate::scan::Report;

const MAX_LINES: usize = 150;
/// Of the lines on what was scanned, which has one for each cluster.
const MAX_SCOPE_LINES: usize = 16;
/// What findings must leave to skipped input and problems.
const KEPT_FOR_UNCHECKED: usize = 40;

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let style = Style::new(options);
    let groups = fold::groups(report, options);
    let mut scope = String::new();
    summary::scope(report).iter().for_each(|line| style.paragraph(&mut scope, ("", 2), Role::Plain, line));
    let changes = report.changes.as_ref().map(|it| changes::text(it, options.unfold, style));
    let (changes, is_folded) = changes.unwrap_or_default();
    if options.unfold {
        findings::write_all(out, &groups, report, style)?;
        let ending = ending(report, options, false, style);
        return write!(out, "{}{changes}{scope}{ending}", unchecked::all(report, style));
    }

    let scope = Part::whole(scope).cut_to(MAX_SCOPE_LINES);
    let changes = Part { text: changes, is_folded }.cut_to(MAX_SCOPE_LINES);
    let closing_lines =
        changes.lines() + scope.lines() + ending(report, options, true, style).lines().count();
    let room = MAX_LINES.saturating_sub(closing_lines);
    let kept = unchecked::within(KEPT_FOR_UNCHECKED, report, style).lines();
    let findings = budget::findings_within(room.saturating_sub(kept), &groups, report, style);
    let unchecked = unchecked::within(room.saturating_sub(findings.lines()), report, style);
    let parts = [findings, unchecked, changes, scope];
    parts.iter().try_for_each(|part| out.write_all(part.text.as_bytes()))?;
    out.write_all(ending(report, options, parts.iter().any(|part| part.is_folded), style).as_bytes())
}

/// The counts, and last of all how to see the rest.
fn ending(report: &Report, options: &Options, is_folded: bool, style: Style) -> String {
    let verdict = summary::verdict(report, |severity, count| style.paint(Role::Severity(severity), &count));
    let is_clean = report.findings.is_empty() && report.problems.is_empty() && report.summary.objects > 0;
    let mut text = if is_clean { style.paint(Role::Good, &verdict) } else { verdict } + "\n";
    let hidden = report.findings.iter().filter(|finding| !options.shows(finding)).count();
    let hints = [
        summary::fixes(&report.summary),
        (hidden > 0).then(|| {
            format!("--min-severity {} hides {}.", options.min_severity, wording::count(hidden, "finding"))
        }),
        is_folded.then(|| "--all unfolds everything; --rule ID unfolds one rule.".to_owned()),
    ];
    hints.iter().flatten().for_each(|hint| style.paragraph(&mut text, ("", 0), Role::Faint, hint));
    text
}
