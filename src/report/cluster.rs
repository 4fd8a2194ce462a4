//! What helps to find one's way in the report of a cluster: what is failing, whose it is, and where the findings lie.

use std::cmp::Reverse;

use serde::Serialize;

use super::grouping::group_by;
use super::wording::{count, first_few, list};
use crate::rule::Severity;
use crate::scan::Report;

#[derive(Serialize)]
pub struct NamespaceCounts<'a> {
    namespace: &'a str,
    errors: usize,
    warnings: usize,
    infos: usize,
}

/// The worst first. Empty unless several namespaces of a cluster were scanned.
pub fn by_namespace(report: &Report) -> Vec<NamespaceCounts<'_>> {
    let mut scopes = report.summary.clusters.iter().map(|cluster| cluster.namespaces.as_ref());
    if report.summary.files > 0 || scopes.all(|namespaces| namespaces.is_some_and(|it| it.len() < 2)) {
        return Vec::new();
    }
    let placed =
        report.findings.iter().filter_map(|it| Some((it.subject()?.namespace.as_deref()?, it.severity)));
    let groups = group_by(placed, |(namespace, _)| *namespace).into_iter().map(|(namespace, findings)| {
        let [errors, warnings, infos] = [Severity::Error, Severity::Warning, Severity::Info]
            .map(|wanted| findings.iter().filter(|(_, severity)| *severity == wanted).count());
        NamespaceCounts { namespace, errors, warnings, infos }
    });
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|it| (Reverse((it.errors, it.warnings, it.infos)), it.namespace));
    groups
}

/// Lines for the summary.
pub fn overview(report: &Report) -> impl Iterator<Item = String> {
    const NAMESPACES_SHOWN: usize = 8;
    let namespaces = by_namespace(report);
    let shown = namespaces.iter().take(NAMESPACES_SHOWN).map(|it| {
        let counts = [(it.errors, "error"), (it.warnings, "warning"), (it.infos, "info")];
        let counts =
            counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
        format!("{} ({})", it.namespace, Vec::from_iter(counts).join(", "))
    });
    let rest = namespaces.len().checked_sub(NAMESPACES_SHOWN).filter(|rest| *rest > 0);
    let namespaces: Vec<_> = shown.chain(rest.map(|rest| format!("{rest} more"))).collect();

    let urgent = report.findings.iter().filter(|finding| finding.is_urgent());
    let failing = group_by(urgent.filter_map(|finding| finding.judged.as_ref()), |object| object.to_string());
    let failing = first_few(&Vec::from_iter(failing.keys()));
    let lines = [("By namespace", namespaces), ("Failing now", failing)].into_iter();
    lines.filter(|(_, items)| !items.is_empty()).map(|(title, items)| format!("{title}: {}.", list(&items)))
}
