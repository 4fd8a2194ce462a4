//! Rules about several objects, in a repository with kustomizations.

use crate::support::{Project, assert_has, have_programs, read};

#[test]
fn a_binding_is_not_blamed_for_a_namespace_that_kustomize_will_rewrite() {
    let rule = "rbac-binding-missing-subject";
    let project = Project::new(&[("base/all.yaml", &read(&format!("testdata/cases/{rule}.2.yaml")))]);
    let reported = || project.scan(&[".", "--no-render", "--rule", rule]).reported(rule);
    assert_eq!(reported(), ["bad-hard-coded"]);
    project.write("base/kustomization.yaml", "resources: [all.yaml]\n");
    assert!(reported().is_empty());
}

#[test]
fn all_does_not_call_a_file_ignored_that_a_root_was_built_from() {
    if !have_programs(&["kustomize"]) {
        return;
    }
    let project = Project::new(&[
        ("base/kustomization.yaml", "resources: [account.yaml]\n"),
        ("base/account.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n"),
        ("ci.yaml", "jobs: {}\n"),
    ]);
    assert_has(&project.run(&["scan", ".", "--all"]).stdout, "ignored: ci.yaml: no Kubernetes object\n");
}
