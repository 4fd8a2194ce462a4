//! What a parser makes of one document.

use super::overwrite::Overwrite;
use super::text::Span;
use super::tree::Tree;

#[derive(Debug)]
pub struct Document {
    pub tree: Tree,
    pub overwrites: Vec<Overwrite>,
    /// The first line of any content between the end of the document and the next `---`. kubectl never reads it.
    pub dropped: Option<Span>,
}
