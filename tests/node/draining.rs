use crate::manifest::example;
use crate::node;
use crate::workload::Workload;

/// Plays a load balancer outside the node, which goes on sending for ten seconds after the node's health check has
/// begun to fail. Says whether all of those requests were served.
fn serves_through_its_removal(pod: &Workload) -> bool {
    pod.wait_until_ready();
    let ports = pod.kubectl(&[
        "get",
        "service/web",
        "-o",
        "jsonpath={.spec.ports[0].nodePort} {.spec.healthCheckNodePort}",
    ]);
    let (traffic, health) = ports.split_once(' ').unwrap();
    let script = format!(
        "get() {{ ip netns exec outside busybox timeout 10 busybox wget -q -O /dev/null http://{}:$1/index.html; }}
         until get {traffic} && get {health}; do sleep 1; done
         kubectl scale -n {} deployment --all --replicas=0 >/dev/null
         while get {health}; do sleep 0.2; done
         for _ in $(seq 10); do get {traffic} || {{ echo dropped; exit; }}; sleep 1; done
         echo served",
        node::ADDRESS,
        pod.namespace,
    );
    node::run(&["timeout", "300", "sh", "-c", &script], "").trim() == "served"
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pod_with_no_pre_stop_delay_drops_what_the_load_balancer_still_sends() {
    let runnable = |name| {
        example("load-balancer-no-drain", name)
            .running("trap exit TERM; touch /tmp/index.html; httpd -p 80 -h /tmp")
    };
    let bad = runnable("the pod exits at once").deploy_reported();
    let good = runnable("the pod outlasts the health checks").deploy_clean();
    assert_eq!([&bad, &good].map(serves_through_its_removal), [false, true]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pre_stop_sleep_as_long_as_the_grace_period_leaves_no_time_to_stop() {
    let runnable = |name| {
        example("prestop-exceeds-grace", name)
            .running("trap 'echo stopping; sleep 15; echo stopped; exit' TERM; echo serving")
    };
    let pods = [
        runnable("as long as the default grace period").deploy_reported(),
        runnable("time is left to stop").deploy_clean(),
    ];
    for pod in &pods {
        pod.printed("serving");
        pod.scale_to_zero();
    }
    let has_finished = |pod: Workload| {
        pod.printed("stopping");
        pod.wait_until_gone();
        pod.has_printed("stopped")
    };
    assert_eq!(pods.map(has_finished), [false, true]);
}
