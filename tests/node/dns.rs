use std::collections::BTreeSet;

use crate::manifest::example;
use crate::node;
use crate::workload::Workload;

const PRINT_ADDRESS: &str = "echo pod address `hostname -i`";
const OUTSIDE_ADDRESS: &str = "192.0.2.2";

/// Waits for the pod's lookup of an outside name, and counts its queries. One that was sent again counts once.
fn queries_for_one_lookup(pod: &Workload) -> usize {
    assert!(pod.printed("lookup api.example.com").ends_with(OUTSIDE_ADDRESS));
    let sender = format!(" from {}", pod.printed("pod address"));
    let log = std::fs::read_to_string(node::path("cluster-dns.log")).unwrap();
    let queries = log.lines().filter_map(|line| line.strip_suffix(&sender)?.split_once("query["));
    BTreeSet::from_iter(queries.map(|(_, query)| query)).len()
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_default_ndots_takes_four_times_the_queries() {
    let bad = example("dns-ndots-default", "nothing is said about DNS")
        .running(&format!("{PRINT_ADDRESS}; lookup api.example.com"));
    let pods = [bad.deploy_reported(), bad.fixed().deploy_clean()];
    assert_eq!(pods.each_ref().map(queries_for_one_lookup), [8, 2]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn an_outside_host_goes_through_the_search_list_unless_ndots_is_lower_or_it_ends_in_a_dot() {
    let bad = example("dns-external-host-search", "an outside API")
        .running(&format!("{PRINT_ADDRESS}; lookup `echo $PAYMENTS_URL | cut -d/ -f3`"));
    let with_dot = bad.clone().replacing("api.example.com", "api.example.com.");
    let pods = [bad.deploy_reported(), bad.fixed().deploy_clean(), with_dot.deploy_clean()];
    assert_eq!(pods.each_ref().map(queries_for_one_lookup), [8, 2, 2]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn with_a_lower_ndots_musl_does_not_resolve_a_short_name() {
    let script = "echo musl `lookup-musl ${1#*//}`; echo glibc `lookup ${1#*//}`";
    let bad =
        example("dns-ndots-short-name", "two dots with ndots 2, on Alpine").running(script).deploy_reported();
    let good = example("dns-ndots-short-name", "the full name").running(script).deploy_clean();
    assert_eq!(bad.printed("musl lookup"), "kubernetes.default.svc: not found");
    assert_eq!(bad.printed("glibc lookup"), "kubernetes.default.svc: 10.96.0.1");
    let outside = std::fs::read_to_string(node::path("outside-dns.log")).unwrap();
    assert!(outside.contains("query[A] kubernetes.default.svc from"), "{outside}");
    for library in ["musl lookup", "glibc lookup"] {
        assert_eq!(good.printed(library), "kubernetes.default.svc.cluster.local: 10.96.0.1");
    }
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_host_network_turns_cluster_dns_off() {
    node::add_dns_record("loki.logs.svc.cluster.local", "10.96.0.31");
    let bad = example("dns-host-network-policy", "an agent that sends to a Service")
        .running("lookup `echo ${1#*//} | cut -d: -f1`");
    let pods = [bad.deploy_reported(), bad.fixed().deploy_clean()];
    assert_eq!(
        pods.map(|pod| pod.printed("lookup loki.logs.svc.cluster.local:")),
        ["not found", "10.96.0.31"]
    );
}
