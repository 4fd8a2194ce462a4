//! The edits of the built-in rules, on their own examples.

use std::collections::BTreeMap;

use kubectl_pitfalls::rule::{Example, RuleSet};
use serde_json::Value;

use super::{fix, text};
use crate::support::Project;

fn flags(example: &Example) -> Vec<String> {
    let versions = [("kube-version", &example.kube_version), ("upgrade-to", &example.upgrade_to)];
    let versions =
        versions.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?)));
    ["a.yaml".to_owned()]
        .into_iter()
        .chain(versions)
        .chain(example.complete.then(|| "--complete".into()))
        .collect()
}

/// For each rule, how many findings are errors, at least warnings, and at least infos.
fn tally(report: &Value) -> BTreeMap<String, [usize; 3]> {
    let mut tally = BTreeMap::<String, [usize; 3]>::new();
    for finding in report["findings"].as_array().unwrap() {
        let level =
            ["error", "warning", "info"].iter().position(|name| finding["severity"] == *name).unwrap();
        let counts = tally.entry(finding["rule"].as_str().unwrap().to_owned()).or_default();
        counts[level..].iter_mut().for_each(|count| *count += 1);
    }
    tally
}

/// Whether the example has an edit that was made.
fn fixes(rule: &str, example: &Example) -> bool {
    let project = Project::new(&[("a.yaml", &example.to_manifest())]);
    let flags = flags(example);
    let all: Vec<&str> = flags.iter().map(String::as_str).collect();
    let own = [&all[..], &["--rule", rule]].concat();
    let summary = project.scan(&own).json()["summary"].clone();
    if summary["fixable"] == 0 && summary["fixableUnsafely"] == 0 {
        return false;
    }
    let before = tally(&project.scan(&all).json());
    let run = fix(&project, &[&own[..], &["--unsafe"]].concat());
    let after = tally(&project.scan(&all).json());
    let context = format!("{rule}: {:?}\n{}\n{}", example.name, run.stdout, text(&project, "a.yaml"));
    for (id, [errors, warnings, _]) in &after {
        let known = before.get(id).copied().unwrap_or_default();
        assert!(*errors <= known[0] && *warnings <= known[1], "{id} is new. {context}");
    }
    let is_fixed = after.get(rule) < before.get(rule);
    assert!(is_fixed || run.stdout.contains("it would cause"), "{context}");
    is_fixed
}

#[test]
fn each_edit_fixes_its_finding_and_brings_no_new_one() {
    let rules = RuleSet::load(&[]).unwrap();
    std::thread::scope(|scope| {
        for rule in rules.rules().iter().filter(|rule| rule.is_fixable()) {
            scope.spawn(|| {
                let firing = rule.examples().iter().filter(|example| example.fires());
                let fixed = firing.filter(|example| fixes(&rule.id, example)).count();
                assert!(fixed > 0, "no example shows the edit of {}", rule.id);
            });
        }
    });
}
