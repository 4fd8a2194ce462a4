//! A whole scan, from the request to the verdict.

use super::since::Comparison;
use super::state::State;
use super::{Error, Request, Setup, baseline, other_files, preflight, report_files};
use crate::gate::GapPolicy;
use crate::model::Input;
use crate::rule::Severity;
use crate::scan::{Finding, Readiness, Report};
use crate::source::Reader;
use crate::source::revision::OldCheckout;

pub struct Scanned {
    pub report: Report,
    /// The lowest severity that fails; none if no finding does.
    pub fail_on: Option<Severity>,
    /// Kept, so that a caller that exits next can spare the time to free every tree.
    _read: (Setup, Option<Input>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// There is a finding at or above the level that fails.
    Failed,
    /// Something that should have been checked was not. This wins over a finding.
    Problem,
}

impl Verdict {
    pub fn of(has_failed: bool, has_problems: bool) -> Self {
        match (has_failed, has_problems) {
            (_, true) => Self::Problem,
            (true, false) => Self::Failed,
            (false, false) => Self::Passed,
        }
    }
}

impl Scanned {
    pub fn verdict(&self) -> Verdict {
        let fails = |level| self.report.findings.iter().any(|finding| finding.severity >= level);
        match self.report.readiness() {
            None => Verdict::of(self.fail_on.is_some_and(fails), !self.report.problems.is_empty()),
            Some(Readiness::Ready) => Verdict::Passed,
            Some(Readiness::Blocked) => Verdict::Failed,
            Some(Readiness::Unknown) => Verdict::Problem,
        }
    }
}

/// Also writes the baseline and the report files that were asked for.
pub fn scan(request: &Request) -> Result<Scanned, Error> {
    let setup = Setup::for_scan(request)?;
    let known = baseline::open(request, &setup)?;
    report_files::refuse_to_overwrite_input(request, &setup)?;
    let fail_on = request.fail_on.or(setup.gate.config.fail_on).unwrap_or_default().threshold();
    let checkout = request.since.as_ref().map(|since| OldCheckout::new(&request.files, since)).transpose()?;
    let existing = checkout.as_ref().map(|checkout| checkout.without_deleted(&request.files));
    let options = setup.file_options(existing.as_ref().unwrap_or(&request.files));
    let mut state = State { request, setup: &setup, reader: &Reader::new(&request.files), options };
    let (mut files, mut report) = state.judge()?;
    // A hook must not fail where a whole scan passes, and a root that it has left unbuilt may hold what clears a finding.
    let may_be_cleared =
        |it: &Finding| Some(it.severity) >= fail_on && !it.rule.program.uses().lookups.is_empty();
    let is_partial = request.files.discovered && files.as_ref().is_some_and(|files| files.roots.is_partial);
    if is_partial && fail_on.is_some() && report.findings.iter().any(may_be_cleared) {
        state.options.builds_all = true;
        (files, report) = state.judge()?;
    }
    let both = checkout.as_ref().zip(files.as_ref());
    let comparison =
        both.map(|(checkout, new)| Comparison::new(checkout, &state, new, &mut report)).transpose()?;
    if let Some(known) = known {
        baseline::apply(known, request, &setup, files.as_ref(), &mut report);
    }
    if let Some(comparison) = &comparison {
        comparison.keep_what_changed(&mut report);
    }
    report.put_failing_first();
    report.summary.config = setup.gate.config.path.clone();
    if let Some(files) = files.as_ref().filter(|_| request.names_other_files) {
        report.other_files = other_files::of(files);
    }
    let gaps = GapPolicy {
        is_strict: request.strict,
        allows_all: request.allow_skipped,
        configured: &setup.gate.config.allow_skipped,
        allows_unrendered: !request.files.render,
        may_find_nothing: request.files.discovered
            || report.changes.as_ref().is_some_and(|it| !it.removed.is_empty()),
    };
    gaps.apply(&mut report);
    if setup.settings.is_preflight {
        preflight::finish(request, &setup, &mut report);
    }
    crate::fix::count(&mut report);

    report_files::write(request, fail_on, &mut report);
    Ok(Scanned { report, fail_on, _read: (setup, files) })
}
