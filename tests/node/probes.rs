use std::time::Duration;

use serde_json::json;

use crate::manifest::{Manifest, example};
use crate::node;
use crate::support::find_program;
use crate::workload::{Timing, Workload};

/// Logs each request as `url:/PATH`.
const SERVE: &str = "touch /tmp/ready /tmp/started; httpd -f -vv -p 8080 -h /tmp &";
const PRINT_WHEN_KILLED: &str = "trap 'echo killed; exit' TERM";
/// How much later than its timer a check may come on a busy machine.
const SLACK: f64 = 15.0;

fn first_check(pod: &Workload, what: &str) -> Timing {
    let timing = pod.timing_of("url:/");
    println!("{what}: first check {:.1}s after the container's start", timing.since_start);
    timing
}

/// One probe of that kind, and no other.
fn probed(manifest: Manifest, kind: &str, delay: u32, period: u32) -> Manifest {
    manifest.running(SERVE).edit_container(|container| {
        container.as_object_mut().unwrap().retain(|key, _| !key.ends_with("Probe"));
        container[format!("{kind}Probe")] =
            json!({"httpGet": {"path": "/ready", "port": 8080}, "initialDelaySeconds": delay, "periodSeconds": period,
                "failureThreshold": 30});
    })
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_delay_below_the_period_waits_for_the_period() {
    let rule = "probe-initial-delay-below-period";
    node::wait_until_kubelet_is_older_than(60);
    // On a busy machine the extra readiness check at the start can come after the example's 5 seconds.
    let readiness = probed(example(rule, "a slow readiness probe"), "readiness", 25, 60).deploy_reported();
    let startup = probed(example(rule, "a slow readiness probe"), "startup", 5, 60).deploy_reported();
    let good = example(rule, "the same tolerance with a short period").running(SERVE).deploy_clean();
    assert!(first_check(&good, "readiness 5/3").since_start < 5.0 + 3.0 + SLACK);
    assert!(first_check(&readiness, "readiness 25/60").since_deployment >= 60.0);
    assert!(first_check(&startup, "startup 5/60").since_deployment >= 60.0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_delay_equal_to_the_period_doubles_after_a_slow_start() {
    // Without the init container, which stands for an image pull, it depends on the fraction of the second.
    let runnable = |name| {
        example("probe-initial-delay-equals-period", name).running(SERVE).edit_pod_spec(|spec| {
            spec["initContainers"] =
                json!([{"name": "pull", "image": node::IMAGE, "command": ["sleep", "2"]}]);
        })
    };
    node::wait_until_kubelet_is_older_than(60);
    let bad = runnable("a minute becomes two").deploy_reported();
    let good = runnable("the same tolerance with a short period").deploy_clean();
    let readiness =
        runnable("readiness on a current kubelet").replacing("tcpSocket:", "httpGet:").deploy_clean();
    assert!(first_check(&good, "startup 60/5").since_start < 60.0 + 5.0 + SLACK);
    assert!(first_check(&readiness, "readiness 60/60").since_start < 90.0 + SLACK);
    assert!(first_check(&bad, "startup 60/60").since_deployment >= 120.0);
}

const SLOW_PERIOD: &str = "probe-readiness-slow-period";

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_slow_readiness_probe_keeps_a_pod_unready_after_an_early_failure() {
    let runnable = |name| example(SLOW_PERIOD, name).running(&format!("sleep 25; {SERVE}"));
    node::wait_until_kubelet_is_older_than(60);
    let bad = runnable("a readiness check once a minute").deploy_reported();
    let good = runnable("a quick startup probe in front of it")
        .edit_container(|container| container["startupProbe"]["httpGet"]["path"] = json!("/started"))
        .deploy_clean();
    assert!(good.timing_of("url:/ready").since_start < 25.0 + 2.0 + SLACK);
    assert!(first_check(&bad, "readiness 0/60, listening after 25s").since_deployment >= 60.0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_startup_probe_with_no_delay_waits_a_period() {
    let bad = example(SLOW_PERIOD, "a startup probe with no delay").running(SERVE);
    let good = probed(bad.clone(), "startup", 0, 2);
    node::wait_until_kubelet_is_older_than(60);
    let (bad, good) = (bad.deploy_judged("warning"), good.deploy_clean());
    assert!(first_check(&good, "startup 0/2").since_start < 2.0 + SLACK);
    assert!(first_check(&bad, "startup 0/30").since_deployment >= 30.0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_startup_delay_above_the_period_waits_for_its_next_multiple() {
    let startup = |delay, period| {
        probed(example(SLOW_PERIOD, "a delay just above the period"), "startup", delay, period)
    };
    node::wait_until_kubelet_is_older_than(60);
    let bad = startup(61, 60).deploy_judged("warning");
    let (on_tick, good) = (startup(60, 30).deploy_judged("info"), startup(61, 5).deploy_clean());
    assert!(first_check(&good, "startup 61/5").since_start < 61.0 + 5.0 + SLACK);
    // 60 seconds, or 90 if the container starts a second or more after its pod.
    assert!(first_check(&on_tick, "startup 60/30").since_start < 90.0 + SLACK);
    assert!(first_check(&bad, "startup 61/60").since_deployment >= 120.0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_readiness_delay_on_or_just_above_a_multiple_of_the_period_does_not_wait() {
    let readiness = |delay, period| {
        probed(example(SLOW_PERIOD, "a delay just above the period"), "readiness", delay, period)
            .deploy_judged("info")
    };
    node::wait_until_kubelet_is_older_than(60);
    // A sync of the pod restarts the timer, and in a rare run it falls into the last second of the delay.
    let (twice, on_tick) = ([readiness(61, 60), readiness(61, 60)], readiness(60, 30));
    assert!(first_check(&on_tick, "readiness 60/30").since_start < 90.0 + SLACK);
    assert!(twice.iter().any(|pod| first_check(pod, "readiness 61/60").since_start < 90.0 + SLACK));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn liveness_that_repeats_readiness_kills_a_container_that_would_recover() {
    let script =
        format!("{PRINT_WHEN_KILLED}\n{SERVE}\nsleep 75 & wait $!; touch /tmp/health; echo recovered");
    let runnable = |name| example("probe-liveness-equals-readiness", name).running(&script);
    let (bad, good) =
        (runnable("one check for both").deploy_reported(), runnable("liveness waits longer").deploy_clean());
    bad.printed("killed");
    assert!(!bad.has_printed("recovered"));
    good.printed("recovered");
    good.wait_until_ready();
    assert!(!good.has_printed("killed"));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn an_exec_probe_that_takes_two_seconds_fails() {
    let tool = "/bin/rabbitmq-diagnostics";
    let script = format!(
        "{PRINT_WHEN_KILLED}; echo -e '#!/bin/sh\\nsleep 2; echo answered >/proc/1/fd/1' >{tool}; chmod +x {tool}"
    );
    let runnable = |name| example("probe-exec-timeout", name).running(&script);
    let bad = runnable("an Erlang VM within the default second").deploy_reported();
    let good = runnable("time enough").deploy_clean();
    bad.printed("killed");
    // One more than the failure threshold.
    good.nth_line(3, "answered");
    assert!(!good.has_printed("killed"));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_probe_of_an_undefined_port_never_passes() {
    let runnable =
        |name| example("probe-port-undefined", name).running(&format!("touch /tmp/index.html; {SERVE}"));
    let (bad, good) =
        (runnable("the port has another name").deploy_reported(), runnable("the names agree").deploy_clean());
    good.wait_until_ready();
    bad.wait_for("events", "Readiness probe errored");
    assert!(!bad.is_ready() && !bad.has_printed("url:"));
}

/// etcd serves gRPC's health service, with and without TLS.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_grpc_probe_never_passes_on_a_tls_port() {
    let etcd = find_program("etcd").unwrap().canonicalize().unwrap();
    let script = "/etcd --data-dir /tmp/etcd --unsafe-no-fsync --auto-tls --advertise-client-urls http://127.0.0.1:8081 \
                  --listen-client-urls https://0.0.0.0:8443,http://0.0.0.0:8081 &";
    let runnable = |name| {
        example("probe-grpc-tls", name).running(script).edit_pod_spec(|spec| {
            spec["volumes"] = json!([{"name": "etcd", "hostPath": {"path": etcd}}]);
            spec["containers"][0]["volumeMounts"] = json!([{"name": "etcd", "mountPath": "/etcd"}]);
        })
    };
    let bad = runnable("the probed port serves TLS").deploy_reported();
    let good = runnable("a separate health port").deploy_clean();
    good.wait_until_ready();
    // Once for each port.
    bad.nth_line(1, "ready to serve client requests");
    // Two more periods.
    std::thread::sleep(Duration::from_secs(20));
    bad.wait_for("events", "Readiness probe failed");
    assert!(!bad.is_ready());
}
