//! Input that could not be judged.

use super::fixtures::*;
use crate::support::pods::{deployment, with_git_repo};
use crate::support::{Project, assert_has, have_programs};

fn helm_release(name: &str) -> String {
    format!(
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}, namespace: apps}}\nspec: {{}}\n"
    )
}

#[test]
fn only_a_new_gap_fails() {
    let project = Project::new(&[("a.yaml", &deployment("a", "")), ("releases.yaml", &helm_release("db"))]);
    assert_eq!(project.scan(&["."]).code, 2);
    assert_eq!(write(&project, &["."]).code, 0);
    let run = check(&project, &["."]);
    assert_eq!((run.code, run.lines("skipped", "source").lines().count()), (0, 1));
    assert_eq!(check(&project, &[".", "--strict"]).code, 2);

    project.write("releases.yaml", helm_release("db") + &helm_release("cache"));
    assert_eq!(check(&project, &["."]).code, 2);
    project.write("releases.yaml", helm_release("db"));
    project.write("b.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n");
    let run = check(&project, &["."]);
    assert!(run.code == 2 && run.problems().contains("b.yaml") && !run.problems().contains("releases.yaml"));
}

#[test]
fn a_gap_that_was_closed_is_resolved_and_cannot_come_back() {
    let project = Project::new(&[("a.yaml", &deployment("a", "")), ("releases.yaml", &helm_release("db"))]);
    write(&project, &["."]);
    write(&project, &["a.yaml"]);
    assert_has(&project.read(FILE), "HelmRelease/db");

    std::fs::remove_file(project.path("releases.yaml")).unwrap();
    assert_eq!(check(&project, &["."]).count("resolved"), 1);
    write(&project, &["."]);
    project.write("releases.yaml", helm_release("db"));
    assert_eq!(check(&project, &["."]).code, 2);
}

#[test]
fn a_chart_that_is_no_longer_rendered_keeps_its_entries_and_is_a_new_gap() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = baselined(&[
        ("a.yaml", &deployment("a", "")),
        ("web/Chart.yaml", CHART),
        ("web/templates/a.yaml", &with_git_repo("shop")),
    ]);
    project.write("web/templates/b.yaml", "{{ required \"set a host\" .Values.host }}");
    let run = project.scan(&["."]);
    assert_eq!((run.code, run.count("resolved")), (2, 0));
    assert_eq!(write(&project, &["."]).code, 0);
    assert_eq!(stored(&project, "object"), ["Deployment/shop"]);
}

#[test]
fn a_problem_is_never_accepted() {
    let project = Project::new(&[("a.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n")]);
    assert_eq!([write(&project, &["."]).code, check(&project, &["."]).code], [2, 2]);
}

#[test]
fn an_empty_stream_neither_erases_its_entries_nor_is_accepted() {
    let project = Project::new(&[("a.yaml", &deployment("a", ""))]);
    let args = ["a.yaml", "--stdin-name", "prod"];
    pipe(&project, &with_git_repo("shop"), "--write-baseline", &args);
    let before = project.read(FILE);
    assert_eq!(pipe(&project, "", "--write-baseline", &args).code, 2);
    assert_eq!(project.read(FILE), before);
}
