//! Runs the rules over input that has been read, and applies the config's severities and every exception.

use crate::gate::{Filter, Gate};
use crate::model::Input;
use crate::model::change::Changes;
use crate::rule::{RuleSet, Target};
use crate::scan::{self, Finding, Preflight, Report, Settings};

pub fn check(gate: &Gate, input: &Input, settings: &Settings) -> Report {
    let defaults = gate.config.pod_defaults.as_ref();
    check_with(gate, input, settings, |rules, settings| {
        scan::run_with_defaults(rules, input, settings, defaults)
    })
}

/// `run` scans, and gives findings whose places lie in `input`.
pub(super) fn check_with(
    gate: &Gate,
    input: &Input,
    settings: &Settings,
    run: impl Fn(&RuleSet, &Settings) -> Report,
) -> Report {
    let mut report = run(&gate.rules, settings);
    if settings.is_preflight {
        scan::add_steps(&mut report.findings, &gate.rules, settings, |rules, step| run(rules, step).findings);
        report.preflight = Some(Preflight::new(&gate.rules, input, settings));
    }
    scan::trace(&report.findings);
    let mut filter = gate.filter(input);
    report.summary.suppressed += count_reported(settings, &filter.apply(&mut report.findings));
    scan::lower_uncertain(&mut report.findings, input);
    scan::fold_repeats(&mut report.findings);
    // An exception that is unused here may be meant for a scan with a version, so those scans are tried too.
    for (rules, trial) in filter.trials(settings) {
        filter.apply(&mut run(&rules, &trial).findings);
    }

    // An exception may silence the finding about another, stale one. That makes it used, so they are judged again.
    let mut stale = stale_exceptions(gate, &filter, input, settings, &report);
    if !filter.apply(&mut stale).is_empty() {
        stale = stale_exceptions(gate, &filter, input, settings, &report);
        report.summary.suppressed += count_reported(settings, &filter.apply(&mut stale));
    }
    scan::fold_repeats(&mut stale);
    report.findings.append(&mut stale);
    report
}

/// Adds the findings of the rules about changes to a report on `input`, the new state. They come first.
pub(super) fn check_changes(
    gate: &Gate,
    input: &Input,
    changes: &Changes,
    settings: &Settings,
    report: &mut Report,
) {
    let (mut findings, problems) = scan::judge_changes(&gate.rules, changes, &input.coverage, settings);
    scan::trace(&findings);
    report.summary.suppressed += gate.filter(input).apply(&mut findings).len();
    scan::fold_repeats(&mut findings);
    report.findings.splice(0..0, findings);
    scan::drop_duplicates(&mut report.findings, true);
    report.problems.extend(problems);
}

/// `preflight` reports only the findings that bear on the upgrade.
pub(super) fn count_reported(settings: &Settings, findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| !settings.is_preflight || finding.preflight_group().is_some()).count()
}

fn stale_exceptions(
    gate: &Gate,
    filter: &Filter<'_>,
    input: &Input,
    settings: &Settings,
    report: &Report,
) -> Vec<Finding> {
    let remarks = filter.stale_exceptions(input, settings, report);
    if remarks.is_empty() {
        return Vec::new();
    }
    let rules = gate.rules.only(|rule| rule.program.target == Target::Source);
    scan::run(&rules, &Input { remarks, ..Input::default() }, settings).findings
}
