//! Finding one's way in a cluster's report: what is failing, whose it is, and which cluster it is.

use serde_json::{Value, json};

use crate::faults::{input, load, project, scan_live_and_dumped, serious};
use crate::support::control_plane::ControlPlane;
use crate::support::mock::{DEPLOYMENTS, Mock, Reply, page};
use crate::support::objects::{PITFALL, deployment, manifest, owned_by, workload};
use crate::support::{Project, assert_has, assert_has_all};

const IMAGE: &str = "bitnami-image";

fn set_status(server: &ControlPlane, namespace: &str, object: &str, status: Value) {
    let patch = json!({"status": status}).to_string();
    server.kubectl(&["patch", "-n", namespace, object, "--subresource=status", "-p", &patch]);
}

#[test]
fn what_is_failing_comes_first_and_what_is_idle_can_wait() {
    let Some(server) = ControlPlane::shared() else { return };
    load(server, "triage", [input("triage"), vec![deployment("a-healthy")]].concat());
    set_status(server, "triage", "pod/finished", json!({"phase": "Succeeded"}));
    set_status(server, "triage", "deploy/checkout", json!({"replicas": 20, "unavailableReplicas": 20}));
    set_status(server, "triage", "deploy/a-healthy", json!({"replicas": 1, "readyReplicas": 1}));

    let run = scan_live_and_dumped(server, "triage", "");
    assert_eq!(serious(&run), ["bitnami-image Deployment/checkout", "gitrepo-volume Deployment/a-healthy"]);
    let first = &run.json()["findings"][0];
    assert_eq!(first["status"], json!({"state": "failing", "message": "failing now: 0 of 20 pods ready"}));
    assert_eq!(first["managedBy"], json!({"kind": "Helm", "name": "checkout", "namespace": "t2"}));
    assert_eq!(run.each(IMAGE, "/status/state"), ["failing", "suspended", "scaled-to-zero", "finished"]);

    let text = project(server).run(&["scan", "--kubeconfig", "config", "-n", "triage"]).stdout;
    assert_has_all(
        &text,
        &["0 of 20 pods ready", "Helm release t2/checkout", "Failing now: Deployment triage/checkout."],
    );
    assert!(text.find("Deployment triage/checkout") == text.find("Deployment triage/"), "{text}");

    server.kubectl(&["autoscale", "-n", "triage", "deploy/retired", "--max=3"]);
    assert!(
        serious(&scan_live_and_dumped(server, "triage", "")).contains(&format!("{IMAGE} Deployment/retired"))
    );
    let manifests = Project::new(&[("a.yaml", &manifest(&input("triage")))]).scan(&["a.yaml"]);
    assert_eq!(manifests.each(IMAGE, "/severity"), ["error"; 4]);
}

#[test]
fn one_failing_pod_is_a_sign_and_a_rollout_is_not() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("signs", "");
    let mut db = workload("StatefulSet", "db", "db");
    db["spec"]["replicas"] = json!(3);
    let db = server.create("signs", &db);
    for name in ["db-0", "db-1", "db-2"] {
        server.create("signs", &owned_by(&db, workload("Pod", name, "db")));
    }
    set_status(server, "signs", "sts/db", json!({"replicas": 3, "readyReplicas": 2}));
    let waits = |reason: &str| {
        let status =
            json!({"name": "app", "image": "a", "imageID": "", "state": {"waiting": {"reason": reason}}});
        set_status(server, "signs", "pod/db-2", json!({"containerStatuses": [status]}));
        scan_live_and_dumped(server, "signs", "").findings(PITFALL)[0]["status"]["message"].take()
    };
    assert_eq!(waits("ContainerCreating"), Value::Null);
    assert_eq!(waits("CrashLoopBackOff"), "failing now: 2 of 3 pods ready, CrashLoopBackOff");
}

#[test]
fn a_finding_names_what_manages_its_object() {
    let Some(server) = ControlPlane::shared() else { return };
    let flux = |tool: &str| json!({format!("{tool}.toolkit.fluxcd.io/name"): "web", format!("{tool}.toolkit.fluxcd.io/namespace"): "flux"});
    let marks = [
        (flux("helm"), json!({"meta.helm.sh/release-name": "shop-web"})),
        (flux("kustomize"), json!({})),
        (json!({}), json!({"argocd.argoproj.io/tracking-id": "team_shop:apps/Deployment:managed/w2"})),
        (json!({"argocd.argoproj.io/instance": "shop"}), json!({})),
    ];
    let objects = marks.into_iter().enumerate().map(|(number, (labels, annotations))| {
        let mut object = deployment("web");
        object["metadata"] =
            json!({"name": format!("w{number}"), "labels": labels, "annotations": annotations});
        object
    });
    server.fill_namespace("managed", &manifest(&Vec::from_iter(objects)));
    let run = server.scan(&["-n", "managed"]);
    assert_eq!(
        run.each(PITFALL, "/managedBy/kind"),
        ["HelmRelease", "FluxKustomization", "Application", "Application"]
    );
    assert_eq!(run.each(PITFALL, "/managedBy/name"), ["web", "web", "shop", "shop"]);
    assert_eq!(run.each(PITFALL, "/managedBy/namespace"), ["flux", "flux", "team", "null"]);
}

#[test]
fn namespaces_are_chosen_by_their_labels_and_counted() {
    let Some(server) = ControlPlane::shared() else { return };
    for (namespace, team, names) in
        [("crew-a", "shop", &["a"][..]), ("crew-b", "shop", &["b", "c"]), ("crew-c", "x", &["d"])]
    {
        server
            .fill_namespace(namespace, &manifest(&Vec::from_iter(names.iter().map(|name| deployment(name)))));
        server.kubectl(&["label", "namespace", namespace, &format!("team={team}")]);
    }
    let chosen = ["--namespace-selector", "team=shop", "--rule", PITFALL];
    let run = server.scan(&chosen);
    assert_eq!(run.reported(PITFALL), ["a", "b", "c"]);
    assert_eq!(server.scan(&[&chosen[..], &["-l", "app=b"]].concat()).reported(PITFALL), ["b"]);
    let counts = &run.json()["summary"]["namespaces"];
    assert_eq!(counts[0], json!({"namespace": "crew-b", "errors": 2, "warnings": 0, "infos": 0}));
    let text = project(server).run(&[&["scan", "--kubeconfig", "config"], &chosen[..]].concat()).stdout;
    assert_has(&text, "By namespace: crew-b (2 errors) and crew-a (1 error).");
    let everywhere = server.scan(&["-A", "--rule", PITFALL]).json()["summary"]["namespaces"].to_string();
    assert_has(&everywhere, r#""crew-c""#);

    let unmatched = server.scan(&["--namespace-selector", "team=shpo"]);
    assert_eq!(unmatched.code, 2);
    assert_has(&unmatched.stdout, "no namespace matches");
    assert_has(
        &server.scan(&[&chosen[..], &["--context", "nobody"]].concat()).problems(),
        "cannot list namespaces",
    );
}

#[test]
fn a_baseline_knows_its_cluster_under_any_context_name() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("renamed", &manifest(&[deployment("web")]));
    let project = project(server);
    project
        .write("other", server.config().to_string().replace(r#""admin","context""#, r#""prod","context""#));
    let scan = |config: &str, flag| {
        let context = if config == "other" { "prod" } else { "admin" };
        project.scan(&[
            "--kubeconfig",
            config,
            "--context",
            context,
            "-n",
            "renamed",
            "--rule",
            PITFALL,
            flag,
            "known.json",
        ])
    };
    scan("config", "--write-baseline");
    let written = project.read("known.json");
    assert_eq!(scan("other", "--baseline").count("baselined"), 1);
    scan("other", "--write-baseline");
    assert_eq!(project.read("known.json"), written);

    // Files that name no uid go by the context, until a scan under that name records it.
    let place =
        json!({"context": "prod", "namespace": "renamed", "object": "Deployment/web", "rule": PITFALL});
    let mut released = json!({"version": 1, "known": [place]});
    released["known"][0]["field"] = json!("spec.template.spec.volumes[code].gitRepo");
    let mut without_uid: Value = serde_json::from_str(&written.replace("admin", "prod")).unwrap();
    without_uid.as_object_mut().unwrap().remove("clusters").unwrap();
    for old in [released, without_uid] {
        project.write("known.json", old.to_string());
        assert_eq!(["other", "config"].map(|config| scan(config, "--baseline").code), [0, 1]);
        scan("other", "--write-baseline");
        assert_eq!(scan("config", "--baseline").code, 0);
    }
}

#[test]
fn another_cluster_under_the_same_name_has_its_own_entries() {
    let [staging, prod] = ["uid-1", "uid-2"].map(|uid| {
        Mock::start(move |request| match request.path.as_str() {
            "/api/v1/namespaces/kube-system" => Some(Reply::Json(json!({"metadata": {"uid": uid}}))),
            path => (path == DEPLOYMENTS).then(|| Reply::Json(page(&[deployment("web")], ""))),
        })
    });
    let project = Project::new(&[]);
    let scan = |mock: &Mock, flag| {
        let config = json!({
            "current-context": "default",
            "clusters": [{"name": "a", "cluster": {"server": mock.url}}],
            "contexts": [{"name": "default", "context": {"cluster": "a"}}],
        });
        project.write("config", config.to_string());
        project.scan(&["--kubeconfig", "config", "--rule", PITFALL, flag, "known.json"]).code
    };
    assert_eq!([scan(&staging, "--write-baseline"), scan(&prod, "--baseline")], [0, 1]);
    assert_eq!(
        [scan(&prod, "--write-baseline"), scan(&prod, "--baseline"), scan(&staging, "--baseline")],
        [0; 3]
    );
}
