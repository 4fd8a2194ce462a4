//! SARIF 2.1.0, within what GitHub code scanning accepts.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::options::TOOL;
use super::{escape, grouping, stream, wording};
use crate::model::Location;
use crate::rule::{Rule, Severity};
use crate::scan::{Finding, Report, Upgrade};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a run with more.
const RESULT_LIMIT: usize = 25_000;
const DESCRIPTION_LIMIT: usize = 1024;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    if findings.len() > RESULT_LIMIT {
        findings = grouping::worst_first(&report.findings);
        findings.truncate(RESULT_LIMIT);
    }
    let rules = grouping::group_by(findings.iter().copied(), |&finding| &finding.rule.id);
    let tool = json!({"driver": {
        "name": TOOL,
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": rules.values().map(|findings| descriptor(&findings[0].rule)).collect::<Vec<_>>(),
    }});
    let invocation = invocation(report, report.findings.len() - findings.len());

    writeln!(out, r#"{{"$schema": "{SCHEMA}", "version": "2.1.0", "runs": [{{"#)?;
    writeln!(out, r#""tool": {},"#, stream::to_json(&tool)?)?;
    writeln!(out, r#""invocations": [{}],"#, stream::to_json(&invocation)?)?;
    write!(out, r#""columnKind": "unicodeCodePoints", "results": "#)?;
    stream::json_array(out, &findings, |finding| result(finding, rules.get_index_of(&finding.rule.id)))?;
    writeln!(out, "}}]}}")
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// In a message, braces would be placeholders and `[a](b)` a link.
fn literal(text: &str) -> String {
    escape::plain(text).replace('{', "{{").replace('}', "}}").replace("](", "]\\(")
}

/// GitHub does not show `helpUri`, so the help holds the link too.
fn descriptor(rule: &Rule) -> Value {
    let note = rule.note();
    let description = |text: &str| {
        let text = [text, &rule.summary, &rule.id].into_iter().find(|text| !text.trim().is_empty());
        json!({"text": escape::clip(&literal(text.unwrap_or_default().trim()), DESCRIPTION_LIMIT)})
    };
    let (mut text, mut formatted) = (String::new(), String::new());
    for (heading, body) in super::rules::sections(note) {
        text += &format!("{heading}: {}\n\n", body.trim());
        formatted += &format!("**{heading}.** {}\n\n", super::rules::prose(body));
    }
    for link in super::rules::links(rule) {
        text += &format!("{}\n", link.to_text());
        formatted += &format!("{}\n\n", link.to_markdown());
    }
    let command = wording::explain_command(rule);
    text += &command;
    formatted += &format!("Offline: `{command}`");
    let tags: Vec<&str> = ["kubernetes"]
        .into_iter()
        .chain(Some(rule.topic.as_str()).filter(|topic| !topic.is_empty() && *topic != "kubernetes"))
        .collect();
    let mut descriptor = json!({
        "id": rule.id,
        "shortDescription": description(&rule.summary),
        "fullDescription": description(&note.what),
        "help": {"text": text, "markdown": formatted},
        "defaultConfiguration": {"level": level(rule.severity())},
        "properties": {"tags": tags},
    });
    if let Some(url) = &note.url {
        descriptor["helpUri"] = url.as_str().into();
    }
    descriptor
}

fn result(finding: &Finding, rule_index: Option<usize>) -> Value {
    let location = wording::location(finding);
    let path = wording::path_for_code_host(finding, location.as_ref());
    let mut primary = physical(&path, location.as_ref());
    if let Some(subject) = wording::subject(finding) {
        primary["logicalLocations"] = json!([{"fullyQualifiedName": subject, "kind": "resource"}]);
    }

    let mut lines = vec![literal(&wording::statement(finding))];
    let mut related = Vec::new();
    for other in &finding.related {
        let Some(location) = other.site.location() else { continue };
        let Some(path) = location.file.in_repository() else { continue };
        let (id, text) = (related.len() + 1, literal(&other.message));
        // GitHub shows only the related places that the message links to.
        lines.push(format!(
            "see: [{}]({id})",
            text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
        ));
        let mut place = physical(path, Some(&location));
        place["id"] = id.into();
        place["message"] = json!({"text": text});
        related.push(place);
    }
    lines.extend(wording::advice(finding).map(|line| literal(&line)));

    let mut result = json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rule_index,
        "level": level(finding.severity),
        "message": {"text": lines.join("\n")},
        // Not `primaryLocationLineHash`, which GitHub's upload action computes itself.
        "partialFingerprints": {"kubectlPitfalls/v1": finding.fingerprint},
        "properties": {"upgrade": finding.upgrade == Upgrade::Causes},
    });
    result["locations"] = vec![primary].into();
    if !related.is_empty() {
        result["relatedLocations"] = related.into();
    }
    result
}

fn physical(path: &str, location: Option<&Location>) -> Value {
    let scheme = match path {
        _ if path.starts_with('/') => "file://",
        _ if std::path::Path::new(path).is_absolute() => "file:///",
        _ => "",
    };
    let uri = format!("{scheme}{}", utf8_percent_encode(path, NOT_IN_PATH));
    let region = match location.and_then(Location::region_in_work_tree) {
        Some((start, end)) => json!({
            "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column,
        }),
        // GitHub's upload action computes no fingerprint for a result with no line.
        None => json!({"startLine": 1}),
    };
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
}

/// What was not checked is about the run, and no alert on the code.
fn invocation(report: &Report, left_out: usize) -> Value {
    let notification = |level: &str, text: &str| json!({"level": level, "message": {"text": literal(text)}});
    let problems = report.problems.iter().map(|problem| {
        let mut notification = notification("error", &wording::problem(problem));
        let location = problem.location.as_ref();
        if let Some(path) = location.and_then(|location| location.file.in_repository()) {
            notification["locations"] = json!([physical(path, location)]);
        }
        notification
    });
    let skipped = report.skipped.iter().map(|skipped| {
        notification("warning", &format!("skipped {}: {}", skipped.input, skipped.description()))
    });
    let notices = wording::notices(report).into_iter().map(|notice| notification("note", notice));
    let cut = (left_out > 0).then(|| {
        let text =
            format!("GitHub takes {RESULT_LIMIT} results, so the {left_out} least severe were left out");
        notification("warning", &text)
    });
    json!({
        "executionSuccessful": report.problems.is_empty(),
        "toolExecutionNotifications": problems.chain(skipped).chain(notices).chain(cut).collect::<Vec<_>>(),
    })
}
