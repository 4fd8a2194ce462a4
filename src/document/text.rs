//! Decoded source text, and byte offsets turned into lines and columns.

use std::sync::OnceLock;

/// A range of bytes in a [`Text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The reader's limit on file size keeps offsets within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// Both count from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// One file or stream, without its leading byte order mark.
#[derive(Debug, Default)]
pub struct Text {
    pub content: String,
    index: OnceLock<LineIndex>,
}

#[derive(Debug)]
struct LineIndex {
    line_starts: Vec<u32>,
    /// Characters before each block, so that a column in one-line JSON costs no more than a block.
    block_characters: Vec<u32>,
}

const BLOCK: usize = 1024;

impl Text {
    pub fn new(content: String) -> Self {
        Self { content, index: OnceLock::new() }
    }

    /// A byte order mark selects the encoding; without one it is UTF-8. Invalid bytes become U+FFFD.
    pub fn decode(bytes: &[u8]) -> Self {
        Self::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
    }

    pub fn slice(&self, span: Span) -> &str {
        self.content.get(span.range()).unwrap_or_default()
    }

    pub fn position(&self, offset: u32) -> Position {
        let starts = &self.index().line_starts;
        let offset = (offset as usize).min(self.content.len());
        let line = starts.partition_point(|&start| start as usize <= offset);
        let start = starts[line - 1] as usize;
        let before = if offset - start < BLOCK {
            characters(&self.content.as_bytes()[start..offset])
        } else {
            self.characters_before(offset) - self.characters_before(start)
        };
        Position { line, column: before + 1 }
    }

    /// The line with this number, without its line end.
    pub fn line(&self, number: usize) -> Option<Span> {
        let starts = &self.index().line_starts;
        let start = *starts.get(number.checked_sub(1)?)? as usize;
        let end = starts.get(number).map_or(self.content.len(), |&next| next as usize);
        Some(Span::new(start, start + self.content[start..end].trim_end_matches(['\r', '\n']).len()))
    }

    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.index().block_characters[block] as usize
            + characters(&self.content.as_bytes()[block * BLOCK..offset])
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| {
            let bytes = self.content.as_bytes();
            // An editor takes a lone CR for a line end only in a file that has no LF.
            let line_end = if self.content.contains('\n') { b'\n' } else { b'\r' };
            let after_breaks = memchr::memchr_iter(line_end, bytes).map(|at| at as u32 + 1);
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += characters(block) as u32;
                Some(*total)
            });
            LineIndex {
                line_starts: std::iter::once(0).chain(after_breaks).collect(),
                block_characters: std::iter::once(0).chain(totals).collect(),
            }
        })
    }
}

fn characters(bytes: &[u8]) -> usize {
    if bytes.is_ascii() { bytes.len() } else { bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_may_end_in_a_lone_carriage_return() {
        let text = Text::decode(b"a: 1\rb: 2\r");
        assert_eq!(
            (text.position(8), text.slice(text.line(2).unwrap())),
            (Position { line: 2, column: 4 }, "b: 2")
        );
    }

    #[test]
    fn columns_count_characters_on_short_and_long_lines() {
        let text = Text::new(format!("é: x\r\n{}y", "日".repeat(2000)));
        assert_eq!(text.position(4), Position { line: 1, column: 4 });
        assert_eq!(text.position(7 + 6000), Position { line: 2, column: 2001 });
        assert_eq!(text.slice(text.line(1).unwrap()), "é: x");
    }
}
