use crate::manifest::example;
use crate::workload::Workload;

const PRINT_STATUS: &str = "grep -e CapEff -e NoNewPrivs /proc/self/status";
const NET_ADMIN: u64 = 1 << 12;
const NET_RAW: u64 = 1 << 13;

fn capabilities(pod: &Workload) -> u64 {
    u64::from_str_radix(&pod.printed("CapEff:"), 16).unwrap()
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn forbidding_escalation_does_not_take_sys_admin_from_root() {
    // The mount is the container's own, and ends with it.
    let script = format!(
        "{PRINT_STATUS}; mount -t tmpfs none /tmp 2>/dev/null && echo mount: works || echo mount: fails"
    );
    let runnable = |name| example("privilege-escalation-capabilities", name).running(&script);
    let pods = [
        runnable("hardened in looks only").deploy_judged("warning"),
        runnable("only a modest capability").deploy_clean(),
        runnable("not root").deploy_judged("info"),
    ];
    assert_eq!(pods.each_ref().map(|pod| pod.printed("NoNewPrivs:")), ["1"; 3]);
    assert_eq!(pods.each_ref().map(|pod| pod.printed("mount: ") == "works"), [true, false, false]);
    assert_eq!(capabilities(&pods[2]), 0);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn forbidding_escalation_leaves_root_its_default_capabilities() {
    let runnable = |name| example("privilege-escalation-root", name).running(PRINT_STATUS);
    let pods = [
        runnable("root with the default capabilities").deploy_reported(),
        runnable("another user").deploy_clean(),
        runnable("root without capabilities").deploy_clean(),
    ];
    assert_eq!(pods.map(|pod| capabilities(&pod).count_ones()), [14, 0, 0]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_capability_with_the_prefix_is_neither_dropped_nor_added() {
    let dropped = example("capability-cap-prefix", "a drop that does nothing").running(PRINT_STATUS);
    let added = dropped.clone().replacing("drop:", "add:").replacing("NET_RAW", "NET_ADMIN");
    let pods = [&dropped, &added].map(|bad| [bad.deploy_reported(), bad.fixed().deploy_clean()]);
    let held = pods.map(|pair| pair.map(|pod| capabilities(&pod) & (NET_RAW | NET_ADMIN)));
    assert_eq!(held, [[NET_RAW, 0], [NET_RAW, NET_RAW | NET_ADMIN]]);
}
