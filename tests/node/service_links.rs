use serde_json::{Value, json};

use crate::manifest::example;
use crate::node;

fn service(name: &str, port: u16) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": {"ports": [{"port": port}]}})
}

fn with_address(mut service: Value, address: &str) -> Value {
    service["spec"]["clusterIP"] = json!(address);
    service
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn each_service_with_a_cluster_ip_adds_seven_variables() {
    let bad = example("service-links-enabled", "links are on by default")
        .running(
            "echo variables `env | grep -c ^REDIS_` `env | grep -c ^HEADLESS_` `env | grep -c ^KUBERNETES_`",
        )
        .with(service("redis", 6379))
        .with(with_address(service("headless", 80), "None"));
    let pods = [bad.deploy_reported(), bad.fixed().deploy_clean()];
    assert_eq!(pods.map(|pod| pod.printed("variables")), ["7 0 8", "0 0 8"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_link_puts_a_url_where_a_port_is_wanted() {
    let runnable = |name| {
        let manifest = example("service-link-env-collision", name);
        manifest.replacing("redis-cli -h redis -p", "echo port").replacing(" ping", "; sleep inf")
    };
    let bad = runnable("the shell's default is never used").deploy_reported();
    let good = runnable("the container's own entry wins").deploy_clean();
    let url = bad.printed("port");
    assert!(url.starts_with("tcp://10.96.") && url.ends_with(":6379"), "{url}");
    assert_eq!(good.printed("port"), "6379");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn with_links_off_a_reference_stays_text() {
    let runnable =
        |name| example("service-link-env-reliance", name).running(r#"echo "$1""#).with(service("db", 5432));
    let pods = [
        runnable("a reference that outlived the links").deploy_reported(),
        runnable("the DNS name").deploy_clean(),
    ];
    assert_eq!(pods.map(|pod| pod.printed("--db=")), ["$(DB_SERVICE_HOST):$(DB_SERVICE_PORT)", "db:5432"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_link_misses_a_later_service_and_does_not_follow_a_recreated_one() {
    let script = r#"address=${1#--db=}; while :; do lookup "${address%:*}"; sleep 1; done"#;
    let linked = example("service-link-env-stale", "the address comes from a link").running(script);
    let early = linked.deploy_reported();
    let bad = linked.with(with_address(service("db", 5432), "10.96.0.41")).deploy_reported();
    let good = example("service-link-env-stale", "the DNS name").running(script).deploy_clean();
    assert_eq!(early.printed("lookup"), "$(DB_SERVICE_HOST): not found");
    assert_eq!(bad.printed("lookup"), "10.96.0.41: 10.96.0.41");
    assert_eq!(good.printed("lookup"), "db: not found");

    bad.kubectl(&["delete", "service/db"]);
    for (pod, address) in [(&bad, "10.96.0.42"), (&good, "10.96.0.43"), (&early, "10.96.0.44")] {
        node::create(&pod.namespace, &[with_address(service("db", 5432), address)]);
        node::add_dns_record(&format!("db.{}.svc.cluster.local", pod.namespace), address);
    }
    good.printed("lookup db: 10.96.0.43");
    for (pod, unchanged) in [(&bad, "10.96.0.41: 10.96.0.41"), (&early, "$(DB_SERVICE_HOST): not found")] {
        assert_eq!(pod.nth_line(pod.lines().len() + 3, "lookup").text, format!("lookup {unchanged}"));
    }
}

/// It takes thousands of Services with one port, so these have forty each.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn enough_links_keep_a_container_from_starting() {
    let bad = example("service-links-many", "links are on by default").running("");
    let bad = bad.edit("Service", |service| {
        service["spec"]["ports"] =
            (8000..8040).map(|port| json!({"name": format!("p{port}"), "port": port})).collect();
        // kube-proxy passes over these, and stays quick for the other tests.
        service["metadata"]["labels"] = json!({"service.kubernetes.io/service-proxy-name": "none"});
    });
    // One after the other: the kubelet removes the log of the first run once the container has failed again.
    bad.deploy_reported().printed("argument list too long");
    bad.fixed().deploy_clean().printed("started");
}
