//! `fix`

use std::io::Write;
use std::path::PathBuf;

use clap::ValueHint;

use super::build_args::BuildArgs;
use super::rule_args::{FactArgs, RuleArgs};
use super::{Error, Output};
use crate::disk::WorkingFolder;
use crate::pipeline::{self, FixRequest, Request, Verdict};
use crate::report::{self, FixMode};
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
    paths: Vec<PathBuf>,
    /// Also make the edits that change behaviour
    #[arg(long = "unsafe")]
    allows_unsafe: bool,
    /// Write nothing; print a patch for `git apply`, and exit 1 if there is one
    #[arg(long)]
    diff: bool,
    /// List every edit
    #[arg(long)]
    all: bool,

    /// The same as a bare PATH
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Input")]
    filename: Vec<PathBuf>,
    /// Treat named files as if met in a walk, the config's `exclude` included. For hooks
    #[arg(long, help_heading = "Input")]
    discovered: bool,

    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    facts: FactArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub fn run(args: &FixArgs, working_folder: WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let files = args.build.apply(files::Request {
        discovered: args.discovered,
        ..files::Request::new(working_folder, [&args.paths[..], &args.filename].concat())
    });
    let scan =
        Request { rules: args.rules.request(), settings: args.facts.settings()?, ..Request::new(files) };
    let fixed = pipeline::fix(&FixRequest { scan, allows_unsafe: args.allows_unsafe, as_patch: args.diff })?;

    let options = report::Options { unfold: args.all, ..output.options() };
    if let Some(patch) = &fixed.patch {
        output.print(|out| out.write_all(patch))?;
        // With stderr gone, the patch and the exit code still tell.
        let _ = output.stderr().write_all(report::edits(&fixed.report, FixMode::Diff, &options).as_bytes());
    } else {
        output
            .print(|out| out.write_all(report::edits(&fixed.report, FixMode::Write, &options).as_bytes()))?;
    }
    let verdict = fixed.verdict();
    for problem in &fixed.report.problems {
        output.print_error(&report::problem(problem).into());
    }
    Ok(verdict)
}
