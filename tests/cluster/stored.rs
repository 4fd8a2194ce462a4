//! Stored objects that no manifest would be like, and what lies outside the chosen namespace.

use serde_json::json;

use crate::faults::{input, load, scan_live_and_dumped, serious, with_controllers};
use crate::support::control_plane::ControlPlane;
use crate::support::mock::{DEPLOYMENTS, Mock, Reply, discovery, group, page};
use crate::support::objects::{PITFALL, deployment, manifest};
use crate::support::{Project, assert_has};

#[test]
fn a_stored_value_is_no_placeholder() {
    let Some(server) = ControlPlane::shared() else { return };
    load(server, "placeholder", input("placeholder"));
    assert_eq!(scan_live_and_dumped(server, "placeholder", "").reported("bitnami-image"), ["w2"]);
    let project = Project::new(&[("a.yaml", &manifest(&input("placeholder")))]);
    assert_eq!(project.scan(&["a.yaml"]).reported("bitnami-image"), [""; 0]);
}

#[test]
fn what_is_being_deleted_gets_no_finding_from_absence() {
    let Some(server) = with_controllers() else { return };
    load(server, "terminating", input("terminating"));
    server.kubectl(&["delete", "namespace", "terminating", "--wait=false"]);
    server.wait_until("only what has a finalizer is left", || {
        server.kubectl(&["get", "sa,deploy,rs,pods", "-n", "terminating", "-o", "name"])
            == "deployment.apps/web\n"
    });
    let run = scan_live_and_dumped(server, "terminating", "");
    assert_eq!((run.code, serious(&run)), (0, vec![]));
}

#[test]
fn each_malformed_object_is_one_problem_and_the_rest_are_judged() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let mut objects = input("odd");
    let good = objects.iter().find(|it| it["metadata"]["name"] == "d-good").unwrap().clone();
    load(&server, "odd", std::mem::take(&mut objects));
    let dump = server.kubectl(&["get", "rollouts", "-n", "odd", "-o", "yaml"]);
    for run in [server.scan(&["-n", "odd"]), Project::new(&[("dump.yaml", &dump)]).scan(&["dump.yaml"])] {
        assert_eq!(run.values("problems", "code"), ["invalid-object"; 6], "{}", run.problems());
        assert_eq!(serious(&run), ["frozen-registry Rollout/d-good"]);
    }
    assert_has(
        &server.scan(&["-n", "odd"]).problems(),
        "Rollout odd/g-spec cannot be judged: spec must be a map",
    );

    server.fill_namespace("deep", "");
    for (name, levels) in [("a-deep", 254), ("b-too-deep", 255), ("c-flat", 1)] {
        let mut rollout = good.clone();
        rollout["metadata"] = json!({"name": name});
        rollout["spec"]["extra"] = json!("EXTRA");
        let nested = format!("{}1{}", r#"{"a":"#.repeat(levels), "}".repeat(levels));
        server.kubectl_with(
            &["create", "-n", "deep", "-f", "-"],
            &rollout.to_string().replace(r#""EXTRA""#, &nested),
        );
    }
    let run = server.scan(&["-n", "deep"]);
    assert_eq!(run.reported("frozen-registry"), ["a-deep", "c-flat"]);
    assert_eq!(
        run.problems(),
        "Rollout deep/b-too-deep cannot be judged: it is nested more than 256 levels deep\n"
    );
}

#[test]
fn a_custom_kind_that_goes_after_discovery_has_no_objects() {
    let mock = Mock::start(|request| match request.path.as_str() {
        "/apis" => Some(Reply::Json(discovery(&[
            group("apps", &["Deployment"]),
            group("argoproj.io", &["Rollout"]),
        ]))),
        DEPLOYMENTS => Some(Reply::Json(page(&[deployment("web")], ""))),
        path => path.ends_with("/rollouts").then(|| Reply::Raw("404 Not Found", "404 page not found".into())),
    });
    let run = mock.scan(&[]);
    assert_eq!((run.code, run.reported(PITFALL).len()), (1, 1));
    assert_eq!(mock.count("/apis/argoproj.io/v1/namespaces/default/rollouts"), 1);
}

#[test]
fn an_upgrade_reports_nodes_in_any_scope() {
    let Some(server) = ControlPlane::exclusive() else { return };
    load(&server, "shop", [input("old-node"), vec![deployment("web")]].concat());
    for scope in [&["-n", "shop"][..], &["-n", "shop", "-l", "app=web"], &["-A", "-l", "app=web"]] {
        assert_eq!(
            server.scan(&[scope, &["--upgrade-to", "1.35"]].concat()).reported("version-skew"),
            ["old"]
        );
    }
    assert!(!server.scan(&["-n", "shop"]).stdout.contains(r#""Node""#));
    let mistyped = server.scan(&["-n", "shpo", "--upgrade-to", "1.35"]);
    assert_eq!((mistyped.code, mistyped.values("skipped", "code")), (2, vec!["no-such-namespace".into()]));
}

#[test]
fn a_cluster_scoped_object_in_a_file_gets_no_namespace() {
    let address = "{apiVersion: networking.k8s.io/v1beta1, kind: IPAddress, metadata: {name: 127.96.0.9}}";
    let run = Project::new(&[("a.yaml", address)]).scan(&["a.yaml", "-n", "shop", "--kube-version", "1.30"]);
    assert_eq!(run.each("api-not-yet-served", "/object/namespace"), ["null"]);
}
