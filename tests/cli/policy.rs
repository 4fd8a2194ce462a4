//! Which policies `policy` prints. What they mean is checked on a real server, in tests/cluster/policy.rs.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Project, Run};

fn objects(run: &Run, kind: &str) -> Vec<Value> {
    let documents =
        serde_yaml::Deserializer::from_str(&run.stdout).map(|document| Value::deserialize(document).unwrap());
    documents.filter(|object| object["kind"] == kind).collect()
}

fn exported(run: &Run) -> Vec<String> {
    let policies = objects(run, "ValidatingAdmissionPolicy");
    policies
        .iter()
        .map(|policy| policy["metadata"]["name"].as_str().unwrap().replace("pitfalls-", ""))
        .collect()
}

#[test]
fn rules_marks_what_policy_exports() {
    let project = Project::new(&[]);
    let listed = project.run(&["rules", "-o", "json"]).json();
    let marked = listed.as_array().unwrap().iter().filter(|rule| rule["policy"] == true);
    let marked: Vec<&str> = marked.map(|rule| rule["id"].as_str().unwrap()).collect();
    let mut all = exported(&project.run(&["policy", "--all"]));
    for version in ["1.32", "1.33"] {
        all.extend(exported(&project.run(&["policy", "--all", "--kube-version", version])));
    }
    all.sort();
    all.dedup();
    assert_eq!(all, marked);
    for id in [
        "dns-ndots-default",
        "service-links-enabled",
        "probe-initial-delay-equals-period",
        "external-traffic-local",
    ] {
        assert!(marked.contains(&id), "{id}");
    }
}

#[test]
fn the_config_decides_what_counts_as_a_warning() {
    let has = |config, id: &str| {
        exported(&Project::new(&[(".pitfalls.yaml", config)]).run(&["policy"])).contains(&id.to_owned())
    };
    assert!(has("{}", "gitrepo-volume") && !has("{}", "dns-ndots-default"));
    assert!(has("rules: {dns-ndots-default: error}", "dns-ndots-default"));
    assert!(
        !has("rules: {gitrepo-volume: info}", "gitrepo-volume")
            && !has("rules: {gitrepo-volume: off}", "gitrepo-volume")
    );
}

#[test]
fn the_binding_takes_the_action_and_the_namespaces() {
    let run = Project::new(&[]).run(&[
        "policy",
        "--rule",
        "gitrepo-volume",
        "--action",
        "Audit",
        "--exclude-namespace",
        "a,b",
    ]);
    let spec = &objects(&run, "ValidatingAdmissionPolicyBinding")[0]["spec"];
    assert_eq!(spec["validationActions"], json!(["Audit"]));
    assert_eq!(
        spec["matchResources"]["namespaceSelector"]["matchExpressions"][0]["values"],
        json!(["a", "b"])
    );
}

#[test]
fn a_rule_that_is_left_out_for_its_severity_is_listed() {
    let project = Project::new(&[]);
    let stderr = project.run(&["policy"]).stderr;
    let (_, infos) = stderr.split_once("because it gives no warning or error").unwrap();
    assert!(infos.split("Not exported").next().unwrap().contains("dns-ndots-default"), "{stderr}");
    assert!(!project.run(&["policy", "--all"]).stderr.contains("gives no warning or error"));
}

#[test]
fn what_cannot_be_exported_is_listed_with_the_reason() {
    let project = Project::new(&[]);
    let run = project.run(&["policy", "--rule", "service-account-missing,gitrepo-volume"]);
    assert!(
        run.code == 0 && run.stderr.contains("it needs other objects:\n  service-account-missing"),
        "{}",
        run.stderr
    );
    assert_eq!(exported(&run), ["gitrepo-volume"]);
    assert_eq!(project.run(&["policy", "--rule", "service-account-missing"]).code, 2);
    assert!(project.run(&["policy", "--kube-version", "1.29"]).stderr.contains("1.30 or later"));
}

#[test]
fn rules_and_the_default_namespace_can_be_left_out() {
    let project = Project::new(&[]);
    let all = project.run(&["policy"]);
    let fewer = project.run(&["policy", "--skip-rule", "gitrepo-volume", "--exclude-namespace="]);
    let others: Vec<_> = exported(&all).into_iter().filter(|id| id != "gitrepo-volume").collect();
    assert_eq!((exported(&fewer), exported(&all).len()), (others.clone(), others.len() + 1));
    let excludes =
        |run| objects(run, "ValidatingAdmissionPolicyBinding")[0].to_string().contains("kube-system");
    assert!(excludes(&all) && !excludes(&fewer));
}
