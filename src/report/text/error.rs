//! An error that stops a command, drawn like a finding.

use miette::{Diagnostic, SourceCode, SourceSpan};

use super::window::{Label, Row, Window};
use super::{frame, secrecy};
use crate::report::style::{Ink, Style};
use crate::report::{Options, escape};
use crate::rule::Severity;

/// Errors beyond this many are only counted.
const MAX_ERRORS: usize = 20;
/// Of a value that runs over several lines.
const MAX_LINES: usize = 6;
/// Characters shown before a mark, and from its start on.
const BEFORE: usize = 60;
const AFTER: usize = 80;

/// The error and its related errors, with all their text escaped.
pub fn draw_error(error: &dyn Diagnostic, options: &Options) -> String {
    let (style, mut text) = (Style::new(options), String::new());
    let mut errors = std::iter::once(error).chain(error.related().into_iter().flatten());
    for error in errors.by_ref().take(MAX_ERRORS) {
        text.extend((!text.is_empty()).then_some('\n'));
        draw_one(&mut text, error, style);
    }
    match errors.count() {
        0 => text,
        more => format!("{text}\n… and {more} more\n"),
    }
}

fn draw_one(text: &mut String, error: &dyn Diagnostic, style: Style) {
    let span = error.labels().and_then(|mut labels| labels.next()).map(|label| *label.inner());
    let window = error.source_code().and_then(|source| window(source, span));
    let file =
        window.as_ref().filter(|window| window.rows.is_empty()).and_then(|window| window.place.as_ref());
    let message = format!("{}{error}", file.map(|file| format!("{file}: ")).unwrap_or_default());
    let mut lead = style.paint(Ink::Of(Severity::Error), "error:") + " ";
    for line in message.lines() {
        style.paragraph(
            text,
            (&lead, 7),
            Ink::Strong,
            &escape::clip(&secrecy::without_passwords(line), 2000),
        );
        lead = "     | ".to_owned();
    }
    if let Some(window) = window.filter(|window| !window.rows.is_empty()) {
        frame::draw(text, &[window], Severity::Error, style);
    }
    if let Some(help) = error.help() {
        style.tagged(text, (Ink::Good, "help:"), Ink::Plain, &help.to_string());
    }
}

/// Without a span, the window has only the file's name.
fn window(source: &dyn SourceCode, span: Option<SourceSpan>) -> Option<Window> {
    let contents = source.read_span(&span.unwrap_or((0..0).into()), 0, 0).ok()?;
    let name = contents.name()?;
    let Some(span) = span else {
        return Some(Window { place: Some(name.to_owned()), subject: String::new(), rows: Vec::new() });
    };
    let lines = std::str::from_utf8(contents.data()).ok()?;
    let start = span.offset().checked_sub(contents.span().offset())?;
    let column = contents.column() + lines.get(..start)?.chars().count() + 1;
    let rows = lines.split('\n').zip(contents.line() + 1..).take(MAX_LINES).map(|(line, number)| {
        let mark = (number == contents.line() + 1).then_some(start..start + span.len());
        row(number, line, mark)
    });
    let place = format!("{name}:{}:{column}", contents.line() + 1);
    Some(Window { place: Some(place), subject: String::new(), rows: rows.collect() })
}

fn row(number: usize, line: &str, mark: Option<std::ops::Range<usize>>) -> Row {
    let line = secrecy::without_passwords(line);
    let (start, end) = mark.as_ref().map_or((0, 0), |mark| (mark.start, mark.end));
    let (start, end) = (line.floor_char_boundary(start), line.floor_char_boundary(end));
    let from = line[..start].char_indices().rev().nth(BEFORE).map_or(0, |(offset, _)| offset);
    let to = line[start..].char_indices().nth(AFTER).map_or(line.len(), |(offset, _)| start + offset);
    let shown_up_to = |offset: usize| {
        let part = line[from..offset.min(to)].replace('\t', "    ");
        format!("{}{}", if from > 0 { "…" } else { "" }, escape::plain(&part))
    };
    let label = Label { text: None, is_primary: true };
    let marks = mark.map(|_| (shown_up_to(start).len()..shown_up_to(end).len(), label));
    let text = shown_up_to(to) + if to < line.len() { "…" } else { "" };
    Row { number: Some(number), text, marks: marks.into_iter().collect() }
}
