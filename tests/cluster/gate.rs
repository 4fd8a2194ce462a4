//! Exceptions and the baseline in a live scan.

use serde_json::json;

use crate::support::Project;
use crate::support::control_plane::ControlPlane;
use crate::support::mock::{Mock, Reply, page};
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, workload};

#[test]
fn annotations_the_config_and_the_baseline_hold_in_a_cluster() {
    let Some(server) = ControlPlane::shared() else { return };
    let mut annotated = deployment("annotated");
    annotated["spec"]["template"]["metadata"]["annotations"] = json!({"kubectl-pitfalls/ignore": PITFALL});
    server.fill_namespace("gate-a", &manifest(&[annotated, deployment("listed"), deployment("old")]));
    server.fill_namespace("gate-b", &manifest(&[deployment("other")]));
    let config = format!("kubeVersion: 1.20\nignore: [{{rule: {PITFALL}, object: Deployment/listed}}]");
    let project = Project::new(&[("config", &server.config().to_string()), (".pitfalls.yaml", &config)]);
    let scan = |namespace, more: &[&str]| {
        project.scan(&[&["--kubeconfig", "config", "--rule", PITFALL, "-n", namespace], more].concat())
    };

    let run = scan("gate-a", &[]);
    assert_eq!(run.reported(PITFALL), ["old"]);
    assert_eq!(run.json()["summary"]["suppressed"], 2);
    assert_ne!(run.json()["summary"]["kubeVersion"], "1.20");

    for namespace in ["gate-a", "gate-b"] {
        assert_eq!(scan(namespace, &["--write-baseline", "known.json"]).code, 0);
    }
    server.create("gate-a", &deployment("new"));
    assert_eq!(scan("gate-a", &["--baseline", "known.json"]).reported(PITFALL), ["new"]);

    server.kubectl(&["delete", "deployment", "old", "-n", "gate-a"]);
    scan("gate-a", &["--write-baseline", "known.json"]);
    let stored = std::fs::read_to_string(project.path("known.json")).unwrap();
    assert_eq!(["/old", "/new", "/other"].map(|name| stored.contains(name)), [false, true, true]);
}

#[test]
fn a_pod_that_its_custom_owner_replaces_is_not_new() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("replaced", "");
    let owner =
        json!({"apiVersion": "example.com/v1", "kind": "Runner", "metadata": {"name": "ci", "uid": "1"}});
    let mut pod = owned_by(&owner, workload("Pod", "", "runner"));
    pod["metadata"]["generateName"] = json!("runner-");
    let project = Project::new(&[("config", &server.config().to_string())]);
    let scan = |flag| project.scan(&["--kubeconfig", "config", "-n", "replaced", flag, "known.json"]);

    server.create("replaced", &pod);
    let known = scan("--write-baseline").count("baselined");
    server.kubectl(&["delete", "pods", "--all", "-n", "replaced"]);
    assert!(known > 0 && scan("--baseline").count("resolved") > 0);
    server.create("replaced", &pod);
    let run = scan("--baseline");
    assert_eq!((run.code, run.count("baselined"), run.count("resolved")), (0, known, 0));
}

#[test]
fn a_forbidden_kind_of_workload_can_be_accepted_in_one_namespace() {
    let mock = Mock::start(|request| {
        let pods = || Reply::Json(page(&[workload("Pod", "web", "web")], ""));
        let forbidden = || Reply::Raw("403 Forbidden", String::new());
        let path = &request.path;
        path.ends_with("/pods").then(pods).or_else(|| path.ends_with("/deployments").then(forbidden))
    });
    let project = Project::new(&[]);
    let scan = |namespace, flag| project.scan(&["-s", &mock.url, "-n", namespace, flag, "known.json"]).code;
    assert_eq!([scan("a", "--write-baseline"), scan("a", "--baseline"), scan("b", "--baseline")], [0, 0, 2]);
}
