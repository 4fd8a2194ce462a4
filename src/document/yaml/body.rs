//! What is known of a piece before it is parsed. One pass finds it all, since a large CRD does not stay in the CPU's cache.

use std::ops::Range;

use crate::document::{SyntaxError, split};

/// So few that a byte can count their line breaks.
const CHUNK: usize = 128;

/// A piece up to its `...` line.
pub(super) struct Body {
    pub start: usize,
    pub end: usize,
    /// A CR with no LF after it.
    pub has_lone_cr: bool,
    lines: usize,
}

impl Body {
    /// Refuses the characters that YAML does not allow.
    pub fn of(source: &str, piece: &Range<usize>) -> Result<Self, SyntaxError> {
        let (start, end) = (piece.start, piece.start + split::before_end_marker(&source[piece.clone()]));
        let (bytes, mut body) =
            (&source.as_bytes()[..end], Self { start, end, has_lone_cr: false, lines: 0 });
        for (first, chunk) in (start..).step_by(CHUNK).zip(bytes[start..].chunks(CHUNK)) {
            // No early exit and no branch, so that this is vectorized.
            let (mut breaks, mut returns, mut suspects) = (0_u8, 0_u8, 0_u8);
            for &byte in chunk {
                breaks += u8::from(byte == b'\n');
                returns |= u8::from(byte == b'\r');
                suspects |= u8::from(is_suspect(byte));
            }
            body.lines += usize::from(breaks);
            if returns != 0 {
                let mut returns = memchr::memchr_iter(b'\r', chunk);
                body.has_lone_cr |= returns.any(|at| bytes.get(first + at + 1) != Some(&b'\n'));
            }
            if suspects != 0 {
                let mut suspects = (first..first + chunk.len()).filter(|&at| is_suspect(bytes[at]));
                suspects.try_for_each(|at| check_character(source, at))?;
            }
        }
        Ok(body)
    }

    /// A guess: about one node for each line, and one more for each list item.
    pub fn expected_nodes(&self) -> usize {
        (self.lines + self.lines / 4 + 4).min((self.end - self.start) / 8)
    }
}

/// 0xC2 and 0xEF start the C1 controls and U+FFFE.
fn is_suspect(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')
        | (byte == 0x7F)
        | (byte == 0xC2)
        | (byte == 0xEF)
}

fn check_character(source: &str, at: usize) -> Result<(), SyntaxError> {
    let message = match source[at..].chars().next() {
        Some('\0') => "a NUL character: save the file as UTF-8, or as UTF-16 with a byte order mark".into(),
        Some(c) if c.is_control() && c != '\u{85}' || matches!(c, '\u{fffe}' | '\u{ffff}') => {
            format!("the control character U+{:04X} is not allowed in YAML", u32::from(c))
        }
        _ => return Ok(()),
    };
    Err(SyntaxError::new(at, message))
}
