//! JUnit XML: a suite for each rule that found something, and one for the input.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::options::TOOL;
use super::{Options, escape, grouping, summary, wording};
use crate::model::Location;
use crate::scan::{Finding, Report};

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = vec![suite("input", input_cases(report))];
    for (rule, findings) in grouping::group_by(&report.findings, |&finding| &finding.rule.id) {
        let cases = findings.par_iter().with_min_len(256).map(|finding| case(finding, options));
        suites.push(suite(rule, cases.collect()));
    }
    let mut document = quick_junit::Report::new(TOOL);
    document.add_test_suites(suites);
    // Through a string, so that a closed pipe comes back as the error that it is.
    out.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}

/// GitLab keeps only the first of the cases that share a name.
fn suite(name: &str, cases: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    let mut seen = FxHashMap::<String, usize>::default();
    for mut case in cases {
        let number =
            *seen.entry(case.name.as_str().to_owned()).and_modify(|number| *number += 1).or_insert(1);
        if number > 1 {
            case.name = format!("{} ({number})", case.name.as_str()).into();
        }
        case.set_classname(name);
        suite.add_test_case(case);
    }
    suite
}

/// The name holds no line number, so that a host knows the case again after an edit.
fn case(finding: &Finding, options: &Options) -> TestCase {
    let location = wording::location(finding);
    let file = location.as_ref().map(|location| location.file.to_string());
    let field = finding.site.as_ref().and_then(|site| site.field());
    let name: Vec<String> = [Some(finding.rule.id.clone()), file, wording::subject(finding), field]
        .into_iter()
        .flatten()
        .collect();
    let statement = format!("{}: {}", finding.severity, wording::statement(finding));
    let body =
        lines([wording::placed(location.as_ref(), &statement)].into_iter().chain(wording::advice(finding)));

    let mut case = TestCase::new(escape::plain(&name.join(": ")), TestCaseStatus::success());
    if options.counts_as_failure(finding) {
        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        case.status.set_type(finding.severity.name()).set_message(escape::plain(&finding.message));
        case.status.set_description(body);
    } else {
        case.set_system_out(body);
    }
    located(case, location.as_ref())
}

/// One case always passes, because hosts take a report with no cases for a broken one.
fn input_cases(report: &Report) -> Vec<TestCase> {
    let mut scan = TestCase::new("scan", TestCaseStatus::success());
    let notices = wording::notices(report).into_iter().map(str::to_owned);
    scan.set_system_out(lines(summary::scope(report).into_iter().chain(notices)));
    let problems = report.problems.iter().map(|problem| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status
            .set_message(escape::plain(&problem.message_on_one_line()))
            .set_description(lines([wording::problem(problem)]));
        let source = problem.file().map_or_else(|| problem.message_on_one_line(), ToString::to_string);
        let case = TestCase::new(format!("problem: {}", escape::plain(&source)), status);
        located(case, problem.location.as_ref())
    });
    let skipped = report.skipped.iter().map(|skipped| {
        let mut status = TestCaseStatus::skipped();
        status.set_message(escape::plain(&skipped.description()));
        TestCase::new(format!("skipped: {}", escape::plain(&skipped.input.to_string())), status)
    });
    [scan].into_iter().chain(problems).chain(skipped).collect()
}

fn located(mut case: TestCase, location: Option<&Location>) -> TestCase {
    if let Some(path) = location.and_then(|location| location.file.in_repository()) {
        case.extra.insert("file".into(), escape::plain(path).into());
        if let Some((start, _)) = location.and_then(Location::region) {
            case.extra.insert("line".into(), start.line.to_string().into());
        }
    }
    case
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| escape::plain(&line).into_owned()).collect::<Vec<_>>().join("\n")
}
