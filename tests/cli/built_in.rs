//! What holds for every built-in rule.

use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::rule::{Example, Rule, RuleSet};
use kubectl_pitfalls::scan::{self, Settings};
use kubectl_pitfalls::source::files::read_text;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, repository};

#[test]
fn every_example_gives_the_findings_that_it_marks() {
    let run = Project::new(&[]).run(&["test"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    assert!(run.stdout.contains(&format!("{} passed, 0 failed", RuleSet::load(&[]).unwrap().rules().len())));
}

#[test]
fn every_rule_has_its_own_file_and_a_whole_note() {
    for rule in RuleSet::load(&[]).unwrap().rules() {
        let note = rule.note();
        assert_eq!(rule.path.to_string(), format!("rules/{}/{}.yaml", rule.topic, rule.id));
        assert!(
            [&note.title, &note.what, &note.why, &note.versions, &note.fix]
                .iter()
                .all(|part| !part.is_empty()),
            "{}",
            rule.id
        );
        assert!(note.url.as_ref().is_some_and(|url| url.starts_with("https://")), "{}", rule.id);
    }
}

#[test]
fn the_embedded_json_says_what_the_yaml_does() {
    let (quick, thorough) = (RuleSet::load(&[]).unwrap(), RuleSet::load_thoroughly(&[]).unwrap());
    let manual = |rule: &Rule| format!("{:?}", (&rule.summary, rule.note(), rule.examples()));
    for (quick, thorough) in quick.rules().iter().zip(thorough.rules()) {
        assert_eq!(manual(quick), manual(thorough), "put numbers and booleans that are text in quotes");
    }
}

#[test]
fn a_rule_that_is_compiled_on_demand_is_the_same_rule() {
    let (quick, thorough) = (RuleSet::load(&[]).unwrap(), RuleSet::load_thoroughly(&[]).unwrap());
    let facts = |rule: &Rule| {
        let program = &rule.program;
        let header =
            (program.target, &program.kinds, program.judges_fragments, program.needs_a_patch_version());
        format!("{:?}", (&rule.id, header, rule.severity(), rule.is_fixable(), program.uses().lookups.len()))
    };
    for (quick, thorough) in quick.rules().iter().zip(thorough.rules()) {
        assert_eq!(facts(quick), facts(thorough));
    }
}

#[test]
fn no_rule_id_is_in_the_source() {
    let rules = RuleSet::load(&[]).unwrap();
    let files = ignore::Walk::new(repository("src")).map(|entry| entry.unwrap().into_path());
    for path in files.filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(
            rules.rules().iter().map(|rule| &rule.id).find(|id| text.contains(*id)),
            None,
            "{}",
            path.display()
        );
    }
}

/// The value with one field, anywhere in it, removed, emptied or turned into a placeholder.
fn mutations(value: &Value) -> Vec<Value> {
    let mut all = match value {
        Value::Object(_) => vec![json!({})],
        Value::Array(_) => vec![json!([])],
        Value::String(_) => vec![json!(""), json!("${X}")],
        _ => vec![json!("${X}")],
    };
    let pointers: Vec<String> = match value {
        Value::Object(map) => {
            map.keys().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))).collect()
        }
        Value::Array(items) => (0..items.len().min(4)).map(|position| format!("/{position}")).collect(),
        _ => Vec::new(),
    };
    for pointer in pointers {
        for replacement in mutations(value.pointer(&pointer).unwrap()).into_iter().chain([Value::Null]) {
            let mut changed = value.clone();
            *changed.pointer_mut(&pointer).unwrap() = replacement;
            all.push(changed);
        }
    }
    all
}

fn failures_on_mutations(
    rule: &Rule,
    example: &Example,
    all: &RuleSet,
    kinds: &WorkloadKinds,
) -> Option<String> {
    let objects = read_text("example", example.to_manifest(), kinds).objects;
    let documents: Vec<Value> = objects
        .iter()
        .filter(|object| object.holder.is_none())
        .map(|object| object.node().to_json())
        .collect();
    if documents.len() > 8 || json!(documents).to_string().len() > 10_000 {
        return None;
    }
    let version = |text: &Option<String>| text.as_ref().map(|text| text.parse().unwrap());
    let settings = Settings {
        kube_version: version(&example.kube_version),
        upgrade_to: version(&example.upgrade_to),
        complete: example.complete,
        ..Settings::default()
    };
    let mut only = all.clone();
    only.retain(|other| other.id == rule.id);
    mutations(&json!(documents)).into_iter().find_map(|mutated| {
        let text: String =
            mutated.as_array().unwrap().iter().map(|document| format!("{document}\n")).collect();
        let input = read_text("mutated", &text, kinds);
        let problems = scan::run(&only, &input, &settings).problems;
        problems.get(input.problems.len()).map(|problem| format!("{}\n{text}", problem.message))
    })
}

#[test]
fn no_rule_fails_when_a_field_of_an_example_is_missing_or_unknown() {
    let (rules, kinds) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let failures: Vec<String> = (rules.rules().par_iter())
        .filter_map(|rule| {
            let mut firing = rule.examples().iter().filter(|example| example.fires());
            firing.find_map(|example| failures_on_mutations(rule, example, &rules, &kinds))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
