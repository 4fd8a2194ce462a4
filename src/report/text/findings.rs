//! Draws a group of findings at a given level of detail.

use std::io::{self, Write};

use super::diagnostic;
use super::fold::{Group, Item, Section};
use crate::report::style::{Role, Style};
use crate::report::{escape, stream, wording};
use crate::scan::Report;

/// Of a message that is not drawn in full.
const MAX_MESSAGE: usize = 300;

/// How many of a group's findings are drawn in full, and how many more get a line. The rest is counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Detail {
    pub drawn: usize,
    pub listed: usize,
}

/// Every finding in full.
pub fn write_all(out: &mut dyn Write, groups: &[Group<'_>], report: &Report, style: Style) -> io::Result<()> {
    for section in groups.chunk_by(|a, b| a.section == b.section) {
        out.write_all(heading(section[0].section, groups, report, style).as_bytes())?;
        let findings: Vec<_> = section.iter().flat_map(|group| &group.findings).collect();
        stream::each(out, &findings, |text, finding| {
            diagnostic::draw(text, &Item { finding, nodes: Vec::new() }, true, style);
            text.push('\n');
        })?;
    }
    Ok(())
}

/// Empty if the report has no other section than today's.
pub fn heading(section: Section, groups: &[Group<'_>], report: &Report, style: Style) -> String {
    let title = match (section, report.summary.upgrade_to) {
        _ if groups.first().is_none_or(|first| first.section == Section::Today) => return String::new(),
        (Section::Upgrade, Some(target)) => format!("After the upgrade to {target}"),
        (Section::Upgrade, None) => "After the upgrade".to_owned(),
        (Section::Failing, _) => "On workloads that are failing now".to_owned(),
        (Section::Today, None) if groups[0].section == Section::Failing => "The rest".to_owned(),
        (Section::Today, _) => "Today".to_owned(),
    };
    let rule = "━".repeat(style.width.min(80).saturating_sub(title.len() + 4));
    style.paint(Role::Strong, &format!("━━ {title} {rule}")) + "\n\n"
}

/// `items` are the group's first. With none drawn, the group takes two lines: a message and its place.
pub fn draw(group: &Group<'_>, items: &[Item<'_>], detail: Detail, style: Style) -> String {
    let mut text = String::new();
    let shown = &items[..items.len().min(detail.drawn.max(1) + detail.listed)];
    let rest = group.findings.len() - shown.iter().map(|item| 1 + item.others()).sum::<usize>();
    if detail.drawn == 0 {
        let tag = format!("{}[{}]", group.severity, group.rule_id());
        let lead = style.paint(Role::Severity(group.severity), &tag) + ": ";
        let message = escape::clip(&items[0].finding.message, MAX_MESSAGE);
        style.paragraph(&mut text, (&lead, 4), Role::Plain, &message);
        let more = if rest > 0 { format!("  and {rest} more like this") } else { String::new() };
        return format!("{text}    at: {}{}\n", place(&items[0], style), style.paint(Role::Faint, &more));
    }

    let (drawn, listed) = shown.split_at(detail.drawn.min(shown.len()));
    for (number, item) in drawn.iter().enumerate() {
        text.extend((number > 0).then_some('\n'));
        diagnostic::draw(&mut text, item, number == 0, style);
    }
    let repeats_message = shown.iter().all(|item| item.finding.message == shown[0].finding.message);
    let bullet = style.paint(Role::Severity(group.severity), "•");
    let lines = listed.iter().map(|item| {
        let message = escape::clip(&item.finding.message, MAX_MESSAGE);
        let message = (!repeats_message).then(|| format!("  {}", style.paint(Role::Faint, &message)));
        format!("{bullet} {}{}", place(item, style), message.unwrap_or_default())
    });
    for (number, line) in lines.chain((rest > 0).then(|| format!("{rest} more like this"))).enumerate() {
        let tag = if number == 0 { style.paint(Role::Strong, "also:") } else { " ".repeat(5) };
        text.extend(["  ", &tag, " ", &line, "\n"]);
    }
    text
}

/// The file and the object. It is never wrapped, so that an editor can follow it.
fn place(item: &Item<'_>, style: Style) -> String {
    let finding = item.finding;
    let file =
        wording::location(finding).map(|location| style.paint(Role::Place, &wording::place(&location)));
    let subject =
        wording::bare_subject(finding).map(|subject| style.paint(Role::Plain, &item.describe(&subject)));
    file.into_iter().chain(subject).collect::<Vec<_>>().join("  ")
}

/// For the groups that got no line of their own.
pub fn count_others(groups: &[&Group<'_>], style: Style) -> String {
    let mut text = String::new();
    let findings = groups.iter().map(|group| group.findings.len()).sum();
    let rules =
        indexmap::IndexSet::<_>::from_iter(groups.iter().map(|group| escape::clip(group.rule_id(), 60)));
    let sentence = format!(
        "… and {} of {}: {}",
        wording::count(findings, "more finding"),
        wording::count(rules.len(), "rule"),
        wording::list(&wording::first_few(&Vec::from_iter(rules)))
    );
    style.paragraph(&mut text, ("", 2), Role::Plain, &sentence);
    text
}
