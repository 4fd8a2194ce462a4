//! The sentences that end a report for people.

use super::wording::{count, first_few, list};
use crate::model::ProblemReason;
use crate::rule::Severity;
use crate::scan::{ClusterSummary, Report, RulesLacking, Summary, Upgrade};

/// What was checked, against which version, and what was not.
pub fn scope(report: &Report) -> Vec<String> {
    let summary = &report.summary;
    let mut checked = format!("Checked {}", count(summary.objects, "object"));
    if summary.files > 0 || summary.clusters.is_empty() {
        checked += &format!(" in {}", count(summary.files, "file"));
    }
    let config = summary.config.as_ref().map(|path| format!(", using {path}")).unwrap_or_default();
    let mut lines = vec![format!("{checked}{}{config}.", versions(summary))];
    lines.extend(roots(summary));
    lines.extend(summary.clusters.iter().map(cluster));
    // That problem only sums up the skipped input.
    let problems =
        report.problems.iter().filter(|problem| problem.reason != ProblemReason::NotJudged).count();
    let RulesLacking { cluster: cluster_rules, patch_version: patch_rules } = summary.rules_lacking;
    let unchecked = nonzero([
        (problems, count(problems, "problem")),
        (report.skipped.len(), format!("{} skipped", report.skipped.len())),
        (summary.other_documents, count(summary.other_documents, "non-Kubernetes document")),
        (cluster_rules, rules_that_need(cluster_rules, "a cluster")),
        (patch_rules, rules_that_need(patch_rules, "a patch version")),
    ]);
    lines.extend((!unchecked.is_empty()).then(|| format!("Not checked: {}.", unchecked.join(", "))));
    lines.extend(match summary.resolved {
        0 => None,
        1 => Some("1 entry of the baseline is resolved; --write-baseline removes it.".to_owned()),
        many => Some(format!("{many} entries of the baseline are resolved; --write-baseline removes them.")),
    });
    lines.extend(super::cluster::overview(report));
    lines
}

fn roots(Summary { roots, workloads, .. }: &Summary) -> Option<String> {
    let (found, workloads) = (count(roots.found, "root"), count(*workloads, "workload"));
    (roots.found > 0).then(|| format!("Built {} of {found}, and judged {workloads}.", roots.built))
}

fn rules_that_need(number: usize, what: &str) -> String {
    format!("{} that {} {what}", count(number, "rule"), if number == 1 { "needs" } else { "need" })
}

fn versions(summary: &Summary) -> String {
    match (summary.kube_version, summary.upgrade_to) {
        (Some(now), Some(target)) => format!(" against Kubernetes {now}, and for an upgrade to {target}"),
        (Some(now), None) => format!(" against Kubernetes {now}"),
        (None, Some(target)) => format!(" for an upgrade to Kubernetes {target}"),
        (None, None) if summary.clusters.is_empty() => {
            ", with no Kubernetes version given (--kube-version)".into()
        }
        (None, None) => String::new(),
    }
}

fn cluster(cluster: &ClusterSummary) -> String {
    let version = cluster.version.map_or("version unknown".into(), |version| format!("Kubernetes {version}"));
    let namespaces = match cluster.namespaces.as_deref() {
        None => "all namespaces".to_owned(),
        Some([]) => "no namespace".to_owned(),
        Some([only]) => format!("namespace {only}"),
        Some(several) => format!("namespaces {}", list(&first_few(several))),
    };
    format!("Context {}: {version}, {namespaces}.", cluster.context)
}

/// How many findings there are. `emphasise` styles the count of each severity.
pub fn verdict(report: &Report, emphasise: impl Fn(Severity, String) -> String) -> String {
    let summary = &report.summary;
    let counts = nonzero([Severity::Error, Severity::Warning, Severity::Info].map(|severity| {
        let number = report.count(severity);
        (number, emphasise(severity, count(number, severity.name())))
    }));
    let mut asides = upgrade_counts(report);
    asides.extend(nonzero([
        (summary.suppressed, format!("{} suppressed", summary.suppressed)),
        (summary.baselined, format!("{} in the baseline", summary.baselined)),
        (summary.unchanged, format!("{} older, not shown", summary.unchanged)),
    ]));
    let verdict = match (counts.is_empty(), summary.objects) {
        (false, _) => format!("Found {}", list(&counts)),
        (true, 0) if report.changes.as_ref().is_none_or(|it| it.removed.is_empty()) => {
            "Nothing was checked".to_owned()
        }
        (true, _) => {
            let new = if summary.baselined + summary.unchanged > 0 { "new " } else { "" };
            let scope = if report.problems.is_empty() { "" } else { " in what could be read" };
            format!("No {new}pitfalls found{scope}")
        }
    };
    if asides.is_empty() { format!("{verdict}.") } else { format!("{verdict} ({}).", asides.join(", ")) }
}

fn upgrade_counts(report: &Report) -> Vec<String> {
    let [caused, worsened] = [Upgrade::Causes, Upgrade::Worsens]
        .map(|role| report.findings.iter().filter(|finding| finding.upgrade == role).count());
    let has_other_findings_only = caused + worsened == 0 && !report.findings.is_empty();
    if report.summary.upgrade_to.is_some() && has_other_findings_only {
        return vec!["none because of the upgrade".to_owned()];
    }
    nonzero([
        (caused, format!("{caused} only after the upgrade")),
        (worsened, format!("{worsened} worse after the upgrade")),
    ])
}

/// How many findings `fix` can fix.
pub fn fixes(summary: &Summary) -> Option<String> {
    let fixable = match (summary.fixable, summary.fixable_unsafely) {
        (0, 0) => return None,
        (safe, 0) => safe.to_string(),
        (0, risky) => format!("{risky} with --unsafe"),
        (safe, risky) => format!("{safe}, and {risky} more with --unsafe"),
    };
    Some(format!("`kubectl pitfalls fix` can fix {fixable}."))
}

fn nonzero(phrases: impl IntoIterator<Item = (usize, String)>) -> Vec<String> {
    phrases.into_iter().filter(|(number, _)| *number > 0).map(|(_, phrase)| phrase).collect()
}
