//! Secrets that the reader did not take for objects.

use crate::document::Node;

/// The `data` and `stringData` of each Secret in or below the node: also of one nested in another object, or run into
/// one by a missing `---`.
pub fn secret_data_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_kind_secret = |entry: Node<'_>| entry.has_key("kind") && entry.scalar() == "Secret";
    let secrets = node.written_descendants().filter(move |map| map.written_children().any(is_kind_secret));
    secrets.flat_map(Node::written_children).filter(|entry| matches!(entry.key(), "data" | "stringData"))
}
