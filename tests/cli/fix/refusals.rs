//! What `fix` leaves alone, and what it says about it.

use super::{HEAD, fix, marking, project, rule, text};
use crate::support::{Project, Run};

#[track_caller]
fn assert_refused(project: &Project, path: &str, reason: &str) {
    let before = text(project, "a.yaml");
    let summary = project.scan(&[path, "--rule", "own"]).json()["summary"].clone();
    let run = fix(project, &[path, "--rule", "own"]);
    assert!(run.stdout.contains(reason), "{}", run.stdout);
    assert_eq!(text(project, "a.yaml"), before);
    assert_eq!(summary["fixable"], 0);
}

#[test]
fn shared_nodes() {
    for body in [
        "spec: &s {x: 1}\nother: *s\n",
        "other: &s {x: 1}\nspec: *s\n",
        "other: &o {spec: {x: 1}}\n<<: *o\n",
        "spec: &s {x: 1}\nother: {<<: *s}\n",
        "spec: {done: &n null}\nother: *n\n",
    ] {
        assert_refused(&marking(format!("{HEAD}{body}")), "a.yaml", "shared through an alias");
    }
    let holds_an_anchor = format!("{HEAD}spec: {{a: {{b: &b 1}}, x: *b}}\n");
    let project = project("has(object.spec.a)", "remove: object.spec.a", holds_an_anchor);
    assert_refused(&project, "a.yaml", "shared through an alias");
}

#[test]
fn placeholders_templates_and_encrypted_files() {
    let content = format!("{HEAD}spec:\n  a: old/${{TAG}}\n");
    let replacing = project("object.spec.a.startsWith('old')", "replace: object.spec.a, text: new", content);
    assert_refused(&replacing, "a.yaml", "placeholder");
    let template =
        format!("{HEAD}spec: {{x: 1}}\n---\n{HEAD}{{{{- if .Values.x }}}}\nspec: {{}}\n{{{{- end }}}}\n");
    assert_refused(&marking(template), ".", "template");
    assert_refused(&marking(format!("{HEAD}spec: {{x: 1}}\nsops: {{mac: m}}\n")), "a.yaml", "SOPS");
}

#[test]
fn a_chart_is_never_edited() {
    let (project, template) = (marking(""), format!("{HEAD}spec: {{x: 1}}\n"));
    project.write("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    project.write("web/templates/a.yaml", &template);
    for path in [".", "web", "web/templates/a.yaml"] {
        // Without helm the chart is skipped, or a problem.
        let run = project.run(&["fix", path]);
        assert!(format!("{}{}", run.stdout, run.stderr).contains("web"), "{}", run.stdout);
        assert_eq!(text(&project, "web/templates/a.yaml"), template);
    }
}

#[test]
fn problems_exit_2_and_the_rest_is_still_fixed() {
    let project = marking(format!("{HEAD}spec: [\n---\n{HEAD}spec: {{x: 1}}\n"));
    let run = Run::of(project.command().args(["fix", "a.yaml", "missing.yaml", "-"]).write_stdin(HEAD));
    assert_eq!(run.code, 2);
    for part in ["a.yaml:", "missing.yaml", "standard input"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
    assert_eq!(text(&project, "a.yaml"), format!("{HEAD}spec: [\n---\n{HEAD}spec: {{x: 1, done: true}}\n"));
    assert_eq!(project.run(&["fix"]).code, 2);
    assert_eq!(project.run(&["fix", "a.yaml", "--rule", "onw"]).code, 2);
}

#[test]
fn a_risk_needs_unsafe_and_is_named() {
    let before = format!("{HEAD}spec: {{x: 1}}\n");
    let project = project("has(object.spec.x)", "remove: object.spec.x, risk: the thing may miss x", &before);
    let summary = project.scan(&["a.yaml"]).json()["summary"].clone();
    assert_eq!((&summary["fixable"], &summary["fixableUnsafely"]), (&0.into(), &1.into()));
    assert!(fix(&project, &["a.yaml"]).stdout.contains("--unsafe"));
    assert_eq!(text(&project, "a.yaml"), before);
    assert!(fix(&project, &["a.yaml", "--unsafe"]).stdout.contains("the thing may miss x"));
    assert_eq!(text(&project, "a.yaml"), format!("{HEAD}spec: {{}}\n"));
}

#[test]
fn exceptions_the_config_and_the_selection_are_honoured() {
    let plain = format!("{HEAD}spec: {{x: 1}}\n");
    let annotated = plain.replace("name: a", "name: a, annotations: {kubectl-pitfalls/ignore: own}");
    for (content, config, flag) in [
        (format!("# pitfalls: ignore own -- known\n{plain}"), "", "--all"),
        (annotated, "", "--all"),
        (plain.clone(), "ignore: [{rule: own, path: a.yaml, reason: known}]", "--all"),
        (plain.clone(), "rules: {own: off}", "--all"),
        (plain.clone(), "exclude: [a.yaml]", "--discovered"),
        (plain.clone(), "", "--skip-rule=own"),
        (plain.clone(), "", "--rule=gitrepo-volume"),
    ] {
        let project = marking(&content);
        project.write(".pitfalls.yaml", format!("ruleDirs: [rules]\n{config}\n"));
        fix(&project, &["a.yaml", flag]);
        assert_eq!(text(&project, "a.yaml"), content, "{config} {flag}");
    }
}

#[test]
fn the_versions_reach_the_rules() {
    let project = marking(format!("{HEAD}spec: {{x: 1}}\n"));
    let when = "kubeVersion.below('1.30') && upgradeTo.known() && complete('Service') && has(object.spec.x)";
    project.write("rules/own.yaml", rule("own", "info", when, "fix: [{remove: object.spec.x}]"));
    let flags = ["fix", "--diff", "a.yaml", "--kube-version=1.29", "--upgrade-to=1.30", "--complete"];
    assert_eq!(project.run(&flags).code, 1);
    assert_eq!(project.run(&flags[..5]).code, 0);
}

#[test]
fn a_removal_does_not_hand_an_ignore_comment_on() {
    let content = format!("{HEAD}spec:\n  a: 1 # pitfalls: ignore gitrepo-volume -- known\n  x: 1\n");
    assert_refused(
        &project("has(object.spec.a)", "remove: object.spec.a", content),
        "a.yaml",
        "ignore comment",
    );
}

#[test]
fn a_secret_s_value_is_not_overwritten_with_its_mask() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {k: hunter2}\n";
    let project = project("true", "replace: object.stringData.k, value: object.stringData.k.trim()", secret);
    assert_refused(&project, "a.yaml", "Secret");
}

#[test]
fn an_object_that_lost_its_separator_keeps_its_fields() {
    let content = format!("{HEAD}spec: {{x: 1}}\n{}spec: {{x: 1}}\n", HEAD.replace(": a}", ": b}"));
    let project = Project::new(&[("a.yaml", &content)]);
    fix(&project, &["a.yaml", "--unsafe"]);
    assert_eq!(text(&project, "a.yaml"), content);
}

#[test]
fn a_patch_is_still_a_patch_after_its_first_edit() {
    let patch = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, labels: {v: 1}}\n\
                 spec: {containers: [{name: app, image: example.com/app:1}]}\n";
    let kustomization = "patches: [{path: ../patches/a.yaml}]\n";
    let project = Project::new(&[("patches/a.yaml", patch), ("prod/kustomization.yaml", kustomization)]);
    fix(&project, &[".", "--unsafe", "--no-render"]);
    assert_eq!(text(&project, "patches/a.yaml"), patch.replace("v: 1", "v: \"1\""));
}
