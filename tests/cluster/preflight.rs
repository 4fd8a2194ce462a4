//! `preflight` on a real API server.

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::mock::{Mock, Reply};
use crate::support::objects::{PITFALL, deployment, service, workload};
use crate::support::{Run, assert_has, assert_has_all, repository};

const UNRELATED: &str = "service-selector-unmatched";

fn preflight(server: &ControlPlane, flags: &str) -> Run {
    Run::of(server.kubectl_command().args(["pitfalls", "preflight"]).args(flags.split(' ')))
}

fn add_node(server: &ControlPlane, name: &str, kubelet: &str) {
    let info = json!({"kubeletVersion": kubelet, "containerRuntimeVersion": "containerd://2.3.2", "osImage": "Ubuntu 24.04", "kernelVersion": "6.8.0"});
    server.create("", &json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {"nodeInfo": info}}));
}

/// It has findings, none of which bears on an upgrade.
fn plain(kind: &str, name: &str, image: &str) -> Value {
    let text = workload(kind, name, name).to_string().replace("example.com/app:1.0", image);
    serde_json::from_str(
        &text.replace(r#""gitRepo":{"repository":"https://example.com/app.git"}"#, r#""emptyDir":{}"#),
    )
    .unwrap()
}

fn blockers(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    let blocking = findings.iter().filter(|it| it["preflight"]["blocker"] == true);
    blocking.map(|it| format!("{} {}", it["rule"], it["object"]["name"]).replace('"', "")).collect()
}

#[test]
fn planted_blockers_block_and_without_them_the_cluster_is_ready() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let empty = preflight(&server, "--upgrade-to 1.35");
    assert_eq!(empty.code, 2);
    assert_has_all(empty.stdout.lines().next().unwrap(), &["UNKNOWN", "the cluster shows no Node"]);

    add_node(&server, "new", &server.version());
    add_node(&server, "old", "v1.31.9");
    server.fill_namespace("shop", "");
    let budget = json!({"maxUnavailable": 0, "selector": {"matchLabels": {"app": "web"}}});
    let mut debug = plain("Pod", "debug", "example.com/app:1.0");
    debug["spec"]["nodeName"] = json!("new");
    let kubeadm = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n\
                   apiServer: {extraArgs: [{name: feature-gates, value: PodIndexLabel=true}]}\n";
    for object in [
        plain("Deployment", "web", "example.com/app:1.0"),
        service("lost", json!({"app": "none"})),
        deployment("site"),
        plain("StatefulSet", "cache", "bitnami/redis:7.2"),
        plain("Deployment", "kyverno", "ghcr.io/kyverno/kyverno:v1.16.0"),
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "web"}, "spec": budget}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "kubeadm"}, "data": {"a": kubeadm}}),
        debug,
    ] {
        server.create("shop", &object);
    }
    server.kubectl(&[
        "patch",
        "-n",
        "shop",
        "pod/debug",
        "--subresource=status",
        "-p",
        r#"{"status": {"phase": "Running"}}"#,
    ]);

    let run = preflight(&server, "--upgrade-to 1.35 -o json");
    let mut found = blockers(&run);
    found.sort();
    let expected = [
        "add-on-version-unsupported kyverno",
        "bare-pod-blocks-drain debug",
        "bitnami-image cache",
        "feature-gate-removed kubeadm",
        &format!("{PITFALL} site"),
        "pdb-blocks-drain web",
        "version-skew old",
    ];
    assert_eq!((run.code, found), (1, expected.map(String::from).to_vec()));
    assert!(run.findings(UNRELATED).is_empty() && server.scan(&["-A"]).reported(UNRELATED) == ["lost"]);
    let text = preflight(&server, "--upgrade-to 1.35").stdout;
    assert!(text.starts_with("BLOCKED: ") && text.lines().count() <= 50, "{text}");
    assert_has_all(&text, &expected.map(|it| it.split(' ').next().unwrap()));
    assert_has(&text, "1      1.31.9   containerd 2.3.2  Ubuntu 24.04");

    let planted = "node/old pod/debug deploy/site deploy/kyverno sts/cache pdb/web cm/kubeadm";
    server.kubectl(
        &[&["delete", "-n", "shop", "--force", "--wait=false"], &Vec::from_iter(planted.split(' '))[..]]
            .concat(),
    );
    let run = preflight(&server, "--upgrade-to 1.35");
    assert!(run.code == 0 && run.stdout.starts_with("READY: "), "{}", run.stdout);
    assert_has(&run.stdout, "clients of removed APIs");

    for (flags, reason) in
        [("--upgrade-to 1.99", "where the rules' data ends"), ("--upgrade-to 1.35 -n shop", "only a part")]
    {
        let run = preflight(&server, flags);
        assert_eq!(run.code, 2);
        assert_has_all(run.stdout.lines().next().unwrap(), &["UNKNOWN", reason]);
    }
    preflight(&server, "--upgrade-to 1.20").assert_refused(&["below the current version"]);

    // The generated role is enough, and less is not.
    server.kubectl(&["apply", "-f", repository("deploy/clusterrole.yaml").to_str().unwrap()]);
    server.kubectl(&[
        "create",
        "clusterrolebinding",
        "scan",
        "--clusterrole=kubectl-pitfalls",
        "--user=guest",
    ]);
    let as_guest = || preflight(&server, "--upgrade-to 1.35 --context guest");
    server.wait_until("the role holds", || as_guest().code == 0);
    assert_eq!(as_guest().stdout, run.stdout.replace("context admin", "context guest"));
    let role = crate::support::read("deploy/clusterrole.yaml");
    server.apply(&role.replace("      - nodes\n", "").replace("/metrics", "/none"));
    server.wait_until("the role has shrunk", || as_guest().code == 2);
    assert_has_all(
        &as_guest().stdout,
        &["could not be listed: Node", "nodes: forbidden to list", "/metrics was not read"],
    );
    assert_has(
        &server.scan(&["--upgrade-to", "1.35", "--context", "guest"]).json()["notices"].to_string(),
        "cannot get /metrics",
    );
}

#[test]
fn a_client_of_a_removed_api_is_found_before_anything_is_listed() {
    let sample = r#"apiserver_requested_deprecated_apis{group="storage.k8s.io",removed_release="1.37",resource="volumeattributesclasses",subresource="",version="v1beta1"} 1"#;
    let mock =
        Mock::start(move |request| (request.path == "/metrics").then(|| Reply::Raw("200 OK", sample.into())));
    assert!(mock.scan(&[]).findings("api-still-requested").is_empty() && mock.count("/metrics") == 0);
    let earlier = mock.requests().len();
    let run = mock.scan(&["--upgrade-to", "1.37"]);
    assert_eq!(run.each("api-still-requested", "/severity"), ["warning"]);
    assert_has(&mock.requests()[earlier + 1].path, "/metrics");
}
