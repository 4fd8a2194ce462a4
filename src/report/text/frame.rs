//! Draws windows in one frame. miette lays out the marks and their labels.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, ThemeStyles};
use textwrap::core::display_width;

use super::window::{Row, Window};
use crate::report::style::{Ink, Style};
use crate::rule::Severity;

pub fn draw(text: &mut String, windows: &[Window], severity: Severity, style: Style) {
    let numbers = windows.iter().flat_map(|window| &window.rows).filter_map(|row| row.number);
    let digits = numbers.max().map_or(0, |number| number.to_string().len()).max(3);
    let mut add = |number: Option<usize>, edge: &str, rest: &str| {
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let gutter = style.paint(Ink::Faint, &format!(" {number:>digits$} {edge}"));
        text.extend([&gutter, rest.trim_end(), "\n"]);
    };
    let has_rows = windows.iter().any(|window| !window.rows.is_empty());
    for (index, window) in windows.iter().enumerate() {
        let edge = match index {
            _ if !has_rows => "──[",
            0 => "╭─[",
            _ => "├─[",
        };
        let is_named_above = index > 0 && windows[index - 1].subject == window.subject;
        let (bracketed, subject) = match &window.place {
            Some(place) => (place, if is_named_above { "" } else { window.subject.as_str() }),
            None => (&window.subject, ""),
        };
        let bracketed = style.paint(Ink::Place, bracketed) + &style.paint(Ink::Faint, "]");
        let subject = style.paint(Ink::Plain, subject);
        let title = format!("{bracketed}  {subject}");
        if subject.is_empty() || digits + 5 + display_width(&title) <= style.width {
            add(None, edge, &title);
        } else {
            add(None, edge, &bracketed);
            add(None, "│", &format!("  {subject}"));
        }
        let mut numbers = window.rows.iter().map(|row| row.number).peekable();
        for line in marked_lines(&window.rows, severity, style) {
            match line {
                Line::Source(source) => {
                    let number = numbers.next().flatten();
                    let next = numbers.peek().copied().flatten();
                    let skips_lines = number.zip(next).is_some_and(|(number, next)| next > number + 1);
                    add(number, if skips_lines { "┆" } else { "│" }, &source);
                }
                Line::Marks(marks) => add(None, "·", &marks),
            }
        }
    }
    if has_rows {
        add(None, "╰────", "");
    }
}

enum Line {
    Source(String),
    Marks(String),
}

/// miette sees only the rows, as a file of their own. Its gutter counts from 1, so that is dropped.
fn marked_lines(rows: &[Row], severity: Severity, style: Style) -> Vec<Line> {
    let mut source = String::new();
    let mut labels = Vec::new();
    for row in rows {
        for (range, label) in &row.marks {
            let span = LabeledSpan::new(label.text.clone(), source.len() + range.start, range.len());
            labels.push((span, label.is_primary));
        }
        // The blank gives an empty mark at the line's end something to point at.
        source.extend([&row.text, " \n"]);
    }
    labels.sort_by_key(|(span, _)| span.offset());

    let mut theme = GraphicalTheme::unicode_nocolor();
    if style.color {
        let blank = ThemeStyles::none().help;
        let primary = match severity {
            Severity::Error => blank.red(),
            Severity::Warning => blank.yellow(),
            Severity::Info => blank.blue(),
        };
        let highlight = |is_primary| if is_primary { primary.bold() } else { blank.magenta() };
        theme.styles.highlights = labels.iter().map(|(_, is_primary)| highlight(*is_primary)).collect();
    }
    let diagnostic = MietteDiagnostic::new("").with_labels(labels.into_iter().map(|(span, _)| span));
    let diagnostic = miette::Report::new(diagnostic).with_source_code(source);
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(rows.len());
    let mut drawn = String::new();
    let _ = handler.without_syntax_highlighting().render_report(&mut drawn, diagnostic.as_ref());

    let without_gutter = |line: &str| {
        let line = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
        let source = line.strip_prefix('│').map(|rest| Line::Source(rest.to_owned()));
        source.or_else(|| line.strip_prefix('·').map(|rest| Line::Marks(rest.to_owned())))
    };
    drawn.lines().filter_map(without_gutter).collect()
}
