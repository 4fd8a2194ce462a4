//! Why a document could not be read.

use super::{Span, Text, limits};

/// The message never quotes the document, which may be a Secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub at: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Syntax,
    /// `{{ … }}` or `{% … %}` stands where the syntax breaks.
    Template,
    Depth,
    Expansion,
}

impl SyntaxError {
    pub(super) fn new(at: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), at, cause: Cause::Syntax }
    }

    pub(super) fn too_deep(at: usize) -> Self {
        let message = format!("nested more than {} levels deep", limits::DEPTH);
        Self { message, at, cause: Cause::Depth }
    }

    pub(super) fn too_expanded(at: usize) -> Self {
        let message = format!(
            "aliases expand to more than {} in a document or {} in a file",
            limits::in_mib(limits::DOCUMENT_EXPANSION),
            limits::in_mib(limits::FILE_EXPANSION)
        );
        Self { message, at, cause: Cause::Expansion }
    }

    /// The character at which reading stopped.
    pub fn span(&self, text: &Text) -> Span {
        let start = text.content.floor_char_boundary(self.at);
        let next = text.content[start..].chars().next().filter(|next| !matches!(next, '\r' | '\n'));
        Span::new(start, start + next.map_or(0, char::len_utf8))
    }

    /// Braces alone make no template: they must stand on the broken line, or open the one before it.
    pub(super) fn blame_template(self, piece: &str, piece_start: usize) -> Self {
        let at = piece.floor_char_boundary(self.at.saturating_sub(piece_start));
        let line_start = piece[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = piece[line_start..].lines().next().unwrap_or_default();
        let before = piece[..line_start].trim_end().lines().next_back().unwrap_or_default().trim_start();
        let unquoted = |open: &&str| {
            line.match_indices(open).any(|(at, _)| {
                // `"{{ include "x" }}"` breaks its own quotes; `"{{ x }}"` is plain text.
                let action = line[at..].split("}}").next().unwrap_or_default();
                action.contains('"') || !line[..at].contains(['"', '\'', '#']) || line[..at].ends_with(": ")
            })
        };
        let opens = ["{{", "{%"];
        if self.cause != Cause::Syntax
            || line.len() > LONGEST_TEMPLATE_LINE
            || !(opens.iter().any(unquoted) || opens.iter().any(|open| before.starts_with(open)))
        {
            return self;
        }
        Self { message: "an unrendered template".to_owned(), cause: Cause::Template, ..self }
    }
}

const LONGEST_TEMPLATE_LINE: usize = 4096;
