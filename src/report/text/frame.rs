//! Draws windows in one frame. miette lays out the marks and their labels.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, ThemeStyles};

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
        add(None, edge, &title(window, style));
        let mut rows = window.rows.iter();
        for line in marked_lines(&window.rows, severity, style) {
            match line {
                Line::Source(source) => add(rows.next().and_then(|row| row.number), "│", &source),
                Line::Marks(marks) => add(None, "·", &marks),
            }
        }
    }
    if has_rows {
        add(None, "╰────", "");
    }
}

fn title(window: &Window, style: Style) -> String {
    let (bracketed, rest) =
        window.place.as_ref().map_or((&window.subject, ""), |place| (place, &window.subject));
    let closing = style.paint(Ink::Faint, "]");
    format!("{}{closing}  {}", style.paint(Ink::Place, bracketed), style.paint(Ink::Plain, rest))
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
