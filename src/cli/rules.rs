//! `explain` and `rules`.

use super::error::Error;
use super::output::Output;
use super::rule_args::ConfigArgs;
use crate::disk::WorkingFolder;
use crate::pipeline::Verdict;
use crate::report::{self, ListFormat};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  kubectl pitfalls explain RULE\n  kubectl pitfalls explain enableServiceLinks\n  kubectl pitfalls explain RULE --rules-dir policy"
)]
pub struct ExplainArgs {
    /// An id, as a finding or `kubectl pitfalls rules` shows it. Any other word lists the rules that mention it
    #[arg(value_name = "RULE|WORD")]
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
    let word = &args.rule;
    if let Some(rule) = rules.get(word) {
        output.print_notices(rule.replacement_notice().into_iter());
        output.print(|out| report::explain(rule, &output.options(), out))?;
        return Ok(Verdict::Passed);
    }
    let found = rules.mentioning(word);
    // A word that several rules mention is a subject, however like one of their ids it is.
    let is_typo = found.len() <= 1 && rules.is_mistyped_id(word);
    if is_typo || found.is_empty() {
        let fault = if is_typo { "" } else { ", and no rule mentions it" };
        return Err(match rules.nearest_id(word) {
            Some(nearest) => format!("unknown rule `{word}`{fault}; the nearest is `{nearest}`"),
            None => format!("unknown rule `{word}`{fault}; `kubectl pitfalls rules` lists them"),
        }
        .into());
    }
    output.print(|out| report::list_mentions(word, &found, &output.options(), out))?;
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
