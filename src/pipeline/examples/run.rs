//! Tests rules, and compares each example's findings with its marks.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::absent_fields;
use super::scan::ExampleScanner;
use crate::data_file::FileError;
use crate::disk::WorkingFolder;
use crate::model::WorkloadKinds;
use crate::pipeline::error::Error;
use crate::pipeline::request::ConfigChoice;
use crate::pipeline::setup::load_config;
use crate::rule::{Example, Expectation, Rule, RuleSet, lint};
use crate::scan::{Finding, Report};

#[derive(Debug)]
pub struct TestRequest {
    /// If there is none, the built-in rules and those of the config's `ruleDirs` are tested.
    pub folders: Vec<PathBuf>,
    pub config: ConfigChoice,
}

pub struct RuleResult {
    pub rule: Arc<Rule>,
    /// What its examples show to be wrong, one sentence each.
    pub failures: Vec<String>,
    /// Errors and warnings at places in its file.
    pub diagnostics: Vec<FileError>,
}

impl RuleResult {
    pub fn has_passed(&self) -> bool {
        self.failures.is_empty() && self.diagnostics.iter().all(|diagnostic| diagnostic.is_warning)
    }
}

pub fn test_rules(request: &TestRequest, working_folder: &WorkingFolder) -> Result<Vec<RuleResult>, Error> {
    let tests_all = request.folders.is_empty();
    let folders: Vec<_> = match tests_all {
        true => load_config(&request.config, working_folder)?
            .rule_dirs
            .iter()
            .map(|it| working_folder.input_at(it))
            .collect(),
        false => request.folders.iter().map(|folder| working_folder.input(folder)).collect(),
    };
    let all = RuleSet::load_thoroughly(&folders)?;
    let chosen: Vec<_> = all.rules().iter().filter(|rule| tests_all || !rule.is_built_in).collect();
    if chosen.is_empty() {
        return Err(Error::Usage("there is no rule to test in these folders".to_owned()));
    }
    Ok(chosen.into_par_iter().map(|rule| test_rule(rule, &all)).collect())
}

fn test_rule(rule: &Arc<Rule>, all: &RuleSet) -> RuleResult {
    // The project's own tests lint the built-in rules, so that no user has to wait for it.
    let names =
        if rule.is_built_in { lint::Names::default() } else { lint::names(rule, &WorkloadKinds::default()) };
    let mut diagnostics = if rule.is_built_in { Vec::new() } else { lint::lint(rule, &names) };
    let (mut failures, mut has_fired) = (Vec::new(), vec![false; rule.program.arms.len()]);
    for (example, number) in rule.examples().iter().zip(1..) {
        let differences = ExampleScanner::new(rule, all, example).and_then(|scanner| {
            let (input, report) = scanner.scan(example.to_manifest());
            report.findings.iter().for_each(|finding| has_fired[finding.arm] = true);
            if report.problems.is_empty() {
                diagnostics.extend(absent_fields::warnings(rule, &names.fields, &scanner, &input));
            }
            Ok(differences(example.expectations()?, &report, &example.marked_text()))
        });
        let name = example.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let differences = differences.unwrap_or_else(|error| vec![error]);
        failures.extend(differences.iter().map(|difference| format!("example {number}{name}: {difference}")));
    }
    let silent_arms = has_fired.iter().zip(1..).filter(|(has_fired, _)| !**has_fired);
    failures.extend(silent_arms.map(|(_, number)| match has_fired.len() {
        1 => "no example fires".to_owned(),
        _ => format!("no example fires arm {number}"),
    }));
    failures.extend(rule.examples().iter().all(Example::fires).then(|| "no example is silent".to_owned()));

    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.message.clone()));
    RuleResult { rule: rule.clone(), failures, diagnostics }
}

fn differences(mut expected: Vec<Expectation>, report: &Report, manifest: &str) -> Vec<String> {
    let line_of = |finding: &Finding| Some(finding.site.as_ref()?.location()?.region()?.0.line);
    // An example's lines are not the rule file's, so the line is quoted and not numbered.
    let quote = |line: Option<usize>| {
        let text = line.and_then(|line| manifest.lines().nth(line - 1)?.split("# <-").next());
        text.map(|text| format!(" at `{}`", text.trim())).unwrap_or_default()
    };
    let mut differences: Vec<_> =
        report.problems.iter().map(|problem| format!("problem: {}", problem.message)).collect();
    for finding @ Finding { severity, message, .. } in &report.findings {
        let fits = |wanted: &Expectation| {
            wanted.line.is_none_or(|line| Some(line) == line_of(finding))
                && wanted.severity == *severity
                && message.contains(&wanted.message_part)
        };
        match expected.iter().position(fits) {
            Some(position) => drop(expected.remove(position)),
            None => differences.push(format!("unexpected {severity}{}: {message}", quote(line_of(finding)))),
        }
    }
    let missed = |it: &Expectation| format!("missed {}{}: {}", it.severity, quote(it.line), it.message_part);
    differences.extend(expected.iter().map(missed));
    differences
}
