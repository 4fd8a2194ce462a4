//! Cuts the lines around some marks out of a file.

use std::sync::Arc;

use super::row::{Cut, LEAD_IN, Label, Row};
use crate::document::{Node, Span, Text};
use crate::mask::{self, Mask};
use crate::model::Site;

/// Marks this many lines apart share a window.
const NEAR: usize = 4;

/// A mark on one line of a file.
pub struct Mark<'a> {
    site: &'a Site,
    text: Arc<Text>,
    span: Span,
    line: usize,
    /// The part of the text that may be drawn with it.
    drawable: Span,
    label: Label,
}

pub struct Snippet {
    pub first_line: usize,
    /// The name of the field that holds the first mark, unless its line is among the rows.
    pub parent: Option<String>,
    pub rows: Vec<Row>,
}

impl<'a> Mark<'a> {
    /// None where the line is not known, or must not be shown.
    pub fn of(site: &'a Site, label: Label) -> Option<Self> {
        let (text, span) = site.location()?.place?;
        let line = text.position(span.start).line;
        let line_end = text.line(line)?.end;
        let span = Span { start: span.start.min(line_end), end: span.end.min(line_end) };
        Some(Self { drawable: drawable(site, &text, span)?, site, text, span, line, label })
    }

    pub fn is_near(&self, others: &[Self], columns: usize) -> bool {
        let fits_beside = |other: &Self| {
            let width = self.span.end.max(other.span.end) - self.span.start.min(other.span.start);
            Arc::ptr_eq(&self.text, &other.text)
                && self.drawable == other.drawable
                && (self.line != other.line || width as usize <= columns.saturating_sub(LEAD_IN + 2))
        };
        others.iter().all(fits_beside) && others.iter().any(|other| self.line.abs_diff(other.line) <= NEAR)
    }

    /// The key or list item that holds the field, which tells the reader where they are, and its line.
    fn parent(&self) -> Option<(Node<'a>, usize)> {
        let root = self.site.object.as_ref()?.root;
        let parent =
            self.site.node()?.parent().filter(|parent| parent.id() > root && self.site.span.is_none())?;
        let start = parent.key_span().unwrap_or(parent.span()).start;
        let is_here = is_parsed_from(self.site, &self.text) && start >= self.drawable.start;
        is_here.then(|| (parent, self.text.position(start).line))
    }
}

/// False for the template, base or patch of a rendered object.
fn is_parsed_from(site: &Site, text: &Arc<Text>) -> bool {
    site.object.as_ref().and_then(|object| object.tree.text()).is_some_and(|own| Arc::ptr_eq(own, text))
}

/// The part of `text` around `mark` that holds no line of a Secret. The site's own object must hold none.
fn drawable(site: &Site, text: &Arc<Text>, mark: Span) -> Option<Span> {
    match site.object.as_ref().filter(|_| is_parsed_from(site, text)).map(|object| object.node().span()) {
        Some(object) if object.start <= mark.start && mark.end <= object.end => Some(object),
        _ if !mask::mentions_secret(&text.content) => Some(Span::new(0, text.content.len())),
        // A field of a rendered object, found in its template or base.
        None if site.node.is_some() => Some(mark),
        _ => None,
    }
}

/// `marks` is not empty, and all are near each other.
pub fn cut_out(marks: &[Mark<'_>], columns: usize) -> Snippet {
    let first = &marks[0];
    let numbers = marks.iter().map(|mark| mark.line);
    let (top, bottom) = (numbers.clone().min().unwrap_or(first.line), numbers.max().unwrap_or(first.line));
    let (first_line, parent) = match first.parent() {
        Some((_, line)) if line + 1 == top => (line, None),
        Some((parent, line)) if line < top => (top, name_of(parent, first.site)),
        _ => (top, None),
    };
    let lines: Vec<Span> = (first_line..=bottom).filter_map(|number| first.text.line(number)).collect();
    let indents = lines.iter().filter_map(|line| first.text.slice(*line).find(|c| c != ' '));
    let indent = indents.min().unwrap_or(0) as u32;
    let no_object = Mask::default();
    let mask = first.site.object.as_ref().map_or(&no_object, |object| object.mask());

    let row = |(line, number): (&Span, usize)| {
        let line = Span { start: (line.start + indent).min(line.end), ..*line };
        let shown = shown(&first.text, line, first.drawable);
        let offset = |at: u32| (at.clamp(shown.start, shown.end) - shown.start) as usize;
        let on_line = marks.iter().filter(|mark| mark.line == number);
        let on_line =
            on_line.map(|mark| (offset(mark.span.start)..offset(mark.span.end), mark.label.clone()));
        let masked = mask.source(&first.text.content, shown.range(), is_parsed_from(first.site, &first.text));
        let cut = Cut { before: shown.start > line.start, after: shown.end < line.end };
        Row::of_source(&masked, cut, on_line.collect(), columns)
    };
    Snippet { first_line, parent, rows: lines.iter().zip(first_line..).map(row).collect() }
}

/// None where the name would tell the reader nothing new.
fn name_of(parent: Node<'_>, site: &Site) -> Option<String> {
    let name = match parent.key() {
        "" => parent.str_at(&["name"]).or(parent.parent().map(Node::key))?,
        key => key,
    };
    (!matches!(name, "" | "spec" | "template") && Some(name) != site.container()).then(|| name.to_owned())
}

/// The line without the text of other objects. Indentation, dashes, brackets and a comment belong to no object.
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
