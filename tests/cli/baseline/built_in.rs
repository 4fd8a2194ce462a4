//! What each built-in rule objects to. If this fails for a new rule, give it an `objectsTo`.

use kubectl_pitfalls::disk::WorkingFolder;
use kubectl_pitfalls::gate::baseline::{Baseline, Scan};
use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::rule::{Example, RuleSet, Target};
use kubectl_pitfalls::scan::{self, Settings};
use kubectl_pitfalls::source::files::read_text;
use serde_json::{Value, json};

use crate::support::Project;
use crate::support::objects::manifest;

/// Reverses the lists whose order means nothing, gives images another tag, and adds fields that no rule minds.
fn edit_around(key: &str, value: &mut Value) {
    match value {
        Value::String(image) if ["image", "reference"].contains(&key) => {
            let has_version_tag = image.contains(':') && image.ends_with(|c: char| c.is_ascii_digit());
            image.push_str(if has_version_tag { "-r9" } else { "" });
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| edit_around(key, item));
            if !["args", "command", "options"].contains(&key) {
                items.reverse();
            }
        }
        Value::Object(map) => {
            map.iter_mut().for_each(|(key, value)| edit_around(key, value));
            *map = std::mem::take(map).into_iter().rev().collect();
            if key == "containers" || key == "initContainers" {
                map.insert("workingDir".to_owned(), json!("/srv"));
            } else if map.contains_key("containers") {
                map.insert("subdomain".to_owned(), json!("edited"));
            } else if key == "metadata" {
                map.insert("generation".to_owned(), json!(2));
            }
        }
        _ => {}
    }
}

/// None if the edit changed which findings there are, and so was not unrelated after all.
fn new_findings(rules: &RuleSet, example: &Example, kinds: &WorkloadKinds) -> Option<Vec<String>> {
    let version = |text: &Option<String>| text.as_ref().map(|text| text.parse().unwrap());
    let (kube_version, upgrade_to) = (version(&example.kube_version), version(&example.upgrade_to));
    let flags = Settings { kube_version, upgrade_to, complete: example.complete, ..Settings::default() };
    let objects = read_text("a.yaml", example.to_manifest(), kinds).objects;
    let own = objects.iter().filter(|object| object.holder.is_none());
    let mut documents: Vec<Value> = own.map(|object| object.node().to_json()).collect();
    let run =
        |documents: &[Value]| scan::run(rules, &read_text("a.yaml", manifest(documents), kinds), &flags);
    let before = run(&documents);
    documents.iter_mut().for_each(|document| edit_around("", document));
    documents.reverse();
    let mut after = run(&documents);
    let severities = |report: &scan::Report| {
        let mut severities = Vec::from_iter(report.findings.iter().map(|finding| finding.severity));
        severities.sort();
        severities
    };
    if before.findings.is_empty() || severities(&before) != severities(&after) {
        return None;
    }

    let project = Project::new(&[]);
    let path = WorkingFolder::new(&project.path("")).input("known.json");
    let scan = Scan { rules, flags, files: None, has_selector: false };
    Baseline::read_or_start(&path).unwrap().update(&scan, &before).unwrap();
    Baseline::read(&path).unwrap().apply(&scan, &mut after);
    Some(after.findings.iter().map(|finding| format!("{}: {}", finding.rule.id, finding.message)).collect())
}

#[test]
fn no_example_gives_a_new_finding_after_unrelated_edits() {
    let (all, kinds) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let mut results = Vec::new();
    // Rules about the source text have nothing to report on a document that is written anew.
    for rule in all.rules().iter().filter(|rule| rule.program.target != Target::Source) {
        let mut only = all.clone();
        only.retain(|other| other.id == rule.id);
        let firing = rule.examples().iter().filter(|example| example.fires());
        results.extend(firing.filter_map(|example| new_findings(&only, example, &kinds)));
    }
    assert!(results.len() > 200, "only {} examples were compared", results.len());
    assert_eq!(results.concat(), [""; 0]);
}
