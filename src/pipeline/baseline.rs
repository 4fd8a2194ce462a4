//! The baseline's two steps: it is read before a scan, and written and applied after it.

use super::check::count_reported;
use super::{BaselineChoice, Error, Request, Setup};
use crate::disk::InputPath;
use crate::gate::baseline::{Baseline, Files, Scan, Written};
use crate::model::Input;
use crate::scan::Report;

/// The file that this scan reads or writes, if any.
pub(super) fn path(request: &Request, setup: &Setup) -> Option<InputPath> {
    let working_folder = request.working_folder();
    match &request.baseline {
        BaselineChoice::Configured => {
            setup.gate.config.baseline.as_deref().map(|it| working_folder.input_at(it))
        }
        BaselineChoice::Read(path) | BaselineChoice::Write(path) => Some(working_folder.input(path)),
        BaselineChoice::None => None,
    }
}

pub(super) fn open(request: &Request, setup: &Setup) -> Result<Option<Baseline>, Error> {
    let is_written = matches!(request.baseline, BaselineChoice::Write(_));
    let read = if is_written { Baseline::read_or_start } else { Baseline::read };
    Ok(path(request, setup).as_ref().map(read).transpose()?)
}

/// `files` is None for a scan of clusters.
pub(super) fn apply(
    mut baseline: Baseline,
    request: &Request,
    setup: &Setup,
    files: Option<&Input>,
    report: &mut Report,
) {
    let scan = Scan {
        rules: &setup.gate.rules,
        flags: request.settings,
        files: files.map(|input| files_of(request, input)),
        has_selector: request.cluster.as_ref().is_some_and(|cluster| cluster.selector.is_some()),
    };
    if let BaselineChoice::Write(path) = &request.baseline {
        match baseline.update(&scan, report) {
            Ok(written) => {
                report.notices.push(format!("wrote the baseline {} ({})", path.display(), counts(&written)));
            }
            Err(problem) => return report.problems.push(problem),
        }
    }
    let before = count_reported(&setup.settings, &report.findings);
    baseline.apply(&scan, report);
    if setup.settings.is_preflight {
        report.summary.baselined = before - count_reported(&setup.settings, &report.findings);
    }
}

fn files_of<'a>(request: &'a Request, input: &'a Input) -> Files<'a> {
    let (files, working_folder) = (&request.files, request.working_folder());
    Files {
        input,
        walked: files.folders().filter_map(|folder| Some(folder.absolute()?.to_owned())).collect(),
        stdin_name: files.stdin_name.as_ref().map(|name| working_folder.input(name)),
        namespace: files.namespace.as_deref(),
        is_rendered: files.render,
        values: files.values.iter().map(|file| working_folder.input(file)).collect(),
        sets: files.sets.iter().map(|set| set.argument.as_str()).collect(),
    }
}

fn counts(&Written { known, from_other_scans, resolved }: &Written) -> String {
    let mut text = format!("{known} known");
    if from_other_scans > 0 {
        text += &format!(", {from_other_scans} of them from scans with other flags");
    }
    if resolved > 0 {
        text += &format!(", {resolved} removed");
    }
    text
}
