//! Parses one piece of a YAML stream: the text between two `---` lines.

mod general;
mod quick;
mod template;

use std::ops::Range;
use std::sync::Arc;

use super::compose::Composer;
use super::{Document, Span, SyntaxError, Text, split};

pub(super) fn parse_piece(
    text: &Arc<Text>,
    piece: Range<usize>,
    allowance: &mut usize,
) -> Result<Document, SyntaxError> {
    let body = body_of(text, &piece)?;
    let (mut document, end) = match parse_quickly(text, &body) {
        Some(document) => (document, body.end),
        None => parse_generally(text, &body, allowance)?,
    };
    let dropped = split::next_content(&text.content[..piece.end], end);
    document.dropped = dropped.map(|line| Span::new(line.start, line.end));
    Ok(document)
}

/// For the tests and the fuzz target: how many pieces the quick parser takes, or else the first piece that the
/// general parser reads differently.
pub fn compare_parsers(text: &Arc<Text>) -> Result<usize, Range<usize>> {
    let pieces = split::pieces(&text.content, 0).into_iter().flatten();
    let mut taken = 0;
    for body in pieces.filter_map(|piece| body_of(text, &piece).ok()) {
        let Some(quick) = parse_quickly(text, &body) else { continue };
        let is_same = parse_generally(text, &body, &mut 0).is_ok_and(|(general, end)| {
            quick.tree.is_identical_to(&general.tree)
                && quick.overwrites == general.overwrites
                && split::next_content(&text.content[..body.end], end).is_none()
        });
        if !is_same {
            return Err(body);
        }
        taken += 1;
    }
    Ok(taken)
}

/// The piece up to its `...` line.
fn body_of(text: &Text, piece: &Range<usize>) -> Result<Range<usize>, SyntaxError> {
    let body = piece.start..piece.start + split::before_end_marker(&text.content[piece.clone()]);
    check_characters(&text.content[body.clone()], body.start)?;
    Ok(body)
}

fn parse_quickly(text: &Arc<Text>, body: &Range<usize>) -> Option<Document> {
    let bytes = &text.content.as_bytes()[body.clone()];
    let has_lone_cr = memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n'));
    if has_lone_cr || general::may_hold_directives(bytes) {
        return None;
    }
    let mut no_aliases = 0;
    let mut out = Composer::new(text, expected_nodes(bytes), &mut no_aliases);
    quick::parse(&text.content[..body.end], body.start, &mut out)?;
    Some(out.finish())
}

/// The document, and where it ends.
fn parse_generally(
    text: &Arc<Text>,
    body: &Range<usize>,
    allowance: &mut usize,
) -> Result<(Document, usize), SyntaxError> {
    let own = &text.content[body.clone()];
    let mut out = Composer::new(text, expected_nodes(own.as_bytes()), allowance);
    let directives = general::parse(&text.content[..body.end], body.start, &mut out)
        .map_err(|error| template::blame_template(error, own, body.start))?;
    let end = if out.next_id() == 0 { body.end } else { out.end() };
    let mut document = out.finish();
    document.tree.directives = directives;
    Ok((document, end))
}

/// A guess: about one node for each line, and one more for each list item.
fn expected_nodes(bytes: &[u8]) -> usize {
    let lines = memchr::memchr_iter(b'\n', bytes).count();
    (lines + lines / 4 + 4).min(bytes.len() / 8)
}

fn check_characters(body: &str, start: usize) -> Result<(), SyntaxError> {
    // No early exit within a chunk, so that this is vectorized. 0xC2 and 0xEF start the C1 controls and U+FFFE.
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

#[cfg(test)]
mod tests {
    use crate::document::{Text, parse_leniently};

    #[test]
    fn a_directive_is_found_in_any_letter_case() {
        let yaml =
            "# Pitfalls: ignore a\nx: '# pitfalls: text' # PITFALLS: ignore b\ny: 1 # pitfalls are many\n";
        let tree = &parse_leniently(Text::decode(yaml.as_bytes()))[0];
        let comments: Vec<&str> = tree.directives.iter().map(|span| &yaml[span.range()]).collect();
        assert_eq!(comments, ["# Pitfalls: ignore a", "# PITFALLS: ignore b"]);
    }
}
