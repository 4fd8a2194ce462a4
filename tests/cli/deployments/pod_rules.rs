//! The rules about one workload whose verdict depends on how it gets deployed, which their own examples cannot show.

use kubectl_pitfalls::rule::RuleSet;

use super::{CHART, declaration, repository};
use crate::support::Project;

fn example(rule: &str, name: &str) -> String {
    let rules = RuleSet::load(&[]).unwrap();
    let mut examples = rules.get(rule).unwrap().examples().iter();
    examples.find(|example| example.name.as_deref() == Some(name)).unwrap().to_manifest()
}

fn severities(project: &Project, rule: &str, arguments: &[&str]) -> String {
    project.scan(&[arguments, &["--rule", rule]].concat()).each(rule, "/severity").join(" ")
}

fn chart(template: &str, values: &str) -> Option<Project> {
    repository(&[
        ("web/Chart.yaml", CHART),
        ("web/values.yaml", values),
        ("web/templates/all.yaml", template),
    ])
}

#[test]
fn a_claim_of_an_unknown_class_is_an_info_only_as_a_charts_default() {
    let rule = "rwo-rolling-update";
    let template =
        format!("{{{{ if .Values.keep }}}}\n{}{{{{ end }}}}\n", example(rule, "the default strategy"));
    let Some(project) = chart(&template, "keep: true\n") else { return };
    assert_eq!(severities(&project, rule, &["web"]), "info");
    assert_eq!(severities(&project, rule, &["web", "--set", "other=1"]), "info");

    project.write("web/values.yaml", "keep: false\n");
    assert_eq!(severities(&project, rule, &["web", "--set", "keep=true"]), "warning");

    project.write("web/templates/all.yaml", example(rule, "an autoscaler's replicas on a known class"));
    assert_eq!(severities(&project, rule, &["web"]), "warning");
}

#[test]
fn what_an_overlay_may_add_is_missed_only_once_it_is_built() {
    for (rule, name) in [
        ("config-reference-missing", "the key has another name"),
        ("pod-spec-rejected", "a mount with no volume"),
    ] {
        let files = [("app.yaml", &*example(rule, name)), ("kustomization.yaml", "resources: [app.yaml]\n")];
        let Some(project) = repository(&files) else { return };
        assert_eq!(severities(&project, rule, &[".", "--no-render"]), "", "{rule}");
        assert_eq!(severities(&project, rule, &["."]), "error", "{rule}");
    }
}

#[test]
fn a_pod_with_no_containers_is_refused_if_a_chart_printed_it_and_is_else_a_patch() {
    let rule = "pod-spec-rejected";
    let manifest = example(rule, "no container").replace("containers: []", "hostname: web");
    let Some(project) = chart(&manifest, "") else { return };
    project.write("patch.yaml", &manifest);
    assert_eq!([["web"], ["patch.yaml"]].map(|path| severities(&project, rule, &path)), ["error", ""]);
}

#[test]
fn names_order_the_hooks_of_one_weight_for_helm_and_not_for_argo_cd() {
    let rule = "helm-hook-order";
    let Some(project) = chart(&example(rule, "the same weight and a later name"), "") else { return };
    assert_eq!(severities(&project, rule, &["."]), "error");

    let source =
        "destination: {namespace: shop}\nsource: {repoURL: 'https://git.example.com/team/repo', path: web}\n";
    project.write("app.yaml", declaration("Application", "web", source));
    assert_eq!(severities(&project, rule, &["."]), "");
}

#[test]
fn a_release_name_that_is_not_known_counts_as_one_character() {
    let rule = "statefulset-name-too-long";
    let template = example(rule, "52 characters").replace("warehouse", "{{ .Release.Name }}");
    let Some(project) = chart(&template, "") else { return };
    assert_eq!(severities(&project, rule, &["web"]), "");
    assert_eq!(severities(&project, rule, &["web", "--release-name", "warehouses"]), "error");
}
