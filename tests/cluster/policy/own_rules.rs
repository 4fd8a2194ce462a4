//! A team's own rules and config, exported with `--action Deny`.

use serde_json::{Value, json};

use super::server::{dry_run, export, install, warn_unless, workload};
use crate::support::control_plane::ControlPlane;
use crate::support::{Project, Run, assert_has, read};

const OURS: &str = "registry.acme.example/app";
const DENY: [&str; 5] = ["--rules-dir", "rules", "--only-own", "--action", "Deny"];

fn with_rules(rules: &[Value]) -> Project {
    let project = Project::new(&[]);
    for fields in rules {
        let mut rule = json!({"summary": "A summary", "severity": "error", "message": "it is wrong", "help": "put it right"});
        rule.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        project.write(&format!("rules/{}.yaml", rule["id"].as_str().unwrap()), rule.to_string());
    }
    project
}

fn allowed_registry() -> Value {
    json!({
        "id": "allowed-registry", "target": "container", "at": "container.image",
        "when": "image(container.image).registry != 'registry.acme.example'", "message": "{{ container.image }} is not ours",
        "note": {"title": "t", "what": "w", "url": "https://wiki.acme.example/registry\n"},
    })
}

fn running(name: &str, images: &[&str]) -> Value {
    let containers = images
        .iter()
        .enumerate()
        .map(|(number, image)| json!({"name": format!("c{number}"), "image": image}));
    workload(name, json!({"containers": containers.collect::<Value>()}))
}

/// The same pods, under another kind and perhaps with a controller.
fn as_kind(mut object: Value, [version, kind]: [&str; 2], owner: Option<[&str; 2]>) -> Value {
    (object["apiVersion"], object["kind"]) = (json!(version), json!(kind));
    if kind == "Pod" {
        object["spec"] = object["spec"]["template"]["spec"].take();
    }
    let reference = |[version, kind]: [&str; 2]| json!({"apiVersion": version, "kind": kind, "name": "a", "uid": "1", "controller": true});
    object["metadata"]["ownerReferences"] = owner.into_iter().map(reference).collect();
    object
}

fn define_kind(server: &ControlPlane, group: &str, kind: &str, plural: &str) {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let (name, versions) = (
        format!("{plural}.{group}"),
        json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]),
    );
    let spec = json!({"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": versions});
    server.create("", &json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": name}, "spec": spec}));
    server.kubectl(&["wait", "--for=condition=Established", &format!("crd/{name}")]);
}

#[track_caller]
fn assert_denied(run: &Run, words: &str) {
    assert_has(&run.stderr, "denied request: ");
    assert_has(&run.stderr, words);
}

#[track_caller]
fn assert_admitted(run: &Run) {
    assert_eq!(run.code, 0, "{}", run.stderr);
}

#[test]
fn an_error_denies_but_leaves_an_existing_object_manageable() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let mut old = running("old", &[OURS]);
    old["metadata"]["finalizers"] = json!(["example.com/hold"]);
    server.create("default", &old);
    let project = with_rules(&[
        json!({"id": "non-root", "target": "podSpec", "when": "podSpec.securityContext.runAsNonRoot != true", "at": "podSpec.securityContext"}),
        json!({"id": "team", "target": "object", "kinds": ["ConfigMap"], "when": "object.metadata.labels.team == ''", "at": "object.kind"}),
    ]);
    let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": old["metadata"]});
    server.create("default", &config_map);
    install(&server, &export(&project, &DENY));

    assert_denied(&dry_run(&server, &running("new", &[OURS])), "no such key: runAsNonRoot");
    server.kubectl(&["patch", "deployment/old", "-p", r#"{"spec": {"replicas": 3}}"#]);
    for object in ["deployment/old", "configmap/old"] {
        server.kubectl(&["delete", object, "--wait=false"]);
        server.kubectl(&["patch", object, "--type=merge", "-p", r#"{"metadata": {"finalizers": null}}"#]);
    }
}

#[test]
fn a_custom_kind_is_matched_whatever_its_plural_and_a_rule_sees_the_namespace() {
    let Some(server) = ControlPlane::exclusive() else { return };
    define_kind(&server, "acme.example", "Redis", "redis");
    define_kind(&server, "acme.example", "Queue", "queues");
    server.create("", &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "live", "labels": {"env": "prod"}}}));
    let project = with_rules(&[
        json!({"id": "redis-tls", "target": "object", "kinds": ["acme.example/Redis"], "when": "!object.?spec.?tls.orValue(false)", "at": "object.spec.tls"}),
        json!({
            "id": "prod-replicas", "target": "object", "kinds": ["Deployment"], "at": "object.spec.replicas",
            "when": "named('Namespace', object.metadata.?namespace.orValue('')).exists(n, label(n, 'env') == 'prod') && object.spec.?replicas.orValue(1) < 2",
        }),
    ]);
    install(&server, &export(&project, &DENY));

    let custom = |kind, tls| json!({"apiVersion": "acme.example/v1", "kind": kind, "metadata": {"name": "a"}, "spec": {"tls": tls}});
    assert_denied(&dry_run(&server, &custom("Redis", false)), "redis-tls: it is wrong; help: put it right");
    assert_admitted(&dry_run(&server, &custom("Redis", true)));
    assert_admitted(&dry_run(&server, &custom("Queue", false)));
    let mut unset = custom("Redis", false);
    unset["spec"]["tls"] = Value::Null;
    assert_denied(&dry_run(&server, &unset), "redis-tls: it is wrong");

    let mut single = running("web", &[OURS]);
    assert_admitted(&dry_run(&server, &single));
    single["metadata"]["namespace"] = json!("live");
    assert_denied(&dry_run(&server, &single), "prod-replicas");
}

#[test]
fn one_bad_image_cannot_become_another_nor_come_in_through_kubectl_debug() {
    let Some(server) = ControlPlane::exclusive() else { return };
    server.create("default", &running("old", &["nginx", "redis", OURS]));
    server.create(
        "default",
        &as_kind(running("pod", &["nginx"]), ["v1", "Pod"], Some(["apps/v1", "ReplicaSet"])),
    );
    let no_target = json!({
        "id": "no-target", "target": "podSpec", "each": {"c": "podSpec.?ephemeralContainers"},
        "when": "has(c.targetContainerName)", "at": "c.targetContainerName",
    });
    let limits = json!({"id": "limits", "target": "container", "when": "!container.?resources.?limits.hasValue()", "at": "container.resources"});
    install(&server, &export(&with_rules(&[allowed_registry(), no_target, limits]), &DENY));

    let kubectl = |args: &str| server.try_kubectl(&args.split(' ').collect::<Vec<_>>(), "");
    let denial =
        "allowed-registry (https://wiki.acme.example/registry): evil is not ours; help: put it right";
    for change in [
        "deployment/old c1=evil",
        "deployment/old c2=evil",
        &format!("deployment/old c0={OURS} c2=evil"),
        "pod/pod c0=evil",
    ] {
        assert_denied(&kubectl(&format!("set image {change}")), denial);
    }
    assert_admitted(&kubectl(&format!("set image deployment/old c0={OURS} c2={OURS}:2")));
    assert_admitted(&kubectl("set env deployment/old A=b"));

    assert_denied(&kubectl("debug pod/pod --profile=general --image=evil"), denial);
    assert_denied(
        &kubectl(&format!("debug pod/pod --profile=general --image={OURS} --target=c0")),
        "no-target",
    );
    assert_admitted(&kubectl(&format!("debug pod/pod --profile=general --image={OURS}")));
}

#[test]
fn a_child_passes_only_if_its_owner_was_judged() {
    let Some(server) = ControlPlane::exclusive() else { return };
    define_kind(&server, "argoproj.io", "Rollout", "rollouts");
    define_kind(&server, "acme.example", "Worker", "workers");
    let project = with_rules(&[allowed_registry()]);
    project.write(
        ".pitfalls.yaml",
        "workloads: [{group: acme.example, kind: Worker, podSpecs: [spec.template.spec], whole: true}]",
    );
    install(&server, &export(&project, &DENY));

    let (pod, replica_set, deployment) =
        (["v1", "Pod"], ["apps/v1", "ReplicaSet"], ["apps/v1", "Deployment"]);
    let (rollout, worker, unknown) =
        (["argoproj.io/v1", "Rollout"], ["acme.example/v1", "Worker"], ["other.example/v1", "Deployment"]);
    let create = |kind, owner| dry_run(&server, &as_kind(running("a", &["nginx"]), kind, owner));
    for (kind, owner) in [
        (rollout, None),
        (worker, None),
        (replica_set, Some(unknown)),
        (pod, Some(unknown)),
        (pod, Some(pod)),
        (deployment, Some(deployment)),
    ] {
        assert_denied(&create(kind, owner), "nginx is not ours");
    }
    for (kind, owner) in [
        (replica_set, rollout),
        (replica_set, deployment),
        (pod, replica_set),
        (pod, worker),
        (pod, ["v1", "ReplicationController"]),
    ] {
        assert_admitted(&create(kind, Some(owner)));
    }
}

#[test]
fn the_configs_exceptions_hold_and_the_manuals_recipe_prunes() {
    let Some(server) = ControlPlane::exclusive() else { return };
    server.fill_namespace("shop-1", "");
    let project = with_rules(&[allowed_registry()]);
    let entries = "[{rule: allowed-registry, namespace: 'shop-*', object: deployment/web}, {rule: allowed-registry, container: '{c1,c2}'},
        {rule: allowed-registry, object: 'Deployment/db-*', container: c0}, {rule: allowed-registry, path: legacy/**}]";
    project.write(".pitfalls.yaml", format!("ruleDirs: [rules]\nignore: {entries}"));
    let recipe = read("docs/policy.md").replace("\\\n", "");
    let recipe = recipe.lines().find_map(|line| line.split_once("| kubectl ")).unwrap().1;
    let apply = || {
        let policies = export(&project, &["--action", "Deny", "--rule", "allowed-*,gitrepo-volume"]);
        server.kubectl_with(&recipe.split_whitespace().collect::<Vec<_>>(), &policies)
    };
    apply();
    install(&server, &warn_unless("not-ours", &["true"]));

    for (namespace, name, images, is_covered) in [
        ("shop-1", "web", ["nginx", OURS], true),
        ("shop-1", "api", ["nginx", OURS], false),
        ("default", "web", ["nginx", OURS], false),
        ("default", "web", [OURS, "nginx"], true),
        ("default", "db-1", ["nginx", "nginx"], true),
    ] {
        let mut object = running(name, &images);
        object["metadata"]["namespace"] = json!(namespace);
        project.write("a.json", object.to_string());
        let is_silent = project.scan(&["a.json"]).findings("allowed-registry").is_empty();
        assert_eq!((is_silent, dry_run(&server, &object).code == 0), (is_covered, is_covered), "{object}");
    }

    project.write(".pitfalls.yaml", "ruleDirs: [rules]\nrules: {allowed-registry: off}");
    apply();
    let left = server.kubectl(&[
        "get",
        "validatingadmissionpolicies,validatingadmissionpolicybindings",
        "-o",
        "name",
    ]);
    let count = |name: &str| left.matches(name).count();
    assert_eq!([count("allowed-registry"), count("gitrepo-volume"), count("not-ours")], [0, 2, 2], "{left}");
}
