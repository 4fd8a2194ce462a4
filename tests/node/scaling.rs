//! Autoscalers, disruption budgets and the scheduler.

use serde_json::json;

use crate::manifest::example;
use crate::workload::Workload;

/// What the server says to the eviction of the pod, as a drain asks for it; empty if it is granted.
fn refusal_to_evict(pod: &Workload) -> String {
    pod.wait_until_ready();
    pod.wait_for("poddisruptionbudgets", r#""currentHealthy": 1"#);
    let name = pod.get("pods", "{.items[0].metadata.name}");
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}});
    let path = format!("/api/v1/namespaces/{}/pods/{name}/eviction", pod.namespace);
    pod.try_kubectl(&["create", "--raw", &path, "-f", "-"], &eviction.to_string()).stderr
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_budget_that_asks_for_every_replica_refuses_each_eviction() {
    let budget = |name| example("pdb-blocks-drain", name);
    let pods =
        [budget("the only replica must stay").deploy_reported(), budget("one pod may go").deploy_clean()];
    let [bad, good] = pods.each_ref().map(refusal_to_evict);
    assert!(bad.contains("would violate the pod's disruption budget") && good.is_empty(), "{bad}{good}");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pod_with_two_budgets_cannot_be_evicted() {
    let budget = |name| example("pdb-selector-mismatch", name);
    let pods = [
        budget("one for the workload and one for the namespace").deploy_reported(),
        budget("one budget").deploy_clean(),
    ];
    let [bad, good] = pods.each_ref().map(refusal_to_evict);
    assert!(bad.contains("more than one PodDisruptionBudget") && good.is_empty(), "{bad}{good}");
}

/// With no metrics, an autoscaler still raises the count to its minimum.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn an_apply_resets_the_count_that_the_autoscaler_chose() {
    let bad = example("hpa-replicas-conflict", "both set the count")
        .replacing("  replicas: 3", "  replicas: 1")
        .replacing("minReplicas: 3", "minReplicas: 2");
    let counts = [bad.reported(), bad.fixed().clean()].map(|manifest| {
        let pod = manifest.deploy();
        pod.wait_for("deployments", r#""replicas": 2"#);
        let deployment = manifest.without("HorizontalPodAutoscaler").for_the_node()[0].to_string();
        pod.try_kubectl(&["apply", "-f", "-", "-o", "jsonpath={.spec.replicas}"], &deployment).stdout
    });
    assert_eq!(counts, ["1", "2"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn an_autoscaler_with_the_wrong_target_scales_nothing() {
    let runnable = |name| {
        example("hpa-target-missing", name)
            .edit("HorizontalPodAutoscaler", |scaler| scaler["spec"]["minReplicas"] = json!(2))
    };
    let bad = ["the wrong kind", "a group that no longer has Deployments"]
        .map(|name| runnable(name).deploy_reported());
    runnable("the right kind").deploy_clean().wait_for("deployments", r#""replicas": 2"#);
    for pod in bad {
        pod.wait_for("horizontalpodautoscalers", "FailedGetScale");
        assert!(pod.pod_count() <= 1);
    }
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn two_autoscalers_on_the_same_pods_both_stop() {
    let scalers = |name| example("hpa-selector-overlap", name).replacing("cpu: 100m", "cpu: 1m");
    let (bad, good) = (
        scalers("one for CPU and one for memory").deploy_reported(),
        scalers("one with both metrics").deploy_clean(),
    );
    for scaler in ["hpa/by-cpu", "hpa/by-memory"] {
        bad.wait_for(scaler, "AmbiguousSelector");
    }
    // It gets as far as asking for metrics, of which the node has none.
    good.wait_for("hpa", "FailedGetResourceMetric");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_rollout_hangs_on_a_host_port_unless_the_old_pod_may_go_first() {
    let runnable =
        |name| example("rollout-cannot-surge", name).replacing("edge-1", "node").running("trap exit TERM");
    let bad = runnable("a host port on one named node").deploy_reported();
    let good = runnable("the old pod may go first").replacing("1883", "1884").deploy_clean();
    for pod in [&bad, &good] {
        pod.wait_until_ready();
        pod.restart();
    }
    good.wait_for_rollout();
    bad.wait_for("pods", "didn't have free ports");
    assert_eq!(bad.pod_count(), 2);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn an_anti_affinity_that_matches_no_pod_lets_the_replicas_share_a_node() {
    let runnable = |name| example("anti-affinity-unmatched", name).replacing("replicas: 3", "replicas: 2");
    let (bad, good) = (
        runnable("the release's name in place of the label").deploy_reported(),
        runnable("the pod's own label").deploy_clean(),
    );
    bad.wait_for("deployments", r#""readyReplicas": 2"#);
    good.wait_for("pods", "didn't match pod anti-affinity rules");
}
