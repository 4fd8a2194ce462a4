//! A note keeps the field note that it credits apart from upstream, in every format.

use kubectl_pitfalls::disk::WorkingFolder;
use kubectl_pitfalls::report;
use kubectl_pitfalls::rule::RuleSet;
use serde_json::json;

use crate::support::{Project, assert_has, assert_has_all};

const AUTHOR_PAGE: &str = "https://zenn.dev/toversus";
const UPSTREAM: &str = "https://example.com/issue";
const HEADING: &str = "名前空間を作ったあとで誰も気付かないうちに起きてしまう困った問題について";

fn project(entry: &str) -> Project {
    let rule = format!(
        "id: demo\nsummary: A namespace\nseverity: warning\ntarget: object\nwhen: 'true'\nat: object.kind\n\
         message: it exists\nhelp: remove it\nnote:\n  title: Own subject\n  url: {UPSTREAM}\n  \
         sources: [{UPSTREAM}]\n  fieldNotes:\n    - {{heading: {HEADING}, date: 2025-01-02{entry}}}\n    \
         - {{heading: An article, url: 'https://example.com/article'}}\n"
    );
    Project::new(&[
        (".pitfalls.yaml", "ruleDirs: [.rules]"),
        (".rules/demo.yaml", &rule),
        ("a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n"),
    ])
}

#[test]
fn a_finding_has_the_credit_one_link_to_the_author_and_the_command() {
    let lines = |citation: &str| {
        format!("  note: {citation}\n        {AUTHOR_PAGE}\n        kubectl pitfalls explain demo\n\n")
    };
    let scan = |entry| project(entry).run(&["scan", "a.yaml"]).stdout;
    assert_has(&scan(""), &lines(&format!("\"{HEADING}\" (Tsubasa Nagasawa, 2025-01-02)")));
    assert_has(
        &scan(", otherSubject: true"),
        &lines("Own subject (from a note by Tsubasa Nagasawa, 2025-01-02)"),
    );
}

#[test]
fn every_format_for_programs_has_both_links() {
    let project = project("");
    for format in ["sarif", "github", "gitlab", "junit", "markdown", "openreports"] {
        let report = project.run(&["scan", "a.yaml", "-o", format]).stdout;
        assert_has_all(&report, &[HEADING, "Tsubasa Nagasawa", "2025-01-02", AUTHOR_PAGE, UPSTREAM]);
    }
}

#[test]
fn json_has_the_credit_or_null() {
    let project = project("");
    let credit =
        json!({"author": "Tsubasa Nagasawa", "date": "2025-01-02", "heading": HEADING, "url": AUTHOR_PAGE});
    let note = json!({"title": "Own subject", "url": UPSTREAM, "credit": credit});
    assert_eq!(project.scan(&["a.yaml"]).findings("demo")[0]["note"], note);

    let list = project.run(&["rules", "-o", "json"]).json();
    let note_of = |id: &str| &list.as_array().unwrap().iter().find(|rule| rule["id"] == id).unwrap()["note"];
    assert_eq!(note_of("demo"), &note);
    assert_eq!(note_of("env-duplicate").get("credit"), Some(&json!(null)));
    assert_eq!(
        note_of("dns-ndots-default")["credit"].get("date"),
        Some(&json!(null)),
        "an article has no date"
    );
}

#[test]
fn explain_has_every_entry_and_then_upstream() {
    let note = project(", otherSubject: true").run(&["explain", "demo"]).stdout;
    let expected = format!(
        "Read more: Own subject
  Field note: \"{HEADING}\" (Tsubasa Nagasawa, 2025-01-02)
              {AUTHOR_PAGE} (the scrap \"Kubernetes - 2025\")
  Field note: \"An article\" (Tsubasa Nagasawa)
              https://example.com/article
  Upstream:   {UPSTREAM}
"
    );
    assert!(note.ends_with(&expected), "{note}");
}

#[test]
fn a_japanese_heading_wraps_within_the_terminal() {
    let project = project("");
    let rules = RuleSet::load(&[WorkingFolder::new(&project.path("")).input(".rules")]).unwrap();
    for width in 44..100 {
        let mut note = Vec::new();
        report::explain(
            rules.get("demo").unwrap(),
            &report::Options { width, ..Default::default() },
            &mut note,
        )
        .unwrap();
        let note = String::from_utf8(note).unwrap();
        assert!(note.lines().all(|line| textwrap::core::display_width(line) <= width), "{width}:\n{note}");
        assert_has(&note.split_whitespace().collect::<String>(), HEADING);
    }
}

#[test]
fn no_built_in_rule_mixes_the_field_notes_with_upstream() {
    for rule in RuleSet::load(&[]).unwrap().rules() {
        let note = rule.note();
        assert!(note.credit.is_none(), "{}: write `fieldNotes`", rule.id);
        assert!(!note.url.iter().chain(&note.sources).any(|url| url.starts_with(AUTHOR_PAGE)), "{}", rule.id);
        assert!(note.field_notes.iter().all(|entry| entry.link().starts_with(AUTHOR_PAGE)), "{}", rule.id);
    }
}
