//! GitLab's Code Quality report.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{escape, stream, wording};
use crate::digest::short_sha256;
use crate::model::Location;
use crate::rule::Severity;
use crate::scan::{Finding, Report};

#[derive(Clone, Serialize)]
struct Issue<'a> {
    description: String,
    check_name: &'a str,
    fingerprint: String,
    severity: &'static str,
    location: Place,
}

#[derive(Clone, Serialize)]
struct Place {
    path: String,
    lines: Lines,
}

#[derive(Clone, Serialize)]
struct Lines {
    begin: usize,
}

impl Place {
    /// The line is required, so the first stands for a whole file.
    fn new(path: String, location: Option<&Location>) -> Self {
        let begin = location.and_then(Location::region_in_work_tree).map_or(1, |(start, _)| start.line);
        Self { path, lines: Lines { begin } }
    }
}

enum Entry<'a> {
    Finding(&'a Finding),
    Unchecked(&'a Issue<'a>),
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let unchecked = unchecked(report);
    let entries: Vec<Entry<'_>> =
        unchecked.iter().map(Entry::Unchecked).chain(report.findings.iter().map(Entry::Finding)).collect();
    stream::json_array(out, &entries, |entry| match entry {
        Entry::Finding(finding) => issue(finding),
        Entry::Unchecked(issue) => (*issue).clone(),
    })?;
    writeln!(out)
}

fn issue<'a>(finding: &'a Finding) -> Issue<'a> {
    let location = wording::location(finding);
    let path = wording::path_for_code_host(finding, location.as_ref());
    let parts: Vec<String> =
        [wording::statement(finding)].into_iter().chain(wording::advice(finding)).collect();
    Issue {
        description: escape::plain(&parts.join("; ")).into_owned(),
        check_name: &finding.rule.id,
        fingerprint: finding.fingerprint.clone(),
        severity: match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Info => "info",
        },
        location: Place::new(path, location.as_ref()),
    }
}

/// The format has no other place for problems and skipped input.
fn unchecked(report: &Report) -> Vec<Issue<'static>> {
    let place = |location: Option<&Location>| {
        let path = location.and_then(|location| location.file.in_repository());
        Place::new(path.unwrap_or(".").to_owned(), location)
    };
    let problems = report.problems.iter().map(|problem| {
        (
            "problem",
            "blocker",
            format!("not checked: {}", problem.message_on_one_line()),
            place(problem.location.as_ref()),
        )
    });
    let skipped = report.skipped.iter().map(|skipped| {
        let location = skipped.path().cloned().map(Location::from);
        (
            "skipped",
            "info",
            format!("skipped {}: {}", skipped.input, skipped.description()),
            place(location.as_ref()),
        )
    });
    // GitLab shows equal fingerprints as one entry.
    let mut seen = FxHashMap::<String, usize>::default();
    let issues = problems.chain(skipped).map(|(check_name, severity, description, location)| {
        let identity = format!("{}\0{description}", location.path);
        let repeats = seen.entry(identity.clone()).and_modify(|repeats| *repeats += 1).or_default();
        let fingerprint = short_sha256(&format!("{identity}\0{repeats}"), 16);
        Issue {
            description: escape::plain(&description).into_owned(),
            check_name,
            fingerprint,
            severity,
            location,
        }
    });
    issues.collect()
}
