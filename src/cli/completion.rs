//! Tab completion: a script for shells, and the answers that kubectl asks for.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::error::Error;
use super::output::Output;
use super::rule_args::ConfigArgs;
use super::words::awaiting_value;
use crate::disk::WorkingFolder;
use crate::pipeline::{self, Verdict};
use crate::rule::RuleSet;

const EXAMPLES: &str = "\
The script completes `kubectl-pitfalls`. For `kubectl pitfalls`, put kubectl_complete-pitfalls on PATH.

Examples:
  source <(kubectl pitfalls completion bash)
  kubectl pitfalls completion fish > ~/.config/fish/completions/kubectl-pitfalls.fish";

/// The last line of an answer to kubectl.
const OFFER_FILES: &str = ":0";
const OFFER_NO_FILES: &str = ":4";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ScriptArgs {
    shell: Shell,
}

pub fn script(
    root: Command,
    args: &ScriptArgs,
    working_folder: &WorkingFolder,
    output: Output,
) -> Result<Verdict, Error> {
    // clap_complete's bash script loses the subcommands of a program with a dash in its name.
    let (name, stand_in) = (env!("CARGO_PKG_NAME"), "kubectlpitfalls");
    let mut script = Vec::new();
    let mut root = with_rule_ids(root.bin_name(stand_in), working_folder)?;
    clap_complete::generate(args.shell, &mut root, stand_in, &mut script);
    output.print(|out| out.write_all(String::from_utf8_lossy(&script).replace(stand_in, name).as_bytes()))?;
    Ok(Verdict::Passed)
}

/// `words` follow `kubectl pitfalls`; the last is the one being typed.
pub fn answer(
    root: Command,
    words: &[String],
    working_folder: &WorkingFolder,
    output: Output,
) -> Result<Verdict, Error> {
    let root = with_rule_ids(root, working_folder)?;
    let (typed, before) = words.split_last().map_or(("", &[][..]), |(typed, before)| (typed, before));
    // kubectl's shell scripts take `--flag=` off the word, and expect answers without it.
    let joined = typed.split_once('=').filter(|(flag, _)| flag.starts_with('-'));
    let before = before.iter().map(String::as_str).chain(joined.map(|(flag, _)| flag));
    let typed = joined.map_or(typed, |(_, value)| value);
    let (candidates, offers_files) = candidates(&root, before, typed);
    output.print(|out| {
        for (word, help) in candidates.iter().filter(|(word, _)| word.starts_with(typed)) {
            writeln!(out, "{}", format!("{word}\t{}", help.lines().next().unwrap_or_default()).trim_end())?;
        }
        writeln!(out, "{}", if offers_files { OFFER_FILES } else { OFFER_NO_FILES })
    })?;
    Ok(Verdict::Passed)
}

/// The built command line, with the ids and topics as the values of each argument that takes one.
fn with_rule_ids(mut root: Command, working_folder: &WorkingFolder) -> Result<Command, Error> {
    // A broken config should not also break the Tab key.
    let rules = ConfigArgs::default()
        .load(working_folder)
        .or_else(|_| RuleSet::load(&[]).map_err(pipeline::Error::from))?;
    let ids: Vec<_> = rules.ids_and_topics().map(|word| &*word.to_owned().leak()).collect();
    root.build();
    Ok(root.mut_subcommands(|command| {
        command.mut_args(|arg| match arg.get_id().as_str() {
            "rule" | "skip_rule" => arg.value_parser(PossibleValuesParser::new(ids.clone())),
            _ => arg,
        })
    }))
}

type Candidate = (String, String);

/// Whole words with their help, and whether a file name would do as well.
fn candidates<'w>(
    root: &Command,
    before: impl Iterator<Item = &'w str>,
    typed: &str,
) -> (Vec<Candidate>, bool) {
    let (mut command, mut open_flag) = (root, None);
    for word in before {
        if open_flag.take().is_none() {
            open_flag = awaiting_value(command, word);
            command = command.find_subcommand(word).unwrap_or(command);
        }
    }
    let help = |text: Option<&clap::builder::StyledStr>| text.map(ToString::to_string).unwrap_or_default();
    if let Some(arg) = open_flag {
        return values(arg, typed);
    }
    if typed.starts_with('-') {
        let flags = command.get_arguments().filter(|arg| !arg.is_hide_set());
        return (
            flags.filter_map(|arg| Some((format!("--{}", arg.get_long()?), help(arg.get_help())))).collect(),
            false,
        );
    }
    let commands = command.get_subcommands();
    let commands =
        commands.map(|command| (command.get_name().to_owned(), help(command.get_about()))).collect();
    command.get_positionals().next().map_or((commands, false), |arg| values(arg, typed))
}

fn values(arg: &Arg, typed: &str) -> (Vec<Candidate>, bool) {
    let done = &typed[..typed.rfind([',', '=']).map_or(0, |at| at + 1)];
    let whole = |value: &PossibleValue| (format!("{done}{}", value.get_name()), String::new());
    let is_path =
        matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath);
    (arg.get_possible_values().iter().map(whole).collect(), is_path)
}
