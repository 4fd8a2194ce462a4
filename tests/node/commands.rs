use serde_json::json;

use crate::manifest::example;

const NOT_EXPANDED: &str = "variable-not-expanded";
const NOT_SPLIT: &str = "command-not-split";

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_reference_to_a_later_variable_stays_text() {
    let runnable = |name| example(NOT_EXPANDED, name).running(r#"echo "address $ADVERTISE""#);
    let (bad, good) =
        (runnable("defined too late").deploy_reported(), runnable("defined first").deploy_clean());
    assert_eq!(bad.printed("address"), "$(POD_IP):7000");
    assert!(good.printed("address").starts_with("10.244."));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_shells_reference_stays_text_with_no_shell() {
    let bad = example(NOT_EXPANDED, "no shell");
    // The script stands in for a program that prints its argument.
    let [bad, good] = [bad.reported(), bad.fixed().clean()].map(|it| it.running(r#"echo "$1""#).deploy());
    assert_eq!(bad.printed("--bind="), "$POD_IP");
    assert!(good.printed("--bind=").starts_with("10.244."));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_probe_gets_no_value_from_value_from() {
    let bad = example(NOT_EXPANDED, "a probe").deploy_reported();
    example(NOT_EXPANDED, "a probe with a shell").deploy_clean().wait_until_ready();
    bad.wait_for("events", "Readiness probe failed: ping: bad address");
    assert!(!bad.is_ready());
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_hook_gets_a_shells_reference_as_text() {
    let hooked = |command: &[&str]| {
        example(NOT_EXPANDED, "defined first")
            .running("until ls /tmp/* 2>/dev/null; do sleep 1; done")
            .edit_container(|container| {
                container["lifecycle"] = json!({"postStart": {"exec": {"command": command}}})
            })
    };
    let bad = hooked(&["touch", "/tmp/$POD_IP"]).deploy_reported();
    let good = hooked(&["sh", "-c", "touch /tmp/$POD_IP"]).deploy_clean();
    assert_eq!(bad.printed("/tmp/"), "$POD_IP");
    assert!(good.printed("/tmp/").starts_with("10.244."));
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_whole_line_in_one_item_is_taken_for_a_file() {
    let bad = example(NOT_SPLIT, "a whole line in one item").deploy_reported();
    let probed = example(NOT_SPLIT, "a probe")
        .edit_container(|container| container["livenessProbe"]["periodSeconds"] = json!(1))
        .edit_container(|container| container["livenessProbe"]["failureThreshold"] = json!(1))
        .deploy_reported();
    example(NOT_SPLIT, "one word for each item").deploy_clean().wait_until_ready();
    bad.wait_for("events", "executable file not found in $PATH");
    // The kubelet combines events from the tenth on.
    probed.wait_for("events", "(combined from similar events): Liveness probe errored");
    assert_eq!(probed.get("pods", "{.items[0].status.containerStatuses[0].restartCount}"), "0");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_shell_gives_its_script_none_of_the_items_after_it() {
    let runnable =
        |name| example(NOT_SPLIT, name).replacing("migrate", "sleep").replacing("--to=latest", "3600s");
    let bad = runnable("the script is one word").deploy_reported();
    let good = runnable("the script is the whole line").deploy_clean();
    // With no argument, sleep prints its usage and fails.
    bad.wait_for("pods", r#""exitCode": 1"#);
    good.wait_until_ready();
    assert_eq!(good.get("pods", "{.items[0].status.containerStatuses[0].restartCount}"), "0");
}
