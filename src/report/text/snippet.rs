//! Cuts the lines around some marks out of a file.

use std::sync::Arc;

use textwrap::core::display_width;

use super::secrecy;
use super::window::{Label, Row};
use crate::document::{Span, Text};
use crate::model::Site;
use crate::report::escape;

/// Marks this many lines apart share a window.
const NEAR: usize = 4;
/// Characters kept before a mark where a line's start is cut.
const LEAD_IN: usize = 20;

/// A mark on one line of a file.
pub struct Spot<'a> {
    site: &'a Site,
    text: Arc<Text>,
    span: Span,
    line: usize,
    drawable: Span,
    label: Label,
}

impl<'a> Spot<'a> {
    /// None where the line is not known, or must not be shown.
    pub fn of(site: &'a Site, label: Label) -> Option<Self> {
        let (text, span) = site.location()?.place?;
        let line = text.position(span.start).line;
        let line_end = text.line(line)?.end;
        let span = Span { start: span.start.min(line_end), end: span.end.min(line_end) };
        Some(Self { drawable: secrecy::drawable(site, &text, span)?, site, text, span, line, label })
    }

    pub fn is_near(&self, others: &[Self], columns: usize) -> bool {
        let fits_beside = |other: &Self| {
            Arc::ptr_eq(&self.text, &other.text)
                && self.drawable == other.drawable
                && (self.line != other.line
                    || (self.span.end.max(other.span.end) - self.span.start.min(other.span.start)) as usize
                        <= columns.saturating_sub(LEAD_IN + 2))
        };
        others.iter().all(fits_beside) && others.iter().any(|other| self.line.abs_diff(other.line) <= NEAR)
    }

    /// The line of the key or list item that holds the field, which tells the reader where they are.
    fn parent_line(&self) -> Option<usize> {
        let root = self.site.object.as_ref()?.root;
        let parent =
            self.site.node()?.parent().filter(|parent| parent.id() > root && self.site.span.is_none())?;
        let start = parent.key_span().unwrap_or(parent.span()).start;
        let is_here = Arc::ptr_eq(parent.tree().text()?, &self.text) && start >= self.drawable.start;
        is_here.then(|| self.text.position(start).line)
    }
}

pub fn rows(spots: &[Spot<'_>], columns: usize) -> Vec<Row> {
    let Some(first) = spots.first() else { return Vec::new() };
    let marked = spots.iter().map(|spot| spot.line);
    let (top, bottom) = (marked.clone().min().unwrap_or(first.line), marked.max().unwrap_or(first.line));
    let numbers = first.parent_line().filter(|parent| *parent < top).into_iter().chain(top..=bottom);
    let lines: Vec<(usize, Span)> =
        numbers.filter_map(|number| Some((number, first.text.line(number)?))).collect();
    let indents = lines.iter().filter_map(|(_, line)| first.text.slice(*line).find(|c| c != ' '));
    let indent = indents.min().unwrap_or(0) as u32;
    let row = |&(number, line): &(usize, Span)| {
        let line = Span { start: (line.start + indent).min(line.end), ..line };
        let marked: Vec<&Spot<'_>> = spots.iter().filter(|spot| spot.line == number).collect();
        row(&first.text, number, (line, shown(&first.text, line, first.drawable)), &marked, columns)
    };
    lines.iter().map(row).collect()
}

/// The line without its share of other objects. Indentation, dashes, brackets and a comment belong to none.
fn shown(text: &Text, line: Span, drawable: Span) -> Span {
    let start = drawable.start.clamp(line.start, line.end);
    let end = drawable.end.clamp(start, line.end);
    let before = text.slice(Span { end: start, ..line }).trim_start_matches([' ', '\t', '-', '[']);
    let after = text.slice(Span { start: end, ..line }).trim_start_matches([' ', '\t', ',', ':', ']', '}']);
    Span {
        start: if before.is_empty() { line.start } else { start },
        end: if after.is_empty() || after.starts_with('#') { line.end } else { end },
    }
}

fn row(text: &Text, number: usize, (line, shown): (Span, Span), spots: &[&Spot<'_>], columns: usize) -> Row {
    let source = secrecy::without_passwords(text.slice(shown));
    let offset = |at: u32| (at.clamp(shown.start, shown.end) - shown.start) as usize;
    let mut start = 0;
    if spots.iter().any(|spot| offset(spot.span.end) > fitting(&source, columns)) {
        let first_mark = spots.iter().map(|spot| offset(spot.span.start)).min().unwrap_or(0);
        let before = source.get(..first_mark).unwrap_or_default();
        start = before.char_indices().rev().nth(LEAD_IN - 1).map_or(0, |(at, _)| at);
    }
    let end = start + fitting(&source[start..], columns);

    let opening = if start > 0 || shown.start > line.start { "…" } else { "" };
    let closing = if end < source.len() || shown.end < line.end { "…" } else { "" };
    let up_to = |at: usize| {
        format!("{opening}{}", visible(source.get(start..at.clamp(start, end)).unwrap_or_default()))
    };
    let drawn_at = |at: u32| up_to(offset(at)).len();
    let marks =
        spots.iter().map(|spot| (drawn_at(spot.span.start)..drawn_at(spot.span.end), spot.label.clone()));
    Row { number: Some(number), text: up_to(end) + closing, marks: marks.collect() }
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
