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
}
