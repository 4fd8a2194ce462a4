//! What a placeholder could turn out to be.

use crate::document::Node;

/// Whether the node is a placeholder that could be filled in to give this other text.
pub fn could_become(node: Node<'_>, text: &str) -> bool {
    if !node.is_placeholder() || text.is_empty() {
        return false;
    }
    let pattern = node.scalar();
    let (Some(start), Some(end)) = (pattern.find(['$', '{']), pattern.rfind('}')) else { return true };
    text.starts_with(&pattern[..start]) && text.ends_with(&pattern[end + 1..])
}
