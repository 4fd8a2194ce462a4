//! `scan FILE --live` says what a live scan would say after the apply.

use std::collections::BTreeSet;

use kubectl_pitfalls::rule::{RuleSet, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::faults::{MUTATED, input, label, load, project, serious, settle, with_controllers};
use crate::support::control_plane::ControlPlane;
use crate::support::mock::{Mock, Reply, discovery, group};
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, service, workload};
use crate::support::{Project, Run, assert_has, have_programs, read};

/// Scans a file of testdata/cluster, with its objects moved to `namespace`.
fn scan_file(server: &ControlPlane, name: &str, namespace: &str) -> Run {
    let text = read(&format!("testdata/cluster/{name}.yaml"));
    let moved = ["chg", "injected"].iter().fold(text, |text, old| {
        text.replace(&format!("namespace: {old}"), &format!("namespace: {namespace}"))
    });
    scan_text(server, &moved, namespace)
}

fn scan_text(server: &ControlPlane, text: &str, namespace: &str) -> Run {
    let project = project(server);
    project.write("change.yaml", text);
    project.scan(&["change.yaml", "--live", "--kubeconfig", "config", "-n", namespace])
}

fn load_three_replicas(server: &ControlPlane, namespace: &str) {
    load(server, namespace, input("chg"));
    server.kubectl(&["scale", "-n", namespace, "deploy/web", "--replicas=3"]);
}

#[test]
fn what_a_change_breaks_elsewhere_points_at_the_file() {
    let Some(server) = ControlPlane::shared() else { return };
    load_three_replicas(server, "breaks");
    let mut kafka = deployment("broker");
    kafka["spec"]["template"]["spec"]["containers"][0]["image"] = json!("confluentinc/cp-kafka:7.5.0");
    server.create("breaks", &kafka);

    let run = scan_file(server, "live-breaks", "breaks");
    assert_eq!((run.code, serious(&run)), (1, vec!["pdb-blocks-drain PodDisruptionBudget/web".into()]));
    let location = &run.findings("pdb-blocks-drain")[0]["location"];
    assert_eq!((&location["file"], &location["line"]), (&json!("change.yaml"), &json!(5)));

    let run = scan_file(server, "live-svc", "breaks");
    assert!(serious(&run).contains(&"service-link-env-collision Deployment/broker".into()), "{}", run.stdout);
    assert_eq!(run.each("service-link-env-collision", "/location/line"), ["3"]);

    // Once it is in the cluster, it is no longer this change's doing.
    server.kubectl(&["scale", "-n", "breaks", "deploy/web", "--replicas=1"]);
    assert_eq!(scan_file(server, "live-breaks", "breaks").code, 0);
}

#[test]
fn the_live_count_stays_unless_the_change_removes_it() {
    let Some(server) = ControlPlane::shared() else { return };
    load_three_replicas(server, "count");
    assert_eq!(serious(&scan_file(server, "live-noreplicas", "count")), [""; 0]);

    let applied = read("testdata/cluster/live-breaks.yaml")
        .replace("chg", "count")
        .replace("replicas: 1", "replicas: 3");
    server.apply(&applied);
    assert_eq!(
        serious(&scan_file(server, "live-noreplicas", "count")),
        ["pdb-blocks-drain PodDisruptionBudget/web", "replicas-removed Deployment/web"]
    );
}

#[test]
fn a_count_that_an_autoscaler_has_set_is_not_the_manifests() {
    let Some(server) = ControlPlane::shared() else { return };
    load_three_replicas(server, "scaled");
    server.kubectl(&["autoscale", "-n", "scaled", "deploy/web", "--min=2", "--max=5"]);
    assert_eq!(serious(&scan_file(server, "live-noreplicas", "scaled")), [""; 0]);
    assert_eq!(scan_file(server, "live-breaks", "scaled").reported("hpa-replicas-conflict"), ["web"]);
}

#[test]
fn a_field_that_was_set_by_hand_outlives_the_apply() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("by-hand", "");
    let text = read("testdata/cluster/live-breaks.yaml").replace("chg", "by-hand");
    server.apply(&text);
    let patch = json!({"spec": {"template": {"spec": {"containers": [{"name": "debug", "image": "bitnami/kubectl:1.28"}]}}}});
    server.kubectl(&["patch", "-n", "by-hand", "deploy/web", "-p", &patch.to_string()]);
    let run = scan_text(server, &text, "by-hand");
    assert_eq!(run.each("bitnami-image", "/location/file"), ["change.yaml"]);
    assert_eq!(run.each("bitnami-image", "/related/0/container"), ["debug"]);
}

#[test]
fn what_the_pods_have_gained_still_counts() {
    let Some(server) = ControlPlane::shared() else { return };
    load(server, "gains", input("injected"));
    assert_eq!(serious(&scan_file(server, "live-injected", "gains")), [""; 0]);

    let [db, primary] = input("leader-label").try_into().unwrap();
    let mut pod = owned_by(&server.create("gains", &db), workload("Pod", "db-0", "db"));
    pod["spec"] = db["spec"]["template"]["spec"].clone();
    pod["metadata"]["labels"]["role"] = json!("primary");
    server.create("gains", &pod);
    let unmatched = |db: Value| {
        scan_text(server, &manifest(&[db, primary.clone()]), "gains").reported("service-selector-unmatched")
    };
    assert_eq!(unmatched(db.clone()), [""; 0]);
    let mut renamed = db;
    renamed["spec"]["template"]["metadata"]["labels"]["app"] = json!("database");
    assert_eq!(unmatched(renamed), ["db-primary"]);
}

#[test]
fn the_namespaces_that_the_files_refer_to_are_read_and_a_missing_one_is_named() {
    let Some(server) = ControlPlane::shared() else { return };
    load(server, "subjects", input("chg"));
    let binding = read("testdata/cluster/live-crb.yaml").replace("chg", "subjects");
    assert_eq!(scan_text(server, &binding, "default").reported("rbac-binding-missing-subject"), ["x"]);

    let run = scan_file(server, "live-nons", "default");
    assert_eq!((run.code, run.values("skipped", "source")), (2, vec!["namespace nosuch".into()]));
    let created = read("testdata/cluster/live-nons.yaml")
        + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: nosuch}}";
    assert_eq!(scan_text(server, &created, "default").code, 0);
}

#[test]
fn contexts_may_have_different_namespaces_if_no_object_needs_one() {
    let Some(server) = ControlPlane::shared() else { return };
    load_three_replicas(server, "two-contexts");
    let mut config = server.config();
    config["contexts"][1]["context"] = json!({"cluster": "local", "user": "admin", "namespace": "elsewhere"});
    let named = read("testdata/cluster/live-breaks.yaml").replace("chg", "two-contexts");
    let project = Project::new(&[
        ("config", &config.to_string()),
        ("named.yaml", &named),
        ("bare.yaml", &manifest(&[deployment("a")])),
    ]);
    let scan = |file| {
        project.scan(&[file, "--live", "--kubeconfig", "config", "--context", "admin", "--context", "tenant"])
    };
    assert_eq!(scan("named.yaml").each("pdb-blocks-drain", "/context"), ["admin", "tenant"]);
    scan("bare.yaml").assert_refused(&["Deployment a", "choose one with -n"]);
}

#[test]
fn many_namespaces_take_one_list_where_the_user_may_make_it() {
    let services = (0..100).map(|number| {
        let mut web = service("web", json!({"app": "web"}));
        web["metadata"]["namespace"] = json!(format!("team-{number}"));
        web
    });
    let project = Project::new(&[("change.yaml", &manifest(&Vec::from_iter(services)))]);
    let mock = Mock::start(|request| {
        (request.path == "/api/v1/services").then(|| Reply::Raw("403 Forbidden", String::new()))
    });
    let run = project.scan(&["change.yaml", "--live", "-s", &mock.url]);
    assert_eq!((run.code, run.findings("service-selector-unmatched").len()), (1, 100));
    let lists = |kind: &str| mock.requests().iter().filter(|request| request.path.ends_with(kind)).count();
    // The first request for a kind asks whether the user may.
    assert_eq!([lists("/pods"), lists("/services")], [2, 101]);
}

#[test]
fn a_chart_is_rendered_for_each_clusters_version_and_apis() {
    if !have_programs(&["helm"]) {
        return;
    }
    let [old, new] = [("v1.33.5", "example.org"), ("v1.34.2", "example.com")].map(|(version, served)| {
        Mock::start(move |request| match request.path.as_str() {
            "/version" => Some(Reply::Json(json!({"gitVersion": version}))),
            "/apis" => Some(Reply::Json(discovery(&[group(served, &["Widget"])]))),
            _ => None,
        })
    });
    let clusters = [("old", &old.url), ("new", &new.url)];
    let config = json!({
        "clusters": clusters.map(|(name, url)| json!({"name": name, "cluster": {"server": url}})),
        "contexts": clusters.map(|(name, _)| json!({"name": name, "context": {"cluster": name}})),
    });
    let name = r#"v{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "example.com/v1/Widget" }}"#;
    let template =
        serde_yaml::to_string(&workload("Deployment", "NAME", "web")).unwrap().replace("NAME", name);
    let project = Project::new(&[
        ("config", &config.to_string()),
        ("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("web/templates/web.yaml", &template),
    ]);
    let run = project.scan(&["web", "--live", "--no-cache", "--kubeconfig", "config", "--all-contexts"]);
    assert_eq!(run.reported(PITFALL), ["v33-false", "v34-true"]);
}

/// Five objects whose fields, picked from a few values each, make and break their relations.
fn application(recreates: bool) -> impl Strategy<Value = Vec<Value>> {
    let workload = |name: &'static str| {
        let images =
            ["example.com/app:1", "example.com/app:2", "confluentinc/cp-kafka:7.5.0", "bitnami/redis:7.0"];
        let fields = (select(vec![None, Some(1), Some(3)]), select(vec!["a", "b"]), select(images.to_vec()));
        (fields, select(vec!["http", "web"]), select(vec![None, Some("robot")])).prop_map(move |((replicas, tier, image), port, account)| {
            let env = json!([{"name": "API_URL", "value": "https://api.stripe.com/v1"}]);
            let container = json!({"name": "app", "image": image, "env": env, "ports": [{"name": port, "containerPort": 80}]});
            let mut object = deployment(name);
            object["spec"]["template"] = json!({"metadata": {"labels": {"app": name, "tier": tier}}, "spec": {"containers": [container]}});
            object["spec"]["strategy"] = json!({"type": if recreates { "Recreate" } else { "RollingUpdate" }});
            replicas.into_iter().for_each(|replicas| object["spec"]["replicas"] = json!(replicas));
            account.into_iter().for_each(|name| object["spec"]["template"]["spec"]["serviceAccountName"] = json!(name));
            object
        })
    };
    let selector =
        || select(vec![json!({"app": "web"}), json!({"app": "web", "tier": "a"}), json!({"tier": "b"})]);
    let service = (select(vec!["web", "kafka"]), selector(), select(vec!["http", "web"])).prop_map(
        |(name, selector, port)| {
            let mut object = service(name, selector);
            object["spec"]["ports"][0]["targetPort"] = json!(port);
            object
        },
    );
    let budget = (selector(), 1..=3).prop_map(|(selector, count)| {
        let spec = json!({"minAvailable": count, "selector": {"matchLabels": selector}});
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "web"}, "spec": spec})
    });
    let autoscaler = (select(vec!["web", "api", "gone"]), 1..=2).prop_map(|(name, least)| {
        let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": name});
        let spec = json!({"minReplicas": least, "maxReplicas": 5, "scaleTargetRef": target});
        json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "scaler"}, "spec": spec})
    });
    vec![
        workload("web").boxed(),
        workload("api").boxed(),
        service.boxed(),
        budget.boxed(),
        autoscaler.boxed(),
    ]
}

/// Each error and warning. What a Pod has goes by its owner. With no kubelet a rolling update never ends, so what only
/// its old Pods have is left out.
fn pitfalls(run: &Run) -> BTreeSet<String> {
    assert_eq!(run.problems(), "");
    let line = |it: &Value| {
        let object = it.get("owner").unwrap_or(&it["object"]);
        format!(
            "{} {} {} {}",
            object["namespace"],
            label(&object["kind"], &object["name"]),
            it["rule"],
            it["severity"]
        )
    };
    run.json()["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["severity"] != "info" && !it["message"].to_string().contains("an older revision"))
        .map(line)
        .collect()
}

#[test]
fn it_foretells_every_error_and_warning_that_the_apply_adds() {
    const CASES: usize = 40;
    let Some(server) = with_controllers() else { return };
    let mut runner = TestRunner::deterministic();
    let (mut first, mut change) = (Vec::new(), Vec::new());
    for case in 0..CASES {
        let (recreates, name) =
            (case % 4 < 3, format!("seed-{}-{case}", if case % 4 < 3 { "recreate" } else { "roll" }));
        let labels = json!({"seeded": "true", MUTATED: (case % 3 == 0).to_string()});
        first.push(
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}),
        );
        for (objects, share) in [(&mut first, 0.85), (&mut change, 0.4)] {
            let strategy = (application(recreates), [share; 5].map(prop::bool::weighted));
            let (all, is_included) = strategy.new_tree(&mut runner).unwrap().current();
            for (mut object, _) in all.into_iter().zip(is_included).filter(|(_, is_included)| *is_included) {
                object["metadata"]["namespace"] = json!(name);
                objects.push(object);
            }
        }
    }
    let scan = || {
        settle(server, &["-A"]);
        pitfalls(&server.scan(&["--namespace-selector", "seeded"]))
    };
    server.apply(&manifest(&first));
    for (kind, metadata) in first
        .iter()
        .step_by(3)
        .map(|it| (&it["kind"], &it["metadata"]))
        .filter(|(kind, _)| *kind == "Deployment")
    {
        let target = label(kind, &metadata["name"]);
        server.kubectl(&["scale", &target, "-n", metadata["namespace"].as_str().unwrap(), "--replicas=2"]);
    }
    let before = scan();
    let run = scan_text(server, &manifest(&change), "default");
    let foretold = pitfalls(&run);
    server.apply(&manifest(&change));
    let after = scan();

    let added: Vec<_> = after.difference(&before).collect();
    println!("{} added, {} foretold", added.len(), foretold.len());
    assert_eq!(Vec::from_iter(added.iter().copied().filter(|it| !foretold.contains(*it))), [""; 0]);
    // The old Pods of a rolling update still answer to selectors.
    let false_alarms = foretold.difference(&after).filter(|it| it.contains("seed-recreate"));
    // The rules about changes report on the step, and not on the state after it.
    let steps = RuleSet::load(&[]).unwrap().only(|rule| rule.program.target == Target::Change);
    let false_alarms = false_alarms.filter(|it| steps.rules().iter().all(|rule| !it.contains(&rule.id)));
    // A new workload has no Pod that shows what admission will cure.
    let name = |it: &Value| {
        format!("{} {}", it["metadata"]["namespace"], label(&it["kind"], &it["metadata"]["name"]))
    };
    let is_mutated = |it: &&Value| {
        let namespace = first.iter().find(|known| known["metadata"]["name"] == it["metadata"]["namespace"]);
        namespace.unwrap()["metadata"]["labels"][MUTATED] == "true"
    };
    let workloads = change.iter().filter(|it| it["kind"] == "Deployment").filter(is_mutated).map(name);
    let new: Vec<_> = workloads.filter(|it| first.iter().all(|known| name(known) != *it)).collect();
    let is_curable = |it: &str| it.contains("service-link") && new.iter().any(|name| it.starts_with(name));
    assert_eq!(Vec::from_iter(false_alarms.filter(|it| !is_curable(it))), [""; 0]);
    assert!(added.len() >= CASES);
    assert_has(&run.stdout, "this change brings it about");
    assert!(
        run.json()["findings"].as_array().unwrap().iter().all(|it| it["location"]["file"] == "change.yaml")
    );
}
