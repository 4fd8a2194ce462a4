//! One piece of a YAML stream.

mod general;

use std::ops::Range;
use std::sync::Arc;

use super::compose::Composer;
use super::{Document, Span, SyntaxError, Text, split};

/// Measured on real manifests; only the first allocation depends on it.
const BYTES_PER_NODE: usize = 24;

pub(super) fn parse_piece(
    text: &Arc<Text>,
    piece: Range<usize>,
    allowance: &mut usize,
) -> Result<Document, SyntaxError> {
    let whole = &text.content[..piece.end];
    let source = &whole[..piece.start + split::before_end_marker(&whole[piece.start..])];
    let body = &source[piece.start..];
    check_characters(body, piece.start)?;
    let mut out = Composer::new(text, (body.len() / BYTES_PER_NODE).min(1 << 16), allowance);
    let directives = general::parse(source, piece.start, &mut out)
        .map_err(|error| error.blame_template(body, piece.start))?;
    let end = if out.next_id() == 0 { source.len() } else { out.end() };
    let mut document = out.finish();
    document.tree.directives = directives;
    document.dropped = split::next_content(whole, end).map(|line| Span::new(line.start, line.end));
    Ok(document)
}

fn check_characters(body: &str, start: usize) -> Result<(), SyntaxError> {
    // No early exit within a chunk, so that this is vectorized. The last two start C1 controls and U+FFFE.
    let is_suspect = |byte: u8| {
        (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')
            | (byte == 0x7F)
            | (byte == 0xC2)
            | (byte == 0xEF)
    };
    const CHUNK: usize = 256;
    for (index, chunk) in body.as_bytes().chunks(CHUNK).enumerate() {
        if !chunk.iter().fold(false, |found, &byte| found | is_suspect(byte)) {
            continue;
        }
        for at in (index * CHUNK..).zip(chunk).filter(|(_, byte)| is_suspect(**byte)).map(|(at, _)| at) {
            let message = match body[at..].chars().next() {
                Some('\0') => {
                    "a NUL character: save the file as UTF-8, or as UTF-16 with a byte order mark".into()
                }
                Some(c) if c.is_control() && c != '\u{85}' || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                    format!("the control character U+{:04X} is not allowed in YAML", u32::from(c))
                }
                _ => continue,
            };
            return Err(SyntaxError::new(start + at, message));
        }
    }
    Ok(())
}
