//! An error that stops a command, drawn like a finding.

use miette::{Diagnostic, SourceCode, SourceSpan};

use super::frame;
use super::row::{Cut, Label, Row};
use super::window::{MAX_COLUMNS, Window};
use crate::mask;
use crate::report::style::{Role, Style};
use crate::report::{Options, escape};
use crate::rule::Severity;

/// Errors beyond this many are only counted.
const MAX_ERRORS: usize = 20;
/// Of a value that runs over several lines.
const MAX_LINES: usize = 6;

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
    let severity =
        if error.severity() == Some(miette::Severity::Warning) { Severity::Warning } else { Severity::Error };
    let mut lead = style.paint(Role::Severity(severity), &format!("{severity}:")) + " ";
    for line in message.lines() {
        style.paragraph(text, (&lead, 7), Role::Strong, &escape::clip(&mask::error(line), 2000));
        lead = "     | ".to_owned();
    }
    if let Some(window) = window.filter(|window| !window.rows.is_empty()) {
        frame::draw(text, &[window], severity, style);
    }
    if let Some(help) = error.help() {
        style.tagged(text, (Role::Good, "help:"), Role::Plain, &help.to_string());
    }
}

/// Without a span, the window has only the file's name.
fn window(source: &dyn SourceCode, span: Option<SourceSpan>) -> Option<Window> {
    let contents = source.read_span(&span.unwrap_or((0..0).into()), 0, 0).ok()?;
    let name = contents.name()?;
    let Some(span) = span else {
        return Some(Window { place: Some(name.to_owned()), ..Window::default() });
    };
    let lines = std::str::from_utf8(contents.data()).ok()?;
    let start = span.offset().checked_sub(contents.span().offset())?;
    let column = contents.column() + lines.get(..start)?.chars().count() + 1;
    let rows = lines.lines().chain(lines.is_empty().then_some("")).take(MAX_LINES).enumerate().map(
        |(index, line)| {
            let mark =
                (index == 0).then_some((start..start + span.len(), Label { text: None, is_primary: true }));
            Row::of_source(&mask::line(line), Cut::default(), mark.into_iter().collect(), MAX_COLUMNS)
        },
    );
    let first_line = contents.line() + 1;
    let place = Some(format!("{name}:{first_line}:{column}"));
    Some(Window { place, first_line: Some(first_line), rows: rows.collect(), ..Window::default() })
}
