//! The files of `--report`.

use std::fs::File;
use std::io::Write;

use super::{Error, ReportFile, Request, Setup, baseline};
use crate::model::{Input, Problem, ProblemReason};
use crate::report;
use crate::rule::Severity;
use crate::scan::Report;

pub(super) fn refuse_to_overwrite_input(
    request: &Request,
    setup: &Setup,
    _files: Option<&Input>,
) -> Result<(), Error> {
    let named = request.files.paths.iter().chain(&request.files.values);
    let mut taken: Vec<_> = named
        .map(|path| request.working_folder().input(path))
        .chain(baseline::path(request, setup))
        .collect();
    for file in &request.report_files {
        let path = request.working_folder().input(&file.path);
        if taken.contains(&path) {
            return Err(Error::Usage(format!("--report would overwrite {path}, which this scan also uses")));
        }
        taken.push(path);
    }
    Ok(())
}

/// A file that cannot be written becomes a problem of the report.
pub(super) fn write(request: &Request, fail_on: Option<Severity>, report: &mut Report) {
    let options = report::Options { fail_on, unfold: request.unfold, ..report::Options::default() };
    for ReportFile { format, path: given } in &request.report_files {
        // Written in place, as the file may be a pipe or a job's summary.
        let path = request.working_folder().path().join(given);
        let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
            report::write(*format, report, &options, &mut File::create(&path)? as &mut dyn Write)
        });
        if let Err(error) = written {
            let message = format!("cannot write the report {}: {error}", given.display());
            report.problems.push(Problem::new(ProblemReason::NotWritten, message));
        }
    }
}
