//! One line of a window, escaped and clipped, with its marks.

use std::ops::Range;

use textwrap::core::display_width;

use crate::mask::Masked;
use crate::report::escape;

/// Characters kept before a mark where the start of a line is cut.
pub const LEAD_IN: usize = 20;

pub struct Row {
    pub text: String,
    /// Bytes of `text`.
    pub marks: Vec<(Range<usize>, Label)>,
}

#[derive(Clone)]
pub struct Label {
    pub text: Option<String>,
    pub is_primary: bool,
}

/// Whether a row is only a part of its line.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub before: bool,
    pub after: bool,
}

impl Row {
    /// A row that no file holds. Each label is for the whole of it.
    pub fn generated(
        indent: &str,
        content: &str,
        labels: impl IntoIterator<Item = Label>,
        columns: usize,
    ) -> Self {
        let content = escape::plain(content);
        let text =
            format!("{indent}{}", escape::clip(&content, columns.saturating_sub(indent.len()).max(20)));
        let marks = labels.into_iter().map(|label| (indent.len()..text.len(), label)).collect();
        Self { text, marks }
    }

    /// A line of a file. `marks` are bytes of the line before it was masked.
    pub fn of_source(
        line: &Masked<'_>,
        cut: Cut,
        mut marks: Vec<(Range<usize>, Label)>,
        columns: usize,
    ) -> Self {
        let source = &*line.text;
        let offset = |at: usize| source.floor_char_boundary(line.offset(at));
        marks.iter_mut().for_each(|(range, _)| *range = offset(range.start)..offset(range.end));
        let mut start = 0;
        if marks.iter().any(|(range, _)| range.end > fitting(source, columns)) {
            let first_mark = marks.iter().map(|(range, _)| range.start).min().unwrap_or(0);
            start = source[..first_mark].char_indices().rev().nth(LEAD_IN - 1).map_or(0, |(at, _)| at);
        }
        let end = start + fitting(&source[start..], columns);

        let opening = if start > 0 || cut.before { "…" } else { "" };
        let closing = if end < source.len() || cut.after { "…" } else { "" };
        let up_to = |at: usize| format!("{opening}{}", visible(&source[start..at.clamp(start, end)]));
        marks.iter_mut().for_each(|(range, _)| *range = up_to(range.start).len()..up_to(range.end).len());
        Self { text: up_to(end) + closing, marks }
    }
}

/// How many bytes fit, with room for an ellipsis on each side.
fn fitting(source: &str, columns: usize) -> usize {
    let mut used = 2;
    let overflow = source.char_indices().find(|(_, c)| {
        used += display_width(&visible(c.encode_utf8(&mut [0; 4]))).max(1);
        used > columns
    });
    overflow.map_or(source.len(), |(at, _)| at)
}

fn visible(source: &str) -> String {
    escape::plain(&source.replace('\t', "    ")).into_owned()
}
