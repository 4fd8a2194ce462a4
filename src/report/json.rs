//! The whole report, for scripts. Fields are only ever added within one `version`.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::{cluster, preflight, stream, wording};
use crate::model::{Location, Manager, Object, Site, Version};
use crate::rule::{Credit, Rule, Severity};
use crate::scan::{ChangeSummary, Finding, Fix, Report, Upgrade};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{\"version\": 1,\n")?;
    for (key, value) in preflight::json_fields(report) {
        writeln!(out, "\"{key}\": {},", stream::to_json(&value)?)?;
    }
    out.write_all(b"\"findings\": ")?;
    stream::json_array(out, &report.findings, |finding| JsonFinding {
        preflight: report.preflight.as_ref().map(|_| preflight::json_of(finding)),
        ..JsonFinding::new(finding)
    })?;
    out.write_all(b",\n\"problems\": ")?;
    stream::json_array(out, &report.problems, |problem| {
        json!({
            "message": problem.message,
            "location": problem.location.clone().map(JsonLocation::new),
            "code": problem.reason,
            "namespace": problem.namespace,
        })
    })?;
    out.write_all(b",\n\"skipped\": ")?;
    stream::json_array(out, &report.skipped, |skipped| {
        json!({
            "source": skipped.input.to_string(),
            "reason": skipped.description(),
            "code": skipped.reason,
            "object": skipped.object,
            "namespace": skipped.namespace,
            "allowed": skipped.is_allowed,
        })
    })?;
    out.write_all(b",\n\"notices\": ")?;
    stream::json_array(out, &wording::notices(report), |notice| notice)?;
    if let Some(changes) = &report.changes {
        write!(out, ",\n\"changes\": {}", stream::to_json(&changes_of(changes))?)?;
    }
    writeln!(out, ",\n\"summary\": {}}}", stream::to_json(&summary(report))?)
}

fn changes_of(changes: &ChangeSummary) -> serde_json::Value {
    let objects =
        |all: &[Arc<Object>]| json!(Vec::from_iter(all.iter().map(|object| JsonObject::new(object))));
    json!({
        "since": changes.since,
        "added": objects(&changes.added),
        "removed": objects(&changes.removed),
        "changed": objects(&changes.changed),
        "restarts": objects(&changes.restarts),
        "notCompared": objects(&changes.not_compared),
    })
}

fn summary(report: &Report) -> serde_json::Value {
    let summary = &report.summary;
    let version = |version: Option<Version>| version.map(|version| version.to_string());
    let clusters = summary.clusters.iter().map(|cluster| {
        json!({
            "context": cluster.context,
            "kubeVersion": version(cluster.version),
            "namespace": cluster.namespaces.as_ref().map(|namespaces| namespaces.join(", ")),
            "uid": cluster.uid,
        })
    });
    json!({
        "files": summary.files,
        "objects": summary.objects,
        "workloads": summary.workloads,
        "roots": summary.roots,
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "infos": report.count(Severity::Info),
        "suppressed": summary.suppressed,
        "kubeVersion": version(summary.kube_version),
        "upgradeTo": version(summary.upgrade_to),
        "baselined": summary.baselined,
        "unchanged": summary.unchanged,
        "resolved": summary.resolved,
        "fixable": summary.fixable,
        "fixableUnsafely": summary.fixable_unsafely,
        "otherDocuments": summary.other_documents,
        "config": summary.config.as_ref().map(ToString::to_string),
        "rulesLacking": summary.rules_lacking,
        "clusters": clusters.collect::<Vec<_>>(),
        "namespaces": cluster::by_namespace(report),
    })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: &'a str,
    #[serde(flatten)]
    site: JsonSite<'a>,
    related: Vec<JsonRelated<'a>>,
    via: Vec<serde_json::Value>,
    note: JsonNote<'a>,
    fingerprint: &'a str,
    upgrade: bool,
    worse_after_upgrade: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<JsonObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    managed_by: Option<&'a Manager>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preflight: Option<serde_json::Value>,
    fix: Option<&'static str>,
}

impl<'a> JsonFinding<'a> {
    fn new(finding: &'a Finding) -> Self {
        let related = finding.related.iter();
        Self {
            rule: &finding.rule.id,
            severity: finding.severity,
            message: &finding.message,
            help: &finding.help,
            site: JsonSite::at(finding.site.as_ref(), finding.location()),
            related: related
                .map(|related| JsonRelated { message: &related.message, site: JsonSite::new(&related.site) })
                .collect(),
            via: finding
                .via()
                .iter()
                .map(|it| json!({"kind": it.kind, "name": it.name, "file": it.file.to_string()}))
                .collect(),
            note: JsonNote::new(&finding.rule),
            fingerprint: &finding.fingerprint,
            upgrade: finding.upgrade == Upgrade::Causes,
            worse_after_upgrade: finding.upgrade == Upgrade::Worsens,
            context: finding.context.as_deref(),
            owner: finding.owner().map(|owner| JsonObject::new(owner)),
            managed_by: finding.manager.as_deref(),
            status: finding
                .state
                .as_ref()
                .map(|state| json!({"state": state.name(), "message": state.to_string()})),
            preflight: None,
            fix: match &finding.fix {
                Some(Fix::Edit(edit)) => Some(if edit.risk.is_some() { "unsafe" } else { "safe" }),
                Some(Fix::Refused(_)) | None => None,
            },
        }
    }
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    message: &'a str,
    #[serde(flatten)]
    site: JsonSite<'a>,
}

#[derive(Serialize)]
struct JsonSite<'a> {
    object: Option<JsonObject<'a>>,
    container: Option<&'a str>,
    field: Option<String>,
    location: Option<JsonLocation>,
}

impl<'a> JsonSite<'a> {
    fn new(site: &'a Site) -> Self {
        Self::at(Some(site), site.location())
    }

    fn at(site: Option<&'a Site>, location: Option<Location>) -> Self {
        Self {
            object: site.and_then(|site| site.object.as_deref()).map(JsonObject::new),
            container: site.and_then(Site::container),
            field: site.and_then(Site::field),
            location: location.map(JsonLocation::new),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonObject<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: Option<&'a str>,
    name: &'a str,
}

impl<'a> JsonObject<'a> {
    fn new(object: &'a Object) -> Self {
        Self {
            api_version: &object.api_version,
            kind: &object.kind,
            namespace: object.namespace.as_deref(),
            name: &object.name,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonLocation {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<String>,
}

impl JsonLocation {
    fn new(location: Location) -> Self {
        let (start, end) = location.region().unzip();
        Self {
            file: location.file.to_string(),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            end_line: end.map(|end| end.line),
            end_column: end.map(|end| end.column),
            revision: location.file.revision().map(|revision| revision.commit.clone()),
        }
    }
}

#[derive(Serialize)]
pub struct JsonNote<'a> {
    title: &'a str,
    url: Option<&'a str>,
    credit: Option<Credit<'a>>,
}

impl<'a> JsonNote<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self {
            title: wording::note_title(rule),
            url: rule.note().url.as_deref(),
            credit: wording::credit(rule),
        }
    }
}
