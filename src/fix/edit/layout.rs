//! Lines, columns and comments around the nodes of a tree.

use std::ops::Range;

use super::splice::Splice;
use crate::document::{Flags, Kind, Node, Span, Text};

const BLANKS: [char; 2] = [' ', '\t'];

/// The text that a tree's spans refer to.
#[derive(Clone, Copy)]
pub struct Layout<'a>(pub &'a Text);

impl<'a> Layout<'a> {
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.0.content.get(range).unwrap_or_default()
    }

    pub fn rest(self, at: usize) -> &'a str {
        self.slice(at..self.0.content.len())
    }

    /// Uses the text's index and not a search, since a line of JSON may be the whole file.
    fn lines_below(self, at: usize, lines: usize) -> Option<Range<usize>> {
        self.0.line(self.0.position(at as u32).line + lines).map(Span::range)
    }

    pub fn line_start(self, at: usize) -> usize {
        self.lines_below(at, 0).map_or(at, |line| line.start)
    }

    /// Before the line break.
    pub fn line_end(self, at: usize) -> usize {
        self.lines_below(at, 0).map_or(at, |line| line.end.max(at))
    }

    /// None on a last line that has no line break.
    pub fn next_line(self, at: usize) -> Option<usize> {
        self.lines_below(at, 1).map(|line| line.start)
    }

    pub fn line(self, at: usize) -> &'a str {
        self.slice(self.line_start(at)..self.line_end(at))
    }

    pub fn column(self, at: usize) -> usize {
        self.slice(self.line_start(at)..at).trim_start_matches('\u{feff}').chars().count()
    }

    pub fn indentation(self, at: usize) -> &'a str {
        let line = self.rest(self.line_start(at));
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.line_start(at) + self.indentation(at).len() >= at
    }

    pub fn ends_line(self, at: usize) -> bool {
        self.skip_blanks(at) == self.line_end(at)
    }

    pub fn is_one_line(self, range: Range<usize>) -> bool {
        !self.slice(range).contains('\n')
    }

    pub fn skip_blanks(self, at: usize) -> usize {
        self.0.content.len() - self.rest(at).trim_start_matches(BLANKS).len()
    }

    /// The next character that is neither white space nor part of a comment.
    pub fn next_token(self, mut at: usize) -> usize {
        loop {
            at = self.0.content.len() - self.rest(at).trim_start_matches([' ', '\t', '\r', '\n']).len();
            if !self.rest(at).starts_with('#') {
                return at;
            }
            at = self.line_end(at);
        }
    }

    /// The line break of this line, or else of the one above: a file may mix them.
    pub fn line_break(self, at: usize) -> &'static str {
        let after = self.next_line(at).unwrap_or_else(|| self.line_start(at));
        ["\r\n", "\r"].into_iter().find(|end| self.slice(0..after).ends_with(end)).unwrap_or("\n")
    }

    /// The start of the comment lines that stand right above this line, and so belong to it.
    pub fn above_comments(self, at: usize, column: usize) -> usize {
        let mut start = self.line_start(at);
        while start > 0 {
            let above = self.line_start(start - 1);
            let depth = self.indentation(above).len();
            if depth > column || !self.rest(above + depth).starts_with('#') {
                break;
            }
            start = above;
        }
        start
    }

    /// The comments in `range`, which lies in or around `node`. A `#` in a key or a scalar starts no comment.
    pub fn comments(self, node: Node<'_>, range: Range<usize>) -> Vec<Range<usize>> {
        if !self.slice(range.clone()).contains('#') {
            return Vec::new();
        }
        let mut words = Vec::new();
        for node in node.written_descendants() {
            words.extend(node.key_span().map(|key| key.range()));
            let value = node.span().range();
            if is_block_scalar(node) {
                words.push(self.line_end(value.start)..value.end);
            } else if node.is_scalar() {
                words.push(value);
            }
        }
        let mut comments: Vec<Range<usize>> = Vec::new();
        for (offset, _) in self.slice(range.clone()).match_indices('#') {
            let at = range.start + offset;
            if !comments.last().into_iter().chain(&words).any(|taken| taken.contains(&at)) {
                comments.push(at..self.line_end(at));
            }
        }
        comments
    }

    /// Replaces `range` with `text`. Its comments stay: the first after `text`, the others each on a line that starts
    /// with `indent`. Also returns whether a comment now ends the range.
    pub fn clear(self, node: Node<'_>, range: Range<usize>, text: &str, indent: &str) -> (Vec<Splice>, bool) {
        let comments = self.comments(node, range.clone());
        let (mut splices, mut at) = (Vec::new(), range.start);
        for comment in &comments {
            let before = match (splices.is_empty(), text) {
                (true, "") => String::new(),
                (true, text) if self.is_one_line(at..comment.start) => format!("{text} "),
                (true, text) => format!("{text}\n{indent}"),
                (false, _) => format!("\n{indent}"),
            };
            splices.push(Splice::replace(at..comment.start, before));
            at = comment.end;
        }
        let rest = if comments.is_empty() { text } else { "" };
        splices.push(Splice::replace(at..range.end.max(at), rest));
        (splices, !comments.is_empty())
    }
}

/// The children that are written in this collection, without those that a `<<` merges in.
pub fn own_children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.written_children().filter(|child| !child.flags().has(Flags::MERGED))
}

/// Where the key starts, or for a list item the value.
pub fn start_of(node: Node<'_>) -> usize {
    node.key_span().unwrap_or(node.span()).start as usize
}

pub fn end_of(node: Node<'_>) -> usize {
    node.span().end as usize
}

pub fn is_flow(node: Node<'_>) -> bool {
    !node.is_scalar() && (node.flags().has(Flags::FLOW) || node.tree().is_json)
}

pub fn is_block_scalar(node: Node<'_>) -> bool {
    node.kind() == Kind::String
        && !node.flags().has(Flags::ALIASED)
        && node.spelling().starts_with(['|', '>'])
}
