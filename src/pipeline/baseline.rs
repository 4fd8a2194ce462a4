//! The baseline's two steps: it is read before a scan, and written and applied after it.

use super::{BaselineChoice, Error, Request, Setup};
use crate::data_file::FileError;
use crate::disk::InputPath;
use crate::gate::{Baseline, Scanned};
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
    let read = |path| read(&path).map_err(|problem| FileError::new(&path, None, problem.message).into());
    path(request, setup).map(read).transpose()
}

/// `files` is None for a scan of clusters.
pub(super) fn apply(
    mut baseline: Baseline,
    request: &Request,
    setup: &Setup,
    files: Option<&Input>,
    report: &mut Report,
) {
    if let BaselineChoice::Write(path) = &request.baseline {
        let has_selector = request.cluster.as_ref().is_some_and(|cluster| cluster.selector.is_some());
        let scanned = files.map_or(Scanned::Clusters { has_selector }, Scanned::Files);
        match baseline.update(report, scanned, &setup.gate) {
            Ok(count) => {
                report.notices.push(format!("wrote the baseline {} ({count} known)", path.display()))
            }
            Err(problem) => return report.problems.push(problem),
        }
    }
    baseline.apply(report);
}
