//! The words that the formats of `preflight` share.

use crate::model::{ProblemReason, Version};
use crate::report::grouping::group_by;
use crate::report::wording::{self, count, first_few, list};
use crate::rule::PreflightGroup;
use crate::scan::{Finding, Readiness, Report};

/// `BLOCKED`, and what follows it on the first line.
pub fn verdict(report: &Report) -> (&'static str, String) {
    let summary = &report.summary;
    let target = summary.upgrade_to.map(|version| version.to_string()).unwrap_or_default();
    let mut line =
        summary.kube_version.map_or_else(|| format!("to {target}"), |now| format!("{now} to {target}"));
    if let [on_the_way @ .., _] = steps(report) {
        line += &format!(" by way of {}", list(&Vec::from_iter(on_the_way.iter().map(Version::to_string))));
    }
    line += &match first_few(&Vec::from_iter(summary.clusters.iter().map(|it| &it.context)))[..] {
        [] => String::new(),
        [ref only] => format!(", context {only}"),
        ref several => format!(", contexts {}", list(several)),
    };
    let in_files = if summary.files > 0 || summary.clusters.is_empty() { " in these files" } else { "" };
    match report.readiness() {
        Some(Readiness::Blocked) => {
            let blockers = report.findings.iter().filter(|finding| finding.is_blocker()).count();
            ("BLOCKED", format!("{line}. {}{in_files}.", count(blockers, "blocker")))
        }
        Some(Readiness::Ready) => ("READY", format!("{line}. No blocker found{in_files}.")),
        _ => ("UNKNOWN", format!("{line}. No blocker found, but {}.", unknown_because(report).join("; "))),
    }
}

/// Empty unless there are several.
pub fn steps(report: &Report) -> &[Version] {
    report.preflight.as_ref().map(|it| &it.steps[..]).filter(|steps| steps.len() > 1).unwrap_or_default()
}

pub fn blockers_of_step(report: &Report, step: Version) -> usize {
    let is_brought = |finding: &&Finding| finding.step.is_none_or(|own| own == step);
    report.findings.iter().filter(|finding| finding.is_blocker()).filter(is_brought).count()
}

pub fn unknown_because(report: &Report) -> Vec<String> {
    let mut reasons: Vec<String> =
        report.preflight.iter().flat_map(|it| it.unknown_because.clone()).collect();
    if problems(report).next().is_some() || reasons.is_empty() && !report.problems.is_empty() {
        reasons.insert(0, "some input could not be checked".to_owned());
    }
    reasons
}

/// The lines below the verdict.
pub fn overview(report: &Report) -> Vec<String> {
    let by_step = steps(report).iter().map(|&step| match blockers_of_step(report, step) {
        0 => format!("none at {step}"),
        blockers => format!("{blockers} at {step}"),
    });
    let is_blocked = report.readiness() == Some(Readiness::Blocked);
    let hidden = [(report.summary.suppressed, "exceptions"), (report.summary.baselined, "the baseline")];
    let hidden = hidden.iter().filter(|(number, _)| *number > 0);
    let lines = [
        ("Blockers by step", Vec::from_iter(by_step.filter(|_| is_blocked)).join(", ")),
        ("There may be more", if is_blocked { unknown_because(report).join("; ") } else { String::new() }),
        (
            "Hidden",
            list(&Vec::from_iter(
                hidden.map(|(number, by)| format!("{} by {by}", count(*number, "finding"))),
            )),
        ),
    ];
    let lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
    let notices = report.notices.iter().map(|notice| format!("Notice: {notice}."));
    lines.map(|(title, text)| format!("{title}: {text}.")).chain(notices).collect()
}

/// The findings of each group that has any, under its heading.
pub fn groups(report: &Report) -> impl Iterator<Item = (String, &[Finding])> {
    report.findings.chunk_by(|a, b| a.preflight_group() == b.preflight_group()).map(|findings| {
        let title = match findings[0].preflight_group() {
            Some(PreflightGroup::Breaks) => "Breaks at the target",
            Some(PreflightGroup::Drain) => "Hangs the drain",
            Some(PreflightGroup::FreshNode) => "Fails on a fresh node",
            Some(PreflightGroup::Advice) | None => "Advice",
        };
        (format!("{title} ({})", findings.len()), findings)
    })
}

/// `Deployment shop/web (k8s/web.yaml:12:9)`; empty for the one cluster that was scanned.
pub fn subject(finding: &Finding, report: &Report) -> String {
    let object = finding.subject().map(ToString::to_string);
    let context = finding.context.as_ref().filter(|_| report.summary.clusters.len() > 1);
    let details = finding.location().map(|it| wording::place(&it)).into_iter();
    let details: Vec<String> = details.chain(context.map(|name| format!("context {name}"))).collect();
    match (object, details.join(", ")) {
        (Some(object), details) if !details.is_empty() => format!("{object} ({details})"),
        (object, details) => object.unwrap_or(details),
    }
}

pub fn passed(report: &Report) -> Vec<&str> {
    report.preflight.iter().flat_map(|it| &it.passed).map(|(_, name)| name.as_str()).collect()
}

/// A problem that only sums up the skipped input is left out.
pub fn problems(report: &Report) -> impl Iterator<Item = String> {
    let own = report
        .problems
        .iter()
        .filter(|it| it.reason != ProblemReason::NotJudged || report.skipped.is_empty());
    own.map(|problem| format!("{}.", wording::problem(problem).trim_end_matches('.')))
}

/// One sentence for all that was skipped for the same reason.
pub fn skipped(report: &Report, names_all: bool) -> impl Iterator<Item = String> {
    let description = |skipped: &&crate::model::Skipped| match skipped.advice {
        None if skipped.path().is_none() => format!("{}; get the right to `list` them", skipped.message),
        _ => skipped.description(),
    };
    group_by(&report.skipped, description).into_iter().map(move |(description, entries)| {
        let inputs: Vec<String> = entries.iter().map(|entry| entry.input.to_string()).collect();
        format!("{}: {description}.", list(&if names_all { inputs } else { first_few(&inputs) }))
    })
}

/// What no rule could see, even in input that was read whole.
pub fn unseen(report: &Report) -> impl Iterator<Item = String> {
    report.preflight.iter().flat_map(|it| it.not_checked.iter().cloned())
}
