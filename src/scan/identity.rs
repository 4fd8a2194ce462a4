//! What makes two findings the same, wherever their lines are.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::Finding;
use crate::document::Kind;

/// The finding's field with list items named, as in `spec.containers[app].args[]`, so that inserting an item changes nothing.
pub fn identity(finding: &Finding) -> String {
    let Some((node, object)) = finding.site.as_ref().and_then(|site| site.node().zip(site.object.as_ref()))
    else {
        return String::new();
    };
    let steps: Vec<_> = node.ancestors().take_while(|step| step.id() != object.root).collect();
    let mut path = String::new();
    for step in steps.into_iter().rev() {
        if step.parent().is_some_and(|parent| parent.kind() == Kind::List) {
            path.extend(["[", step.str_at(&["name"]).unwrap_or_default(), "]"]);
        } else {
            path.extend([if path.is_empty() { "" } else { "." }, step.key()]);
        }
    }
    path
}

pub(super) fn fingerprint(finding: &Finding) -> String {
    let path = finding.site.as_ref().map(|site| &site.source.path);
    let file = path.map(|path| path.in_repository().map_or_else(|| path.to_string(), str::to_owned));
    let file = file.unwrap_or_default();
    let object = finding.object().map_or([""; 4], |object| {
        [object.group(), &object.kind, object.namespace.as_deref().unwrap_or_default(), &object.name]
    });
    digest([finding.rule.id.as_str(), &file, &identity(finding)].into_iter().chain(object))
}

/// Makes each fingerprint unique; the first of equal ones keeps its own.
pub(super) fn number_twins(findings: &mut [Finding]) {
    let mut counts: FxHashMap<&str, usize> =
        FxHashMap::with_capacity_and_hasher(findings.len(), Default::default());
    let mut twins = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        let count = counts.entry(&finding.fingerprint).and_modify(|count| *count += 1).or_default();
        twins.extend((*count > 0).then_some((position, *count)));
    }
    for (position, number) in twins {
        findings[position].fingerprint =
            digest([findings[position].fingerprint.as_str(), &number.to_string()]);
    }
}

/// The Pods of one controller that was not read have one cause, so the first of them stands for all.
pub(super) fn fold_siblings(findings: &mut Vec<Finding>) {
    let mut first_of = FxHashMap::default();
    findings.retain(|finding| {
        let Some(object) = finding.object().filter(|object| object.is_workload()) else { return true };
        let is_about_each = finding.rule.program.owned.is_some()
            || finding.rule.program.target == crate::rule::Target::Source;
        let Some(controller) =
            object.controller().filter(|controller| controller.kind != "Node" && !is_about_each)
        else {
            return true;
        };
        let owner = [
            object.namespace.as_deref().unwrap_or_default(),
            controller.kind,
            controller.name,
            controller.uid,
        ]
        .join("/");
        let key = (finding.rule.id.clone(), finding.severity, owner, identity(finding));
        *first_of.entry(key).or_insert(Arc::as_ptr(object)) == Arc::as_ptr(object)
    });
}

fn digest<'p>(parts: impl IntoIterator<Item = &'p str>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    let first_half =
        hasher.finalize().iter().take(16).fold(0u128, |number, &byte| number << 8 | u128::from(byte));
    format!("{first_half:032x}")
}
