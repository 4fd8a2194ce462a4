//! A whole run of `fix`: plan the edits, then write them or make a patch.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Error, Request, Setup, Verdict, check};
use crate::disk::paths;
use crate::fix::{self, Plan, Scanner};
use crate::gate::Level;
use crate::model::{Input, Problem, ProblemReason, Source};
use crate::scan::{self, Finding, FixReport, Report};
use crate::source::{self, files};

const NO_STDIN: &str = "standard input cannot be fixed: name the files that it comes from";

#[derive(Debug)]
pub struct FixRequest {
    /// The scan whose findings are fixed.
    pub scan: Request,
    /// Also make the edits that change behaviour.
    pub allows_unsafe: bool,
    /// Write nothing, and return a patch.
    pub as_patch: bool,
}

pub struct Fixed {
    pub report: FixReport,
    /// For `git apply`; none if the files were written.
    pub patch: Option<Vec<u8>>,
}

impl Fixed {
    /// A patch fails if there are edits to make.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.patch.is_some() && self.report.files > 0, !self.report.problems.is_empty())
    }
}

pub fn fix(request: &FixRequest) -> Result<Fixed, Error> {
    let mut on_disk = request.scan.files.clone();
    let names_stdin = on_disk.paths.extract_if(.., |path| path.as_os_str() == "-").count() > 0;
    if on_disk.is_empty() {
        return Err(Error::Usage(NO_STDIN.to_owned()));
    }
    let setup = Setup::new(&request.scan)?;
    let options = setup.file_options(&on_disk);
    let named =
        on_disk.paths.iter().filter_map(|path| on_disk.working_folder.path().join(path).canonicalize().ok());
    let scanner = FileScanner {
        setup: &setup,
        options: &options,
        reader: source::Reader::new(&on_disk),
        named: named.collect(),
        writable: writable_paths(&on_disk),
    };
    let mut plan = fix::plan(scanner.reader.read(&options)?, &scanner, request.allows_unsafe);
    plan.report.problems.extend(names_stdin.then(|| Problem::new(ProblemReason::NotWritten, NO_STDIN)));
    let patch = request.as_patch.then(|| make_patch(&mut plan, &on_disk));
    if patch.is_none() {
        write_files(&mut plan);
    }
    Ok(Fixed { report: FixReport { files: plan.files.len(), ..plan.report }, patch })
}

/// Where a link that the user did not name may lead: into the repository of what they named, or else into that folder.
fn writable_paths(request: &files::Request) -> FxHashSet<PathBuf> {
    let here = request.working_folder.path();
    let around = |folder: &Path| paths::repository_root(folder).unwrap_or(folder).to_owned();
    let writable = request.paths.iter().filter_map(|given| {
        let has_link = || given.ancestors().any(|part| here.join(part).is_symlink());
        let target = here.join(given).canonicalize().ok()?;
        // A hook is handed links that nobody chose.
        Some(if request.discovered && has_link() {
            around(here)
        } else if target.is_dir() {
            around(&target)
        } else {
            target
        })
    });
    writable.collect()
}

/// A file that cannot be written leaves the plan, and becomes a problem.
fn write_files(Plan { files, report }: &mut Plan) {
    let failed: Vec<_> =
        files.par_iter().filter_map(|file| Some((file.name.clone(), fix::write(file).err()?))).collect();
    let names: FxHashSet<_> = failed.iter().map(|(name, _)| name).collect();
    files.retain(|file| !names.contains(&file.name));
    let was_not_made = |edit: &mut scan::EditRecord| edit.file.as_ref().is_some_and(|it| names.contains(it));
    report.findings_left += report.made.extract_if(.., was_not_made).count();
    report.problems.extend((failed.iter()).map(|(file, error)| {
        Problem::in_file(ProblemReason::NotWritten, file, format!("not fixed: {error}"))
    }));
}

fn make_patch(Plan { files, report }: &mut Plan, request: &files::Request) -> Vec<u8> {
    let here = request.working_folder.path();
    let folder = fix::patch_folder(files, here, &request.paths);
    let patches: Vec<_> = files.par_iter().map(|file| fix::patch(file, &folder)).collect();
    let withheld = files.iter().zip(&patches).filter(|(_, patch)| patch.is_none());
    report.notices.extend(withheld.map(|(file, _)| {
        format!(
            "{} is left out of the patch, which would show a line with a secret. Fix it without --diff.",
            file.name
        )
    }));
    report.notices.extend((folder != here).then(|| format!("Run `git apply` in {}.", folder.display())));
    patches.into_iter().flatten().flatten().collect()
}

struct FileScanner<'a> {
    setup: &'a Setup,
    options: &'a files::Options<'a>,
    reader: source::Reader,
    named: FxHashSet<PathBuf>,
    writable: FxHashSet<PathBuf>,
}

impl Scanner for FileScanner<'_> {
    fn selected(&self, input: &Input) -> Report {
        check(&self.setup.gate, input, &self.setup.settings)
    }

    /// The config may raise a severity here, but not lower one.
    fn unfiltered(&self, input: &Input) -> Vec<Finding> {
        let gate = &self.setup.gate;
        let defaults = gate.config.pod_defaults.as_ref();
        let mut findings =
            scan::run_with_defaults(gate.known(), input, &self.setup.settings, defaults).findings;
        for finding in &mut findings {
            let configured = gate.level(&finding.rule.id).and_then(Level::severity);
            finding.severity = finding.severity.max(configured.unwrap_or(finding.severity));
        }
        findings
    }

    fn check_writable(&self, source: &Source) -> io::Result<()> {
        let mut folders = source.path.target().into_iter().flat_map(Path::ancestors);
        if !source.context.is_discovered || folders.any(|folder| self.writable.contains(folder)) {
            return Ok(());
        }
        Err(io::Error::other(
            "a link leads out of the repository or folder: name the file itself to have it fixed",
        ))
    }

    fn is_named(&self, source: &Source) -> bool {
        source.path.target().is_some_and(|file| file.ancestors().any(|above| self.named.contains(above)))
    }

    fn read(&self, contents: &files::Edits) -> Input {
        // The first reading has shown that the request can be served.
        self.reader.read(&files::Options { edits: Some(contents), ..*self.options }).unwrap_or_default()
    }

    fn reread(&self, source: &Source, bytes: &[u8]) -> Input {
        files::reread(source, bytes, self.options)
    }
}
