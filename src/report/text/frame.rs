//! Draws windows. miette draws the lines of a file. It numbers every line, so an excerpt, which has no numbers, is
//! drawn here.

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents, ThemeStyles,
};
use textwrap::core::display_width;

use super::row::Row;
use super::window::Window;
use crate::report::style::{Role, Style};
use crate::rule::Severity;

/// As wide as miette's gutter is for a line number of two digits.
const MARGIN: &str = "    ";

/// `text` must end in a line break.
pub fn draw(text: &mut String, windows: &[Window], severity: Severity, style: Style) {
    for (index, window) in windows.iter().enumerate() {
        let is_named_above = index > 0 && windows[index - 1].subject == window.subject;
        let title = title(text, window, is_named_above, style);
        match window.first_line {
            _ if window.rows.is_empty() => text.extend([MARGIN, "──[", &title, "]\n"]),
            Some(first_line) => draw_source(text, title, first_line, &window.rows, severity, style),
            None => draw_excerpt(text, &title, &window.rows, severity, style),
        }
    }
}

/// `k8s/shop.yaml:21:13 in readinessProbe · Deployment demo/shop`. A subject that does not fit gets a line above.
fn title(text: &mut String, window: &Window, is_named_above: bool, style: Style) -> String {
    let Some(place) = &window.place else { return style.paint(Role::Place, &window.subject) };
    let parent = window.parent.as_ref().map(|parent| style.paint(Role::Plain, &format!(" in {parent}")));
    let place = style.paint(Role::Place, place) + &parent.unwrap_or_default();
    if is_named_above || window.subject.is_empty() {
        return place;
    }
    let title = format!("{place} · {}", style.paint(Role::Plain, &window.subject));
    if MARGIN.len() + display_width(&title) + 5 <= style.width {
        return title;
    }
    style.paragraph(text, (MARGIN, MARGIN.len()), Role::Plain, &window.subject);
    place
}

fn draw_excerpt(text: &mut String, title: &str, rows: &[Row], severity: Severity, style: Style) {
    text.extend([MARGIN, "╭─[", title, "]\n"]);
    for row in rows {
        text.extend([MARGIN, "│ ", &row.text]);
        for (_, label) in &row.marks {
            let role = if label.is_primary { Role::Severity(severity) } else { Role::Related };
            let pointer = format!("◀── {}", label.text.as_deref().unwrap_or("here"));
            text.extend(["  ", &style.paint(role, &pointer)]);
        }
        text.push('\n');
    }
    text.extend([MARGIN, "╰────\n"]);
}

fn draw_source(
    text: &mut String,
    title: String,
    first_line: usize,
    rows: &[Row],
    severity: Severity,
    style: Style,
) {
    let (mut lines, mut labels) = (String::new(), Vec::new());
    for row in rows {
        for (range, label) in &row.marks {
            let span = LabeledSpan::new(label.text.clone(), lines.len() + range.start, range.len());
            labels.push((span, label.is_primary));
        }
        // An empty mark at the end of a line needs a character to point at.
        let needs_blank = row.marks.iter().any(|(range, _)| range.start == row.text.len());
        lines.extend([row.text.as_str(), if needs_blank { " \n" } else { "\n" }]);
    }
    labels.sort_by_key(|(span, _)| span.offset());

    let mut theme = GraphicalTheme::unicode_nocolor();
    if style.color {
        let plain = ThemeStyles::none().help;
        let primary = match severity {
            Severity::Error => plain.red(),
            Severity::Warning => plain.yellow(),
            Severity::Info => plain.blue(),
        };
        let highlight = |is_primary| if is_primary { primary.bold() } else { plain.magenta() };
        theme.styles.highlights = labels.iter().map(|(_, is_primary)| highlight(*is_primary)).collect();
        theme.styles.linum = plain.dimmed();
    }
    let diagnostic = MietteDiagnostic::new("").with_labels(labels.into_iter().map(|(span, _)| span));
    let diagnostic = miette::Report::new(diagnostic).with_source_code(Lines { title, first_line, lines });
    let handler = GraphicalReportHandler::new_themed(theme)
        .without_primary_span_start()
        .without_syntax_highlighting()
        .with_wrap_lines(false);
    // miette starts with the message, which is empty, and a line break. That break ends our last line.
    text.pop();
    let _ = handler.render_report(text, diagnostic.as_ref());
}

/// The rows of one window, which miette takes for lines of a file.
struct Lines {
    title: String,
    first_line: usize,
    lines: String,
}

impl SourceCode for Lines {
    /// Whatever the span, the answer is the whole window.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (data, count) = (self.lines.as_bytes(), self.lines.lines().count());
        let span = (0, data.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.title.clone(),
            data,
            span,
            self.first_line - 1,
            0,
            count,
        )))
    }
}
