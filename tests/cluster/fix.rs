//! kubectl and a real API server read the fixed files as intended, and accept them.

use serde_json::Value;

use crate::support::control_plane::ControlPlane;
use crate::support::layouts;

/// The server adds defaults, and leaves out what is empty.
fn holds(actual: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(map) => map.iter().all(|(key, value)| holds(&actual[key], value)),
        Value::Array(items) => {
            actual.as_array().map_or(0, Vec::len) == items.len()
                && items.iter().enumerate().all(|(at, item)| holds(&actual[at], item))
        }
        _ => actual == expected,
    }
}

#[test]
fn generated_layouts_are_accepted_once_fixed() {
    let Some(server) = ControlPlane::shared() else { return };
    let (project, args, cases) = layouts::project(1000..1100);
    assert_eq!(project.command().arg("fix").args(args).output().unwrap().status.code(), Some(0));
    let folder = project.path("k8s");
    let answers =
        server.kubectl(&["create", "--dry-run=server", "-o", "json", "-f", folder.to_str().unwrap()]);
    let pods: Vec<Value> =
        serde_json::Deserializer::from_str(&answers).into_iter().map(Result::unwrap).collect();
    for case in cases {
        let pod = pods.iter().find(|pod| pod["metadata"]["name"] == case.fixed["metadata"]["name"]).unwrap();
        assert!(holds(pod, &case.fixed), "{}\n{}\n{pod:#}", case.name, case.text);
    }
}
