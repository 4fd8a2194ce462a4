//! Rules about how objects fit together, held against what a real API server stores and refuses.

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::objects::{manifest, owned_by, workload};
use crate::support::{Project, read};

fn set_status(server: &ControlPlane, object: &str, status: &Value) {
    let patch = json!({"status": status}).to_string();
    server.kubectl(&["patch", object, "-n", "stuck", "--subresource=status", "--type=merge", "-p", &patch]);
}

#[test]
fn a_live_scan_keeps_the_pod_that_holds_up_a_stateful_set() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("stuck", "");
    let set = server.create("stuck", &workload("StatefulSet", "db", "db"));
    set_status(
        server,
        "statefulset/db",
        &json!({"observedGeneration": 1, "replicas": 1, "updateRevision": "db-new"}),
    );
    let mut pod = owned_by(&set, workload("Pod", "db-0", "db"));
    pod["metadata"]["labels"]["controller-revision-hash"] = json!("db-old");
    pod["metadata"]["labels"]["statefulset.kubernetes.io/pod-name"] = json!("db-0");
    server.create("stuck", &pod);

    let rule = "statefulset-stuck-rollout";
    for (ready, expected) in [("False", vec!["db"]), ("True", vec![])] {
        let condition =
            json!({"type": "Ready", "status": ready, "lastTransitionTime": "2020-01-01T00:00:00Z"});
        set_status(server, "pod/db-0", &json!({"conditions": [condition]}));
        assert_eq!(server.scan(&["-n", "stuck", "--rule", rule]).reported(rule), expected);
    }
}

/// The cases of each rule, as bare Pods: the server must refuse exactly those that the rule reports.
#[test]
fn the_server_refuses_the_pods_that_the_admission_rules_report() {
    let Some(server) = ControlPlane::exclusive() else { return };
    for rule in ["pod-security-refuses-pods", "quota-refuses-pods"] {
        let text = read(&format!("testdata/cases/{rule}.yaml"));
        let documents = text.split("\n---\n").map(|text| serde_yaml::from_str::<Value>(text).unwrap());
        let (workloads, others): (Vec<_>, Vec<_>) =
            documents.partition(|object| object["spec"]["template"].is_object());
        let namespaces = workloads.iter().map(|object| object["metadata"]["namespace"].as_str().unwrap());
        for namespace in std::collections::BTreeSet::from_iter(namespaces) {
            server.fill_namespace(namespace, "");
        }
        server.apply(&manifest(&others));
        // No controller runs here, and the server enforces a quota by its status.
        for quota in others.iter().filter(|object| object["kind"] == "ResourceQuota") {
            let hard = quota["spec"]["hard"].as_object().unwrap();
            let used = Value::from_iter(hard.keys().map(|key| (key.clone(), json!("0"))));
            let patch = json!({"status": {"hard": hard, "used": used}}).to_string();
            let namespace = quota["metadata"]["namespace"].as_str().unwrap();
            server.kubectl(&[
                "patch",
                "quota/budget",
                "-n",
                namespace,
                "--subresource=status",
                "--type=merge",
                "-p",
                &patch,
            ]);
        }

        // A runtime class would have to exist.
        let pods = workloads
            .iter()
            .filter(|object| object["spec"]["template"]["spec"]["runtimeClassName"].is_null());
        let pods = Vec::from_iter(pods.map(|object| {
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": object["metadata"], "spec": object["spec"]["template"]["spec"]})
        }));
        let project = Project::new(&[("all.yaml", &manifest(&[others, pods.clone()].concat()))]);
        let reported = project.scan(&["all.yaml", "--complete", "--rule", rule]).reported(rule);
        assert!(reported.len() >= 4, "{reported:?}");
        let refused = || {
            let run = server
                .try_kubectl(&["create", "--dry-run=server", "-o", "name", "-f", "-"], &manifest(&pods));
            let names = pods.iter().map(|pod| pod["metadata"]["name"].as_str().unwrap());
            Vec::from_iter(names.filter(|name| !run.stdout.contains(&format!("pod/{name}\n"))))
        };
        server.wait_until(&format!("only {reported:?} are refused"), || refused() == reported);
    }
}
