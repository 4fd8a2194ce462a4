use std::collections::BTreeSet;
use std::time::Duration;

use crate::manifest::{Manifest, example};
use crate::node;
use crate::workload::Workload;

fn serving(manifest: Manifest, port: u16) -> Manifest {
    manifest.running(&format!("echo served >/tmp/index.html; httpd -p {port} -h /tmp"))
}

/// Asks the Service `web` until each of these answers has come, and gives them with those of eight more requests.
fn answers(pod: &Workload, awaited: &[&'static str]) -> BTreeSet<&'static str> {
    pod.wait_for_rollout();
    let url = format!("http://{}/", pod.get("service/web", "{.spec.clusterIP}"));
    let ask = || {
        let answer = node::fetch(&url);
        ["served", "refused"].into_iter().find(|word| answer.contains(word))
    };
    for word in awaited {
        node::poll(Duration::from_millis(500), || ask().filter(|answer| answer == word)).unwrap();
    }
    awaited.iter().copied().chain((0..8).map(|_| ask().unwrap())).collect()
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_service_that_selects_no_pod_refuses_its_clients() {
    let runnable = |name| serving(example("service-selector-unmatched", name), 80);
    let (bad, good) = (runnable("a typo").deploy_reported(), runnable("the pods' label").deploy_clean());
    assert_eq!(answers(&good, &["served"]), ["served"].into());
    assert_eq!(answers(&bad, &["refused"]), ["refused"].into());
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_service_whose_target_port_has_another_name_refuses_its_clients() {
    let runnable = |name| serving(example("service-target-port-unmatched", name), 8080);
    let (bad, good) =
        (runnable("the names differ").deploy_reported(), runnable("the names agree").deploy_clean());
    assert_eq!(answers(&good, &["served"]), ["served"].into());
    assert_eq!(answers(&bad, &["refused"]), ["refused"].into());
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_service_that_also_selects_another_workload_refuses_some_connections() {
    let runnable = |name| serving(example("service-selects-other-workload", name), 8080);
    let bad = runnable("the cache has the same label").deploy_reported();
    let good = runnable("a named port leaves the cache out").deploy_clean();
    assert_eq!(answers(&good, &["served"]), ["served"].into());
    assert_eq!(answers(&bad, &["served", "refused"]), ["served", "refused"].into());
}
