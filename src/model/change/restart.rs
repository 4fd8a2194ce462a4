//! Whether a change replaces a workload's pods.

use std::sync::Arc;

use super::difference::{Difference, differences};
use crate::document::Node;
use crate::model::Object;

/// The kinds that roll their pods when the template changes. A Job's or a ReplicaSet's pods stay.
const ROLLING_KINDS: [&str; 5] = ["Deployment", "StatefulSet", "DaemonSet", "Rollout", "DeploymentConfig"];

pub fn restarts(old: &Arc<Object>, new: &Arc<Object>) -> bool {
    let spec = |path: &[&str]| new.node().get("spec")?.at(path).map(Node::scalar);
    let is_idle = spec(&["replicas"]) == Some("0")
        || spec(&["paused"]) == Some("true")
        || spec(&["updateStrategy", "type"]) == Some("OnDelete");
    // The server fills an account that is left out in again, from the deprecated field.
    let is_undone = |it: &Difference| {
        let keys = ["serviceAccount", "serviceAccountName"];
        it.new.is_none() && it.old.is_some_and(|node| keys.contains(&old.tree.node(node).key()))
    };
    new.is_workload()
        && ROLLING_KINDS.contains(&new.kind.as_str())
        && !is_idle
        && differences(old, new, &["spec", "template"])
            .iter()
            .any(|difference| !is_undone(difference) && !difference.is_random(old, new))
}
