//! Small objects for the tests to store.

use serde_json::{Value, json};

/// The rule that reports every workload made here.
pub const PITFALL: &str = "gitrepo-volume";

fn template(app: &str) -> Value {
    json!({
        "metadata": {"labels": {"app": app}},
        "spec": {
            "containers": [{"name": "app", "image": "example.com/app:1.0"}],
            "volumes": [{"name": "code", "gitRepo": {"repository": "https://example.com/app.git"}}],
        },
    })
}

/// Its own labels and its pods' are `app: APP`.
pub fn workload(kind: &str, name: &str, app: &str) -> Value {
    let mut batch = template(app);
    batch["spec"]["restartPolicy"] = json!("Never");
    let (api_version, spec) = match kind {
        "Pod" => ("v1", template(app)["spec"].take()),
        "Job" => ("batch/v1", json!({"template": batch})),
        "CronJob" => {
            ("batch/v1", json!({"schedule": "0 0 * * *", "jobTemplate": {"spec": {"template": batch}}}))
        }
        _ => ("apps/v1", json!({"selector": {"matchLabels": {"app": app}}, "template": template(app)})),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": {"app": app}}, "spec": spec})
}

pub fn deployment(name: &str) -> Value {
    workload("Deployment", name, name)
}

pub fn service(name: &str, selector: Value) -> Value {
    let metadata = json!({"name": name, "labels": {"service": name}});
    json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"selector": selector, "ports": [{"port": 80}]}})
}

pub fn owned_by(owner: &Value, mut object: Value) -> Value {
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    object["metadata"]["ownerReferences"] = json!([
        {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid, "controller": true},
    ]);
    object
}

pub fn manifest(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}
