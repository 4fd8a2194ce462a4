//! Flags and exit codes.

mod build_args;
mod completion;
mod connection;
mod error;
mod fix;
mod output;
mod policy;
mod preflight;
mod rule_args;
mod rules;
mod scan;
mod scan_args;
mod test;
mod words;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use error::Error;
use output::Output;

use crate::disk::WorkingFolder;
use crate::panics;
use crate::pipeline::Verdict;

const EXAMPLES: &str = "\
Examples:
  kubectl pitfalls scan .          every manifest and chart below this folder
  kubectl pitfalls scan -A         the cluster of the current context
  kubectl pitfalls explain RULE    what happens, why, and what to do";

#[derive(Debug, Parser)]
#[command(name = "kubectl-pitfalls", bin_name = "kubectl pitfalls", version, about, after_help = EXAMPLES)]
// As in kubectl, of a flag given twice the last wins.
#[command(args_override_self = true, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
    /// Threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", display_order = 901)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
}

#[derive(Debug, clap::Subcommand)]
// Only the flags of the command that runs are built. A doc comment on their struct would then replace its summary.
#[command(defer = true)]
enum Command {
    /// Check files, charts, kustomizations or a cluster
    Scan(Box<scan_args::ScanArgs>),
    /// Say whether a cluster, or files, are ready for an upgrade
    Preflight(Box<preflight::PreflightArgs>),
    /// Repair files, keeping their comments and layout
    Fix(fix::FixArgs),
    /// Print a rule's note, or list the rules that mention a word
    Explain(rules::ExplainArgs),
    /// List every rule
    Rules(rules::ListArgs),
    /// Run the examples in rule files
    Test(test::TestArgs),
    /// Print admission policies that enforce the rules in a cluster
    Policy(policy::PolicyArgs),
    /// Print a completion script for a shell
    Completion(completion::ScriptArgs),
}

pub fn main() -> ExitCode {
    panics::print_only_the_place();
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    // What kubectl_complete-pitfalls passes on is half typed, and so not for clap to parse.
    let (result, output) = if words.next().as_deref() == Some("__complete") {
        let words: Vec<_> = words.collect();
        (
            working_folder()
                .and_then(|folder| completion::answer(Cli::command(), &words, &folder, Output::default())),
            Output::default(),
        )
    } else {
        let cli = Cli::parse_from(words::scan_first(std::env::args_os().collect(), Cli::command));
        (panics::catch(|| run(&cli)).unwrap_or_else(|message| Err(message.into())), cli.output)
    };
    match result {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Ok(Verdict::Problem) => ExitCode::from(2),
        Err(error) => {
            output.print_error(&error);
            ExitCode::from(2)
        }
    }
}

fn working_folder() -> Result<WorkingFolder, Error> {
    let path = std::env::current_dir().map_err(|error| format!("cannot read the working folder: {error}"))?;
    Ok(WorkingFolder::new(&path))
}

fn run(Cli { command, output, jobs }: &Cli) -> Result<Verdict, Error> {
    if let Some(jobs) = jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(usize::from(*jobs));
        pool.build_global().map_err(|error| format!("cannot start {jobs} threads: {error}"))?;
    }
    let folder = working_folder()?;
    match command {
        Command::Scan(args) => scan::run(args, folder, *output),
        Command::Preflight(args) => preflight::run(args, folder, *output),
        Command::Fix(args) => fix::run(args, folder, *output),
        Command::Explain(args) => rules::explain(args, &folder, *output),
        Command::Rules(args) => rules::list(args, &folder, *output),
        Command::Test(args) => test::run(args, &folder, *output),
        Command::Policy(args) => policy::run(args, folder, *output),
        Command::Completion(args) => completion::script(Cli::command(), args, &folder, *output),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_examples() {
        Cli::command().debug_assert();
        let summaries = |root: &clap::Command| -> Vec<_> {
            root.get_subcommands()
                .filter(|it| it.get_name() != "help")
                .map(|it| it.get_about().cloned())
                .collect()
        };
        let mut root = Cli::command();
        root.build();
        assert_eq!(summaries(&root), summaries(&Cli::command()));
        for command in root.get_subcommands().filter(|command| command.get_name() != "help") {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("kubectl pitfalls {}", command.get_name())), "{command}");
        }
    }
}
