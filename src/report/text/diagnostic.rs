//! One finding in full: the headline, its places, and the advice.

use super::fold::Item;
use super::{frame, window};
use crate::report::style::{Role, Style};
use crate::report::wording;
use crate::scan::Upgrade;

pub fn draw(text: &mut String, item: &Item<'_>, with_note: bool, style: Style) {
    let finding = item.finding;
    let tag =
        style.paint(Role::Severity(finding.severity), &format!("{}[{}]", finding.severity, finding.rule.id));
    style.paragraph(text, (&format!("{tag}: "), 4), Role::Strong, &finding.message);

    let mut windows = window::windows(finding, style.width);
    if let Some(first) = windows.first_mut() {
        first.subject = item.describe(&first.subject);
    }
    frame::draw(text, &windows, finding.severity, style);

    if item.others() > 0 {
        style.tagged(
            text,
            (Role::Strong, "nodes:"),
            Role::Plain,
            &wording::list(&wording::first_few(&item.nodes)),
        );
    }
    if let Some(via) = wording::via(finding) {
        style.tagged(text, (Role::Strong, "via:"), Role::Plain, &via);
    }
    if finding.upgrade == Upgrade::Worsens {
        style.tagged(text, (Role::Strong, "today:"), Role::Plain, "already a pitfall, but a lesser one");
    }
    if let Some(status) = wording::status(finding) {
        style.tagged(text, (Role::Strong, "state:"), Role::Plain, &status);
    }
    if !finding.help.is_empty() {
        style.tagged(text, (Role::Good, "help:"), Role::Plain, &finding.help);
    }
    if let Some(managed) = wording::managed(finding) {
        style.tagged(text, (Role::Strong, "owner:"), Role::Plain, &managed);
    }
    if with_note {
        let rule = &finding.rule;
        style.tagged(text, (Role::Strong, "note:"), Role::Faint, &wording::citation(rule));
        for line in wording::citation_link(rule).into_iter().chain([&*wording::explain_command(rule)]) {
            style.tagged(text, (Role::Plain, ""), Role::Faint, line);
        }
    }
}
