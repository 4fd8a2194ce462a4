//! The report for people. A terminal shows the end, so the worst findings come last, just above the summary.

mod diagnostic;
mod error;
mod excerpt;
mod fold;
mod frame;
mod row;
mod snippet;
mod window;

pub use error::draw_error;

use std::io::{self, Write};

use self::fold::{Entry, Item};
use super::style::{Role, Style};
use super::{Options, grouping, stream, summary, wording};
use crate::rule::Severity;
use crate::scan::Report;

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let style = Style::new(options);
    let entries = fold::arrange(&report.findings, options.unfold);
    stream::each(out, &entries, |text, entry| match entry {
        Entry::Section { upgrade } => section(text, *upgrade, report, style),
        Entry::Drawn { item, with_note } => diagnostic::draw(text, item, *with_note, style),
        Entry::Listed { item, is_first, repeats_message } => {
            listed(text, item, *is_first, *repeats_message, style)
        }
        Entry::Counted { rest } => {
            style.tagged(text, (Role::Strong, "also:"), Role::Plain, &format!("{rest} more like this"));
        }
        Entry::Gap => text.push('\n'),
    })?;

    let mut text = String::new();
    let skipped_was_folded = unchecked(&mut text, report, options.unfold, style);
    let was_folded = skipped_was_folded || entries.iter().any(Entry::is_folded);
    ending(&mut text, report, was_folded, style);
    out.write_all(text.as_bytes())
}

fn section(text: &mut String, upgrade: bool, report: &Report, style: Style) {
    let title = match report.summary.upgrade_to {
        Some(target) if upgrade => format!("After the upgrade to {target}"),
        None if upgrade => "After the upgrade".to_owned(),
        _ => "Today".to_owned(),
    };
    let rule = "━".repeat(style.width.min(80).saturating_sub(title.len() + 4));
    text.extend([&style.paint(Role::Strong, &format!("━━ {title} {rule}")), "\n\n"]);
}

/// One line, never wrapped: the place, the object, and the message unless it is the same throughout.
fn listed(text: &mut String, item: &Item<'_>, is_first: bool, repeats_message: bool, style: Style) {
    let finding = item.finding;
    let place =
        wording::location(finding).map(|location| style.paint(Role::Place, &wording::place(&location)));
    let subject =
        wording::bare_subject(finding).map(|subject| style.paint(Role::Plain, &item.describe(&subject)));
    let message = (!repeats_message).then(|| style.paint(Role::Faint, &finding.message));
    let line = [place, subject, message].into_iter().flatten().collect::<Vec<_>>().join("  ");
    let tag = style.paint(Role::Strong, if is_first { "also:" } else { "" });
    let bullet = style.paint(Role::Severity(finding.severity), "•");
    text.extend([if is_first { "  " } else { "       " }, &tag, " ", &bullet, " ", &line, "\n"]);
}

/// Skipped input, notices and problems. Returns whether a list was shortened.
fn unchecked(text: &mut String, report: &Report, unfold: bool, style: Style) -> bool {
    let mut add = |role: Role, tag: &str, entry: &str| {
        // A program's error may have several lines.
        for (number, line) in entry.lines().filter(|line| !line.trim().is_empty()).enumerate() {
            let tag = if number == 0 { tag } else { "" };
            let lead = style.paint(role, tag) + &" ".repeat(9 - tag.len());
            style.paragraph(text, (&lead, 9), Role::Plain, line);
        }
    };
    let mut was_folded = false;
    for (reason, sources) in grouping::by_reason(&report.skipped) {
        let entry = match &sources[..] {
            [source] => format!("{source}: {reason}"),
            _ if unfold => format!("{reason}\n{}", sources.join("\n")),
            _ => format!("{reason}\n{}", wording::first_few(&sources).join("\n")),
        };
        was_folded |= !unfold && sources.len() > wording::FEW;
        add(Role::Severity(Severity::Warning), "skipped:", &entry);
    }
    for notice in wording::notices(report) {
        add(Role::Severity(Severity::Info), "notice:", notice);
    }
    for problem in &report.problems {
        add(
            Role::Severity(Severity::Error),
            "problem:",
            &wording::placed(problem.location.as_ref(), &problem.message),
        );
    }
    if !text.is_empty() {
        text.push('\n');
    }
    was_folded
}

fn ending(text: &mut String, report: &Report, was_folded: bool, style: Style) {
    for line in summary::scope(report) {
        style.paragraph(text, ("", 2), Role::Plain, &line);
    }
    let verdict = summary::verdict(report, |severity, count| style.paint(Role::Severity(severity), &count));
    let is_clean = report.findings.is_empty() && report.problems.is_empty() && report.summary.objects > 0;
    text.extend([&if is_clean { style.paint(Role::Good, &verdict) } else { verdict }, "\n"]);
    let unfolding = was_folded.then(|| "--all unfolds everything; --rule ID unfolds one rule.".to_owned());
    let hints: Vec<String> = summary::fixes(&report.summary).into_iter().chain(unfolding).collect();
    if !hints.is_empty() {
        style.paragraph(text, ("", 0), Role::Faint, &hints.join(" "));
    }
}
