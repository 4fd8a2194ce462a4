//! A rule's note, which stands alone.

use std::io::{self, Write};

use super::parts::{flags, manifest, sections, shown_examples, split_mark};
use crate::report::style::{Role, Style};
use crate::report::{Options, wording};
use crate::rule::{Example, Rule};

/// Prose reads badly in longer lines.
const MAX_WIDTH: usize = 100;

pub fn explain(rule: &Rule, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let style = Style::new(&Options { width: options.width.min(MAX_WIDTH), ..options.clone() });
    let heading =
        |text: &mut String, heading: &str| text.extend(["\n", &style.paint(Role::Strong, heading), "\n"]);
    let indented = |text: &mut String, role: Role, body: &str| {
        body.lines().for_each(|line| style.paragraph(text, ("  ", 2), role, line));
    };
    let note = rule.note();

    let mut text = String::new();
    let tag = style.paint(Role::Severity(rule.severity), &format!("{}[{}]", rule.severity, rule.id));
    style.paragraph(&mut text, (&format!("{tag}: "), 4), Role::Strong, &rule.summary);
    for (title, body) in sections(note) {
        heading(&mut text, title);
        indented(&mut text, Role::Plain, body);
    }
    if rule.is_fixable {
        text.push('\n');
        let offer = format!(
            "`kubectl pitfalls fix --rule {} --unsafe --diff PATH` shows the edits it can make.",
            rule.id
        );
        indented(&mut text, Role::Plain, &offer);
    }
    for (title, example) in shown_examples(rule) {
        let name = example.name.as_ref().map(|name| format!(": {name}")).unwrap_or_default();
        heading(&mut text, &format!("{title}{name}"));
        add_example(&mut text, rule, example, style);
    }
    if note.credit.is_some() || note.url.is_some() {
        heading(&mut text, if note.credit.is_some() { "From the field notes" } else { "Read more" });
        indented(&mut text, Role::Plain, &wording::credited_title(rule));
        indented(&mut text, Role::Place, note.url.as_deref().unwrap_or_default());
    }
    if !note.sources.is_empty() {
        heading(&mut text, "Sources");
        indented(&mut text, Role::Place, &note.sources.join("\n"));
    }
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// The whole manifest, so that it can be pasted into a file and scanned.
fn add_example(text: &mut String, rule: &Rule, example: &Example, style: Style) {
    let command = format!("  # kubectl pitfalls scan FILE --rule {}{}", rule.id, flags(example));
    text.extend([&style.paint(Role::Faint, &command), "\n"]);
    for line in manifest(example).replace('\t', "    ").lines() {
        let (code, mark) = split_mark(line);
        let line = format!(
            "  {}{}",
            style.paint(Role::Plain, code),
            style.paint(Role::Severity(rule.severity), mark)
        );
        text.extend([line.trim_end(), "\n"]);
    }
}
