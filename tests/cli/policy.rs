//! Which policies `policy` prints. What they mean is checked on a real server, in tests/cluster/policy.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Project, Run, assert_has};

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
        run.code == 2 && run.stderr.contains("it needs other objects:\n  service-account-missing"),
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

fn with_rule(when: &str, message: &str) -> Project {
    let rule = json!({"id": "own", "summary": "A summary", "severity": "error", "target": "container", "when": when,
        "at": "container.name", "message": message, "help": "put it right",
        "note": {"title": "t", "what": "w", "url": "https://example.com/own\n"}});
    Project::new(&[("rules/own.yaml", &rule.to_string()), (".pitfalls.yaml", "ruleDirs: [rules]")])
}

#[test]
fn only_own_leaves_out_the_built_in_rules() {
    let run = with_rule("container.name == 'a'", "m").run(&["policy", "--only-own"]);
    assert_eq!(
        (exported(&run), run.stderr.as_str()),
        (vec!["own".to_owned()], "Rules exported: 1. Not exported: 0.\n")
    );
    Project::new(&[]).run(&["policy", "--only-own"]).assert_refused(&["--rules-dir"]);
}

#[test]
fn what_the_server_would_refuse_is_not_exported() {
    for (when, reason) in [
        ("[quantity(container.name), quantity('1')].max().sign() == 1", "`max`"),
        ("image(container.image).version.major() == 1", "compares a version"),
        ("container.name.matches('(?x) a')", "RE2"),
        ("size(named('Namespace', container.name)) == 1", "other objects"),
        ("isSemver(container.name)", "from Kubernetes 1.34"),
    ] {
        with_rule(when, "m")
            .run(&["policy", "--rule", "own", "--kube-version", "1.33"])
            .assert_refused(&[reason]);
    }
}

#[test]
fn what_a_policy_lacks_or_needs_is_said() {
    let project = with_rule("isSemver(container.name)", "{{ spelling(container.name) }}");
    project.write(".pitfalls.yaml", "{ruleDirs: [rules], ignore: [{rule: own, path: old/**}]}");
    let run = project.run(&["policy", "--rule", "own"]);
    for note in [
        "so the summary or a … stands in:\n  own",
        "1.34 or later accepts it:\n  own",
        "has no paths:\n  own",
    ] {
        assert_has(&run.stderr, note);
    }
    let validation = &objects(&run, "ValidatingAdmissionPolicy")[0]["spec"]["validations"][0];
    assert_eq!(
        (run.code, &validation["message"]),
        (0, &json!("own (https://example.com/own): A summary; help: put it right"))
    );
    assert!(!Project::new(&[]).run(&["policy", "--all"]).stderr.contains("or later accepts it"));
}

#[test]
fn a_notes_url_has_no_line_break_in_any_format() {
    let project = with_rule("true", "m");
    project.write(
        "pod.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}",
    );
    assert_eq!(project.scan(&["pod.yaml"]).each("own", "/note/url"), ["https://example.com/own"]);
    assert_has(&project.run(&["scan", "pod.yaml", "-o", "sarif"]).stdout, "\"https://example.com/own\"");
}
