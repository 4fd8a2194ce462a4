//! Maps and lists for the quick parser.

use super::reader::Reader;
use super::scalars::Stop;
use crate::document::{Flags, Kind, Span};

/// YAML allows a key 1,024 characters.
const LONGEST_KEY: usize = 1000;

impl Reader<'_, '_, '_> {
    /// The composer's limit on depth bounds the recursion.
    fn node(&mut self, parent: usize) -> Option<()> {
        match self.column? {
            column if self.is_at_dash() => self.list(column),
            column if self.is_at_key() => self.map(column),
            _ => self.value(parent),
        }
    }

    pub(super) fn map(&mut self, column: usize) -> Option<()> {
        self.out.open(Kind::Map, self.at, Flags::NONE).ok()?;
        while self.column == Some(column) {
            self.key(false)?;
            let after_colon = self.at;
            let mut is_line_done = self.is_line_done();
            if self.byte() == b'&' {
                self.anchor()?;
                is_line_done = self.is_line_done();
            }
            if !is_line_done {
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
        if self.has_anchor() {
            return None;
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
            if stop != Stop::Colon {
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
            b'*' => self.alias()?,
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
}
