//! Baselines that the first release wrote.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::pods::{CAP, GIT_REPO, deployment, git_repos};
use crate::support::{Project, read};

fn project(manifest: &str, entries: Value) -> Project {
    Project::new(&[("a.yaml", manifest), (FILE, &json!({"version": 1, "known": entries}).to_string())])
}

fn on_shop(rule: &str, field: &str) -> Value {
    json!({"file": "a.yaml", "object": "Deployment/shop", "rule": rule, "field": format!("spec.template.spec{field}")})
}

#[test]
fn its_entries_cover_any_severity_and_value_until_they_are_written_again() {
    let binding = json!({
        "file": "a.yaml", "object": "ClusterRoleBinding/public", "rule": ANONYMOUS,
        "field": "subjects[system:unauthenticated].name",
    });
    let entries = json!([on_shop(PROBE, ".containers[app].readinessProbe.initialDelaySeconds"), binding]);
    let manifest = |period, role| format!("{}---\n{}", probe(period), anonymous_binding(role));
    let project = project(&manifest(300, "cluster-admin"), entries);
    let run = check(&project, &["a.yaml"]);
    assert_eq!((run.code, run.count("baselined")), (0, 2));

    project.write("a.yaml", manifest(10, "view"));
    write(&project, &["a.yaml"]);
    assert_eq!(stored(&project, "severity"), ["warning", "info"]);
    project.write("a.yaml", manifest(300, "cluster-admin"));
    assert_eq!(check(&project, &["a.yaml"]).count("warnings"), 2);
}

#[test]
fn its_entries_cover_another_field_only_if_the_rule_reports_the_pod_once() {
    let hosts = project(
        &calling(&["mail", "payments"]),
        json!([on_shop(HOSTS, ".containers[app].env[PAYMENTS_URL].value")]),
    );
    assert_eq!(check(&hosts, &["."]).findings(HOSTS).len(), 0);
    let volumes = project(
        &deployment("shop", &git_repos(&["other"])),
        json!([on_shop(GIT_REPO, ".volumes[code].gitRepo")]),
    );
    let run = check(&volumes, &["."]);
    assert_eq!((run.findings(GIT_REPO).len(), run.count("resolved")), (1, 1));
}

#[test]
fn an_entry_that_needs_a_flag_is_resolved_only_with_it_or_once_its_field_is_gone() {
    let entries = json!([
        on_shop("image-volume-unsupported", ".volumes[model].image"),
        on_shop("service-account-missing", ".serviceAccountName"),
    ]);
    let fields = "serviceAccountName: default\nvolumes: [{name: model, image: {reference: model:1}}]\n";
    let project = project(&deployment("shop", fields), entries);
    assert_eq!(check(&project, &["."]).count("resolved"), 0);
    assert_eq!(check(&project, &[".", "--kube-version", "1.35", "--complete"]).count("resolved"), 2);
    project.write("a.yaml", deployment("shop", ""));
    assert_eq!(check(&project, &["."]).count("resolved"), 2);
}

#[test]
fn the_digest_of_an_item_tells_which_finding_is_new_and_is_not_written_again() {
    let shop = read("testdata/formats/v1/k8s/shop.yaml")
        .replace("CAP_KILL, CAP_KILL", "CAP_CHOWN, CAP_KILL, CAP_KILL");
    let project = Project::new(&[("k8s/shop.yaml", &shop), (FILE, &read("testdata/formats/v1/known.json"))]);
    let new_field = ["spec.containers[0].securityContext.capabilities.drop[0]"];
    assert_eq!(check(&project, &["k8s"]).each(CAP, "/field"), new_field);

    project.write("clean.yaml", deployment("clean", ""));
    write(&project, &["clean.yaml"]);
    assert_eq!(stored(&project, "object"), ["Pod/db", "Pod/shop", "Pod/shop"]);
    assert!(project.read(FILE).contains("\"version\": 2") && !project.read(FILE).contains("eb5748"));
    assert_eq!(check(&project, &["k8s"]).count("baselined"), 3);
}
