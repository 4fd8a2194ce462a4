//! Treats a stored object alike in a cluster and in a dump. Its values are final, and if it is a custom resource the
//! server may have taken fields of any type.

use super::reading::{Candidate, Refusal};
use super::type_check::{self, Amendments};
use crate::document::{Flags, Kind, Node, NodeId, Tree};
use crate::model::{Object, WorkloadKinds, is_built_in_group};

/// No tool will fill in the `${TAG}` of a stored object. SOPS may have encrypted a dump, though.
pub(super) fn clear_placeholders(tree: &mut Tree, root: NodeId) {
    let object = tree.node(root);
    if object.at(&["metadata", "uid"]).is_some_and(|uid| !uid.scalar().is_empty() && !uid.is_placeholder()) {
        let marked =
            object.written_descendants().filter(|it| it.is_placeholder() && !it.scalar().starts_with("ENC["));
        Vec::from_iter(marked.map(Node::id))
            .into_iter()
            .for_each(|id| tree.remove_flags(id, Flags::PLACEHOLDER));
    }
}

/// Why no rule can judge this object of a cluster.
pub fn malformed_workload(object: &Object, workloads: &WorkloadKinds) -> Option<String> {
    if is_built_in_group(object.group()) {
        return None;
    }
    let (api_version, kind, pods) = (object.api_version.clone(), object.kind.clone(), object.pods.clone());
    let candidate =
        Candidate { root: object.root, api_version, kind, is_built_in: false, known_type: None, pods };
    let checked = check_way_to_pods(object.node(), &candidate, workloads)
        .and_then(|()| type_check::check_pods(object.node(), &candidate, &mut Amendments::default()));
    checked.err().map(|refusal| refusal.message)
}

/// Without this, a custom workload whose pod spec is no map would pass for one that has none.
pub(super) fn check_way_to_pods(
    root: Node<'_>,
    object: &Candidate,
    workloads: &WorkloadKinds,
) -> Result<(), Refusal> {
    let group = object.api_version.split_once('/').map_or("", |(group, _)| group);
    let Some(known) = workloads.get(group, &object.kind).filter(|_| !object.is_built_in) else {
        return Ok(());
    };
    for path in &known.pod_specs {
        let mut node = root;
        for key in path.text.split('.').take_while(|key| !key.contains(['*', '['])) {
            let Some(next) = node.written_children().filter(|child| child.has_key(key)).last() else { break };
            // An operator completes a pod spec that is left empty.
            let is_empty =
                next.kind() == Kind::Null && !(known.whole && node.id() != root.id() && key == "spec");
            if next.kind() != Kind::Map && !is_empty && !next.is_placeholder() {
                return Err(Refusal::new(next, format!("{} must be a map", next.path_from(root.id()))));
            }
            node = next;
        }
    }
    Ok(())
}
