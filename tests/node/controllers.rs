use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use serde_json::json;

use crate::manifest::example;
use crate::node;
use crate::support::Project;

/// `sleep` stands in for the proxy.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_job_completes_only_if_its_proxy_is_a_native_sidecar() {
    let job = |name| example("job-sidecar-never-exits", name);
    let [bad, good] =
        [job("a regular container").reported(), job("a native sidecar").clean()].map(|manifest| {
            manifest
                .running("exit")
                .edit_pod_spec(|spec| spec["terminationGracePeriodSeconds"] = json!(1))
                .deploy()
        });
    good.wait_for("jobs", "completionTime");
    bad.wait_for("pods", r#""reason": "Completed""#);
    assert_eq!(bad.get("pods", "{.items[0].status.phase}"), "Running");
    assert_eq!(bad.get("jobs", "{.items[0].status.active}"), "1");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_star_in_the_minute_starts_a_job_each_minute() {
    // Of two time zones that are half an hour apart, the one in which the hour is not about to end.
    let minutes = Timestamp::now().as_second() / 60;
    let (zone, offset) =
        if (1..50).contains(&(minutes % 60)) { ("Etc/UTC", 0) } else { ("Asia/Kolkata", 330) };
    let bad = example("cron-every-minute", "meant as nightly")
        .running("exit")
        .replacing("* 3 *", &format!("* {} *", (minutes + offset) / 60 % 24))
        .edit("CronJob", |job| job["spec"]["timeZone"] = json!(zone));
    let (good, bad) = (bad.fixed().deploy_clean(), bad.deploy_reported());
    node::poll(Duration::from_secs(5), || (bad.pod_count() > 1).then_some(())).unwrap();
    assert_eq!(good.pod_count(), 0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_stateful_set_with_a_long_name_gets_no_pod() {
    let bad = example("statefulset-name-too-long", "58 characters").deploy_reported();
    example("statefulset-name-too-long", "52 characters").deploy_clean().wait_until_ready();
    bad.wait_for("events", "must be no more than 63");
    assert_eq!(bad.pod_count(), 0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_workloads_own_annotations_reach_no_pod_and_start_no_rollout() {
    let annotated = |name| example("pod-annotation-misplaced", name);
    let results = [annotated("on the Deployment").reported(), annotated("on the pod template").clean()].map(
        |manifest| {
            let pod = manifest.deploy();
            pod.wait_until_ready();
            let is_inherited = pod.get("pods", "{.items[0].metadata.annotations}").contains("agent-inject");
            let changed = manifest.replacing("9b2e", "5f1c").for_the_node()[0].to_string();
            assert_eq!(pod.try_kubectl(&["replace", "-f", "-"], &changed).code, 0);
            pod.wait_for_rollout();
            (is_inherited, pod.get("replicasets", "{.items[*].kind}").split(' ').count())
        },
    );
    assert_eq!(results, [(false, 1), (true, 2)]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_misplaced_delay_is_dropped_so_the_probe_kills_a_container_that_starts_slowly() {
    let runnable = |name| {
        example("field-misplaced", name)
            .running("trap 'echo killed; exit' TERM")
            .replacing("initialDelaySeconds: 40", "initialDelaySeconds: 400")
            .edit_container(|container| container["livenessProbe"]["periodSeconds"] = json!(2))
    };
    let good = runnable("in its place").deploy_clean();
    good.printed("started");
    runnable("indented too far").deploy_reported().printed("killed");
    assert!(!good.has_printed("killed"));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_missing_service_account_leaves_a_deployment_with_no_pod() {
    let bad = example("service-account-missing", "the account was never created").deploy_reported();
    example("service-account-missing", "with its account").deploy_clean().wait_until_ready();
    bad.wait_for("events", "error looking up service account");
    assert_eq!(bad.pod_count(), 0);
}

/// The rule reads stored objects, so this breaks a StatefulSet and scans a dump, in which the pod has waited for long.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_stateful_set_does_not_replace_its_broken_pod_after_a_fix() {
    let rule = "statefulset-stuck-rollout";
    let fixed = example("statefulset-name-too-long", "52 characters");
    let set = fixed
        .clone()
        .edit_container(|container| container["readinessProbe"] = json!({"exec": {"command": ["false"]}}))
        .edit_pod_spec(|spec| spec["terminationGracePeriodSeconds"] = json!(1))
        .deploy();
    let findings = || {
        let dump = set
            .kubectl(&["get", "statefulsets,pods", "-o", "json"])
            .replace(r#"Time": "20"#, r#"Time": "19"#);
        Project::new(&[("dump.json", &dump)]).scan(&["dump.json", "--rule", rule]).findings(rule).len()
    };
    set.wait_for("events", "Readiness probe failed");
    assert_eq!(findings(), 0);
    assert_eq!(set.try_kubectl(&["replace", "-f", "-"], &fixed.for_the_node()[0].to_string()).code, 0);
    set.wait_for("statefulsets", r#""observedGeneration": 2"#);
    assert_ne!(set.try_kubectl(&["rollout", "status", "statefulset", "--timeout=15s"], "").code, 0);
    assert_eq!(findings(), 1);
    set.kubectl(&["delete", "pods", "--all"]);
    set.wait_until_ready();
    assert_eq!(findings(), 0);
}
