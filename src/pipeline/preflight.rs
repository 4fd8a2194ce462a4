//! Turns a scan's report into the answer of `preflight`. It never says ready about what it could not see.

use super::{Request, Setup};
use crate::model::{SkipReason, Skipped};
use crate::scan::{Preflight, Report};

pub(super) fn finish(request: &Request, setup: &Setup, report: &mut Report) {
    report.findings.retain(|finding| finding.preflight_group().is_some());
    report.findings.sort_by_key(|finding| (finding.preflight_group(), finding.step));
    report.summary.upgrade_to = setup.settings.upgrade_to;

    let Preflight { passed, not_checked, unknown_because, .. } = report.preflight.get_or_insert_default();
    passed.retain(|(rule, _)| report.findings.iter().all(|finding| finding.rule.id != *rule));
    // Accepting a gap keeps a gate green. It tells nothing about the upgrade.
    let hides_files = |it: &Skipped| {
        it.path().is_some() && it.reason.hides_objects() || it.reason == SkipReason::OtherRepository
    };
    if report.skipped.iter().any(hides_files) {
        unknown_because.insert("some input was skipped".to_owned());
    }
    if report.summary.objects == 0 && report.problems.is_empty() {
        unknown_because.insert("no object was checked".to_owned());
    }
    match &request.cluster {
        Some(_) if !request.files.is_empty() => {
            let gap =
                "The cluster's own objects: --live reports only on the files. Run preflight with no PATH.";
            not_checked.shift_insert(0, gap.to_owned());
        }
        Some(cluster) if !cluster.is_whole() => {
            unknown_because.insert("only a part of the cluster was scanned".to_owned());
            not_checked.shift_insert(
                0,
                "The rest of the cluster: run preflight with no namespace or selector.".to_owned(),
            );
        }
        _ => {}
    }
    let (known, selected) = (setup.gate.known().rules(), &setup.gate.rules);
    let off =
        known.iter().filter(|rule| selected.get(&rule.id).is_none() && rule.program.has_preflight_group());
    let off: Vec<&str> = off.map(|rule| rule.id.as_str()).collect();
    if !off.is_empty() {
        not_checked.insert(format!("Rules that a flag or the config turns off: {}.", off.join(", ")));
    }
}

/// Adds one cluster's facts to those of a fleet. A check has passed only if it has in all.
pub(super) fn add(fleet: &mut Option<Preflight>, context: &str, mut own: Preflight) {
    let named = own.unknown_because.iter().map(|reason| format!("in context {context}, {reason}"));
    own.unknown_because = named.collect();
    let Some(fleet) = fleet else { return *fleet = Some(own) };
    fleet.passed.retain(|check| own.passed.contains(check));
    fleet.not_checked.extend(own.not_checked);
    fleet.unknown_because.extend(own.unknown_because);
    fleet.nodes.append(&mut own.nodes);
    if own.steps.len() > fleet.steps.len() {
        fleet.steps = own.steps;
    }
}
