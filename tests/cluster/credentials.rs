//! Merging kubeconfigs, and kubectl's connection flags.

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
        ("--kubeconfig good --log-dir here", "--log-dir"),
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
fn a_client_certificate_is_enough() {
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
