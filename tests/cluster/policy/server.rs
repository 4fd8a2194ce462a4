//! Installs policies, and reads what the server makes of an object.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::{Project, Run};

pub const GIT_REPO: &str = r#"{"name": "site", "gitRepo": {"repository": "https://example.com/a.git"}}"#;

pub fn deployment(name: &str, volumes: &[&str]) -> Value {
    let volumes: Vec<Value> = volumes.iter().map(|volume| serde_json::from_str(volume).unwrap()).collect();
    let probe = json!({"tcpSocket": {"port": 80}, "initialDelaySeconds": 5, "periodSeconds": 60});
    workload(
        name,
        json!({"containers": [{"name": "app", "image": "app:1", "readinessProbe": probe}], "volumes": volumes}),
    )
}

pub fn workload(name: &str, pod_spec: Value) -> Value {
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod_spec}}})
}

pub fn dry_run(server: &ControlPlane, object: &Value) -> Run {
    server.try_kubectl(&["create", "--dry-run=server", "--validate=false", "-f", "-"], &object.to_string())
}

/// The ids of the rules whose policies spoke.
pub fn warning_rules(reply: &str) -> BTreeSet<String> {
    let names = reply.split("ValidatingAdmissionPolicy 'pitfalls-").skip(1);
    names.map(|rest| rest.split('\'').next().unwrap().to_owned()).collect()
}

pub fn export(project: &Project, flags: &[&str]) -> String {
    let run = project.run(&[&["policy"], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

/// The same policies with bindings that warn, since a denial names only the first policy that denies.
pub fn only_warning(policies: &str) -> String {
    let objects = serde_yaml::Deserializer::from_str(policies).map(|it| Value::deserialize(it).unwrap());
    let warning = objects.map(|mut object| {
        if object["kind"] == "ValidatingAdmissionPolicyBinding" {
            object["spec"]["validationActions"] = json!(["Warn"]);
        }
        object.to_string()
    });
    warning.collect()
}

pub fn install(server: &ControlPlane, policies: &str) {
    server.kubectl_with(&["create", "-f", "-"], policies);
    // The server reloads all policies at once. When one that was created last warns, the others are in force too.
    server.kubectl_with(&["create", "-f", "-"], &warn_unless("last", &["false"]));
    server.wait_until("the policies are in force", || server.limit_range_warnings().contains("'last'"));
}

/// A policy on LimitRanges that warns of each expression which is not true.
pub fn warn_unless(name: &str, expressions: &[&str]) -> String {
    let validations: Vec<Value> =
        expressions.iter().map(|expression| json!({"expression": expression})).collect();
    let rule = json!({"apiGroups": [""], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["limitranges"]});
    let object = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let policy = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": validations});
    let binding = json!({"policyName": name, "validationActions": ["Warn"]});
    format!(
        "{}\n{}",
        object("ValidatingAdmissionPolicy", policy),
        object("ValidatingAdmissionPolicyBinding", binding)
    )
}
