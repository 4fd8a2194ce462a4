//! Tells an unrendered template from other broken YAML.

use crate::document::{Cause, SyntaxError};

const OPENERS: [&str; 2] = ["{{", "{%"];
const LONGEST_LINE: usize = 4096;

/// Puts the error down to a template if `{{` or `{%` is unquoted on the broken line, or starts the line before it.
pub(super) fn blame_template(error: SyntaxError, piece: &str, piece_start: usize) -> SyntaxError {
    let at = piece.floor_char_boundary(error.at.saturating_sub(piece_start));
    let line_start = piece[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = piece[line_start..].lines().next().unwrap_or_default();
    let before = piece[..line_start].trim_end().lines().next_back().unwrap_or_default().trim_start();
    let is_unquoted = |opener: &&str| {
        line.match_indices(opener).any(|(at, _)| {
            // `"{{ include "x" }}"` breaks its own quotes; `"{{ x }}"` is plain text.
            let action = line[at..].split("}}").next().unwrap_or_default();
            action.contains('"') || !line[..at].contains(['"', '\'', '#']) || line[..at].ends_with(": ")
        })
    };
    let is_template = error.cause == Cause::Syntax
        && line.len() <= LONGEST_LINE
        && (OPENERS.iter().any(is_unquoted) || OPENERS.iter().any(|opener| before.starts_with(opener)));
    if is_template {
        SyntaxError { message: "an unrendered template".to_owned(), cause: Cause::Template, ..error }
    } else {
        error
    }
}
