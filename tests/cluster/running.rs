//! An owner stands for its children only as far as they are copies of its template.

use serde_json::{Value, json};

use crate::faults::{MUTATED, input, load, project, scan_live_and_dumped, serious, settle, with_controllers};
use crate::support::control_plane::ControlPlane;
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, workload};
use crate::support::{Run, assert_has};

const NDOTS: &str = "dns-external-host-search";

fn scan_input(name: &str, more_kinds: &str) -> Option<Run> {
    let server = ControlPlane::shared()?;
    load(server, name, input(name));
    Some(scan_live_and_dumped(server, name, more_kinds))
}

#[test]
fn what_an_operator_makes_is_judged_on_its_own() {
    let Some(run) = scan_input("owner-workload", "") else { return };
    assert_eq!(
        serious(&run),
        ["frozen-registry DaemonSet/csi-plugin", "gitrepo-volume DaemonSet/csi-plugin"]
    );
    let run = scan_input("owner-pod", "").unwrap();
    assert_eq!(serious(&run), ["frozen-registry Job/child", "frozen-registry Pod/exec-1"]);
}

#[test]
fn a_partial_template_hides_nothing_and_its_own_pitfall_is_reported_once() {
    let Some(run) = scan_input("owner-partial", ",elasticsearches") else { return };
    let images = ["bitnami-image StatefulSet/logs-es", "bitnami-image StatefulSet/plain-es"];
    assert_eq!(serious(&run), [images[0], images[1], "pdb-blocks-drain PodDisruptionBudget/logs"]);

    let server = ControlPlane::shared().unwrap();
    let spec = json!({"containers": [{"name": "app", "image": "bitnami/elasticsearch:8.9.0"}]});
    let patch =
        json!({"spec": {"nodeSets": [{"name": "default", "podTemplate": {"spec": spec}}]}}).to_string();
    server.kubectl(&["patch", "-n", "owner-partial", "elasticsearch/logs", "--type=merge", "-p", &patch]);
    let run = scan_live_and_dumped(server, "owner-partial", ",elasticsearches");
    assert_eq!(run.reported("bitnami-image"), ["logs", "plain-es"]);
}

#[test]
fn only_equal_findings_on_copies_fold() {
    let Some(run) = scan_input("siblings", "") else { return };
    assert_eq!(run.reported("bitnami-image"), ["cache", "queue", "db"]);

    let server = ControlPlane::shared().unwrap();
    server.fill_namespace("pool", "");
    let pool =
        json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": {"name": "pool", "uid": "7"}});
    for (name, image) in [("a", "bitnami/redis:7.0"), ("b", "bitnami/redis:7.0"), ("c", "bitnami/nginx:1.25")]
    {
        let mut pod = owned_by(&pool, workload("Pod", name, "pool"));
        pod["spec"]["containers"][0]["image"] = json!(image);
        server.create("pool", &pod);
    }
    let run = scan_live_and_dumped(server, "pool", "");
    assert_eq!(serious(&run), ["bitnami-image Pod/a", "bitnami-image Pod/c", "gitrepo-volume Pod/a"]);
}

#[test]
fn an_injected_container_is_reported_once_for_its_owner() {
    let Some(server) = ControlPlane::shared() else { return };
    let mut objects = input("injected");
    let mut second = objects[3].clone();
    second["metadata"]["name"] = json!("web-1-b");
    second["spec"]["containers"][1]["args"] = json!(["--id=b"]);
    objects.push(second);
    load(server, "injected", objects);
    let run = scan_live_and_dumped(server, "injected", "");
    assert_eq!(serious(&run), ["frozen-registry Pod/web-1-a"; 2]);
    assert_eq!(
        run.each("frozen-registry", "/field"),
        ["spec.containers[1].image", "spec.containers[2].image"]
    );
    assert_eq!(run.each("frozen-registry", "/owner/name"), ["web"; 2]);
    assert_has(&run.each("frozen-registry", "/message")[0], "the Pods of Deployment web have this");

    // Its fingerprint, its entry in a baseline and an exception for it go by the owner, and outlive the Pod.
    let project = project(server);
    let scan = |more: &[&str]| project.scan(&[&["--kubeconfig", "config", "-n", "injected"], more].concat());
    scan(&["--write-baseline", "known.json"]);
    server.kubectl(&["delete", "-n", "injected", "pod/web-1-a"]);
    assert_eq!(
        scan(&[]).each("frozen-registry", "/fingerprint"),
        run.each("frozen-registry", "/fingerprint")
    );
    assert_eq!(scan(&["--baseline", "known.json"]).code, 0);
    server.kubectl(&[
        "annotate",
        "-n",
        "injected",
        "deploy/web",
        "kubectl-pitfalls/ignore=frozen-registry:old",
    ]);
    assert_eq!(scan(&[]).each("frozen-registry", "/container"), ["proxy"]);
    project.write(
        ".pitfalls.yaml",
        "ignore: [{rule: frozen-registry, object: Deployment/web, container: proxy}]",
    );
    assert_eq!(serious(&scan(&[])), [""; 0]);
}

#[test]
fn an_older_revision_that_still_runs_is_reported() {
    let Some(run) = scan_input("rollout", "") else { return };
    let expected =
        ["bitnami-image Pod/db-0", "frozen-registry Pod/web-old-a", "gitrepo-volume Pod/web-old-a"];
    assert_eq!(serious(&run), expected);
    assert_has(&run.each(PITFALL, "/message")[0], "an older revision of Deployment web still runs");

    let server = ControlPlane::shared().unwrap();
    server.kubectl(&["delete", "-n", "rollout", "pod/web-old-a"]);
    assert_eq!(scan_live_and_dumped(server, "rollout", "").reported(PITFALL), ["web-old"]);
    server.kubectl(&["scale", "-n", "rollout", "rs/web-old", "--replicas=0"]);
    assert_eq!(serious(&scan_live_and_dumped(server, "rollout", "")), expected[..1]);
}

#[test]
fn a_finished_job_of_an_older_template_is_history() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("history", "");
    let mut fixed = workload("CronJob", "nightly", "nightly");
    fixed["spec"]["jobTemplate"]["spec"]["template"]["spec"]["volumes"].take();
    let job = server.create(
        "history",
        &owned_by(&server.create("history", &fixed), workload("Job", "nightly-1", "nightly")),
    );
    server.create("history", &owned_by(&job, workload("Pod", "nightly-1-a", "nightly")));
    assert_eq!(scan_live_and_dumped(server, "history", "").reported(PITFALL), ["nightly-1-a"]);

    let (time, patch) =
        ("2026-01-01T00:00:00Z", ["patch", "-n", "history", "job/nightly-1", "--subresource=status", "-p"]);
    let conditions = ["FailureTarget", "Failed"].map(|name| json!({"type": name, "status": "True"}));
    let status = json!({"status": {"startTime": time, "conditions": conditions}}).to_string();
    server.kubectl(&[&patch[..], &[&status]].concat());
    assert_eq!(scan_live_and_dumped(server, "history", "").reported(PITFALL), [""; 0]);
}

#[test]
fn without_the_replica_sets_a_pitfall_is_still_reported_once() {
    let Some(server) = ControlPlane::shared() else { return };
    load(server, "rbac", input("rbac"));
    server.kubectl(&["create", "role", "few", "-n", "rbac", "--verb=list", "--resource=deploy,pods,svc"]);
    server.kubectl(&["create", "rolebinding", "few", "-n", "rbac", "--role=few", "--user=reader"]);
    assert_eq!(serious(&server.scan(&["-n", "rbac", "--as", "reader"])), ["frozen-registry Deployment/web"]);
}

#[test]
fn pods_that_equal_their_template_are_not_kept() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("copies", "");
    let mut web = deployment("web");
    web["spec"]["template"]["spec"]["containers"][0]["resources"] = json!({"limits": {"memory": "1Gi"}});
    let mut set = owned_by(&server.create("copies", &web), workload("ReplicaSet", "web-1", "web"));
    set["spec"]["template"] = web["spec"]["template"].clone();
    let set = server.create("copies", &set);
    for number in 0..12 {
        let (mut pod, token) = (
            owned_by(&set, workload("Pod", &format!("p{number}"), "web")),
            format!("kube-api-access-{number}"),
        );
        pod["spec"] = web["spec"]["template"]["spec"].clone();
        pod["spec"]["nodeName"] = json!(format!("node-{number}"));
        pod["spec"]["volumes"]
            .as_array_mut()
            .unwrap()
            .push(json!({"name": token, "projected": {"sources": []}}));
        pod["spec"]["containers"][0]["volumeMounts"] = json!([{"name": token, "mountPath": "/token"}]);
        if number >= 8 {
            pod["spec"]["initContainers"] = json!([{"name": "mesh", "image": "example.com/mesh:1"}]);
        }
        server.create("copies", &pod);
    }
    // The Deployment, and one Pod of those with the added container.
    assert_eq!(scan_live_and_dumped(server, "copies", "").count("objects"), 2);
}

fn shop_in(server: &ControlPlane, namespace: &str, is_mutated: bool, kind: &str) -> Value {
    let mut shop = input("mutation/app").remove(0);
    shop["kind"] = json!(kind);
    if kind == "StatefulSet" {
        shop["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
    }
    server.fill_namespace(namespace, "");
    server.kubectl(&["label", "namespace", namespace, &format!("{MUTATED}={is_mutated}")]);
    server.kubectl_with(&["apply", "-n", namespace, "-f", "-"], &shop.to_string());
    settle(server, &["-n", namespace]);
    shop
}

#[test]
fn what_admission_has_cured_is_not_reported() {
    let Some(server) = with_controllers() else { return };
    let mut shop = shop_in(server, "cured", true, "Deployment");
    let run = scan_live_and_dumped(server, "cured", "");
    assert_eq!(
        (run.code, run.stdout.contains("ndots"), run.stdout.contains("service-links")),
        (0, false, false)
    );

    let project = project(server);
    let scan = |shop: &Value| {
        project.write("shop.yaml", manifest(std::slice::from_ref(shop)));
        project.scan(&["shop.yaml", "--live", "--kubeconfig", "config", "-n", "cured"])
    };
    shop["spec"]["template"]["spec"]["containers"][0]["image"] = json!("bitnami/nginx:1.25");
    assert_eq!(serious(&scan(&shop)), ["bitnami-image Deployment/shop"]);
    assert_eq!(project.scan(&["shop.yaml"]).reported(NDOTS), ["shop"]);
    shop["spec"]["template"]["spec"]["dnsConfig"] = json!({"options": [{"name": "ndots", "value": "4"}]});
    assert_eq!(scan(&shop).reported(NDOTS), ["shop"]);
}

#[test]
fn one_pod_that_admission_has_not_cured_keeps_the_finding() {
    let Some(server) = with_controllers() else { return };
    shop_in(server, "half-cured", false, "Deployment");
    server.kubectl(&["label", "--overwrite", "namespace", "half-cured", &format!("{MUTATED}=true")]);
    server.kubectl(&["scale", "-n", "half-cured", "deploy/shop", "--replicas=4"]);
    settle(server, &["-n", "half-cured"]);
    assert_has(&server.kubectl(&["get", "pods", "-n", "half-cured", "-o", "yaml"]), "ndots");
    assert_eq!(scan_live_and_dumped(server, "half-cured", "").reported(NDOTS), ["shop"]);
}

#[test]
fn pods_of_an_older_revision_cure_nothing() {
    let Some(server) = with_controllers() else { return };
    for (namespace, kind) in [("paused", "Deployment"), ("on-delete", "StatefulSet")] {
        let mut shop = shop_in(server, namespace, true, kind);
        assert_eq!(serious(&scan_live_and_dumped(server, namespace, "")), [""; 0]);
        shop["spec"]["template"]["spec"]["containers"][0]["image"] = json!("bitnami/nginx:1.25");
        if kind == "Deployment" {
            shop["spec"]["paused"] = json!(true);
        }
        server.kubectl_with(&["apply", "-n", namespace, "-f", "-"], &shop.to_string());
        settle(server, &["-n", namespace]);
        let expected = [format!("bitnami-image {kind}/shop"), format!("{NDOTS} {kind}/shop")];
        assert_eq!(serious(&scan_live_and_dumped(server, namespace, "")), expected);
    }
}
