//! `explain` and `rules`.

use super::error::Error;
use super::output::Output;
use super::rule_args::ConfigArgs;
use crate::disk::WorkingFolder;
use crate::gate::no_such_rule;
use crate::pipeline::Verdict;
use crate::report::{self, ListFormat};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  kubectl pitfalls explain RULE\n  kubectl pitfalls explain RULE --rules-dir policy"
)]
pub struct ExplainArgs {
    /// An id, as a finding or `kubectl pitfalls rules` shows it
    rule: String,
    #[command(flatten)]
    sources: ConfigArgs,
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  kubectl pitfalls rules\n  kubectl pitfalls rules -o json --rules-dir policy"
)]
pub struct ListArgs {
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: ListFormat,
    #[command(flatten)]
    sources: ConfigArgs,
}

pub fn explain(args: &ExplainArgs, working_folder: &WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let rules = args.sources.load(working_folder)?;
    let rule = rules.get(&args.rule).ok_or_else(|| no_such_rule(&rules, &args.rule))?;
    output.print_notices(rule.replacement_notice().into_iter());
    output.print(|out| report::explain(rule, &output.options(), out))?;
    Ok(Verdict::Passed)
}

pub fn list(args: &ListArgs, working_folder: &WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let rules = args.sources.load(working_folder)?;
    output.print_notices(rules.replacement_notices());
    output.print(|out| {
        report::list_rules(rules.rules(), args.output, &output.options(), crate::policy::is_exportable, out)
    })?;
    Ok(Verdict::Passed)
}
