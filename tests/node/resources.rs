use serde_json::json;

use crate::manifest::example;

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_memory_limit_in_thousandths_keeps_the_pod_from_starting() {
    let bad = example("memory-unit-mistake", "the unit of the CPU limit").running("");
    let (bad, good) = (bad.deploy_reported(), bad.fixed().deploy_clean());
    good.printed("started");
    bad.wait_for("events", r#""type": "Warning""#);
    bad.wait_for("pods", "ContainerCreating");
    assert!(!bad.has_printed("started"));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_size_limit_with_no_unit_has_the_pod_evicted() {
    let bad = example("memory-unit-mistake", "a request, and a volume with no unit")
        .mounting("/scratch")
        .running("seq 1000 >/scratch/file");
    let good = bad.fixed().replacing("sizeLimit: 512", "sizeLimit: 512Mi").deploy_clean();
    bad.deploy_reported().wait_for("events", "exceeds the limit");
    assert!(good.is_ready());
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_small_cpu_limit_stalls_a_short_piece_of_work() {
    let script = "seq 200000 >/dev/null; cd /sys/fs/cgroup/cpu*; echo quota `cat cpu.cfs_quota_us`; grep nr_throttled cpu.stat";
    let runnable = |name| example("cpu-limit-throttling", name).running(script);
    let pods = [
        runnable("five milliseconds at a time").deploy_reported(),
        runnable("a small request and no limit").deploy_clean(),
    ];
    assert_eq!(pods.each_ref().map(|pod| pod.printed("quota")), ["5000", "-1"]);
    assert_eq!(pods.map(|pod| pod.printed("nr_throttled") != "0"), [true, false]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_critical_pod_that_is_not_guaranteed_is_killed_before_an_ordinary_one() {
    // Small, so that they fit beside the other tests' pods.
    let runnable = |name| {
        example("critical-pod-oom-score", name)
            .replacing("500m", "100m")
            .running("echo score `cat /proc/self/oom_score_adj`")
    };
    let ordinary = runnable("critical, but Burstable").edit_pod_spec(|spec| {
        spec["priorityClassName"] = json!("");
        spec["containers"][0]["resources"] = json!({"requests": {"memory": "1Gi"}});
    });
    let pods = [
        runnable("critical, but Burstable").deploy_reported(),
        ordinary.deploy_clean(),
        runnable("Guaranteed").deploy_clean(),
    ];
    let [burstable, ordinary, guaranteed] = pods.map(|pod| pod.printed("score").parse::<i32>().unwrap());
    assert!(burstable > ordinary && ordinary > guaranteed, "{burstable} {ordinary} {guaranteed}");
}
