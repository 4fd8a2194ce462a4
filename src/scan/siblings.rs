//! Folds the findings that workloads share because one controller made them, where no template stands for them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use super::pitfall::Pitfall;
use crate::model::{Object, Owners, PodSpecDiff, is_built_in_group, ownership_depth};

/// Of equal findings on the copies that one controller made, one stays. None does if an operator's resource above
/// them has it too, since that is where it can be fixed.
pub(super) fn fold(findings: &mut Vec<Finding>, owners: &Owners<'_>) {
    if findings.iter().all(|finding| controlled_workload(finding).is_none()) {
        return;
    }
    let on_custom = findings.iter().filter_map(|finding| {
        let object = finding.judged.as_ref().filter(|object| !is_built_in_group(object.group()))?;
        Some((Arc::as_ptr(object), Pitfall::of(finding)))
    });
    let on_custom: FxHashSet<_> = on_custom.collect();

    let mut is_kept = vec![true; findings.len()];
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for (position, finding) in findings.iter().enumerate() {
        let Some(workload) = controlled_workload(finding) else { continue };
        let pitfall = Pitfall::of(finding);
        let mut above = owners.controllers(workload).filter(|owner| !std::ptr::eq(*owner, &**workload));
        if above.any(|owner| on_custom.contains(&(std::ptr::from_ref(owner), pitfall.clone()))) {
            is_kept[position] = false;
        } else {
            groups.entry((copies_of(workload), pitfall)).or_default().push((position, workload));
        }
    }
    for group in groups.into_values() {
        let weight = |position: usize| (findings[position].severity, findings[position].is_urgent());
        let Some((_, shown)) = group.iter().rev().max_by_key(|(position, _)| weight(*position)) else {
            continue;
        };
        group.iter().for_each(|(position, workload)| is_kept[*position] = Arc::ptr_eq(workload, shown));
    }
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}

/// A rule with `owned` is about each Pod, and a Node owns its static Pods, which have nothing in common.
fn controlled_workload(finding: &Finding) -> Option<&Arc<Object>> {
    let workload =
        finding.judged.as_ref().filter(|it| it.is_workload() && finding.rule.program.owned.is_none())?;
    workload.controller().filter(|controller| controller.kind != "Node").map(|_| workload)
}

/// The Pods, Jobs or ReplicaSets of one controller are taken for copies. Its other workloads are if their pods are equal.
fn copies_of(workload: &Object) -> impl Eq + std::hash::Hash {
    let controller = workload.controller().map(|it| (it.kind, it.name, it.uid));
    let is_long_lived = ownership_depth(workload.group(), &workload.kind) == 0;
    let digest = is_long_lived.then(|| PodSpecDiff::between_siblings().digest(workload.pod_spec()));
    (controller, &workload.namespace, &workload.kind, digest)
}
