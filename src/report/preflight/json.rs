//! What `preflight` adds to the JSON of `scan`.

use serde_json::{Value, json};

use super::sentences::{blockers_of_step, passed, problems, skipped, unknown_because, unseen};
use crate::scan::{Finding, Report};

/// Empty for a scan.
pub fn json_fields(report: &Report) -> Vec<(&'static str, Value)> {
    let Some(preflight) = &report.preflight else { return Vec::new() };
    let steps = preflight.steps.iter();
    let steps =
        steps.map(|&step| json!({"version": step.to_string(), "blockers": blockers_of_step(report, step)}));
    vec![
        ("verdict", json!(report.readiness())),
        ("unknownBecause", unknown_because(report).into()),
        ("steps", steps.collect()),
        ("nodes", json!(preflight.nodes)),
        ("passed", passed(report).into()),
        ("notChecked", problems(report).chain(skipped(report, true)).chain(unseen(report)).collect()),
    ]
}

pub fn json_of(finding: &Finding) -> Value {
    let step = finding.step.map(|step| step.to_string());
    json!({"group": finding.preflight_group(), "blocker": finding.is_blocker(), "step": step})
}
