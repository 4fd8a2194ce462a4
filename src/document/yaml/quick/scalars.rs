//! Plain, quoted and block scalars for the quick parser.

use super::reader::Reader;
use crate::document::{Kind, Span};

/// What ends a line of a plain scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Colon,
    Comment,
    LineEnd,
    FlowIndicator,
}

type ByteSet = [bool; 256];

const fn set_of(mut bytes: &[u8]) -> ByteSet {
    let mut set = [false; 256];
    while let [byte, rest @ ..] = bytes {
        set[*byte as usize] = true;
        bytes = rest;
    }
    set
}

/// 0xEF is the first byte of a byte order mark.
static NO_PLAIN_START: ByteSet = set_of(b"?:,[]{}#&*!|>'\"%@` \t\n\xEF");
static BLOCK_STOPS: ByteSet = set_of(b":#\r\n\t");
static FLOW_STOPS: ByteSet = set_of(b":#\r\n\t,[]{}?");
static QUOTED_STOPS: ByteSet = set_of(b"\"'\\\r\n\t");

impl<'a> Reader<'a, '_, '_> {
    /// The first line of a plain scalar.
    #[inline]
    pub(super) fn plain_start(&mut self, in_flow: bool) -> Option<(&'a str, Stop)> {
        let is_lone_dash = self.byte() == b'-' && b" \t\n,[]{}".contains(&self.byte_at(self.at + 1));
        // Prometheus names its recording rules like `:node_memory:sum`.
        let is_name = || self.byte() == b':' && !in_flow && self.byte_at(self.at + 1).is_ascii_alphabetic();
        if NO_PLAIN_START[usize::from(self.byte())] && !is_name() || is_lone_dash {
            return None;
        }
        // In flow style, a dash just before a bracket or comma is an error.
        self.plain_line(in_flow).filter(|(text, _)| !(in_flow && text.ends_with('-')))
    }

    #[inline]
    fn plain_line(&mut self, in_flow: bool) -> Option<(&'a str, Stop)> {
        let start = self.at;
        let stop = loop {
            self.skip_until(if in_flow { &FLOW_STOPS } else { &BLOCK_STOPS });
            match self.byte() {
                b'\n' => break Stop::LineEnd,
                b':' if self.is_at_indicator(b':') => break Stop::Colon,
                b':' if in_flow && FLOW_STOPS[usize::from(self.byte_at(self.at + 1))] => return None,
                b'#' if self.byte_at(self.at - 1) == b' ' => break Stop::Comment,
                b':' | b'#' => self.at += 1,
                b',' | b']' | b'}' => break Stop::FlowIndicator,
                _ => return None,
            }
        };
        Some((self.source.get(start..self.at)?.trim_ascii_end(), stop))
    }

    pub(super) fn plain_value(&mut self, parent: usize) -> Option<()> {
        let start = self.at;
        let (first, mut stop) = self.plain_start(false)?;
        let mut end = start + first.len();
        self.buffer.clear();
        loop {
            if stop != Stop::LineEnd {
                (stop == Stop::Comment).then(|| self.finish_line())??;
                break;
            }
            let (breaks, column) = self.skip_breaks();
            if column <= parent || matches!(self.byte(), b'#' | b'\n') {
                self.at -= column;
                self.next_content()?;
                break;
            }
            if self.buffer.is_empty() {
                self.buffer.push_str(first);
            }
            self.fold(breaks);
            end = self.at;
            let line;
            (line, stop) = self.plain_line(false)?;
            end += line.len();
            self.buffer.push_str(line);
        }
        let text = if self.buffer.is_empty() { first } else { &self.buffer };
        self.out.plain(text, Span::new(start, end)).ok().map(drop)
    }

    pub(super) fn quoted_value(&mut self, parent: Option<usize>) -> Option<()> {
        let start = self.at;
        let text = self.quoted(parent)?.unwrap_or(&self.buffer);
        self.out.scalar(Kind::String, text, Span::new(start, self.at)).ok().map(drop)
    }

    /// Returns the text, or `Some(None)` if it was decoded into the buffer. Without a `parent` column it must be on one line.
    pub(super) fn quoted(&mut self, parent: Option<usize>) -> Option<Option<&'a str>> {
        let (quote, start) = (self.byte(), self.at + 1);
        self.buffer.clear();
        self.at = start;
        let mut run_start = start;
        loop {
            self.skip_until(&QUOTED_STOPS);
            let run = self.source.get(run_start..self.at)?;
            match (quote, self.byte(), self.byte_at(self.at + 1)) {
                (b'\'', b'\'', b'\'') => {
                    self.buffer.extend([run, "'"]);
                    self.at += 2;
                }
                (b'\'', b'\'', _) | (b'"', b'"', _) => {
                    self.at += 1;
                    self.buffer.push_str(if run_start == start { "" } else { run });
                    return Some((run_start == start).then_some(run));
                }
                (b'"', b'\\', b'\n') => {
                    self.buffer.push_str(run);
                    self.at += 1;
                    self.continue_quoted(parent).filter(|&breaks| breaks == 1)?;
                }
                (b'"', b'\\', _) => {
                    let decoded = self.escape()?;
                    self.buffer.push_str(run);
                    self.buffer.push(decoded);
                }
                (_, b'\n', _) => {
                    self.buffer.push_str(run.trim_ascii_end());
                    let breaks = self.continue_quoted(parent)?;
                    self.fold(breaks);
                }
                (_, b'\t', _) => return None,
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            run_start = self.at;
        }
    }

    fn continue_quoted(&mut self, parent: Option<usize>) -> Option<usize> {
        let (breaks, column) = self.skip_breaks();
        (column > parent? && self.at < self.source.len()).then_some(breaks)
    }

    fn escape(&mut self) -> Option<char> {
        self.at += 2;
        match self.byte_at(self.at - 1) {
            b'n' => Some('\n'),
            b't' => Some('\t'),
            b'r' => Some('\r'),
            same @ (b'"' | b'\\' | b' ') => Some(same.into()),
            b'u' => {
                let digits =
                    self.source.get(self.at..self.at + 4).filter(|digits| !digits.starts_with('+'))?;
                self.at += 4;
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)
            }
            _ => None,
        }
    }

    /// Reads only a block scalar with some text. It must start with that, unless its header gives the indentation.
    pub(super) fn block_scalar(&mut self, parent: usize) -> Option<()> {
        let (start, is_folded) = (self.at, self.byte() == b'>');
        let stated = matches!(self.byte_at(start + 1), b'1'..=b'9').then(|| self.byte_at(start + 1) - b'0');
        self.at += 1 + usize::from(stated.is_some());
        let chomping = self.byte();
        self.at += usize::from(chomping == b'-');
        self.is_line_done().then_some(())?;
        self.next_line()?;
        let first_column = self.skip_spaces();
        let indent = stated.map_or(first_column, |stated| parent + usize::from(stated));
        if indent <= parent || self.byte() == b'\t' || stated.is_none() && self.byte() == b'\n' {
            return None;
        }
        self.at -= first_column;
        self.buffer.clear();
        let (mut end, mut breaks, mut was_flush) = (self.at, 0, false);
        while self.at < self.source.len() {
            let line_start = self.at;
            let column = self.skip_spaces();
            let line_end = self.line_end();
            let text_end = line_end - usize::from(self.source.as_bytes()[line_end - 1] == b'\r');
            let is_blank = self.at == text_end;
            if column < indent && !is_blank {
                self.at = line_start;
                break;
            }
            self.at = line_end + 1;
            if !is_blank || column > indent {
                let line = self.source.get(line_start + indent..text_end)?;
                let is_flush = !line.starts_with([' ', '\t']);
                if is_folded && was_flush && is_flush {
                    self.fold(breaks);
                } else {
                    self.buffer.extend(std::iter::repeat_n('\n', breaks));
                }
                self.buffer.push_str(line);
                end = if line.trim_ascii().is_empty() { end } else { text_end };
                (breaks, was_flush) = (0, is_flush);
            }
            breaks += usize::from(line_end < self.source.len());
        }
        (!self.buffer.trim_ascii().is_empty()).then_some(())?;
        self.buffer.extend((chomping != b'-' && breaks > 0).then_some('\n'));
        self.out.scalar(Kind::String, &self.buffer, Span::new(start, end)).ok()?;
        self.next_content()
    }

    /// From a line break to the next character: how many breaks lie between, and its column.
    #[inline]
    fn skip_breaks(&mut self) -> (usize, usize) {
        let (mut breaks, mut column) = (0, 0);
        while self.at < self.source.len() && self.byte() == b'\n' {
            self.at = self.line_end() + 1;
            breaks += 1;
            column = self.skip_spaces();
        }
        (breaks, column)
    }

    /// One line break becomes a space; of several, the first is dropped.
    fn fold(&mut self, breaks: usize) {
        match breaks {
            1 => self.buffer.push(' '),
            _ => self.buffer.extend(std::iter::repeat_n('\n', breaks.saturating_sub(1))),
        }
    }

    #[inline]
    fn skip_until(&mut self, stops: &ByteSet) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| stops[usize::from(byte)]).unwrap_or(rest.len());
    }
}
