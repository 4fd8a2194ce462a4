//! Namespaces, selectors and limited users.

use serde_json::json;

use crate::support::assert_has;
use crate::support::control_plane::ControlPlane;
use crate::support::objects::{PITFALL, deployment, manifest, service};

#[test]
fn a_user_with_rights_in_one_namespace_can_scan_it() {
    let Some(server) = ControlPlane::shared() else { return };
    // A workload that the user may not see could be behind this Service.
    server.fill_namespace("tenant", &manifest(&[deployment("web"), service("db", json!({"app": "db"}))]));
    let role = "--resource=deployments,replicasets,pods,services";
    server.kubectl(&["create", "role", "few", "-n", "tenant", "--verb=list", role]);
    server.kubectl(&["create", "rolebinding", "few", "-n", "tenant", "--role=few", "--user=tenant"]);
    let scan = || server.scan(&["--context", "tenant", "-n", "tenant"]);
    server.wait_until("the role holds", || !scan().findings(PITFALL).is_empty());

    let run = scan();
    assert_eq!((run.code, run.reported(PITFALL)), (2, vec!["web".into()]));
    assert_has(&run.problems(), "kinds of workload");
    assert_eq!(server.scan(&["--context", "tenant", "-n", "tenant", "--allow-skipped"]).code, 1);
    assert_has(&run.lines("skipped", "source"), "nodes");
    assert_has(&run.lines("skipped", "source"), "statefulsets");
    assert_has(&run.lines("skipped", "reason"), "forbidden to list in namespace tenant");
    assert!(run.findings("service-selector-unmatched").is_empty());
    assert_eq!(server.scan(&["-n", "tenant"]).reported("service-selector-unmatched"), ["db"]);
    assert_eq!(server.scan(&["--context", "tenant", "-n", "tenant", "--allow-skipped", "--strict"]).code, 2);

    let run = server.scan(&["--context", "tenant", "-A"]);
    assert_eq!(run.code, 2);
    assert_has(&run.problems(), "pass -n");
}

#[test]
fn what_is_forbidden_elsewhere_holds_back_no_rule_of_the_namespace() {
    let Some(server) = ControlPlane::shared() else { return };
    let mut web = service("web", json!({"app": "web"}));
    web["spec"]["ports"][0]["targetPort"] = json!("http");
    server.fill_namespace("guest", &manifest(&[deployment("web"), web, service("db", json!({"app": "db"}))]));
    // `view` itself is empty where no controller aggregates it.
    let role = "--clusterrole=system:aggregate-to-view";
    server.kubectl(&["create", "rolebinding", "view", "-n", "guest", role, "--user=guest"]);
    // Other tests install these groups.
    let rules = json!([{"apiGroups": ["argoproj.io", "elasticsearch.k8s.elastic.co"], "resources": ["*"], "verbs": ["list"]}]);
    let api_version = "rbac.authorization.k8s.io/v1";
    server.create(
        "guest",
        &json!({"apiVersion": api_version, "kind": "Role", "metadata": {"name": "custom"}, "rules": rules}),
    );
    server.kubectl(&["create", "rolebinding", "custom", "-n", "guest", "--role=custom", "--user=guest"]);
    let scan = || server.scan(&["--context", "guest", "-n", "guest"]);
    server.wait_until("the roles hold", || scan().reported("service-selector-unmatched") == ["db"]);
    assert_eq!(scan().reported("service-target-port-unmatched"), ["web"]);
    // The role `view` covers every workload, but neither Roles nor Nodes.
    assert_eq!((scan().code, scan().values("skipped", "code").contains(&"forbidden".to_owned())), (1, true));
}

#[test]
fn a_selector_narrows_what_is_reported_and_not_what_is_known() {
    let Some(server) = ControlPlane::shared() else { return };
    let objects = [deployment("web"), deployment("db"), service("db", json!({"app": "db"}))];
    server.fill_namespace("selected", &manifest(&objects));
    assert_eq!(server.scan(&["-n", "selected", "-l", "app in (web)"]).reported(PITFALL), ["web"]);
    let run = server.scan(&["-n", "selected", "-l", "service=db"]);
    assert_eq!((run.code, &run.json()["summary"]["objects"]), (0, &json!(1)), "{}", run.stdout);
    let run = server.scan(&["-n", "selected", "-l", "app=none"]);
    assert_has(&run.stdout, "matches the selector");
    assert_eq!(run.code, 2);
}

#[test]
fn an_empty_or_missing_namespace_is_said_to_be() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("vacant", "");
    assert_has(&server.scan(&["-n", "vacant"]).stdout, "namespace vacant holds nothing to scan");
    let run = server.scan(&["-n", "mistyped"]);
    assert_eq!((run.code, run.lines("skipped", "source").as_str()), (2, "namespace mistyped\n"));
    assert_has(&run.lines("skipped", "reason"), "does not exist");
    assert_eq!(server.scan(&["-n", "mistyped", "--allow-skipped"]).code, 0);
}

#[test]
fn every_page_of_a_long_list_is_read() {
    let Some(server) = ControlPlane::shared() else { return };
    let config = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    let config_map = |number: usize| {
        // Large enough for the server to compress a page.
        let text = if number == 119 { config.to_owned() } else { "x".repeat(5000) };
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{number:03}")}, "data": {"text": text}})
    };
    server.fill_namespace("paged", &manifest(&(0..120).map(config_map).collect::<Vec<_>>()));
    let run = server.scan(&["-n", "paged", "--upgrade-to", "1.99"]);
    assert_eq!(run.json()["summary"]["objects"], 120);
    assert_eq!(run.reported("kube-proxy-ipvs-deprecated"), ["c119"]);
    server.kubectl(&["delete", "configmap", "-n", "paged", "c119"]);
}

#[test]
fn nodes_and_kube_proxy_are_evidence_for_a_namespace() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let mut proxy = crate::support::objects::workload("DaemonSet", "kube-proxy", "kube-proxy");
    proxy["spec"]["template"]["spec"]["containers"][0]["image"] = json!("registry.k8s.io/kube-proxy:v1.25.3");
    server.create("kube-system", &proxy);
    let info = json!({"kubeletVersion": "v1.25.3", "containerRuntimeVersion": "containerd://1.7.27"});
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "old"}, "status": {"nodeInfo": info}});
    server.create("default", &node);
    let (mut front, mut web) = (service("front", json!({"app": "web"})), deployment("web"));
    front["spec"]["type"] = json!("LoadBalancer");
    front["spec"]["externalTrafficPolicy"] = json!("Local");
    front["metadata"]["labels"]["app"] = json!("web");
    web["spec"]["template"]["spec"]["hostUsers"] = json!(false);
    server.fill_namespace("shop", &manifest(&[front, web]));

    for narrowing in [&["-n", "shop"][..], &["-A", "-l", "app=web"]] {
        let run = server.scan(narrowing);
        assert_eq!(run.reported("external-traffic-local-rollout"), ["front"]);
        assert_has(&run.lines("findings", "message"), "containerd older than");
        assert_eq!(run.reported(PITFALL), ["web"]);
        assert!(run.findings("version-skew").is_empty());
    }
    assert_eq!(server.scan(&["-A"]).reported("version-skew"), ["kube-proxy", "old"]);
}

#[test]
fn an_upgrade_must_go_up() {
    let Some(server) = ControlPlane::shared() else { return };
    let run = server.scan(&["--upgrade-to", "1.20"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert_has(&run.stderr, "--upgrade-to 1.20 is below the current version");
}
