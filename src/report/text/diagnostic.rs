//! One finding in full: the headline, its places, and the advice.

use super::fold::Case;
use super::{frame, window};
use crate::report::style::{Ink, Style};
use crate::report::wording;
use crate::scan::Upgrade;

pub fn draw(text: &mut String, case: &Case<'_>, with_note: bool, style: Style) {
    let finding = case.finding;
    let tag = style.paint(Ink::Of(finding.severity), &format!("{}[{}]", finding.severity, finding.rule.id));
    style.paragraph(text, (&format!("{tag}: "), 4), Ink::Strong, &finding.message);

    let mut windows = window::windows(finding, style.width);
    if let Some(first) = windows.first_mut() {
        first.subject = case.describe(&first.subject);
    }
    frame::draw(text, &windows, finding.severity, style);

    if case.others() > 0 {
        style.tagged(
            text,
            (Ink::Strong, "nodes:"),
            Ink::Plain,
            &wording::list(&wording::first_few(&case.nodes)),
        );
    }
    if finding.upgrade == Upgrade::Worsens {
        style.tagged(text, (Ink::Strong, "today:"), Ink::Plain, "already a pitfall, but a lesser one");
    }
    if !finding.help.is_empty() {
        style.tagged(text, (Ink::Good, "help:"), Ink::Plain, &finding.help);
    }
    if let Some(managed) = wording::managed(finding) {
        style.tagged(text, (Ink::Strong, "owner:"), Ink::Plain, &managed);
    }
    if with_note {
        let rule = &finding.rule;
        style.tagged(text, (Ink::Strong, "note:"), Ink::Faint, &wording::credited_title(rule));
        for line in rule.note().url.iter().chain([&wording::explain_command(rule)]) {
            style.tagged(text, (Ink::Plain, ""), Ink::Faint, line);
        }
    }
}
