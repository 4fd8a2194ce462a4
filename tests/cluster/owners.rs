//! One finding for each top owner.

use serde_json::json;

use crate::support::Project;
use crate::support::control_plane::ControlPlane;
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, service, workload};

#[test]
fn only_the_top_owner_is_reported_live_and_in_a_dump() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("owners", "");
    let create = |object| server.create("owners", &object);
    let child = |owner: &_, kind, name, app| create(owned_by(owner, workload(kind, name, app)));

    let web = create(deployment("web"));
    child(&child(&web, "ReplicaSet", "web-1", "web"), "Pod", "web-1-a", "web");
    let nightly = create(workload("CronJob", "nightly", "nightly"));
    child(&child(&nightly, "Job", "nightly-1", "nightly"), "Pod", "nightly-1-a", "nightly");

    let mut fixed = deployment("fixed");
    fixed["spec"]["template"]["spec"]["volumes"].take();
    child(&child(&create(fixed), "ReplicaSet", "fixed-stalled", "fixed"), "Pod", "fixed-a", "fixed");

    child(&create(workload("ReplicaSet", "orphan", "orphan")), "Pod", "orphan-a", "orphan");
    create(workload("Pod", "bare", "bare"));
    let unread =
        json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": {"name": "pool", "uid": "7"}});
    let mut old = owned_by(&unread, workload("ReplicaSet", "pool-old", "pool"));
    old["spec"]["replicas"] = json!(0);
    create(old);
    child(&unread, "Pod", "pool-a", "pool");
    child(&unread, "Pod", "pool-b", "pool");

    let dump = server.kubectl(&["get", "deploy,rs,cronjobs,jobs,pods", "-n", "owners", "-o", "yaml"]);
    for run in [server.scan(&["-n", "owners"]), Project::new(&[("dump.yaml", &dump)]).scan(&["dump.yaml"])] {
        let mut reported = run.reported(PITFALL);
        reported.sort();
        assert_eq!(reported, ["bare", "fixed-a", "nightly", "orphan", "pool-a", "web"]);
    }
}

#[test]
fn a_label_that_a_pod_gained_at_run_time_satisfies_a_selector() {
    let Some(server) = ControlPlane::shared() else { return };
    let services = ["leader", "nobody"].map(|role| service(role, json!({"app": "db", "role": role})));
    server.fill_namespace("gained", &manifest(&services));
    let db = server.create("gained", &deployment("db"));
    let set = server.create("gained", &owned_by(&db, workload("ReplicaSet", "db-1", "db")));
    for (name, role) in [("db-1-a", "follower"), ("db-1-b", "follower"), ("db-1-c", "leader")] {
        let mut pod = owned_by(&set, workload("Pod", name, "db"));
        pod["metadata"]["labels"]["role"] = json!(role);
        server.create("gained", &pod);
    }
    let run = server.scan(&["-n", "gained"]);
    assert_eq!(run.reported("service-selector-unmatched"), ["nobody"]);
    assert_eq!(run.reported(PITFALL), ["db"]);
}

#[test]
fn a_rule_can_ask_for_owned_pods() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("asked", "");
    let db = server.create("asked", &workload("StatefulSet", "db", "db"));
    for name in ["db-0", "db-1"] {
        server.create("asked", &owned_by(&db, workload("Pod", name, "db")));
    }
    let finish = r#"{"status": {"phase": "Succeeded"}}"#;
    server.kubectl(&["patch", "-n", "asked", "pod/db-1", "--subresource=status", "-p", finish]);
    let run = server.scan(&["-n", "asked", "--kube-version", "1.27.3"]);
    assert_eq!(run.reported("terminal-pod-phase"), ["db-1"]);
    assert_eq!(run.reported(PITFALL), ["db"]);
}

#[test]
fn a_custom_workload_stands_for_its_replica_sets() {
    let Some(server) = ControlPlane::shared() else { return };
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let spec = json!({
        "group": "argoproj.io", "scope": "Namespaced", "names": {"kind": "Rollout", "plural": "rollouts"},
        "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": schema}],
    });
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "rollouts.argoproj.io"}, "spec": spec,
    });
    server.fill_namespace("custom", &manifest(&[definition]));
    server.wait_until("Rollouts are served", || server.try_kubectl(&["get", "rollouts"], "").code == 0);
    let mut rollout = workload("Rollout", "canary", "canary");
    rollout["apiVersion"] = json!("argoproj.io/v1alpha1");
    let rollout = server.create("custom", &rollout);
    server.create("custom", &owned_by(&rollout, workload("ReplicaSet", "canary-1", "canary")));
    assert_eq!(server.scan(&["-n", "custom"]).reported(PITFALL), ["canary"]);
}
