//! The policies of the built-in rules.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::{Object, WorkloadKinds};
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{self, Settings};
use kubectl_pitfalls::source::files::read_text;
use serde_json::{Value, json};

use super::server::{GIT_REPO, deployment, dry_run, export, install, only_warning, warning_rules, workload};
use crate::support::control_plane::ControlPlane;
use crate::support::{Project, assert_has, repository};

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
fn the_policies_for_deny_object_to_exactly_what_a_scan_reports() {
    let Some(server) = ControlPlane::start() else { return };
    let (mut rules, kinds, version) =
        (RuleSet::load(&[]).unwrap(), WorkloadKinds::default(), server.version());
    let objects = all_objects(&rules, &kinds);
    rules.retain(kubectl_pitfalls::policy::is_exportable);
    let ids: Vec<&str> = rules.rules().iter().map(|rule| rule.id.as_str()).collect();
    let run = Project::new(&[]).run(&[
        "policy",
        "--action=Deny",
        "--rule",
        &ids.join(","),
        "--kube-version",
        &version,
    ]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    let inexact = run.stderr.split_once("cannot work out all of the message").map_or("", |(_, ids)| ids);
    let stored = store_deployments(&server, &objects);
    install(&server, &only_warning(&run.stdout));

    let settings = Settings { kube_version: Some(version.parse().unwrap()), ..Settings::default() };
    let mut differences = Vec::new();
    let compare = |object: &Value| {
        // kubectl refuses a field that the server does not know, and a policy never sees it.
        let warnings = server.dry_run(object).filter(|warnings| !warnings.contains("unknown field"))?;
        let findings = scan::run(&rules, &read_text("case", object.to_string(), &kinds), &settings).findings;
        let ours: BTreeSet<String> = findings.iter().map(|finding| finding.rule.id.clone()).collect();
        if warning_rules(&warnings) != ours || is_from_an_error(&warnings) {
            differences.push(format!("{object}\nscan: {ours:?}\n{warnings}"));
            return Some(ours);
        }
        // The server normalises quantities, which changes the messages that quote them.
        for id in ours.iter().filter(|id| !object.to_string().contains("limits") && !inexact.contains(*id)) {
            let is_quoted = |finding: &scan::Finding| {
                finding.rule.id == *id
                    && warnings.contains(&format!("{}; help: {}", finding.message, finding.help))
            };
            if !findings.iter().any(is_quoted) {
                differences.push(format!("{id} has other words on the server\n{object}\n{warnings}"));
            }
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
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
    assert!(ids.len() >= 25 && accepted.len() > 500 && fired.len() >= 20);

    let updated = stored.iter().cloned().map(|mut object| {
        object["spec"]["template"]["spec"]["schedulerName"] = json!("another");
        object.to_string()
    });
    let run = server.try_kubectl(
        &["replace", "--dry-run=server", "--validate=false", "-f", "-"],
        &updated.collect::<String>(),
    );
    assert!(stored.len() > 100 && run.code == 0 && warning_rules(&run.stderr).is_empty(), "{}", run.stderr);

    for object in large_objects() {
        let warnings = server.dry_run(&object).unwrap();
        assert!(!is_from_an_error(&warnings), "{}: {warnings}", object["kind"]);
        if object["kind"] == "Deployment" {
            assert_has(&warnings, "SOME_SETTING_OF_THE_APPLICATION_7 is set more than once");
        }
    }
}

fn is_from_an_error(warnings: &str) -> bool {
    ["resulted in error", "cost", "compilation", "failed messageExpression"].iter().any(|sign| {
        // A rule's own words come after its help has been added, and an error's stand alone.
        warnings
            .lines()
            .any(|line| line.contains("pitfalls-") && line.contains(sign) && !line.contains("; help: "))
    })
}

/// Objects that were there before the policies, so that an update which adds no finding can be tried on them.
fn store_deployments(server: &ControlPlane, objects: &[Value]) -> Vec<Value> {
    let deployments = objects.iter().filter(|it| {
        it["kind"] == "Deployment"
            && server.dry_run(it).is_some_and(|warnings| !warnings.contains("unknown field"))
    });
    let store = |(number, object): (usize, &Value)| {
        let mut object = object.clone();
        object["metadata"]["name"] = json!(format!("stored-{number}"));
        server.create("default", &object)
    };
    deployments.enumerate().map(store).collect()
}

/// Larger than nearly all that people apply. The last container has a variable twice.
fn large_objects() -> [Value; 4] {
    let many = |count: usize, item: &dyn Fn(usize) -> Value| (0..count).map(item).collect::<Value>();
    let container = |number: usize| {
        let variable = |n| json!({"name": format!("SOME_SETTING_OF_THE_APPLICATION_{n}"), "value": "$(HOME)/".repeat(8)});
        json!({
            "name": format!("app-{number}"), "image": "registry.example.com/team/app:1.2.3",
            "command": ["sh", "-c", "echo starting the application; ".repeat(200)],
            "args": many(40, &|n| json!(format!("--some-flag-{n}=$(SOME_SETTING_OF_THE_APPLICATION_{n})"))),
            "env": many(if number < 3 { 60 } else { 201 }, &|n| variable(if n == 200 { 7 } else { n })),
            "ports": many(15, &|n| json!({"name": format!("port-{number}-{n}"), "containerPort": 1000 * (number + 1) + n})),
            "volumeMounts": many(40, &|n| json!({"name": format!("volume-{n}"), "mountPath": format!("/etc/application/{n}")})),
            "readinessProbe": {"httpGet": {"port": format!("port-{number}-1")}},
        })
    };
    let volumes =
        many(40, &|n| json!({"name": format!("volume-{n}"), "configMap": {"name": format!("config-{n}")}}));
    let object = |version: &str, kind: &str, key: &str, value: Value| json!({"apiVersion": version, "kind": kind, "metadata": {"name": "large"}, key: value});
    let rule = |n| json!({"apiGroups": ["", "apps"], "resources": many(10, &|m| json!(format!("things-{n}-{m}"))), "verbs": ["get", "list", "patch"]});
    let data =
        Value::from_iter((0..100).map(|n| (format!("file-{n}.conf"), "key = some value\n".repeat(500))));
    [
        workload("large", json!({"containers": many(4, &container), "volumes": volumes})),
        object("rbac.authorization.k8s.io/v1", "ClusterRole", "rules", many(300, &rule)),
        object(
            "v1",
            "Service",
            "spec",
            json!({"ports": many(100, &|n| json!({"name": format!("p{n}"), "port": n + 1}))}),
        ),
        object("v1", "ConfigMap", "data", data),
    ]
}

#[test]
fn exemptions_hold() {
    let Some(server) = ControlPlane::exclusive() else { return };
    install(&server, &export(&Project::new(&[]), &[]));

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
    for (list, left) in
        [(format!("{volume} -- not {probe}"), probe), (format!("other {probe} (not {volume} )"), volume)]
    {
        assert_eq!(warned(&|object| object["metadata"]["annotations"] = ignore(list.clone())), [left]);
    }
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
    install(&server, &export(&Project::new(&[]), &["--action", "Deny"]));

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
