//! What a placeholder could turn out to be.

use crate::document::{Node, NodeId, has_placeholder};

/// Whether the node is a placeholder that could be filled in to give this other text.
pub fn could_become(node: Node<'_>, text: &str) -> bool {
    if !node.is_placeholder() || text.is_empty() {
        return false;
    }
    let pattern = node.scalar();
    let (Some(start), Some(end)) = (pattern.find(['$', '{', '<']), pattern.rfind(['}', '>'])) else {
        return true;
    };
    text.starts_with(&pattern[..start]) && text.ends_with(&pattern[end + 1..])
}

/// The strings with a `<key>` in an object whose annotation tells argocd-vault-plugin where to look such keys up.
pub fn vault_placeholders(object: Node<'_>) -> Vec<NodeId> {
    if object.at(&["metadata", "annotations", "avp.kubernetes.io/path"]).is_none() {
        return Vec::new();
    }
    let has_key = |text: &str| {
        text.lines().any(|line| line.split_once('<').is_some_and(|(_, rest)| rest.contains('>')))
    };
    object.written_descendants().filter(|node| node.as_str().is_some_and(has_key)).map(Node::id).collect()
}

/// For a name or a part of an image, where `$NAME` and `<name>` can be nothing but variables.
pub fn name_has_placeholder(name: &str) -> bool {
    name.contains(['$', '<']) || has_placeholder(name)
}
