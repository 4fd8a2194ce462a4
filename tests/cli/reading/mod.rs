//! What `scan` makes of files, folders, charts and kustomizations.

mod cases;
mod documents;
mod helm;
mod helm_values;
mod kustomize;
mod placeholders;
mod stored_values;
mod walk;

use serde_json::Value;

use crate::support::Run;

const RULE: &str = "gitrepo-volume";

/// Its `gitRepo` is on line 11.
fn pod(name: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  containers:\n  - name: app\n    \
         image: app:1\n  volumes:\n  - name: src\n    gitRepo: {{repository: r}}\n"
    )
}

/// `file:line`, or the file alone.
fn place(entry: &Value) -> String {
    let file = entry["location"]["file"].as_str().unwrap();
    entry["location"]["line"].as_u64().map_or(file.to_owned(), |line| format!("{file}:{line}"))
}

fn places(run: &Run, rule: &str) -> Vec<String> {
    run.findings(rule).iter().map(place).collect()
}

/// `file:line: message`
fn problems(run: &Run) -> Vec<String> {
    let describe = |problem: &Value| format!("{}: {}", place(problem), problem["message"].as_str().unwrap());
    run.json()["problems"].as_array().unwrap().iter().map(describe).collect()
}

/// `source: reason`
fn skipped(run: &Run) -> Vec<String> {
    let describe = |entry: &Value| ["source", "reason"].map(|key| entry[key].as_str().unwrap()).join(": ");
    run.json()["skipped"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn assert_starts(lines: &[String], starts: &[&str]) {
    let fits =
        lines.len() == starts.len() && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start));
    assert!(fits, "{lines:#?} should start with {starts:#?}");
}
