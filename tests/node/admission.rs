//! Workloads that the API server stores, and whose pods it then refuses.

use std::time::Duration;

use serde_json::{Value, json};

use crate::manifest::{Manifest, example};
use crate::node;
use crate::workload::{OWN_NAMESPACE, Workload};

fn assert_gets_no_pod(workload: &Workload, event: &str) {
    workload.wait_for("events", event);
    assert_eq!(workload.pod_count(), 0);
}

fn only_own_namespace() -> Value {
    json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": [OWN_NAMESPACE]})
}

/// Keeps the webhook from the other tests' pods.
fn confined(manifest: Manifest, kind: &str) -> Manifest {
    manifest.edit(kind, |configuration| {
        configuration["metadata"]["name"] = json!(OWN_NAMESPACE);
        let expressions = &mut configuration["webhooks"][0]["namespaceSelector"]["matchExpressions"];
        let written = expressions.as_array().cloned().unwrap_or_default();
        *expressions = json!([written, vec![only_own_namespace()]].concat());
    })
}

/// Admission learns of a new object a moment after it is stored, so the Deployment waits at 0 replicas until then.
fn deploy_once_in_force(manifest: &Manifest, refusal: &str) -> Workload {
    let workload =
        manifest.clone().edit("Deployment", |deployment| deployment["spec"]["replicas"] = json!(0)).deploy();
    let trial = [
        "run",
        "trial",
        "--image=trial",
        "--dry-run=server",
        r#"--overrides={"spec": {"hostNetwork": true}}"#,
    ];
    let is_refused = || workload.try_kubectl(&trial, "").stderr.contains(refusal).then_some(());
    node::poll(Duration::from_secs(1), is_refused).unwrap();
    workload.kubectl(&["scale", "deployment", "--all", "--replicas=1"]);
    workload
}

fn deployment() -> Value {
    let labels = json!({"app": "example"});
    let containers = json!([{"name": "app", "image": "example.com/app:1.0"}]);
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": containers}});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "example"},
        "spec": {"selector": {"matchLabels": labels}, "template": template}})
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn pod_security_refuses_the_pods_of_a_stored_workload() {
    let agent = |name| example("pod-security-refuses-pods", name);
    let bad = agent("an agent that reads the node's logs").deploy_reported();
    agent("a namespace for such agents").deploy_clean().wait_until_ready();
    assert_gets_no_pod(&bad, "violates PodSecurity");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_quota_refuses_pods_that_lack_what_it_counts() {
    let bad = example("quota-refuses-pods", "the quota counts CPU limits").reported();
    let bad = deploy_once_in_force(&bad, "must specify limits.cpu");
    example("quota-refuses-pods", "a limit, which is also the request")
        .replacing("500m", "100m")
        .deploy_clean()
        .wait_until_ready();
    assert_gets_no_pod(&bad, "must specify limits.cpu");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pod_behind_a_scheduling_gate_uses_up_the_quota() {
    let gated = example("scheduling-gates-quota", "a gate under a CPU quota")
        .edit_container(|container| container["resources"] = json!({"requests": {"cpu": "10"}}))
        .deploy_reported();
    gated.wait_for("pods", "SchedulingGated");
    gated.kubectl(&["scale", "deployment", "--all", "--replicas=2"]);
    gated.wait_for("events", "exceeded quota");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_webhook_that_must_approve_its_own_pods_never_gets_one() {
    let guard = |name| example("webhook-blocks-own-pods", name).replacing("policy", OWN_NAMESPACE);
    let [bad, good] = [guard("it sees every new pod").reported(), guard("its namespace is left out").clean()]
        .map(|manifest| confined(manifest, "ValidatingWebhookConfiguration"));
    let bad = deploy_once_in_force(&bad, "failed calling webhook");
    good.deploy().wait_until_ready();
    assert_gets_no_pod(&bad, "failed calling webhook");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn pods_start_while_a_webhook_that_fails_open_is_down() {
    let injector = |name| example("webhook-fail-open-mutation", name).with(deployment());
    let [open, closed] = [
        injector("an injector that fails open").reported(),
        injector("it fails closed where pods need it").clean(),
    ]
    .map(|manifest| confined(manifest, "MutatingWebhookConfiguration"));
    let open = open.edit("Deployment", |deployment| deployment["spec"]["replicas"] = json!(0)).deploy();
    // Once the later webhook is in force, so is the earlier.
    assert_gets_no_pod(&deploy_once_in_force(&closed, "failed calling webhook"), "failed calling webhook");
    open.kubectl(&["scale", "deployment", "--all", "--replicas=1"]);
    open.wait_until_ready();
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_policy_on_pods_alone_lets_the_deployment_in_and_refuses_its_pods() {
    let binding = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": OWN_NAMESPACE}, "spec": {"policyName": OWN_NAMESPACE, "validationActions": ["Deny"],
            "matchResources": {"namespaceSelector": {"matchExpressions": [only_own_namespace()]}}}});
    let policy = |name| {
        example("admission-policy-pods-only", name)
            .replacing("no-host-network", OWN_NAMESPACE)
            .with(binding.clone())
            .with(deployment())
    };
    let patch =
        ["patch", "deployment/example", "-p", r#"{"spec": {"template": {"spec": {"hostNetwork": true}}}}"#];
    let [bad, good] = [policy("pods only").reported(), policy("workloads too").clean()]
        .map(|manifest| deploy_once_in_force(&manifest, "denied request"));
    assert!(good.try_kubectl(&patch, "").stderr.contains("denied request"));
    bad.kubectl(&patch);
    bad.wait_for("events", "denied request");
}
