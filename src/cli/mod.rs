//! Flags and exit codes.

mod test;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::model::Version;
use crate::report::{self, Format, ListFormat};
use crate::rule::{RuleSet, Severity};
use crate::scan::{self, Settings};
use crate::source::files;

#[derive(Debug, Parser)]
#[command(name = "kubectl-pitfalls", bin_name = "kubectl pitfalls", version, about)]
enum Command {
    /// Check manifests
    Scan(ScanArgs),
    /// Print a rule's note
    Explain { rule: String },
    /// List the rules
    Rules {
        #[arg(short, long, value_enum, default_value = "text")]
        output: ListFormat,
    },
    /// Run the examples in rule files
    Test(test::TestArgs),
}

#[derive(Debug, clap::Args)]
struct ScanArgs {
    #[arg(required = true)]
    paths: Vec<String>,
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
    #[arg(long)]
    kube_version: Option<Version>,
    #[arg(long)]
    upgrade_to: Option<Version>,
    #[arg(long)]
    complete: bool,
    #[arg(long, value_delimiter = ',')]
    rule: Vec<String>,
    #[arg(long)]
    rules_dir: Vec<PathBuf>,
    #[arg(long)]
    all: bool,
}

pub fn main() -> ExitCode {
    run(Command::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        ExitCode::from,
    )
}

fn run(command: Command) -> Result<u8, Box<dyn std::error::Error>> {
    let loaded = match &command {
        Command::Test(args) => RuleSet::load_thoroughly(&args.folders),
        Command::Scan(args) => RuleSet::load(&args.rules_dir),
        _ => RuleSet::load(&[]),
    };
    let mut rules = loaded
        .map_err(|errors| errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nerror: "))?;
    let out = &mut io::stdout();
    let options = report::Options { color: out.is_terminal(), ..Default::default() };
    let unknown = |id: &str| format!("unknown rule `{id}`");
    match command {
        Command::Test(args) => return Ok(u8::from(!test::run(&rules, &args, out)?)),
        Command::Explain { rule } => {
            report::explain(rules.get(&rule).ok_or_else(|| unknown(&rule))?, &options, out)?
        }
        Command::Rules { output } => report::list_rules(rules.rules(), output, &options, |_| false, out)?,
        Command::Scan(args) => {
            args.rule.iter().try_for_each(|id| rules.get(id).map(drop).ok_or_else(|| unknown(id)))?;
            rules.retain(|rule| args.rule.is_empty() || args.rule.contains(&rule.id));
            let settings = Settings {
                kube_version: args.kube_version,
                upgrade_to: args.upgrade_to,
                complete: args.complete,
            };
            let input = files::read(&files::Options {
                paths: args.paths,
                kube_version: args.kube_version,
                ..Default::default()
            });
            let report = scan::run(&rules, &input, &settings);
            report::write(
                args.output,
                &report,
                &report::Options { unfold: args.all || !args.rule.is_empty(), ..options },
                out,
            )?;
            let fails = report.findings.iter().any(|finding| finding.severity >= Severity::Warning);
            return Ok(if report.problems.is_empty() { fails.into() } else { 2 });
        }
    }
    Ok(0)
}
