//! `openreports.io/v1alpha1` objects: a Report for each namespace, and a ClusterReport for all else.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::TOOL;
use super::{Options, escape, stream, wording};
use crate::rule::Severity;
use crate::scan::{Finding, Report, Upgrade};

/// `kubectl apply` copies an object into an annotation, which may hold 256 KiB.
const OBJECT_LIMIT: usize = 200_000;

struct Entry {
    outcome: &'static str,
    /// JSON is YAML too, and its quotes keep kubectl from reading a name such as `no` as a boolean.
    json: String,
}

impl Entry {
    fn new(outcome: &'static str, mut result: Value) -> io::Result<Self> {
        result["result"] = outcome.into();
        Ok(Self { outcome, json: stream::to_json(&result)? })
    }

    fn unchecked(outcome: &'static str, rule: &str, message: &str) -> io::Result<Self> {
        Self::new(outcome, json!({"policy": TOOL, "rule": rule, "message": sentence(message)}))
    }
}

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut scopes = BTreeMap::<Option<&str>, Vec<Entry>>::new();
    let problems = report
        .problems
        .iter()
        .map(|problem| Entry::unchecked("error", "problem", &wording::problem(problem)));
    let skipped = report.skipped.iter().map(|skipped| {
        Entry::unchecked("skip", "skipped", &format!("{}: {}", skipped.input, skipped.description()))
    });
    let notices =
        wording::notices(report).into_iter().map(|notice| Entry::unchecked("skip", "notice", notice));
    for entry in problems.chain(skipped).chain(notices) {
        scopes.entry(None).or_default().push(entry?);
    }
    let entries: Vec<_> =
        report.findings.par_iter().with_min_len(256).map(|finding| entry(finding, options)).collect();
    for (finding, entry) in report.findings.iter().zip(entries) {
        let namespace = finding.object().and_then(|object| object.namespace.as_deref());
        scopes.entry(namespace.filter(|name| can_hold_a_report(name))).or_default().push(entry?);
    }
    if scopes.is_empty() {
        return object(out, None, 1, &[]);
    }
    for (namespace, entries) in &scopes {
        let mut size = 0;
        let parts = entries.chunk_by(|entry, next| {
            size += entry.json.len();
            let fits = size + next.json.len() <= OBJECT_LIMIT;
            size *= usize::from(fits);
            fits
        });
        parts.zip(1..).try_for_each(|(part, number)| object(out, *namespace, number, part))?;
    }
    Ok(())
}

/// A manifest's namespace may be a placeholder such as `${NAMESPACE}`.
fn can_hold_a_report(namespace: &str) -> bool {
    namespace.len() <= 63
        && namespace.trim_matches('-') == namespace
        && namespace.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn object(out: &mut dyn Write, namespace: Option<&str>, number: usize, entries: &[Entry]) -> io::Result<()> {
    let kind = if namespace.is_some() { "Report" } else { "ClusterReport" };
    let suffix = if number > 1 { format!("-{number}") } else { String::new() };
    writeln!(
        out,
        "---\napiVersion: openreports.io/v1alpha1\nkind: {kind}\nmetadata:\n  name: {TOOL}{suffix}"
    )?;
    if let Some(namespace) = namespace {
        writeln!(out, "  namespace: \"{namespace}\"")?;
    }
    writeln!(out, "  labels:\n    app.kubernetes.io/managed-by: {TOOL}\nsource: {TOOL}\nsummary:")?;
    for outcome in ["pass", "fail", "warn", "error", "skip"] {
        writeln!(out, "  {outcome}: {}", entries.iter().filter(|entry| entry.outcome == outcome).count())?;
    }
    writeln!(out, "results:{}", if entries.is_empty() { " []" } else { "" })?;
    entries.iter().try_for_each(|entry| writeln!(out, "  - {}", entry.json))
}

fn entry(finding: &Finding, options: &Options) -> io::Result<Entry> {
    let fails = options.counts_as_failure(finding);
    let site = finding.site.as_ref();
    let resource = finding.object().map(|object| {
        strings([
            ("apiVersion", Some(object.api_version.clone())),
            ("kind", Some(object.kind.clone())),
            ("namespace", object.namespace.clone()),
            ("name", Some(object.name.clone())),
            ("uid", object.uid().map(str::to_owned)),
            ("fieldPath", site.and_then(|site| site.field())),
        ])
    });
    let credit = wording::credit(&finding.rule);
    let properties = strings([
        ("help", Some(finding.help.clone())),
        ("owner", wording::managed(finding)),
        ("note", finding.rule.note().url.clone()),
        ("credit", credit.map(|credit| credit.to_string())),
        ("creditUrl", credit.and_then(|credit| credit.url).map(str::to_owned)),
        ("container", site.and_then(|site| site.container()).map(str::to_owned)),
        ("location", wording::location(finding).map(|location| wording::place(&location))),
        ("context", finding.context.as_deref().map(str::to_owned)),
        ("upgrade", (finding.upgrade == Upgrade::Causes).then(|| "true".to_owned())),
        ("fingerprint", Some(finding.fingerprint.clone())),
    ]);
    let result = json!({
        "policy": finding.rule.id,
        "category": finding.rule.topic,
        "message": sentence(&finding.message),
        "severity": match finding.severity {
            Severity::Error => "high",
            Severity::Warning => "medium",
            Severity::Info => "info",
        },
        "scored": fails,
        "resources": resource.as_slice(),
        "properties": properties,
    });
    Entry::new(if fails { "fail" } else { "warn" }, result)
}

fn strings<const N: usize>(fields: [(&str, Option<String>); N]) -> Value {
    fields
        .into_iter()
        .filter_map(|(key, value)| Some((key, value.filter(|value| !value.is_empty())?)))
        .collect()
}

fn sentence(text: &str) -> String {
    escape::plain(&escape::clip(text, 4096)).into_owned()
}
