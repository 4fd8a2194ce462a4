//! `test`

use std::io::{self, Write};
use std::path::PathBuf;

use super::error::Error;
use super::output::Output;
use crate::disk::WorkingFolder;
use crate::pipeline::{self, ConfigChoice, RuleResult, TestRequest, Verdict};
use crate::report::{self, plain};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  kubectl pitfalls test\n  kubectl pitfalls test policy")]
pub struct TestArgs {
    /// Folders of rule files; without one, the built-in rules and those of the config's `ruleDirs`
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// Take `ruleDirs` from this config in place of the nearest .pitfalls.yaml
    #[arg(long, value_name = "FILE", conflicts_with = "folders")]
    config: Option<PathBuf>,
    /// Use no config
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

pub fn run(args: &TestArgs, working_folder: &WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let config = match &args.config {
        _ if args.no_config => ConfigChoice::None,
        Some(path) => ConfigChoice::File(path.clone()),
        None => ConfigChoice::Nearest,
    };
    let results =
        pipeline::test_rules(&TestRequest { folders: args.folders.clone(), config }, working_folder)?;
    output.print(|out| write_results(&results, &output.options(), out))?;
    Ok(Verdict::of(!results.iter().all(RuleResult::has_passed), false))
}

fn write_results(results: &[RuleResult], options: &report::Options, out: &mut dyn Write) -> io::Result<()> {
    for result @ RuleResult { rule, failures, diagnostics } in results {
        if !result.has_passed() {
            writeln!(out, "FAIL {} ({})", rule.id, plain(&rule.path.to_string()))?;
        }
        failures.iter().try_for_each(|failure| writeln!(out, "  {}", plain(failure)))?;
        diagnostics.iter().try_for_each(|it| writeln!(out, "{}", report::draw_error(it, options)))?;
    }
    for notice in results.iter().filter_map(|result| result.rule.replacement_notice()) {
        writeln!(out, "note: {}", plain(&notice))?;
    }
    let passed = results.iter().filter(|result| result.has_passed()).count();
    let examples: usize = results.iter().map(|result| result.rule.examples().len()).sum();
    writeln!(out, "Rules: {passed} passed, {} failed. Examples: {examples}.", results.len() - passed)
}
