//! No edit brings a new error or warning, and edits settle.

use super::{HEAD, fix, marking, project, rule, text};
use crate::support::Project;

fn thing(name: &str, spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

fn add_rule(project: &Project, id: &str, severity: &str, when: &str, rest: &str) {
    project.write(&format!("rules/{id}.yaml"), rule(id, severity, when, rest));
}

#[test]
fn only_the_edit_that_causes_a_finding_is_withdrawn_whichever_rules_are_selected() {
    for (flag, config) in [("--all", ""), ("--skip-rule=breaks", ""), ("--all", "rules: {breaks: off}")] {
        let project = marking(format!("{}---\n{}", thing("a", "frail: 1, x: 1"), thing("b", "x: 1")));
        project.write(".pitfalls.yaml", format!("ruleDirs: [rules]\n{config}\n"));
        add_rule(&project, "breaks", "warning", "has(object.spec.frail) && has(object.spec.done)", "");
        add_rule(&project, "with-x", "info", "has(object.spec.x)", "fix: [{remove: object.spec.x}]");
        let run = fix(&project, &["a.yaml", flag]);
        assert_eq!(
            text(&project, "a.yaml"),
            format!("{}---\n{}", thing("a", "frail: 1"), thing("b", "done: true"))
        );
        assert!(run.stdout.contains("it would cause warning[breaks] in Thing a"), "{}", run.stdout);
    }
}

#[test]
fn an_info_is_a_regression_only_where_the_config_raises_it() {
    for (config, spec) in [("", "x: 1, done: true"), ("rules: {noted: error}", "x: 1")] {
        let project = marking(thing("a", "x: 1"));
        project.write(".pitfalls.yaml", format!("ruleDirs: [rules]\n{config}\n"));
        add_rule(&project, "noted", "info", "has(object.spec.done)", "");
        fix(&project, &["a.yaml", "--rule", "own"]);
        assert_eq!(text(&project, "a.yaml"), thing("a", spec));
    }
}

#[test]
fn a_regression_in_an_object_in_another_file_is_traced() {
    let project = marking("");
    let when = "named('example.com/Thing', object.spec.?needs.orValue('')).exists(it, has(it.spec.done))";
    add_rule(&project, "breaks", "error", when, "");
    for number in 0..40 {
        let needs = if number % 13 == 0 { format!("needs: t{}", number + 1) } else { "x: 1".to_owned() };
        project.write(&format!("k8s/{number}.yaml"), thing(&format!("t{number}"), &needs));
    }
    fix(&project, &["k8s"]);
    let left: Vec<_> =
        (0..40).filter(|number| !text(&project, &format!("k8s/{number}.yaml")).contains("done")).collect();
    assert_eq!(left, [1, 14, 27]);
}

#[test]
fn a_new_warning_may_pass_only_if_its_own_edit_fixes_it() {
    for (spec, fixed) in [("x: 1", "x: 1, done: true, fixed: 1"), ("frail: 1", "frail: 1")] {
        let project = marking(thing("a", spec));
        let own_fix = "fix: [{set: object.spec.fixed, value: '1'}]";
        add_rule(&project, "follows", "warning", "has(object.spec.done) && !has(object.spec.fixed)", own_fix);
        add_rule(&project, "breaks", "error", "has(object.spec.frail) && has(object.spec.fixed)", "");
        fix(&project, &["a.yaml"]);
        assert_eq!(text(&project, "a.yaml"), thing("a", fixed));
    }
}

#[test]
fn an_edit_that_a_later_one_makes_safe_is_made_in_the_same_run() {
    let project = marking(thing("a", "x: 1, frail: 1, z: 1"));
    add_rule(&project, "breaks", "error", "has(object.spec.frail) && has(object.spec.done)", "");
    add_rule(&project, "first", "info", "has(object.spec.x)", "fix: [{remove: object.spec.x}]");
    let when = "!has(object.spec.x) && has(object.spec.frail)";
    add_rule(&project, "second", "info", when, "fix: [{remove: object.spec.frail}]");
    fix(&project, &["a.yaml"]);
    assert_eq!(text(&project, "a.yaml"), thing("a", "z: 1, done: true"));
}

#[test]
fn an_edit_that_never_settles_leaves_no_trace() {
    let project = project("true", "append: object.spec.l, value: '1'", thing("a", "l: [1], x: 1"));
    add_rule(&project, "with-x", "info", "has(object.spec.x)", "fix: [{remove: object.spec.x}]");
    assert!(fix(&project, &["a.yaml"]).stdout.contains("stays or comes back"));
    assert_eq!(text(&project, "a.yaml"), thing("a", "l: [1]"));
}

#[test]
fn text_that_would_change_more_than_its_field_is_refused() {
    let content = format!("{HEAD}spec: {{a: old}}\n");
    let project = project("object.spec.a == 'old'", "replace: object.spec.a, text: 'new, b: 1'", &content);
    assert!(fix(&project, &["a.yaml"]).stdout.contains("would not be read as intended"));
    assert_eq!(text(&project, "a.yaml"), content);
}

#[test]
fn a_dropped_document_comes_back_only_if_it_is_sound() {
    let (a, b) = (thing("a", "done: true"), thing("b", "done: true"));
    let project = marking(format!("{a}...\n{b}...\n{}", thing("c", "frail: 1")));
    project.write("b.yaml", format!("{a}...\n{HEAD}spec: [\n"));
    add_rule(&project, "breaks", "error", "has(object.spec.frail)", "");
    let run = fix(&project, &["a.yaml", "b.yaml", "--unsafe"]);
    assert_eq!(text(&project, "a.yaml"), format!("{a}...\n---\n{b}...\n{}", thing("c", "frail: 1")));
    assert!(!text(&project, "b.yaml").contains("---"));
    assert!(
        run.stdout.contains("error[breaks] in Thing c") && run.stdout.contains("cannot be read"),
        "{}",
        run.stdout
    );
}

#[test]
fn dropped_text_that_is_no_object_stays_dropped() {
    // As a document of its own it would make kubectl refuse the file.
    let content = format!("{HEAD}...\nnotes: none\n");
    let project = Project::new(&[("a.yaml", &content)]);
    let run = fix(&project, &["a.yaml", "--unsafe"]);
    assert_eq!(text(&project, "a.yaml"), content);
    assert!(run.stdout.contains("cannot be read as an object"), "{}", run.stdout);
}

#[test]
fn built_in_edits_spare_short_names_and_link_variables_and_set_ndots_once() {
    let pod = |value: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n  - name: app\n    \
             image: example.com/app:1-alpine\n    env: [{{name: URL, value: '{value}'}}]\n"
        )
    };
    let project = Project::new(&[
        ("short.yaml", &pod("https://kubernetes.default.svc")),
        ("link.yaml", &pod("$(REDIS_SERVICE_HOST)")),
        ("external.yaml", &pod("https://api.stripe.com")),
    ]);
    fix(&project, &[".", "--unsafe"]);
    assert!(!text(&project, "short.yaml").contains("ndots"));
    assert!(!text(&project, "link.yaml").contains("enableServiceLinks"));
    assert_eq!(text(&project, "external.yaml").matches("ndots").count(), 1);
}
