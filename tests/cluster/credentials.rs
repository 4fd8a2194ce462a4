//! Kubeconfigs, kubectl's connection flags and credential plugins.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::mock::Mock;
use crate::support::objects::{PITFALL, deployment, manifest};
use crate::support::process::free_port;
use crate::support::{Project, Run, assert_has};

fn config(url: &str, user: Value) -> String {
    let config = json!({
        "current-context": "only",
        "clusters": [{"name": "only", "cluster": {"server": url}}],
        "users": [{"name": "only", "user": user}],
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
    });
    config.to_string()
}

fn with_plugin(mock: &Mock, script: &str) -> Project {
    let exec = json!({
        "apiVersion": "client.authentication.k8s.io/v1", "command": "./plugin", "installHint": "Ask for plugin",
    });
    let project = Project::new(&[("kube/config", &config(&mock.url, json!({"exec": exec})))]);
    if !script.is_empty() {
        project.write("kube/plugin", format!("#!/bin/sh\n{script}"));
        std::fs::set_permissions(project.path("kube/plugin"), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project
}

#[test]
fn with_no_cluster_the_error_suggests_files() {
    let project = Project::new(&[]);
    let run = project.run(&["scan"]);
    assert_eq!(run.code, 2);
    assert_has(&run.stderr, "no kubeconfig");
    assert_has(&run.stderr, "scan .");

    let closed = format!("https://127.0.0.1:{}", free_port());
    let run = project.scan(&["--server", &closed, "--insecure-skip-tls-verify"]);
    assert_eq!(run.code, 2);
    assert_has(&run.problems(), &format!("cannot reach the cluster at {closed}"));
    assert_has(&run.problems(), "scan .");
}

#[test]
fn bad_flags_and_kubeconfigs_are_refused_by_name() {
    let mock = Mock::start(|_| None);
    let broken = "users:\n- name: a\n  user: {token: hunter2, exec: 5}\n";
    let project = Project::new(&[("good", &config(&mock.url, json!({}))), ("broken", broken)]);
    for (args, message) in [
        ("--kubeconfig absent", "cannot read the kubeconfig absent"),
        ("--kubeconfig broken", "line 3"),
        ("--kubeconfig good --context only --context typo", "no context `typo`; it has only"),
        ("--kubeconfig good --cluster typo", "no cluster `typo`"),
        ("--kubeconfig good --user typo", "no user `typo`"),
        ("--kubeconfig good -n ../secrets", "a namespace's name"),
        ("--kubeconfig good -l =web", "is no selector"),
        ("--kubeconfig good --request-timeout soon", "expected a duration"),
        ("--kubeconfig good --cache-dir here", "--cache-dir"),
        ("--kubeconfig good -l app=web .", "cannot be used with a PATH"),
        ("--kubeconfig good --all-contexts .", "add --live"),
        ("--kubeconfig good -", "add --live"),
    ] {
        let run = project.scan(&args.split(' ').collect::<Vec<_>>());
        let output = run.stdout + &run.stderr;
        assert_eq!(run.code, 2, "{args}");
        assert_has(&output, message);
        assert!(!output.contains("hunter2"));
    }
    assert!(mock.requests().is_empty());
}

#[test]
fn a_credential_plugin_runs_once() {
    let mock = Mock::start(|_| None);
    let status = json!({"status": {"token": "from-plugin", "expirationTimestamp": "2999-01-01T00:00:00Z"}});
    let project = with_plugin(&mock, &format!("echo run >>runs; echo '{status}'"));
    assert_eq!(project.scan(&["--kubeconfig", "kube/config", "--allow-skipped"]).problems(), "");
    assert_eq!(std::fs::read_to_string(project.path("runs")).unwrap(), "run\n");
    for request in mock.requests() {
        assert_has(&request.headers.join("\n"), "authorization: Bearer from-plugin");
    }
}

#[test]
fn a_credential_plugin_does_not_see_the_repository_of_a_hook() {
    let mock = Mock::start(|_| None);
    let project = with_plugin(&mock, r#"echo "$GIT_DIR,$OWN" >seen; echo '{"status": {"token": "t"}}'"#);
    Run::of(project.command().env("GIT_DIR", ".git").env("OWN", "kept").args([
        "scan",
        "--kubeconfig",
        "kube/config",
    ]));
    assert_eq!(project.read("seen"), ",kept\n");
}

#[test]
fn a_user_name_and_password_are_sent_as_basic_authentication() {
    let mock = Mock::start(|_| None);
    let flags = "--username ann --password pw --all-namespaces --selector app=web --output json --server";
    let args: Vec<_> = ["scan"].into_iter().chain(flags.split(' ')).chain([mock.url.as_str()]).collect();
    assert!(Project::new(&[]).run(&args).json()["summary"]["clusters"][0]["namespace"].is_null());
    assert_has(&mock.requests()[0].headers.join("\n"), "authorization: Basic YW5uOnB3");
}

#[test]
fn a_broken_credential_plugin_is_named_and_its_output_is_not_shown() {
    let mock = Mock::start(|_| None);
    for (script, message) in [
        ("", "Ask for plugin"),
        ("echo hunter2; exit 3", "plugin` failed (exit status: 3)"),
        ("echo hunter2", "printed no ExecCredential"),
    ] {
        let run = with_plugin(&mock, script).scan(&["--kubeconfig", "kube/config"]);
        assert_has(&run.problems(), message);
        assert!(!(run.stdout + &run.stderr).contains("hunter2"));
    }
}

#[test]
fn kubeconfigs_merge_as_in_kubectl() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("merged", &manifest(&[deployment("web")]));
    let context =
        json!({"name": "mine", "context": {"cluster": "local", "user": "filed", "namespace": "merged"}});
    let user = json!({"name": "filed", "user": {"tokenFile": "token"}});
    let own = json!({"current-context": "mine", "contexts": [context], "users": [user]});
    let project = Project::new(&[
        ("blank", "current-context: ''"),
        ("a/own", &own.to_string()),
        ("a/token", "admin-token\n"),
    ]);
    let list = format!("absent::blank:a/own:{}", server.kubeconfig().display());
    // Loopback is exempt from the proxy, which here is a closed port.
    let proxy = format!("http://127.0.0.1:{}", free_port());
    let mut command = project.command();
    command.env("KUBECONFIG", list).env("HTTPS_PROXY", proxy).env_remove("NO_PROXY").env_remove("no_proxy");
    let run = Run::of(command.args(["scan", "-o", "json"]));
    assert_eq!(run.problems(), "");
    assert_eq!(run.reported(PITFALL), ["web"]);
    assert_eq!(run.findings(PITFALL)[0]["context"], "mine");
}

#[test]
fn a_client_certificate_is_enough_unless_it_is_of_version_1() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("certified", &manifest(&[deployment("web")]));
    let [certificate, key] = server.client_identity();
    let kubeconfig = config(&server.url(), json!({"client-certificate": "crt", "client-key": "key"}));
    let scan = |certificate: &str| {
        let project = Project::new(&[("config", &kubeconfig), ("crt", certificate), ("key", &key)]);
        project.scan(&["--kubeconfig", "config", "--insecure-skip-tls-verify", "-n", "certified"])
    };
    assert_eq!(scan(&certificate).reported(PITFALL), ["web"]);
    let project = Project::new(&[("crt", &certificate), ("key", &key)]);
    let flags =
        "--client-certificate crt --client-key key --insecure-skip-tls-verify --namespace certified --server";
    let by_flags = project.scan(&flags.split(' ').chain([server.url().as_str()]).collect::<Vec<_>>());
    assert_eq!(by_flags.reported(PITFALL), ["web"]);
    // The version field, in Base64.
    assert_has(&scan(&certificate.replacen("AwIBAg", "AwIBAA", 1)).problems(), "X.509 version 1");
}

#[test]
fn flags_work_before_and_after_scan() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("flags", &manifest(&[deployment("web")]));
    let (config, ca) =
        (server.kubeconfig().display().to_string(), server.certificate().display().to_string());
    let (url, project) = (server.url(), Project::new(&[]));
    for (args, problem) in [
        (format!("--kubeconfig {config} --context nobody scan --user admin"), ""),
        (
            format!("--kubeconfig {config} scan --context nobody --token admin-token --disable-compression"),
            "",
        ),
        (format!("--kubeconfig {config} scan --as nobody --as-group system:masters --as-uid 7"), ""),
        (format!("-s {url} scan --token admin-token --certificate-authority {ca}"), ""),
        (format!("scan -s {url} --token admin-token --insecure-skip-tls-verify=true"), ""),
        (format!("scan --kubeconfig {config} --tls-server-name example.com"), "certificate"),
        (format!("scan --kubeconfig {config} --token wrong"), "401"),
        (format!("scan --kubeconfig {config} --as nobody"), "nothing could be read"),
    ] {
        let run = project.run(&format!("-n flags {args} -o json").split(' ').collect::<Vec<_>>());
        assert_has(&run.problems(), problem);
        let expected = if problem.is_empty() { (1, 1) } else { (2, 0) };
        assert_eq!((run.code, run.reported(PITFALL).len()), expected, "{args}: {}", run.problems());
    }
}
