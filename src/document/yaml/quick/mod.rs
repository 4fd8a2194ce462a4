//! The block YAML that nearly all manifests keep to, read several times faster than granit-parser does.
//!
//! It gives up, with `None`, at anything else: anchors, tags, tabs, CR, flow style over several lines, any error.
//! The general parser then starts over. Tests and the fuzz target hold the two to identical trees.

mod scalars;

use crate::document::compose::Composer;
use crate::document::{Flags, Kind, Span};
use scalars::Stop;

/// YAML allows a key 1,024 characters.
const LONGEST_KEY: usize = 1000;

pub(super) fn parse(source: &str, start: usize, out: &mut Composer<'_>) -> Option<()> {
    let mut reader = Reader { source, at: start, column: None, out, buffer: String::new() };
    reader.next_content()?;
    if let Some(column) = reader.column {
        reader.map(column)?;
    }
    reader.column.is_none().then_some(())
}

struct Reader<'a, 'b, 'c> {
    source: &'a str,
    at: usize,
    /// Of the content at hand; None at the end of the text.
    column: Option<usize>,
    out: &'b mut Composer<'c>,
    /// For a scalar that has to be decoded.
    buffer: String,
}

impl Reader<'_, '_, '_> {
    /// The composer's limit on depth bounds the recursion.
    fn node(&mut self, parent: usize) -> Option<()> {
        match self.column? {
            column if self.is_at_dash() => self.list(column),
            column if self.is_at_key() => self.map(column),
            _ => self.value(parent),
        }
    }

    fn map(&mut self, column: usize) -> Option<()> {
        self.out.open(Kind::Map, self.at, Flags::NONE).ok()?;
        while self.column == Some(column) {
            self.key(false)?;
            let after_colon = self.at;
            if !self.is_line_done() {
                self.value(column)?;
                continue;
            }
            self.finish_line()?;
            if self.column == Some(column) && self.is_at_dash() {
                self.list(column)?;
            } else {
                self.node_below(column, after_colon)?;
            }
        }
        self.close(column)
    }

    fn list(&mut self, column: usize) -> Option<()> {
        self.out.open(Kind::List, self.at, Flags::NONE).ok()?;
        while self.column == Some(column) && self.is_at_dash() {
            let dash = self.at;
            self.at += 1;
            if self.is_line_done() {
                self.finish_line()?;
                self.node_below(column, dash + 1)?;
            } else {
                self.column = Some(column + self.at - dash);
                self.node(column)?;
            }
        }
        self.close(column)
    }

    fn node_below(&mut self, parent: usize, after_indicator: usize) -> Option<()> {
        if self.column > Some(parent) {
            return self.node(parent);
        }
        self.out.plain("", Span::new(after_indicator, after_indicator)).ok().map(drop)
    }

    fn close(&mut self, column: usize) -> Option<()> {
        self.out.close(None).ok().filter(|()| self.column <= Some(column))
    }

    /// Reads the key and its colon.
    fn key(&mut self, in_flow: bool) -> Option<()> {
        let start = self.at;
        if matches!(self.byte(), b'"' | b'\'') {
            let key = self.quoted(None)?;
            self.out.string_key(key.unwrap_or(&self.buffer), Span::new(start, self.at));
        } else {
            let (key, stop) = self.plain_start(in_flow)?;
            if stop != Stop::Colon || key == "<<" {
                return None;
            }
            self.out.plain_key(key, Span::new(start, start + key.len())).ok()?;
        }
        let is_key = self.is_at_indicator(b':') && self.at - start <= LONGEST_KEY;
        self.at += 1;
        is_key.then_some(())
    }

    fn is_at_key(&mut self) -> bool {
        let start = self.at;
        let is_key = match self.byte() {
            b'"' | b'\'' => self.quoted(None).is_some() && self.byte() == b':',
            _ => self.plain_start(false).is_some_and(|(_, stop)| stop == Stop::Colon),
        };
        self.at = start;
        is_key
    }

    /// Anything but a block map or list. Moves on to the next line with content.
    fn value(&mut self, parent: usize) -> Option<()> {
        match self.byte() {
            b'|' | b'>' => return self.block_scalar(parent),
            b'"' | b'\'' => self.quoted_value(Some(parent))?,
            b'[' | b'{' => self.flow_value()?,
            _ => return self.plain_value(parent),
        }
        self.is_line_done().then(|| self.finish_line())?
    }

    fn flow_value(&mut self) -> Option<()> {
        let start = self.at;
        match self.byte() {
            b'[' => self.flow_collection(Kind::List, b']'),
            b'{' => self.flow_collection(Kind::Map, b'}'),
            b'"' | b'\'' => self.quoted_value(None),
            _ => {
                let (text, _) = self.plain_start(true)?;
                self.out.plain(text, Span::new(start, start + text.len())).ok().map(drop)
            }
        }
    }

    fn flow_collection(&mut self, kind: Kind, closer: u8) -> Option<()> {
        self.out.open(kind, self.at, Flags::FLOW).ok()?;
        self.at += 1;
        self.skip_spaces();
        while self.byte() != closer {
            if kind == Kind::Map {
                self.key(true)?;
                self.skip_spaces();
            }
            self.flow_value()?;
            self.skip_spaces();
            match self.byte() {
                b',' => self.at += 1,
                next if next == closer => {}
                _ => return None,
            }
            self.skip_spaces();
        }
        self.at += 1;
        self.out.close(Some(self.at)).ok()
    }

    /// Skips spaces, and tells whether nothing but a comment is left on the line.
    fn is_line_done(&mut self) -> bool {
        let spaces = self.skip_spaces();
        self.byte() == b'\n' || self.byte() == b'#' && spaces > 0
    }

    fn finish_line(&mut self) -> Option<()> {
        self.at = self.line_end() + 1;
        self.next_content()
    }

    /// From the start of a line.
    fn next_content(&mut self) -> Option<()> {
        while self.at < self.source.len() {
            self.column = Some(self.skip_spaces());
            match self.byte() {
                b'\n' | b'#' => self.at = self.line_end() + 1,
                b'\t' => return None,
                _ => return Some(()),
            }
        }
        self.column = None;
        Some(())
    }

    fn is_at_dash(&self) -> bool {
        self.is_at_indicator(b'-')
    }

    #[inline]
    fn is_at_indicator(&self, indicator: u8) -> bool {
        self.byte() == indicator && matches!(self.byte_at(self.at + 1), b' ' | b'\n')
    }

    /// Eight at a time: indentation is half of a CRD.
    #[inline]
    fn skip_spaces(&mut self) -> usize {
        let start = self.at;
        while let Some(chunk) = self.rest().first_chunk() {
            let spaces = (u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / 8;
            self.at += spaces as usize;
            if spaces < 8 {
                return self.at - start;
            }
        }
        self.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
        self.at - start
    }

    #[inline]
    fn line_end(&self) -> usize {
        match self.byte() {
            b'\n' => self.at,
            _ => memchr::memchr(b'\n', self.rest()).map_or(self.source.len(), |length| self.at + length),
        }
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline]
    fn byte(&self) -> u8 {
        self.byte_at(self.at)
    }

    /// The end of the text reads as a line break.
    #[inline]
    fn byte_at(&self, at: usize) -> u8 {
        self.source.as_bytes().get(at).copied().unwrap_or(b'\n')
    }
}
