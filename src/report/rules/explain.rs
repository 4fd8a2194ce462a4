//! A rule's note, which stands alone.

use std::io::{self, Write};

use super::links::further_sources;
use super::parts::{flags, manifest, sections, shown_examples, split_mark};
use crate::report::style::{Role, Style};
use crate::report::{Options, wording};
use crate::rule::{Example, FieldNote, Rule};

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
    let tag = style.paint(Role::Severity(rule.severity()), &format!("{}[{}]", rule.severity(), rule.id));
    style.paragraph(&mut text, (&format!("{tag}: "), 4), Role::Strong, &rule.summary);
    for (title, body) in sections(note) {
        heading(&mut text, title);
        indented(&mut text, Role::Plain, body);
    }
    if rule.is_fixable() {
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
    if !note.field_notes.is_empty() {
        heading(&mut text, &format!("Read more: {}", wording::note_title(rule)));
        // At the full width, so that in a pipe a heading stays on one line and can be searched for.
        add_field_notes(&mut text, rule, Style::new(options));
    } else if note.credit.is_some() || note.url.is_some() {
        heading(&mut text, if note.credit.is_some() { "From the field notes" } else { "Read more" });
        indented(&mut text, Role::Plain, &wording::citation(rule));
        indented(&mut text, Role::Place, note.url.as_deref().unwrap_or_default());
    }
    let sources = further_sources(rule);
    if !sources.is_empty() {
        heading(&mut text, "Sources");
        indented(&mut text, Role::Place, &sources.join("\n"));
    }
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Each entry with its link, and then upstream.
fn add_field_notes(text: &mut String, rule: &Rule, style: Style) {
    const INDENT: usize = 14;
    let mut line = |label: &str, role: Role, body: &str| {
        style.paragraph(text, (&format!("  {label:0$}", INDENT - 2), INDENT), role, body);
    };
    for entry in &rule.note().field_notes {
        line("Field note:", Role::Plain, &entry.credit().to_string());
        let diary = entry.date.as_ref().map(|_| format!(" (the scrap \"{}\")", FieldNote::DIARY));
        line("", Role::Place, &format!("{}{}", entry.link(), diary.unwrap_or_default()));
    }
    if let Some(url) = wording::upstream(rule) {
        line("Upstream:", Role::Place, url);
    }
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
            style.paint(Role::Severity(rule.severity()), mark)
        );
        text.extend([line.trim_end(), "\n"]);
    }
}
