//! What an apply leaves of a stored object, and what it makes of that object's Pods.

use crate::document::{self, Node, Patch, Text};
use crate::model::{Members, Object, PodSpecDiff, can_merge};

/// Adds to the manifest the stored fields that no manifest has set, such as the count from `kubectl scale`.
///
/// Only kubectl's annotation tells those from the fields that this change removes. Without it, only the count stays.
pub(super) fn kept_fields<'a>(manifest: &Object, stored: &'a Object) -> Patch<'a> {
    let (mut patch, own, live) = (Patch::default(), manifest.node(), stored.node());
    let recorded = stored.last_applied().unwrap_or_default();
    let trees = document::parse_leniently(Text::new(recorded.to_owned()));
    let applied = trees.first().map(|tree| tree.root()).filter(|root| root.get("metadata").is_some());
    match applied.filter(|_| manifest.api_version == stored.api_version) {
        Some(applied) => {
            let content = live.children().filter(|field| !matches!(field.key(), "metadata" | "status"));
            keep(content, own, Some(applied), &mut patch);
            if let Some(metadata) = own.get("metadata") {
                keep(live.at(&["metadata", "labels"]), metadata, applied.get("metadata"), &mut patch);
            }
        }
        None => {
            if let Some(spec) = own.get("spec") {
                keep(live.at(&["spec", "replicas"]), spec, applied.and_then(|it| it.get("spec")), &mut patch);
            }
        }
    }
    patch
}

/// `stored` are members of the collection that corresponds to `own` and `applied`.
fn keep<'a>(
    stored: impl IntoIterator<Item = Node<'a>>,
    own: Node<'_>,
    applied: Option<Node<'_>>,
    patch: &mut Patch<'a>,
) {
    let (written, applied) = (Members::of(Some(own)), Members::of(applied));
    let nulls: Vec<&str> =
        own.written_children().filter(|it| it.kind() == document::Kind::Null).map(Node::key).collect();
    for field in stored {
        match (written.get(field), applied.get(field)) {
            (Some(written), applied) if can_merge(written, field) => {
                keep(field.children(), written, applied, patch)
            }
            (None, None) if !nulls.contains(&field.key()) => patch.append(own, field),
            _ => {}
        }
    }
}

/// Gives a Pod the changes to its template. What admission or the program itself has added to the Pod stays.
pub(super) fn rolled_out<'a>(
    pod: &Object,
    stored: &Object,
    manifest: &'a Object,
    with_spec: bool,
) -> Patch<'a> {
    let (mut patch, diff) = (Patch::default(), PodSpecDiff::of(&stored.kind, stored.node()));
    if let Some(spec) = pod.pod_spec().filter(|_| with_spec) {
        diff.carry_over((stored.pod_spec(), manifest.pod_spec()), spec, &mut patch);
    }
    if let Some(own) = labels(pod) {
        diff.carry_over((labels(stored), labels(manifest)), own, &mut patch);
    }
    patch
}

fn labels(workload: &Object) -> Option<Node<'_>> {
    workload.pod_labels().next().flatten()
}
