//! `scan PATH --live`, and fleets.

use std::collections::BTreeSet;
use std::sync::{Arc, Barrier};

use serde_json::json;

use crate::support::control_plane::ControlPlane;
use crate::support::mock::{DEPLOYMENTS, Mock, Reply, page};
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, service, workload};
use crate::support::process::free_port;
use crate::support::{Project, assert_has};

const UNMATCHED: &str = "service-selector-unmatched";

fn project_in(server: &ControlPlane, namespace: &str, objects: &[serde_json::Value]) -> Project {
    let mut config = server.config();
    config["contexts"][0]["context"]["namespace"] = json!(namespace);
    Project::new(&[("config", &config.to_string()), ("change.yaml", &manifest(objects))])
}

#[test]
fn files_are_judged_among_the_objects_that_they_will_join() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("landing", &manifest(&[deployment("web")]));
    let services = ["web", "typo"].map(|app| service(app, json!({"app": app})));
    let project = project_in(server, "landing", &services);
    let run = project.scan(&["change.yaml", "--live", "--kubeconfig", "config"]);
    assert_eq!(run.lines("findings", "rule"), format!("{UNMATCHED}\n"));
    let finding = &run.findings(UNMATCHED)[0];
    assert_eq!(
        finding["object"],
        json!({"apiVersion": "v1", "kind": "Service", "namespace": "landing", "name": "typo"})
    );
    assert_eq!(finding["location"]["file"], "change.yaml");
    assert!(server.version().contains(run.json()["summary"]["kubeVersion"].as_str().unwrap()));
    assert!(project.scan(&["change.yaml"]).findings(UNMATCHED).is_empty());
}

#[test]
fn a_file_replaces_the_live_object_of_its_name_and_that_objects_pods() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("reapplied", "");
    let live = server.create("reapplied", &deployment("web"));
    let set = server.create("reapplied", &owned_by(&live, workload("ReplicaSet", "web-1", "web")));
    server.create("reapplied", &owned_by(&set, workload("Pod", "web-1-a", "web")));
    let change = [workload("Deployment", "web", "renamed"), service("web", json!({"app": "web"}))];
    let run =
        project_in(server, "reapplied", &change).scan(&["change.yaml", "--live", "--kubeconfig", "config"]);
    assert_eq!((run.reported(UNMATCHED), run.reported(PITFALL)), (vec!["web".into()], vec!["web".into()]));
}

#[test]
fn nothing_is_known_to_be_absent_from_a_namespace_that_was_not_listed() {
    let services = ["default", "${NAMESPACE}"].map(|namespace| {
        let mut web = service("web", json!({"app": "web"}));
        web["metadata"]["namespace"] = json!(namespace);
        web
    });
    let project = Project::new(&[("change.yaml", &manifest(&services))]);
    let findings =
        project.scan(&["change.yaml", "--live", "-s", &Mock::start(|_| None).url]).findings(UNMATCHED);
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| &finding["object"]["namespace"])), ["default"]);
}

#[test]
fn files_are_still_checked_if_the_cluster_is_away() {
    let project = Project::new(&[(
        "change.yaml",
        &manifest(&[deployment("web"), service("db", json!({"app": "db"}))]),
    )]);
    let run = project.scan(&["change.yaml", "--live", "-s", &format!("http://127.0.0.1:{}", free_port())]);
    assert_eq!((run.code, run.reported(PITFALL).len(), run.reported(UNMATCHED).len()), (2, 1, 0));
    assert_has(&run.problems(), "cannot reach the cluster");
}

fn fleet(clusters: &[(&str, &str)]) -> Project {
    let entries = |entry: fn(&str, &str) -> serde_json::Value| {
        Vec::from_iter(clusters.iter().map(|(name, url)| entry(name, url)))
    };
    let config = json!({
        "clusters": entries(|name, url| json!({"name": name, "cluster": {"server": url}})),
        "contexts": entries(|name, _| json!({"name": name, "context": {"cluster": name}})),
    });
    Project::new(&[("config", &config.to_string())])
}

#[test]
fn a_fleet_is_scanned_at_once_and_survives_a_lost_cluster() {
    let both_asked = Arc::new(Barrier::new(2));
    let [east, west] = ["v1.33.5", "v1.34.2"].map(|version| {
        let both_asked = both_asked.clone();
        Mock::start(move |request| match request.path.as_str() {
            "/version" => Some(Reply::Json(json!({"gitVersion": version}))),
            DEPLOYMENTS => {
                both_asked.wait();
                Some(Reply::Json(page(&[deployment("web")], "")))
            }
            _ => None,
        })
    });
    let closed = format!("http://127.0.0.1:{}", free_port());
    let project = fleet(&[("west", &west.url), ("lost", &closed), ("east", &east.url)]);
    let scan = |args: &str| {
        project.run(&format!("--kubeconfig config {args} -o json").split(' ').collect::<Vec<_>>())
    };

    let run = scan("scan --all-contexts");
    assert_eq!(
        Vec::from_iter(run.findings(PITFALL).iter().map(|finding| &finding["context"])),
        ["west", "east"]
    );
    let fingerprints = run.lines("findings", "fingerprint");
    assert_eq!(BTreeSet::from_iter(fingerprints.lines()).len(), fingerprints.lines().count());
    assert_eq!((run.code, run.problems().lines().count()), (2, 1));
    assert_has(&run.problems(), "context lost: cannot reach");
    assert_eq!(run.json()["summary"]["kubeVersion"], json!(null));

    let run = scan("--context east scan --context west --context west --upgrade-to 1.33");
    assert_eq!(run.findings(PITFALL).len(), 2);
    assert_eq!(run.problems(), "context west: --upgrade-to 1.33 is below the current version, 1.34.2\n");
}

#[test]
fn files_are_checked_against_each_cluster_and_their_faults_count_once() {
    let has_web = Mock::start(|request| {
        let mut web = deployment("web");
        web["metadata"]["namespace"] = json!("default");
        (request.path == DEPLOYMENTS).then(|| Reply::Json(page(&[web], "")))
    });
    let project = fleet(&[("has-web", &has_web.url), ("empty", &Mock::start(|_| None).url)]);
    project.write("change.yaml", manifest(&[service("web", json!({"app": "web"}))]));
    let scan = |paths: &[&str]| {
        project.scan(&[&["--kubeconfig", "config", "--all-contexts", "--live"], paths].concat())
    };
    assert_eq!(scan(&["change.yaml"]).lines("findings", "context"), "empty\n");
    assert_eq!(scan(&["change.yaml", "absent.yaml"]).problems().lines().count(), 1);
}
