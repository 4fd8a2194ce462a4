//! The quick parser's position in the text, and the steps that move it.

use rustc_hash::FxHashMap;

use crate::document::NodeId;
use crate::document::compose::Composer;
use crate::document::yaml::general::is_directive;

pub(super) struct Reader<'a, 'b, 'c> {
    pub source: &'a str,
    pub at: usize,
    /// The column of the next content; None at the end of the text.
    pub column: Option<usize>,
    pub out: &'b mut Composer<'c>,
    /// For a scalar that has to be decoded.
    pub buffer: String,
    pub anchors: FxHashMap<&'a str, NodeId>,
    pub latest_anchor: Option<NodeId>,
}

impl Reader<'_, '_, '_> {
    /// Skips spaces, and tells whether nothing but a comment is left on the line.
    pub fn is_line_done(&mut self) -> bool {
        let spaces = self.skip_spaces();
        self.byte() == b'\n' || self.byte() == b'#' && spaces > 0
    }

    pub fn finish_line(&mut self) -> Option<()> {
        self.next_line()?;
        self.next_content()
    }

    /// Moves past the line's end, and a comment before it. A directive is left to the general parser.
    #[inline]
    pub fn next_line(&mut self) -> Option<()> {
        let end = self.line_end();
        if self.byte() == b'#' && is_directive(&self.source.as_bytes()[self.at..end]) {
            return None;
        }
        self.at = end + 1;
        Some(())
    }

    /// Moves from the start of a line to the next character that is no blank and in no comment.
    pub fn next_content(&mut self) -> Option<()> {
        while self.at < self.source.len() {
            self.column = Some(self.skip_spaces());
            match self.byte() {
                b'\n' | b'#' => self.next_line()?,
                b'\t' => return None,
                _ => return Some(()),
            }
        }
        self.column = None;
        Some(())
    }

    pub fn is_at_dash(&self) -> bool {
        self.is_at_indicator(b'-')
    }

    #[inline]
    pub fn is_at_indicator(&self, indicator: u8) -> bool {
        self.byte() == indicator && matches!(self.byte_at(self.at + 1), b' ' | b'\n')
    }

    /// Eight at a time: indentation is half of a CRD.
    #[inline]
    pub fn skip_spaces(&mut self) -> usize {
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

    /// Where the next LF is.
    #[inline]
    pub fn line_end(&self) -> usize {
        match self.rest() {
            [b'\n', ..] => self.at,
            [b'\r', ..] => self.at + 1,
            _ => memchr::memchr(b'\n', self.rest()).map_or(self.source.len(), |length| self.at + length),
        }
    }

    #[inline]
    pub fn rest(&self) -> &[u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline]
    pub fn byte(&self) -> u8 {
        self.byte_at(self.at)
    }

    /// The end of the text reads as an LF. So does a CR, which always has an LF after it here.
    #[inline]
    pub fn byte_at(&self, at: usize) -> u8 {
        match self.source.as_bytes().get(at) {
            Some(b'\r') | None => b'\n',
            Some(&byte) => byte,
        }
    }
}
