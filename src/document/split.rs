//! Cuts a stream at its `---` and `...` lines. Like kubectl, it does so even inside a quoted string.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::SyntaxError;

static SEPARATOR: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\n---"));
static END_MARKER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\n..."));

/// The pieces from `start` on, and an error for each `---` line that holds more than a comment.
pub(super) fn pieces(source: &str, start: usize) -> Vec<Result<Range<usize>, SyntaxError>> {
    let (mut pieces, mut piece_start) = (Vec::new(), start);
    for line in lines_that_start(&SEPARATOR, &source[start..]).map(|line| start + line) {
        pieces.extend((line > piece_start).then_some(Ok(piece_start..line)));
        piece_start = next_line(source, line);
        let rest = source[line + 3..piece_start].trim_start();
        if rest.starts_with('#') {
            // The comment may be a directive for the document below.
            piece_start -= rest.len();
        } else if !rest.is_empty() {
            let message = "kubectl allows only a comment after `---` on its line";
            pieces.push(Err(SyntaxError::new(piece_start - rest.len(), message)));
        }
    }
    pieces.extend((source.len() > piece_start).then_some(Ok(piece_start..source.len())));
    pieces
}

/// The length of a piece up to its `...` line.
pub(super) fn before_end_marker(piece: &str) -> usize {
    lines_that_start(&END_MARKER, piece).find(|&line| is_end_marker(piece, line)).unwrap_or(piece.len())
}

/// The first line of content from `at` on, from its first to its last character.
pub(super) fn next_content(source: &str, mut at: usize) -> Option<Range<usize>> {
    loop {
        at = source.len() - source.get(at..)?.trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']).len();
        if is_end_marker(source, at) {
            at += 3;
            continue;
        }
        let line = source[at..].split(['\r', '\n']).next().filter(|line| !line.is_empty())?;
        if !line.starts_with('#') {
            return Some(at..at + line.trim_end_matches([' ', '\t']).len());
        }
        at += line.len();
    }
}

fn is_end_marker(source: &str, at: usize) -> bool {
    let after = source[at..].strip_prefix("...");
    after.is_some_and(|after| after.bytes().next().is_none_or(|byte| byte.is_ascii_whitespace()))
}

/// `finder` looks for a line break and what follows it.
fn lines_that_start<'a>(finder: &'a Finder<'_>, source: &'a str) -> impl Iterator<Item = usize> + 'a {
    let first = source.as_bytes().starts_with(&finder.needle()[1..]).then_some(0);
    first.into_iter().chain(finder.find_iter(source.as_bytes()).map(|at| at + 1))
}

pub(super) fn next_line(source: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &source.as_bytes()[at..]).map_or(source.len(), |length| at + length + 1)
}
