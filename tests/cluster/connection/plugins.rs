//! Credential plugins.

use std::process::Stdio;
use std::time::{Duration, Instant};

use k8s_openapi::jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::servers::{TlsMock, base64, header};
use super::user::{KUBECONFIG, SCAN, SECRET, User, kubeconfig, with};
use crate::support::control_plane::ControlPlane;
use crate::support::mock::{DEPLOYMENTS, Reply};
use crate::support::{Run, assert_has, find_program, have_programs};

const VERSION: &str = "client.authentication.k8s.io/v1";

fn exec(more: Value) -> Value {
    json!({"exec": with(&json!({"apiVersion": VERSION, "command": "./plugin", "interactiveMode": "Never"}), more)})
}

/// The plugin runs `script`, and prints `status`, in which `$run` is the number of the run.
fn with_plugin(cluster: &Value, entry: &Value, script: &str, status: Value) -> User {
    let user = User::new(cluster, entry);
    let credential = json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": status});
    let record = r#"printf '%s\n' "$KUBERNETES_EXEC_INFO" >>runs; run=$(grep -c . runs)"#;
    user.write_script("kube/plugin", &format!("{record}\n{script}\ncat <<END\n{credential}\nEND\n"));
    user
}

/// What the plugin was told in each run.
fn runs(user: &User) -> Vec<Value> {
    let text = std::fs::read_to_string(user.home.path("runs")).unwrap_or_default();
    text.lines().filter(|line| !line.is_empty()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn in_seconds(seconds: i64) -> String {
    Timestamp::from_second(Timestamp::now().as_second() + seconds).unwrap().to_string()
}

#[test]
fn a_plugin_runs_once_for_a_short_lived_token_or_a_certificate() {
    let Some(server) = ControlPlane::shared() else { return };
    let [certificate, key] = server.client_identity();
    let cluster = server.config()["clusters"][0]["cluster"].take();
    for status in [
        json!({"token": "admin-token", "expirationTimestamp": in_seconds(55)}),
        json!({"clientCertificateData": certificate, "clientKeyData": key}),
    ] {
        let user = with_plugin(&cluster, &exec(json!({})), "", status);
        user.assert_both_connect();
        assert_eq!(runs(&user).len(), 2);
    }
    let has_certificate =
        json!({"client-certificate-data": base64(&certificate), "client-key-data": base64(&key)});
    let user = with_plugin(&cluster, &with(&exec(json!({})), has_certificate), "exit 1", json!({}));
    user.assert_both_connect();
}

#[test]
fn a_plugin_runs_again_when_its_token_expires_or_is_no_longer_accepted() {
    let slow = TlsMock::start(|request| {
        std::thread::sleep(Duration::from_secs(if request.path == "/version" { 3 } else { 0 }));
        None
    });
    let expiry = r#"end=$(date -u -d "+$((run * run * run * run * run + 1)) seconds" +%FT%TZ)"#;
    let status = json!({"token": "t$run", "expirationTimestamp": "$end"});
    with_plugin(&slow.cluster(), &exec(json!({})), expiry, status).assert_scan_connects();
    assert_eq!(slow.authorizations()[..3], ["Bearer t1", "Bearer t2", "Bearer t2"]);

    let revoking = TlsMock::start(|request| {
        let is_refused =
            request.path == DEPLOYMENTS && header(&request.headers, "authorization") == "Bearer t1";
        is_refused.then(|| Reply::Raw("401 Unauthorized", String::new()))
    });
    let user = with_plugin(&revoking.cluster(), &exec(json!({})), "", json!({"token": "t$run"}));
    user.assert_scan_connects();
    assert_eq!(runs(&user).len(), 2);
}

#[test]
fn contexts_that_share_a_user_share_one_run() {
    let server = TlsMock::start(|_| None);
    let mut user = with_plugin(&server.cluster(), &exec(json!({})), "", json!({"token": SECRET}));
    let mut config = kubeconfig(&server.cluster(), &exec(json!({})));
    let second = with(&config["contexts"][0], json!({"name": "second"}));
    config["contexts"].as_array_mut().unwrap().push(second);
    user.home.write(KUBECONFIG, config.to_string());
    user.flags = vec!["--all-contexts".to_owned()];
    user.assert_scan_connects();
    assert_eq!((runs(&user).len(), server.mock.count("/version")), (1, 2));
}

#[test]
fn a_plugin_is_told_the_same_and_its_stderr_is_passed_on() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let extensions =
        json!([{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "", "n": 1}}]);
    let cluster = with(&server.cluster(), json!({"tls-server-name": "localhost", "extensions": extensions}));
    let env = json!([{"name": "OWN", "value": "set"}, {"name": "CLEARED", "value": ""}]);
    for (mode, wants_cluster) in [("Never", true), ("IfAvailable", false)] {
        let entry = json!({"interactiveMode": mode, "provideClusterInfo": wants_cluster, "args": ["", "b"], "env": env});
        let script = r#"echo "Log in at the usual place: $# $OWN,$CLEARED" >&2; echo "$GIT_DIR" >git"#;
        let mut user = with_plugin(&cluster, &exec(entry), script, json!({"token": SECRET}));
        user.env = ["CLEARED", "GIT_DIR"].map(|name| (name.to_owned(), "inherited".to_owned())).into();
        for run in [user.kubectl(), user.assert_scan_connects()] {
            assert_eq!(run.stderr, "Log in at the usual place: 2 set,\n");
        }
        let told = runs(&user);
        assert_eq!((&told[1], &told[1]["spec"]["interactive"]), (&told[0], &json!(false)));
        assert_eq!(user.home.read("git"), "\n", "a hook's repository is not the plugin's");
    }
}

#[test]
fn a_plugin_is_interactive_only_on_a_terminal() {
    if !have_programs(&["kubectl", "script"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let with_mode = |mode| {
        let entry = exec(json!({"interactiveMode": mode}));
        with_plugin(&server.cluster(), &entry, "[ -t 0 ] && echo $run >>terminals", json!({"token": SECRET}))
    };
    with_mode("Always").assert_both_fail("standard input is not a terminal");
    let (kubectl, ours) = (find_program("kubectl").unwrap(), env!("CARGO_BIN_EXE_kubectl-pitfalls"));
    let both = format!("'{}' get --raw /api && '{ours}' {}", kubectl.display(), SCAN.join(" "));
    for (mode, is_interactive) in [("IfAvailable", true), ("Never", false)] {
        let user = with_mode(mode);
        let mut on_terminal = user.command("script");
        on_terminal.args(["-qec", &both, "/dev/null"]);
        assert_eq!(Run::of(&mut on_terminal.into()).code, 0);
        assert_eq!(
            Vec::from_iter(runs(&user).iter().map(|run| &run["spec"]["interactive"])),
            [is_interactive; 2]
        );
        let terminals = std::fs::read_to_string(user.home.path("terminals")).unwrap_or_default();
        assert_eq!(terminals, if is_interactive { "1\n2\n" } else { "" });
    }
}

#[test]
fn a_broken_plugin_is_named_and_its_output_is_not_shown() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let missing = exec(json!({"installHint": "Ask for plugin", "args": [SECRET]}));
    User::new(&server.cluster(), &missing).assert_both_fail("Ask for plugin");
    for (script, status, message) in [
        ("echo hunter2; exit 3", json!({}), "plugin` failed (exit status: 3)"),
        ("echo hunter2; exit", json!({}), "printed no ExecCredential"),
        ("", json!({"clientKeyData": SECRET}), "neither a token, nor a certificate"),
        ("", json!({"token": "hunter2\n"}), "holds a line break"),
        ("", json!({"token": SECRET, "expirationTimestamp": SECRET}), "expirationTimestamp"),
    ] {
        with_plugin(&server.cluster(), &exec(json!({})), script, status).assert_both_fail(message);
    }
}

#[test]
fn a_plugin_ends_when_the_scan_is_killed() {
    let server = TlsMock::start(|_| None);
    let user = with_plugin(
        &server.cluster(),
        &exec(json!({})),
        "echo $$ >new; mv new pid; exec sleep 120",
        json!({}),
    );
    let mut scan = user.scan_command().stdin(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while !user.home.path("pid").exists() {
        assert!(start.elapsed() < Duration::from_secs(60), "the plugin did not start");
        std::thread::sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&scan), Signal::TERM).unwrap();
    assert_has(&scan.wait().unwrap().to_string(), "SIGTERM");
    let plugin = Pid::from_raw(user.home.read("pid").trim().parse().unwrap()).unwrap();
    assert!(rustix::process::test_kill_process(plugin).is_err());
}
