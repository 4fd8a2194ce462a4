//! Several clusters, scanned at the same time and reported together.

use std::sync::Mutex;

use super::{Error, preflight};
use crate::model::SkippedInput;
use crate::scan::Report;

/// Bounds memory, and the credential plugins that run at once.
const CLUSTERS_AT_ONCE: usize = 16;

/// The report follows the order of the contexts, whichever finishes first.
pub fn scan(
    contexts: &[String],
    scan: impl Fn(&str) -> Result<Report, Error> + Sync,
) -> Result<Report, Error> {
    let mut reports: Vec<_> = contexts.iter().map(|_| Ok(Report::default())).collect();
    let queue = Mutex::new(contexts.iter().zip(&mut reports));
    std::thread::scope(|threads| {
        for _ in 0..CLUSTERS_AT_ONCE.min(contexts.len()) {
            threads.spawn(|| {
                while let Some((context, report)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                    *report = scan(context);
                }
            });
        }
    });
    let mut fleet = Report::default();
    for (context, report) in contexts.iter().zip(reports) {
        add(&mut fleet, context, report?);
    }
    let mut versions = fleet.summary.clusters.iter().filter_map(|cluster| cluster.version);
    if versions.next().is_some_and(|first| versions.any(|other| other != first)) {
        fleet.summary.kube_version = None;
    }
    Ok(fleet)
}

fn add(fleet: &mut Report, context: &str, mut report: Report) {
    for finding in &mut report.findings {
        finding.fingerprint += &format!("@{context}");
    }
    fleet.findings.append(&mut report.findings);

    // With --live every cluster is given the same files, whose faults count once.
    let is_first = fleet.summary.clusters.is_empty();
    for mut problem in report.problems {
        if problem.location.is_none() {
            problem.message.insert_str(0, &format!("context {context}: "));
        } else if !is_first && fleet.problems.iter().any(|known| known.message == problem.message) {
            continue;
        }
        fleet.problems.push(problem);
    }
    let earlier = fleet.skipped.len();
    for mut skipped in report.skipped {
        let is_known = fleet.skipped[..earlier].contains(&skipped);
        match &mut skipped.input {
            SkippedInput::Cluster { context: own, .. } => *own = Some(context.to_owned()),
            SkippedInput::Path(_) if is_known => continue,
            SkippedInput::Path(_) => {}
        }
        fleet.skipped.push(skipped);
    }
    fleet.notices.extend(report.notices.iter().map(|notice| format!("context {context}: {notice}")));
    if let Some(own) = report.changes {
        fleet.changes.get_or_insert_default().append(own);
    }
    if let Some(own) = report.preflight {
        preflight::add(&mut fleet.preflight, context, own);
    }

    let (total, mut own) = (&mut fleet.summary, report.summary);
    total.objects = if own.files > 0 { own.objects } else { total.objects + own.objects };
    (total.files, total.other_documents) = (own.files, own.other_documents);
    total.suppressed += own.suppressed;
    total.kube_version = total.kube_version.or(own.kube_version);
    total.upgrade_to = total.upgrade_to.or(own.upgrade_to);
    total.rules_lacking.patch_version =
        total.rules_lacking.patch_version.max(own.rules_lacking.patch_version);
    total.clusters.append(&mut own.clusters);
}
