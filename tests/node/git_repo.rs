use serde_json::json;

use crate::manifest::example;

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_git_repo_volume_never_mounts() {
    let runnable = |name| example("gitrepo-volume", name).running("echo files `ls /site`");
    let bad = runnable("a gitRepo volume").deploy_reported();
    let unmounted = runnable("no container mounts it").deploy_reported();
    // The image has no git, and the node no network.
    let good = runnable("an init container clones it")
        .edit_pod_spec(|spec| {
            spec["initContainers"][0]["command"] = json!(["sh", "-c", "touch /site/index.html"])
        })
        .deploy_clean();
    assert_eq!(good.printed("files"), "index.html");
    unmounted.printed("started");
    bad.wait_for("events", "git-repo volume plugin has been disabled");
    bad.wait_for("pods", "ContainerCreating");
    assert!(!bad.has_printed("started"));
}
