//! Parses one piece of a YAML stream: the text between two `---` lines.

mod body;
mod general;
mod quick;
mod template;

use std::ops::Range;
use std::sync::Arc;

use super::compose::Composer;
use super::{Document, Span, SyntaxError, Text, limits, split};
use body::Body;

pub(super) fn parse_piece(
    text: &Arc<Text>,
    piece: Range<usize>,
    allowance: &mut usize,
) -> Result<Document, SyntaxError> {
    let body = Body::of(&text.content, &piece)?;
    let (mut document, end) = match parse_quickly(text, &body, allowance) {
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
    for body in pieces.filter_map(|piece| Body::of(&text.content, &piece).ok()) {
        let [mut left, mut left_generally] = [limits::DOCUMENT_EXPANSION; 2];
        let Some(quick) = parse_quickly(text, &body, &mut left) else { continue };
        let is_same = parse_generally(text, &body, &mut left_generally).is_ok_and(|(general, end)| {
            quick.tree.is_identical_to(&general.tree)
                && left == left_generally
                && quick.overwrites == general.overwrites
                && split::next_content(&text.content[..body.end], end).is_none()
        });
        if !is_same {
            return Err(body.start..body.end);
        }
        taken += 1;
    }
    Ok(taken)
}

fn parse_quickly(text: &Arc<Text>, body: &Body, allowance: &mut usize) -> Option<Document> {
    if body.has_lone_cr {
        return None;
    }
    // A parse that is given up takes nothing from the allowance.
    let mut left = *allowance;
    let mut out = Composer::new(text, body.expected_nodes(), &mut left);
    quick::parse(&text.content[..body.end], body.start, &mut out)?;
    let document = out.finish();
    *allowance = left;
    Some(document)
}

/// The document, and where it ends.
fn parse_generally(
    text: &Arc<Text>,
    body: &Body,
    allowance: &mut usize,
) -> Result<(Document, usize), SyntaxError> {
    let mut out = Composer::new(text, body.expected_nodes(), allowance);
    let directives = general::parse(&text.content[..body.end], body.start, &mut out)
        .map_err(|error| template::blame_template(error, &text.content[body.start..body.end], body.start))?;
    let end = if out.next_id() == 0 { body.end } else { out.end() };
    let mut document = out.finish();
    document.tree.directives = directives;
    Ok((document, end))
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
