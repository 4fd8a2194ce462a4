//! Pods that the API server takes, and that the kubelet refuses or runs otherwise than written.

use std::time::Duration;

use serde_json::{Value, json};

use crate::manifest::{Manifest, example};
use crate::node;

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn user_0_under_run_as_non_root_never_starts() {
    let runnable = |name| {
        example("run-as-non-root-conflict", name)
            .running("")
            .edit_pod_spec(|spec| spec["initContainers"][0]["command"] = json!(["true"]))
    };
    let bad = runnable("an init container that needs root").deploy_reported();
    runnable("it opts out").deploy_clean().printed("started");
    bad.wait_for("pods", "runAsUser breaks non-root policy");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_user_namespace_starts_only_on_a_runtime_that_has_them() {
    let own_node: Value =
        serde_json::from_str(&node::kubectl(&["get", "node/node", "-o", "json"], "")).unwrap();
    let manifest = example("user-namespaces-unsupported", "on by default").running("");
    let is_reported = !manifest.clone().with(own_node).severities().is_empty();
    let pod = manifest.deploy();
    if is_reported {
        pod.wait_for("events", "FailedCreatePodSandBox");
        assert!(!pod.has_printed("started"));
    } else {
        pod.printed("started");
    }
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_containers_own_restart_policy_is_dropped() {
    let bad = example("restart-rules-ignored", "the gate is off").running("exit 1").deploy_reported();
    // It says Never, but for the exit code 42.
    bad.wait_for("pods", "CrashLoopBackOff");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_static_pod_that_names_a_secret_is_refused() {
    let place = |manifest: Manifest, name: &str| {
        let mut pod = manifest.for_the_node().remove(0);
        pod["metadata"] = json!({"name": name});
        std::fs::write(node::path(&format!("static-pods/{name}.json")), pod.to_string()).unwrap();
    };
    place(example("static-pod-api-reference", "a static pod mounts a Secret").reported(), "refused");
    place(example("static-pod-api-reference", "files on the node").clean(), "accepted");
    let phases = || {
        node::kubectl(
            &["get", "pods", "-o", "jsonpath={.items[*].metadata.name} {.items[*].status.phase}"],
            "",
        )
    };
    node::poll(Duration::from_secs(3), || (phases() == "accepted-node Running").then_some(())).unwrap();
    let log = std::fs::read_to_string(node::path("kubelet.log")).unwrap();
    assert!(
        log.lines()
            .any(|line| line.contains("refused") && line.contains("static pods may not reference secrets"))
    );
}
