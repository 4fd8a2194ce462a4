//! A whole scan, from the request to the verdict.

use super::live_files::Destination;
use super::{Error, Request, Setup, baseline, check, live, other_files, preflight, report_files};
use crate::gate::GapPolicy;
use crate::model::Input;
use crate::rule::Severity;
use crate::scan::{Finding, Readiness, Report};
use crate::source::{self, files};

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
    let setup = Setup::new(request)?;
    let known = baseline::open(request, &setup)?;
    report_files::refuse_to_overwrite_input(request, &setup)?;
    let fail_on = request.fail_on.or(setup.gate.config.fail_on).unwrap_or_default().threshold();
    let reader = source::Reader::new(&request.files);
    let judge = |builds_all| {
        let read = |destination: &Destination| read_files(request, &setup, &reader, builds_all, destination);
        match &request.cluster {
            Some(cluster) if request.files.is_empty() => live::scan(cluster, &setup, None),
            Some(cluster) => live::scan(cluster, &setup, Some(&read)),
            None => {
                let files = (!request.files.is_empty()).then(|| read(&Destination::default())).transpose()?;
                let report = check(&setup.gate, files.as_ref().unwrap_or(&Input::default()), &setup.settings);
                Ok((files, report))
            }
        }
    };
    let (mut files, mut report) = judge(false)?;
    // A hook must not fail where a whole scan passes, and a root that it has left unbuilt may hold what clears a finding.
    let may_be_cleared =
        |it: &Finding| Some(it.severity) >= fail_on && !it.rule.program.uses().lookups.is_empty();
    let is_partial = request.files.discovered && files.as_ref().is_some_and(|files| files.roots.is_partial);
    if is_partial && fail_on.is_some() && report.findings.iter().any(may_be_cleared) {
        (files, report) = judge(true)?;
    }
    if let Some(known) = known {
        baseline::apply(known, request, &setup, files.as_ref(), &mut report);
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
        is_hook: request.files.discovered,
    };
    gaps.apply(&mut report);
    if setup.settings.is_preflight {
        preflight::finish(request, &setup, &mut report);
    }
    crate::fix::count(&mut report);

    report_files::write(request, fail_on, &mut report);
    Ok(Scanned { report, fail_on, _read: (setup, files) })
}

fn read_files(
    request: &Request,
    setup: &Setup,
    reader: &source::Reader,
    builds_all: bool,
    destination: &Destination,
) -> Result<Input, Error> {
    let options = setup.file_options(&request.files);
    Ok(reader.read(&files::Options {
        builds_all,
        namespace: destination.namespace.as_deref().or(options.namespace),
        kube_version: destination.version.or(options.kube_version),
        served_apis: &destination.served_apis,
        ..options
    })?)
}
