//! `fix`: plan the edits, then write them or print them as a patch.

use std::io::Write;

use clap::ValueHint;
use rayon::prelude::*;

use super::setup::{FactArgs, RuleArgs, Setup, check_upgrade};
use super::{Error, Outcome, Output};
use crate::disk::paths::working_folder;
use crate::fix::{self, Plan, Scanner};
use crate::gate::Level;
use crate::model::{Input, Problem, Source};
use crate::report::{self, FixMode};
use crate::scan::{self, Finding, Report};
use crate::source::files;

const EXAMPLES: &str = "\
Examples:
  kubectl pitfalls fix .                        make the safe edits
  kubectl pitfalls fix . --unsafe --diff        see all edits as a patch
  kubectl pitfalls fix k8s --unsafe --rule ID   make one rule's edits

Exit codes:
  0  the edits were made, or there are none
  1  with --diff: there are edits to make
  2  a usage error, or a file that could not be read or written; the rest is still fixed";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct FixArgs {
    /// Files and folders
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required_unless_present = "filename")]
    paths: Vec<String>,
    /// Also make the edits that change behaviour
    #[arg(long = "unsafe")]
    takes_risks: bool,
    /// Write nothing; print a patch for `git apply`, and exit 1 if there is one
    #[arg(long)]
    diff: bool,
    /// List every edit
    #[arg(long)]
    all: bool,

    /// The same as a bare PATH
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Input")]
    filename: Vec<String>,
    /// Leave charts unrendered
    #[arg(long, help_heading = "Input")]
    no_render: bool,
    /// Treat named files as if met in a walk, the config's `exclude` included. For hooks
    #[arg(long, help_heading = "Input")]
    discovered: bool,

    #[command(flatten)]
    facts: FactArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub fn run(args: &FixArgs, output: Output) -> Result<Outcome, Error> {
    let (stdin, paths): (Vec<_>, Vec<_>) =
        args.paths.iter().chain(&args.filename).cloned().partition(|path| path == "-");
    if paths.is_empty() {
        return Err(NO_STDIN.into());
    }
    let setup = Setup::new(&args.rules, args.facts.settings(), &paths)?;
    check_upgrade(&setup.settings)?;
    let options =
        files::Options { discovered: args.discovered, render: !args.no_render, ..setup.file_options() };

    let mut plan =
        fix::plan(files::read(&options), &Project { setup: &setup, options: &options }, args.takes_risks);
    plan.problems.extend(stdin.first().map(|_| Problem { message: NO_STDIN.to_owned(), location: None }));
    let style = report::Options { unfold: args.all, ..output.options() };
    if args.diff {
        let notes = print_patch(&plan, &paths, output)?;
        // With stderr gone, the patch and the exit code still tell.
        let _ = output.stderr().write_all(report::edits(&plan, FixMode::Diff, &notes, &style).as_bytes());
    } else {
        write_files(&mut plan);
        output.print(|out| out.write_all(report::edits(&plan, FixMode::Write, &[], &style).as_bytes()))?;
    }
    let outcome = Outcome::of(args.diff && !plan.files.is_empty(), !plan.problems.is_empty());
    Error::from(plan.problems).print(output);
    Ok(outcome)
}

const NO_STDIN: &str = "standard input cannot be fixed: name the files that it comes from";

/// A file that cannot be written leaves the plan, and becomes a problem.
fn write_files(plan: &mut Plan) {
    let failed: Vec<_> =
        plan.files.par_iter().filter_map(|file| Some((file.name.clone(), fix::write(file).err()?))).collect();
    let names: std::collections::HashSet<_> = failed.iter().map(|(name, _)| name).collect();
    plan.files.retain(|file| !names.contains(&file.name));
    plan.findings_left += plan.made.extract_if(.., |edit| names.contains(&edit.file)).count();
    plan.problems.extend(
        failed.into_iter().map(|(file, error)| Problem::in_file(file, format!("not fixed: {error}"))),
    );
}

/// Returns what the user must know about the patch.
fn print_patch(plan: &Plan, paths: &[String], output: Output) -> Result<Vec<String>, Error> {
    let folder = fix::patch_folder(&plan.files, paths);
    let patches: Vec<_> = plan.files.par_iter().map(|file| fix::patch(file, &folder)).collect();
    output.print(|out| patches.iter().flatten().try_for_each(|patch| out.write_all(patch)))?;
    let withheld = plan.files.iter().zip(&patches).filter(|(_, patch)| patch.is_none()).map(|(file, _)| {
        format!(
            "{} is left out of the patch, which would show a value of a Secret. Fix it without --diff.",
            file.name
        )
    });
    let is_here = folder == working_folder();
    Ok(withheld.chain((!is_here).then(|| format!("Run `git apply` in {}.", folder.display()))).collect())
}

struct Project<'a> {
    setup: &'a Setup,
    options: &'a files::Options,
}

impl Scanner for Project<'_> {
    fn selected(&self, input: &Input) -> Report {
        self.setup.check(input, &self.setup.settings)
    }

    /// The config may raise a severity here, but not lower one.
    fn unfiltered(&self, input: &Input) -> Vec<Finding> {
        let gate = &self.setup.gate;
        let mut findings = scan::run(gate.known(), input, &self.setup.settings).findings;
        for finding in &mut findings {
            let configured = gate.level(&finding.rule.id).and_then(Level::severity);
            finding.severity = finding.severity.max(configured.unwrap_or(finding.severity));
        }
        findings
    }

    fn reread(&self, source: &Source, bytes: Vec<u8>) -> Input {
        files::reread(source, bytes, self.options)
    }
}
