//! Writes the files of `--report`, but never over input.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::{Error, ReportFile, Request, Setup, baseline};
use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{Problem, ProblemReason};
use crate::report;
use crate::rule::Severity;
use crate::scan::Report;
use crate::source::files;

pub(super) fn refuse_to_overwrite_input(request: &Request, setup: &Setup) -> Result<(), Error> {
    if request.report_files.is_empty() {
        return Ok(());
    }
    let (folder, config) = (request.working_folder(), &setup.gate.config);
    let named = request.files.paths.iter().chain(&request.files.values);
    let values = config.charts.iter().flat_map(|chart| &chart.values);
    let mut used: Vec<_> =
        named.chain(values).chain(&config.baseline).map(|path| folder.input(path)).collect();
    used.extend(baseline::path(request, setup).into_iter().chain(config.path.clone()));
    let rule_folders: Vec<_> =
        request.rules.folders.iter().chain(&config.rule_dirs).map(|it| folder.input(it)).collect();

    for file in &request.report_files {
        let path = folder.input(&file.path);
        let what = if used.iter().any(|other| is_same_file(other, &path)) {
            Some("this scan also uses")
        } else {
            path.target().and_then(|target| what_would_be_lost(target, &rule_folders))
        };
        if let Some(what) = what {
            return Err(Error::Usage(format!(
                "--report would overwrite {path}, which {what}; choose another file"
            )));
        }
        used.push(path);
    }
    Ok(())
}

/// Also through a symbolic or hard link. A device, such as /dev/stdout, is not opened.
fn is_same_file(a: &InputPath, b: &InputPath) -> bool {
    let files = a.target().zip(b.target()).filter(|(a, b)| a.is_file() && b.is_file());
    a == b || files.is_some_and(|(a, b)| same_file::is_same_file(a, b).unwrap_or(false))
}

/// Why a file that this scan does not name must still be kept. None for a new file, and for an earlier report.
fn what_would_be_lost(file: &Path, rule_folders: &[InputPath]) -> Option<&'static str> {
    let text = Text::decode(&file.is_file().then(|| std::fs::read(file).ok())??).content;
    let has_keys = |keys: &[&str]| keys.iter().all(|key| text.contains(key));
    if text.is_empty() || report::is_report(&text) {
        None
    } else if has_keys(&["apiVersion", "kind"]) {
        Some("holds Kubernetes objects")
    } else if file.ends_with(".pitfalls.yaml") {
        Some("is a config")
    } else if has_keys(&["\"version\"", "\"known\""]) {
        Some("is a baseline")
    } else if has_keys(&["id:", "severity:", "message:"])
        || rule_folders.iter().filter_map(InputPath::target).any(|folder| file.starts_with(folder))
    {
        Some("belongs to your rules")
    } else {
        files::may_feed_a_build(file).then_some("a chart or kustomization may read")
    }
}

/// A file that cannot be written becomes a problem of the report.
pub(super) fn write(request: &Request, fail_on: Option<Severity>, report: &mut Report) {
    let options = request.report_options(fail_on, report::Options::default());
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
