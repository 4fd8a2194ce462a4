//! `preflight`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ValueEnum};

use super::error::Error;
use super::output::Output;
use super::scan::scan_and_print;
use super::scan_args::ScanArgs;
use crate::disk::WorkingFolder;
use crate::pipeline::Verdict;
use crate::report::Format;

const EXAMPLES: &str = "\
Examples:
  # The whole cluster of the current context
  kubectl pitfalls preflight --upgrade-to 1.35
  # All that this repository deploys, for a ticket
  kubectl pitfalls preflight --kube-version 1.33 --upgrade-to 1.35 . -o markdown

Exit codes:
  0  ready: no blocker was found
  1  blocked
  2  unknown, or a usage error";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("upgrade_to", target), mut_arg("output", formats))]
#[command(mut_args = hide_if_unused)]
pub struct PreflightArgs {
    #[command(flatten)]
    scan: ScanArgs,
}

fn target(arg: Arg) -> Arg {
    arg.required(true).help("The version to upgrade to, such as 1.35").help_heading(None)
}

fn formats(arg: Arg) -> Arg {
    let names = PossibleValuesParser::new(["text", "markdown", "json"]);
    arg.value_parser(names.try_map(|name| Format::from_str(&name, false)))
}

fn hide_if_unused(arg: Arg) -> Arg {
    let is_unused = ["since", "fail_on", "min_severity", "all_namespaces"].contains(&arg.get_id().as_str());
    if is_unused { arg.hide(true) } else { arg }
}

pub fn run(args: &PreflightArgs, working_folder: WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let mut request = args.scan.request(working_folder)?;
    if request
        .report_files
        .iter()
        .any(|file| !matches!(file.format, Format::Text | Format::Markdown | Format::Json))
    {
        return Err("--report: only text, markdown and json can hold the verdict of preflight".into());
    }
    if request.since.is_some() {
        return Err("--since would hide the blockers that were there before; run preflight without it".into());
    }
    request.settings.is_preflight = true;
    if let Some(cluster) = request.cluster.as_mut().filter(|_| request.files.is_empty()) {
        cluster.all_namespaces |= cluster.namespace.is_none();
    }
    scan_and_print(&request, args.scan.output, output)
}
