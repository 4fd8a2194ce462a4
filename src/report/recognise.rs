//! Tells a report of ours from other files, so that only a report is overwritten by the next.

use super::options::TOOL;

pub fn is_report(text: &str) -> bool {
    if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
        let is_gitlab =
            json.as_array().is_some_and(|issues| issues.iter().all(|it| it["check_name"].is_string()));
        return is_gitlab
            || json["findings"].is_array() && json["summary"].is_object()
            || json["runs"].is_array();
    }
    let is_line_of_short = |line: &str| {
        ["error[", "warning[", "info[", "problem: ", "skipped: ", "notice: "]
            .iter()
            .any(|tag| line.contains(tag))
    };
    let is_openreports = |object: &str| {
        object.trim_start_matches("---\n").starts_with("apiVersion: openreports.io/") && object.contains(TOOL)
    };
    let is_preflight =
        ["READY", "BLOCKED", "UNKNOWN"].iter().any(|it| text.trim_start_matches("## ").starts_with(it));
    text.starts_with("## kubectl pitfalls\n")
        || is_preflight && text.contains("Not checked\n")
        || text.starts_with("<?xml") && text.contains(&format!("<testsuites name=\"{TOOL}\""))
        || text.split("\n---\n").all(is_openreports)
        || text.lines().all(|line| line.starts_with("::") || is_line_of_short(line))
        || text.lines().any(|line| line.starts_with("Checked ") && line.contains(" object"))
}
