//! `test`: scans each example of each rule, and compares the findings with its marks.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Error, Output};
use crate::disk::WorkingFolder;
use crate::gate::{Config, Gate, Selection};
use crate::model::{Version, WorkloadKinds};
use crate::pipeline::{self, Verdict};
use crate::report::plain;
use crate::rule::{Example, Expectation, Rule, RuleSet};
use crate::scan::{Finding, Report, Settings};
use crate::source::files;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  kubectl pitfalls test\n  kubectl pitfalls test policy")]
pub struct TestArgs {
    /// Folders of rule files; without one, the built-in rules
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
}

pub fn run(args: &TestArgs, _working_folder: &WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let rules = &RuleSet::load_thoroughly(&args.folders)?;
    let chosen: Vec<&Arc<Rule>> =
        rules.rules().iter().filter(|rule| rule.is_built_in == args.folders.is_empty()).collect();
    if chosen.is_empty() {
        return Err("there is no rule to test in these folders".into());
    }
    let faults: Vec<Vec<String>> = chosen.par_iter().map(|rule| faults_of(rule, rules)).collect();
    let failed: Vec<_> = chosen.iter().zip(&faults).filter(|(_, faults)| !faults.is_empty()).collect();
    let examples: usize = chosen.iter().map(|rule| rule.examples().len()).sum();
    output.print(|out| {
        for (rule, faults) in &failed {
            writeln!(out, "FAIL {} ({})", rule.id, plain(&rule.path))?;
            faults.iter().try_for_each(|fault| writeln!(out, "  {}", plain(fault)))?;
        }
        let passed = chosen.len() - failed.len();
        writeln!(out, "Rules: {passed} passed, {} failed. Examples: {examples}.", failed.len())
    })?;
    Ok(Verdict::of(!failed.is_empty(), false))
}

fn faults_of(rule: &Rule, all: &RuleSet) -> Vec<String> {
    let mut faults = Vec::new();
    let mut fired = vec![false; rule.program.arms.len()];
    for (example, number) in rule.examples().iter().zip(1..) {
        let found = scan_example(rule, all, example).and_then(|report| {
            report.findings.iter().for_each(|finding| fired[finding.arm] = true);
            Ok(differences(example.expectations()?, &report, &example.to_manifest()))
        });
        let name = example.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        faults.extend(
            found
                .unwrap_or_else(|error| vec![error])
                .into_iter()
                .map(|fault| format!("example {number}{name}: {fault}")),
        );
    }
    for (_, number) in fired.iter().zip(1..).filter(|(has_fired, _)| !**has_fired) {
        faults.push(if fired.len() == 1 {
            "no example fires".to_owned()
        } else {
            format!("no example fires arm {number}")
        });
    }
    faults.extend(rule.examples().iter().all(Example::fires).then(|| "no example is silent".to_owned()));
    faults
}

fn scan_example(rule: &Rule, all: &RuleSet, example: &Example) -> Result<Report, String> {
    let version = |text: &Option<String>| text.as_deref().map(str::parse::<Version>).transpose();
    let settings = Settings {
        kube_version: version(&example.kube_version)?,
        upgrade_to: version(&example.upgrade_to)?,
        complete: example.complete,
    };
    let input = files::read_text("example", example.to_manifest().into_bytes(), &WorkloadKinds::default());
    let selection = Selection { only: std::slice::from_ref(&rule.id), skipped: &[] };
    let gate = Gate::new(Config::default(), all.clone(), selection).map_err(|_| "the rule is not loaded")?;
    Ok(pipeline::check(&gate, &input, &settings))
}

fn differences(mut expected: Vec<Expectation>, report: &Report, manifest: &str) -> Vec<String> {
    let line_of = |finding: &Finding| Some(finding.site.as_ref()?.location()?.region()?.0.line);
    // An example's lines are not the rule file's, so the line is quoted and not numbered.
    let quote = |line: Option<usize>| {
        let text = line.and_then(|line| manifest.lines().nth(line - 1)?.split("# <-").next());
        text.map(|text| format!(" at `{}`", text.trim())).unwrap_or_default()
    };
    let mut faults: Vec<String> =
        report.problems.iter().map(|problem| format!("problem: {}", problem.message)).collect();
    for finding in &report.findings {
        let fits = |wanted: &Expectation| {
            wanted.line.is_none_or(|line| Some(line) == line_of(finding))
                && wanted.severity == finding.severity
                && finding.message.contains(&wanted.message_part)
        };
        match expected.iter().position(fits) {
            Some(position) => drop(expected.remove(position)),
            None => faults.push(format!(
                "unexpected {}{}: {}",
                finding.severity,
                quote(line_of(finding)),
                finding.message
            )),
        }
    }
    faults.extend(
        expected.iter().map(|wanted| {
            format!("missed {}{}: {}", wanted.severity, quote(wanted.line), wanted.message_part)
        }),
    );
    faults
}
