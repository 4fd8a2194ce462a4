//! Exported policies on a real API server, whose CEL is the independent check of ours.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::{Object, WorkloadKinds};
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{self, Settings};
use kubectl_pitfalls::source::files::read_text;
use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::{Project, Run, repository};

const GIT_REPO: &str = r#"{"name": "site", "gitRepo": {"repository": "https://example.com/a.git"}}"#;

fn deployment(name: &str, volumes: &[&str]) -> Value {
    let volumes: Vec<Value> = volumes.iter().map(|volume| serde_json::from_str(volume).unwrap()).collect();
    let probe = json!({"tcpSocket": {"port": 80}, "initialDelaySeconds": 5, "periodSeconds": 60});
    let pod = json!({"containers": [{"name": "app", "image": "app:1", "readinessProbe": probe}], "volumes": volumes});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}}})
}

fn dry_run(server: &ControlPlane, object: &Value) -> Run {
    server.try_kubectl(&["create", "--dry-run=server", "--validate=false", "-f", "-"], &object.to_string())
}

/// The ids of the rules whose policies gave a warning.
fn warning_rules(reply: &str) -> BTreeSet<String> {
    let names = reply.split("ValidatingAdmissionPolicy 'pitfalls-").skip(1);
    names.map(|rest| rest.split('\'').next().unwrap().to_owned()).collect()
}

fn install(server: &ControlPlane, flags: &[&str]) {
    let run = Project::new(&[]).run(&[&["policy"], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    server.kubectl_with(&["create", "-f", "-"], &run.stdout);
    // The server reloads all policies at once. When one that was created last warns, the others are in force too.
    server.kubectl_with(&["create", "-f", "-"], &warn_unless("last", &["false"]));
    server.wait_until("the policies are in force", || server.limit_range_warnings().contains("'last'"));
}

/// A policy on LimitRanges that warns of each expression which is not true.
fn warn_unless(name: &str, expressions: &[&str]) -> String {
    let validations: Vec<Value> =
        expressions.iter().map(|expression| json!({"expression": expression})).collect();
    let rule = json!({"apiGroups": [""], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["limitranges"]});
    let object = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let policy = object(
        "ValidatingAdmissionPolicy",
        json!({"matchConstraints": {"resourceRules": [rule]}, "validations": validations}),
    );
    format!(
        "{policy}\n{}",
        object(
            "ValidatingAdmissionPolicyBinding",
            json!({"policyName": name, "validationActions": ["Warn"]})
        )
    )
}

/// Every object of the cases and of the rules' examples, as a user would create it in `default`.
fn all_objects(rules: &RuleSet, kinds: &WorkloadKinds) -> Vec<Value> {
    let files = std::fs::read_dir(repository("testdata/cases"))
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let examples = rules
        .rules()
        .iter()
        .flat_map(|rule| rule.examples())
        .map(|example| example.to_manifest().into_bytes());
    let is_exempt =
        |object: &Object| object.controller().is_some() || object.holder.is_some() || object.is_secret();
    let mut seen = BTreeSet::new();
    let objects = files
        .chain(examples)
        .flat_map(|text| read_text("case", text, kinds).objects)
        .filter(|object| !is_exempt(object));
    let as_new = |object: std::sync::Arc<Object>| {
        let mut json = object.node().to_json();
        let metadata = json.get_mut("metadata")?.as_object_mut()?;
        metadata.retain(|key, _| !["namespace", "uid", "resourceVersion"].contains(&key.as_str()));
        metadata.insert("name".to_owned(), json!("case"));
        seen.insert(json.to_string()).then_some(json)
    };
    objects.filter_map(as_new).collect()
}

#[test]
fn the_server_warns_for_exactly_the_rules_that_a_scan_reports() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let (mut rules, kinds, version) =
        (RuleSet::load(&[]).unwrap(), WorkloadKinds::default(), server.version());
    let objects = all_objects(&rules, &kinds);
    rules.retain(kubectl_pitfalls::policy::is_exportable);
    let ids: Vec<&str> = rules.rules().iter().map(|rule| rule.id.as_str()).collect();
    install(&server, &["--rule", &ids.join(","), "--kube-version", &version]);

    let settings = Settings { kube_version: Some(version.parse().unwrap()), ..Settings::default() };
    let compare = |object: &Value| {
        // kubectl refuses a field that the server does not know, and a policy never sees it.
        let warnings = server.dry_run(object).filter(|warnings| !warnings.contains("unknown field"))?;
        let findings =
            scan::run(&rules, &read_text("case", object.to_string().into(), &kinds), &settings).findings;
        let ours: BTreeSet<String> = findings.iter().map(|finding| finding.rule.id.clone()).collect();
        assert_eq!(warning_rules(&warnings), ours, "{object}\n{warnings}");
        // The server normalises quantities, which changes the messages that quote them.
        for id in ours.iter().filter(|_| !object.to_string().contains("limits")) {
            let is_quoted =
                |finding: &scan::Finding| finding.rule.id == *id && warnings.contains(&finding.message);
            assert!(
                findings.iter().any(is_quoted),
                "{id} has other words on the server\n{object}\n{warnings}"
            );
        }
        Some(ours)
    };
    let accepted: Vec<BTreeSet<String>> = objects.iter().filter_map(compare).collect();
    let fired: BTreeSet<&String> = accepted.iter().flatten().collect();
    println!(
        "{} rules export; {} of {} objects accepted; {} rules fired",
        ids.len(),
        accepted.len(),
        objects.len(),
        fired.len()
    );
    assert!(ids.len() >= 25 && accepted.len() > 500 && fired.len() >= 20);
}

#[test]
fn exemptions_hold_and_the_server_agrees_with_our_cel() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let expressions = std::fs::read_to_string(repository("testdata/true-expressions.txt")).unwrap();
    server.kubectl_with(
        &["create", "-f", "-"],
        &warn_unless("expressions", &expressions.lines().collect::<Vec<_>>()),
    );
    install(&server, &[]);
    let reply = server.limit_range_warnings();
    assert!(!reply.contains("'expressions'"), "{reply}");

    let (volume, probe) = ("gitrepo-volume", "probe-initial-delay-below-period");
    let warned = |change: &dyn Fn(&mut Value)| {
        let mut object = deployment("a", &[GIT_REPO]);
        change(&mut object);
        let run = dry_run(&server, &object);
        assert_eq!(run.code, 0, "{}", run.stderr);
        warning_rules(&run.stderr).into_iter().collect::<Vec<_>>()
    };
    let ignore = |entries: String| json!({"kubectl-pitfalls/ignore": entries});
    assert_eq!(warned(&|_| {}), [volume, probe]);
    assert_eq!(warned(&|object| object["metadata"]["namespace"] = json!("kube-system")), [""; 0]);
    assert_eq!(
        warned(&|object| object["metadata"]["annotations"] = ignore(format!("other, {volume}"))),
        [probe]
    );
    assert_eq!(
        warned(
            &|object| object["spec"]["template"]["metadata"]["annotations"] = ignore(format!("{probe}:app"))
        ),
        [volume]
    );
    assert_eq!(
        warned(&|object| object["metadata"]["annotations"] = ignore(format!("{probe}:other"))),
        [volume, probe]
    );
    // With a period of 10 the finding is an info, which is not exported by default.
    assert_eq!(
        warned(
            &|object| object["spec"]["template"]["spec"]["containers"][0]["readinessProbe"]["periodSeconds"] =
                json!(10)
        ),
        [volume]
    );
    let replica_set = |object: &mut Value, is_controlled: bool| {
        object["kind"] = json!("ReplicaSet");
        object["metadata"]["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": "Deployment", "name": "a", "uid": "1", "controller": is_controlled}]);
    };
    assert_eq!(warned(&|object| replica_set(object, true)), [""; 0]);
    assert_eq!(warned(&|object| replica_set(object, false)), [volume, probe]);
}

#[test]
fn deny_refuses_a_new_pitfall_and_lets_an_object_with_an_old_one_be_changed() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let mut old = deployment("old", &[GIT_REPO]);
    old["metadata"]["finalizers"] = json!(["example.com/hold"]);
    server.kubectl_with(&["create", "-f", "-"], &format!("{old}\n{}", deployment("clean", &[])));
    install(&server, &["--action", "Deny"]);

    let refused = dry_run(&server, &deployment("new", &[GIT_REPO]));
    assert!(refused.code != 0 && refused.stderr.contains("denied request: "), "{}", refused.stderr);
    let add_volume = json!({"spec": {"template": {"spec": {"volumes": [{"name": "more", "gitRepo": {"repository": "r"}}]}}}}).to_string();
    for name in ["old", "clean"] {
        let run = server.try_kubectl(&["patch", "deployment", name, "-p", &add_volume], "");
        assert!(run.code != 0 && run.stderr.contains("gitrepo-volume (https://"), "{}", run.stderr);
    }
    server.kubectl(&["scale", "deployment/old", "--replicas=3"]);
    server.kubectl(&["patch", "deployment/old", "-p", r#"{"spec": {"replicas": 0}}"#]);
    server.kubectl(&["label", "deployment/old", "team=a"]);
    server.kubectl(&["rollout", "restart", "deployment/old"]);
    server.kubectl(&["delete", "deployment/old", "--wait=false"]);
    server.kubectl(&[
        "patch",
        "deployment/old",
        "--type=merge",
        "-p",
        r#"{"metadata": {"finalizers": null}}"#,
    ]);
    assert_eq!(server.kubectl(&["get", "deployments", "-o", "name"]).trim(), "deployment.apps/clean");
}
