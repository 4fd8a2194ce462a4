//! `--live`, where the cluster is the old state of the rules about changes.

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::objects::{deployment, manifest, service};
use crate::support::{Project, Run, read};

fn scan(server: &ControlPlane, namespace: &str, objects: &[Value]) -> Run {
    let project = Project::new(&[("a.yaml", &manifest(objects)), ("config", &server.config().to_string())]);
    project.scan(&["a.yaml", "--live", "--kubeconfig", "config", "-n", namespace, "--rule", "changes"])
}

fn apply(server: &ControlPlane, namespace: &str, mode: &str, objects: &[Value]) -> Run {
    server.try_kubectl(&["apply", "-n", namespace, mode, "-f", "-"], &manifest(objects))
}

fn with(object: &Value, pointer: &str, key: &str, value: Value) -> Value {
    let mut object = object.clone();
    object.pointer_mut(pointer).unwrap()[key] = value;
    object
}

#[test]
fn what_the_server_does_with_each_apply_mode_is_foretold() {
    let Some(server) = ControlPlane::shared() else { return };
    let plain = deployment("web");
    let old = with(
        &with(&plain, "/spec", "replicas", json!(3)),
        "/spec/template/spec",
        "serviceAccountName",
        json!("web"),
    );
    let recreated = with(&old, "/spec", "strategy", json!({"type": "Recreate"}));
    for (namespace, mode, is_refused) in
        [("client-side", "--server-side=false", false), ("server-side", "--server-side", true)]
    {
        server.fill_namespace(namespace, "");
        assert_eq!(apply(server, namespace, mode, std::slice::from_ref(&old)).code, 0);
        let same = scan(server, namespace, std::slice::from_ref(&old));
        assert_eq!((same.code, same.changes("changed")), (0, vec![]), "{}", same.stdout);

        let run = scan(server, namespace, std::slice::from_ref(&recreated));
        assert_eq!(
            run.each("strategy-switch-refused", "/severity"),
            Vec::from_iter(is_refused.then_some("error"))
        );
        assert_eq!((run.changes("changed").len(), run.changes("restarts").len()), (1, 0));

        let run = scan(server, namespace, std::slice::from_ref(&plain));
        assert_eq!(run.values("findings", "rule"), ["removal-ignored", "replicas-removed"]);
        assert_eq!(apply(server, namespace, mode, std::slice::from_ref(&plain)).code, 0);
        let fields = "jsonpath={.spec.replicas} {.spec.template.spec.serviceAccountName}";
        assert_eq!(server.kubectl(&["get", "-n", namespace, "deploy/web", "-o", fields]), "1 web");
        assert_eq!(apply(server, namespace, mode, std::slice::from_ref(&recreated)).code != 0, is_refused);
    }
}

#[test]
fn a_dropped_key_counts_only_if_a_manifest_wrote_it_and_points_at_the_file() {
    let Some(server) = ControlPlane::shared() else { return };
    let settings = |data| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": data});
    let reads =
        |key| json!({"name": key, "valueFrom": {"configMapKeyRef": {"name": "settings", "key": key}}});
    let web = with(
        &deployment("web"),
        "/spec/template/spec/containers/0",
        "env",
        json!([reads("manual"), reads("host")]),
    );
    let large = "x".repeat(5000);
    server.fill_namespace("dropped", "");
    apply(server, "dropped", "--server-side=false", &[settings(json!({"host": "db", "large": large})), web]);
    server.kubectl(&["patch", "-n", "dropped", "cm/settings", "-p", r#"{"data": {"manual": "a"}}"#]);

    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}});
    let run = scan(
        server,
        "dropped",
        &[settings(json!({"host": "db", "large": large})), secret, service("new", json!({"app": "web"}))],
    );
    let lists = ["changed", "added", "notCompared"].map(|list| run.changes(list).join(" "));
    assert_eq!((run.code, lists), (0, ["", "Service/new", "Secret/db"].map(String::from)));

    let run = scan(server, "dropped", &[settings(json!({"large": large}))]);
    assert_eq!(run.each("reference-broken", "/location/file"), ["a.yaml"]);
    assert!(run.each("reference-broken", "/message")[0].contains("the key host"));
}

#[test]
fn writing_a_default_out_stores_the_same() {
    let Some(server) = ControlPlane::shared() else { return };
    let defaults: Value = serde_yaml::from_str(&read("rules/data/server-defaults.yaml")).unwrap();
    let template = |spells_out: bool| {
        let of = |name: &str, mut own: Value| {
            for (key, text) in
                defaults[format!("core.v1.{name}")].as_object().unwrap().iter().filter(|_| spells_out)
            {
                own[key] = serde_json::from_str(text.as_str().unwrap()).unwrap_or(text.clone());
            }
            own
        };
        let container = json!({
            "name": "app", "image": "example.com/app:1.0", "ports": [of("ContainerPort", json!({"containerPort": 80}))],
            "livenessProbe": of("Probe", json!({"httpGet": of("HTTPGetAction", json!({"port": 80}))})),
            "volumeMounts": [of("VolumeMount", json!({"name": "a", "mountPath": "/a"}))],
            "env": [
                {"name": "A", "valueFrom": {"fieldRef": of("ObjectFieldSelector", json!({"fieldPath": "metadata.name"}))}},
                {"name": "B", "valueFrom": {"resourceFieldRef": of("ResourceFieldSelector", json!({"resource": "limits.cpu"}))}},
            ],
        });
        let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
        let token = json!({"serviceAccountToken": of("ServiceAccountTokenProjection", json!({"path": "a"}))});
        let volumes = json!([
            {"name": "a", "configMap": of("ConfigMapVolumeSource", json!({"name": "a"}))},
            {"name": "b", "secret": of("SecretVolumeSource", json!({"secretName": "a"}))},
            {"name": "c", "downwardAPI": of("DownwardAPIVolumeSource", json!({}))},
            {"name": "d", "projected": of("ProjectedVolumeSource", json!({"sources": [token]}))},
            {"name": "e", "nfs": of("NFSVolumeSource", json!({"server": "a", "path": "/"}))},
            {"name": "f", "persistentVolumeClaim": of("PersistentVolumeClaimVolumeSource", json!({"claimName": "a"}))},
            {"name": "g", "ephemeral": {"volumeClaimTemplate": {"spec": of("PersistentVolumeClaimSpec", claim)}}},
        ]);
        let spec = of("PodSpec", json!({"containers": [of("Container", container)], "volumes": volumes}));
        with(&deployment(if spells_out { "long" } else { "short" }), "/spec/template", "spec", spec)
    };
    assert_eq!(defaults.as_object().unwrap().len(), 16, "give each new type a place above");
    server.fill_namespace("defaults", "");
    let [short, long] =
        [false, true].map(|it| server.create("defaults", &template(it))["spec"]["template"]["spec"].take());
    assert_eq!(short, long);

    let project = Project::new(&[("a.yaml", &template(false).to_string())]);
    project.commit().write("a.yaml", template(true).to_string().replace("long", "short"));
    let run = project.scan(&[".", "--since", "HEAD"]);
    assert_eq!((run.changes("changed").len(), run.changes("restarts").len()), (1, 0));
}
