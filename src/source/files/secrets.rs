//! Where a Secret keeps what must never be printed.

use crate::document::{Node, NodeId};

/// Overwritten duplicates count too: a finding points at them.
pub(super) fn secret_values(secret: Node<'_>) -> Vec<NodeId> {
    fn entries<'a>(map: Node<'a>, key: &'static str) -> impl Iterator<Item = Node<'a>> {
        map.written_children().filter(move |entry| entry.key() == key)
    }
    let last_applied = entries(secret, "metadata")
        .flat_map(|metadata| entries(metadata, "annotations"))
        .flat_map(|annotations| entries(annotations, "kubectl.kubernetes.io/last-applied-configuration"));
    entries(secret, "data").chain(entries(secret, "stringData")).chain(last_applied).map(Node::id).collect()
}
