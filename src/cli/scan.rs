//! `scan`: read, check, report, and decide the exit code.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::scan_args::{ReportFile, ScanArgs};
use super::setup::{Setup, check_upgrade};
use super::{Error, Outcome, Output, live};
use crate::disk::paths;
use crate::gate::{Baseline, Scanned};
use crate::model::{Input, Problem};
use crate::report;
use crate::scan::Report;
use crate::source::files;

pub fn run(args: &ScanArgs, output: Output) -> Result<Outcome, Error> {
    args.check()?;
    let setup = Setup::new(&args.rules, args.facts.settings(), &args.paths())?;
    let mut baseline = open_baseline(args, &setup)?;

    let (input, mut report) = read_and_check(args, &setup)?;
    let clusters = Scanned::Clusters { has_selector: args.connection.selector.is_some() };

    if let Some((known, path)) = baseline.as_mut().zip(args.write_baseline.as_ref()) {
        match known.update(&report, input.as_ref().map_or(clusters, Scanned::Files), &setup.gate) {
            Ok(count) => {
                report.notices.push(format!("wrote the baseline {} ({count} known)", path.display()))
            }
            Err(problem) => {
                report.problems.push(problem);
                baseline = None;
            }
        }
    }
    if let Some(baseline) = baseline {
        baseline.apply(&mut report);
    }
    crate::fix::count(&mut report);
    if args.strict {
        report.problems.extend(strictness_problem(&report));
    }

    let fail_on = args.fail_on.or(setup.gate.config.fail_on).unwrap_or_default().threshold();
    let unfold = args.all || !args.rules.rule.is_empty();
    let options = report::Options { fail_on, unfold, ..report::Options::default() };
    // The files come first, so that one that cannot be written shows as a problem on stdout.
    for file in &args.report {
        report.problems.extend(write_file(file, &report, &options).err());
    }
    let options = report::Options { fail_on, unfold, ..output.options() };
    output.print(|out| report::write(args.output, &report, &options, out))?;

    let fails = report.findings.iter().any(|finding| fail_on.is_some_and(|level| finding.severity >= level));
    let outcome = Outcome::of(fails, !report.problems.is_empty());
    // The process ends here; freeing every tree first would only cost time.
    std::mem::forget((report, input, setup));
    Ok(outcome)
}

/// The input is that of the files, if any were named.
fn read_and_check(args: &ScanArgs, setup: &Setup) -> Result<(Option<Input>, Report), Error> {
    let connection = &args.connection;
    let is_live = args.live || !args.reads_files();
    // The config's version describes the files' target; a cluster tells its own.
    let settings = if is_live { args.facts.settings() } else { setup.settings };
    check_upgrade(&settings)?;
    let scan_cluster = |files| live::scan(&live::Request { connection, setup, settings, files });
    if !args.reads_files() {
        return Ok((None, scan_cluster(None)?));
    }
    connection.check_for_files(is_live)?;
    let namespace = if is_live { Some(live::namespace(connection)?) } else { connection.namespace.clone() };
    let input = files::read(&files::Options { namespace, ..args.file_options(setup.file_options()) });
    let mut report = if is_live { scan_cluster(Some(&input))? } else { setup.check(&input, &settings) };
    if !is_live && connection.names_a_cluster() {
        report
            .notices
            .push("no cluster was contacted: with a PATH, the cluster's flags need --live".to_owned());
    }
    Ok((Some(input), report))
}

fn open_baseline(args: &ScanArgs, setup: &Setup) -> Result<Option<Baseline>, Problem> {
    if let Some(path) = &args.write_baseline {
        return Baseline::read_or_start(path).map(Some);
    }
    let configured = setup.gate.config.baseline.as_deref().filter(|_| !args.no_baseline);
    let path: Option<PathBuf> = args.baseline.clone().or_else(|| configured.map(paths::for_display));
    path.as_deref().map(Baseline::read).transpose()
}

fn strictness_problem(report: &Report) -> Option<Problem> {
    let message = match report.skipped.as_slice() {
        [] if report.summary.objects > 0 => return None,
        [] => "no Kubernetes object was checked".to_owned(),
        [only] => format!("{} was skipped", only.source),
        [first, rest @ ..] => format!("{} and {} more were skipped", first.source, rest.len()),
    };
    Some(Problem { message: format!("{message}, which --strict does not allow"), location: None })
}

/// Written in place, as the file may be a pipe or a job's summary.
fn write_file(file: &ReportFile, report: &Report, options: &report::Options) -> Result<(), Problem> {
    let written = file.path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
        let mut out = File::create(&file.path)?;
        report::write(file.format, report, options, &mut out as &mut dyn Write)
    });
    let message = |error| format!("cannot write the report {}: {error}", file.path.display());
    written.map_err(|error| Problem { message: message(error), location: None })
}
