//! `explain`, `rules` and the rule reference.

use kubectl_pitfalls::report;
use kubectl_pitfalls::rule::RuleSet;

use super::project;
use crate::support::assert_fresh;

#[test]
fn a_note_stands_alone() {
    insta::assert_snapshot!(project(&[]).run(&["explain", "demo-delay", "--rules-dir", ".rules"]).stdout);
}

#[test]
fn a_rule_without_a_note_is_explained_by_its_summary() {
    let run = project(&[]).run(&["explain", "demo-flag", "--rules-dir", ".rules"]);
    assert_eq!(run.stdout, "error[demo-flag]: An object is flagged\n");
}

#[test]
fn every_built_in_note_fits_a_few_screens() {
    for rule in RuleSet::load(&[]).unwrap().rules() {
        let mut note = Vec::new();
        report::explain(rule, &report::Options::default(), &mut note).unwrap();
        let lines = String::from_utf8(note).unwrap().lines().count();
        assert!((10..150).contains(&lines), "{}: {lines} lines", rule.id);
    }
}

#[test]
fn both_lists_hold_every_rule() {
    let project = project(&[]);
    let list = project.run(&["rules", "-o", "json", "--rules-dir", ".rules"]).json();
    let list = list.as_array().unwrap();
    assert_eq!(list.len(), RuleSet::load(&[]).unwrap().rules().len() + 4);
    assert_eq!(project.run(&["rules", "--rules-dir", ".rules"]).stdout.lines().count(), list.len() + 1);

    let rule = list.iter().find(|rule| rule["id"] == "demo-delay").unwrap();
    assert_eq!(
        rule["note"],
        serde_json::json!({"title": "Probes tick", "url": "https://example.com/probes", "credit": {
            "author": "A test, 2025-01-01", "date": null, "heading": "Probes tick", "url": "https://example.com/probes",
        }})
    );
    assert!(rule["severity"] == "warning" && rule["fixable"] == false && rule["policy"].is_boolean());
}

#[test]
fn the_reference_is_fresh() {
    let rules = RuleSet::load(&[]).unwrap();
    assert_fresh("docs/rules.md", &report::reference(rules.rules()));
    assert_fresh("docs/field-notes.md", &report::field_notes_page(rules.rules()));
}
