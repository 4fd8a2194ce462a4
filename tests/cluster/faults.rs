//! Loads the inputs of testdata/cluster into a server, and sums up reports.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::process::Guard;
use crate::support::{Project, Run, have_programs, read};

/// The namespaces with this label get the policy of testdata/cluster/mutation.
pub const MUTATED: &str = "mutated";

pub fn input(name: &str) -> Vec<Value> {
    let text = read(&format!("testdata/cluster/{name}.yaml"));
    serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap()).collect()
}

/// Creates the objects in `namespace`. In an owner reference, the uid `Kind/name` becomes that object's uid.
pub fn load(server: &ControlPlane, namespace: &str, objects: Vec<Value>) {
    server.fill_namespace(namespace, "");
    let mut uids = HashMap::<String, Value>::new();
    for mut object in objects.into_iter().filter(|object| object["kind"] != "Namespace") {
        object["metadata"].as_object_mut().unwrap().remove("namespace");
        if let Some(uid) = object.pointer_mut("/metadata/ownerReferences/0/uid") {
            *uid = uids[uid.as_str().unwrap()].clone();
        }
        let stored = server.create(namespace, &object);
        uids.insert(label(&stored["kind"], &stored["metadata"]["name"]), stored["metadata"]["uid"].clone());
        if object["kind"] == "CustomResourceDefinition" {
            let plural = object["metadata"]["name"].as_str().unwrap();
            server.wait_until("the kind is served", || server.try_kubectl(&["get", plural], "").code == 0);
        }
    }
}

/// A server whose controllers make ReplicaSets and Pods. There is no kubelet, so no Pod becomes ready.
pub fn with_controllers() -> Option<&'static ControlPlane> {
    static SERVER: LazyLock<Option<(ControlPlane, Guard)>> = LazyLock::new(|| {
        let flags = "--feature-gates MutatingAdmissionPolicy=true --runtime-config admissionregistration.k8s.io/v1beta1=true";
        let server = ControlPlane::start_with(flags)?;
        let flags = "--kubeconfig kubeconfig --leader-elect=false --secure-port 0 --kube-api-qps 500 --kube-api-burst 500
                     --controllers deployment,replicaset,statefulset,namespace";
        let controllers = Guard::server("kube-controller-manager", flags, &server.folder);
        let [policy, mut binding] = input("mutation/policy").try_into().unwrap();
        binding["spec"]["matchResources"] = json!({"namespaceSelector": {"matchLabels": {MUTATED: "true"}}});
        server.create("", &policy);
        server.create("", &binding);
        server.kubectl(&["label", "namespace", "default", &format!("{MUTATED}=true")]);
        let run = ["run", "probe", "--image=example.com/app:1", "--dry-run=server", "-o", "yaml"];
        server.wait_until("the policy is in force", || server.try_kubectl(&run, "").stdout.contains("ndots"));
        Some((server, controllers))
    });
    have_programs(&["kube-controller-manager"]).then(|| SERVER.as_ref()).flatten().map(|(server, _)| server)
}

/// Until each controller has seen its object's last change, and has made all the Pods that it is to make.
pub fn settle(server: &ControlPlane, scope: &[&str]) {
    server.wait_until("the controllers are done", || {
        let list = server.kubectl(&[&["get", "deploy,rs,sts", "-o", "json"], scope].concat());
        serde_json::from_str::<Value>(&list).unwrap()["items"].as_array().unwrap().iter().all(|it| {
            let count = |pointer| it.pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
            let has_pods = match it["kind"].as_str() {
                Some("ReplicaSet") => count("/status/replicas") == count("/spec/replicas"),
                _ => count("/status/updatedReplicas") > 0 || count("/status/replicas") > 0 && is_held(it),
            };
            it["metadata"]["deletionTimestamp"].is_string()
                || has_pods && count("/status/observedGeneration") == count("/metadata/generation")
        })
    });
}

fn is_held(workload: &Value) -> bool {
    workload["spec"]["paused"] == true || workload["spec"]["updateStrategy"]["type"] == "OnDelete"
}

/// `rule Kind/name` for each error and warning, sorted.
pub fn serious(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    let line = |it: &Value| {
        format!("{} {}", it["rule"].as_str().unwrap(), label(&it["object"]["kind"], &it["object"]["name"]))
    };
    let mut lines: Vec<_> =
        findings.iter().filter(|finding| finding["severity"] != "info").map(line).collect();
    lines.sort();
    lines
}

pub fn label(kind: &Value, name: &Value) -> String {
    format!("{}/{}", kind.as_str().unwrap_or_default(), name.as_str().unwrap_or_default())
}

/// Scans the namespace, and checks that a dump of it gives the same findings. `more` are further kinds to dump.
#[track_caller]
pub fn scan_live_and_dumped(server: &ControlPlane, namespace: &str, more: &str) -> Run {
    let kinds = format!("pods,rs,jobs,cronjobs,deploy,sts,ds,svc,pdb,hpa,sa{more}");
    let dump = server.kubectl(&["get", &kinds, "-n", namespace, "-o", "yaml"]);
    let args = ["dump.yaml", "--complete", "--kube-version", &server.version()];
    let (live, dumped) = (server.scan(&["-n", namespace]), Project::new(&[("dump.yaml", &dump)]).scan(&args));
    let findings = |run: &Run| {
        let mut findings = run.json()["findings"].as_array().unwrap().clone();
        findings.retain(|finding| !finding["object"].is_null());
        let fields = ["rule", "severity", "object", "owner", "field", "message", "status", "managedBy"];
        let mut lines: Vec<_> =
            findings.iter().map(|it| fields.map(|key| it[key].to_string()).join(" ")).collect();
        lines.sort();
        lines
    };
    assert_eq!(findings(&live), findings(&dumped));
    live
}

/// A folder with the server's kubeconfig as `config`.
pub fn project(server: &ControlPlane) -> Project {
    Project::new(&[("config", &server.config().to_string())])
}
