use std::time::Duration;

use serde_json::{Value, json};

use crate::manifest::example;
use crate::node;

fn config_map(name: &str, data: &Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_missing_key_object_or_claim_keeps_the_pod_from_starting() {
    let runnable = |name| example("config-reference-missing", name).running("echo rate $RATE");
    let bad = [
        ("the key has another name", "couldn't find key rates"),
        ("an item of a projected Secret", "non-existent secret key"),
        ("no such ConfigMap", "Error: configmap"),
        ("no such claim", "FailedScheduling"),
    ]
    .map(|(name, sign)| (runnable(name).deploy_reported(), sign));
    assert_eq!(runnable("the key exists").deploy_clean().printed("rate"), "ten");
    runnable("optional, or mounted by no container").deploy_clean().printed("started");
    for (pod, sign) in bad {
        pod.wait_for("events", sign);
        assert!(!pod.has_printed("started"));
    }
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_mount_with_a_wrong_sub_path_or_none_is_a_directory() {
    let runnable = |name| {
        example("config-mount-is-directory", name)
            .running("echo found `find /etc/api.toml -name '*.toml' -maxdepth 1 | xargs stat -L -c %F`")
    };
    let pods = [
        runnable("no key has that name").deploy_reported(),
        runnable("no subPath").deploy_reported(),
        runnable("no subPath").fixed().deploy_clean(),
    ];
    assert_eq!(pods.map(|pod| pod.printed("found")), ["directory", "directory regular file", "regular file"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_sub_path_mount_keeps_the_old_text_that_the_reloader_no_longer_sees() {
    let runnable =
        |name| example("subpath-never-reloads", name).with(config_map("rules", &json!({"rules.yml": "old"})));
    let pods = [
        runnable("the program has one file of it").deploy_reported(),
        runnable("both have the directory").deploy_clean(),
    ];
    for pod in &pods {
        pod.wait_until_ready();
        pod.kubectl(&["patch", "configmap/rules", "-p", r#"{"data": {"rules.yml": "new"}}"#]);
        // This has the kubelet sync the pod now, and not within a minute.
        pod.kubectl(&["annotate", "pods", "--all", "changed=yes"]);
    }
    let read_by_the_program = pods.map(|pod| {
        node::poll(Duration::from_secs(3), || {
            (pod.exec("reload", "cat /watched/rules.yml") == "new").then_some(())
        })
        .unwrap();
        pod.exec("app", "cat /etc/app/rules.yml")
    });
    assert_eq!(read_by_the_program, ["old", "new"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn only_root_or_the_fs_group_reads_a_secret_with_a_strict_mode() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "signing"}, "stringData": {"key": "read"}});
    let runnable = |name| {
        example("secret-file-unreadable", name)
            .running("echo key `cat /signing/key 2>&1`")
            .with(secret.clone())
    };
    let bad = ["only root may read", "a projected item for the group of root"]
        .map(|name| runnable(name).deploy_reported());
    let good = ["with fsGroup", "the group may be that of root"].map(|name| runnable(name).deploy_clean());
    assert_eq!(bad.map(|pod| pod.printed("key ").ends_with("Permission denied")), [true; 2]);
    assert_eq!(good.map(|pod| pod.printed("key ")), ["read"; 2]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_variable_keeps_the_newline_of_its_secret() {
    let runnable = |name| example("secret-trailing-newline", name).running("echo length ${#TOKEN}");
    let pods = [
        runnable("encoded with echo").deploy_reported(),
        runnable("a block scalar, beside a text of several lines").deploy_reported(),
        runnable("encoded with printf").deploy_clean(),
    ];
    assert_eq!(pods.map(|pod| pod.printed("length")), ["7", "7", "6"]);
}

/// The registry is a web server with a password and no images, so a pull that logs in gets as far as "not found".
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pull_secret_of_another_type_sends_no_credentials() {
    let script = "mkdir /run/registry && echo /:shop:sample >/run/registry.conf \
                  && busybox httpd -p 127.0.0.1:5000 -h /run/registry -c /run/registry.conf >/dev/null 2>&1";
    node::run(&["sh", "-c", script], "");
    let runnable = |name| {
        example("pull-secret-wrong-type", name)
            .replacing(
                r#""auths": {}"#,
                r#""auths": {"localhost:5000": {"username": "shop", "password": "sample"}}"#,
            )
            .edit_container(|container| container["image"] = json!("localhost:5000/app:1"))
    };
    let (bad, good) =
        (runnable("the type is omitted").deploy_reported(), runnable("the right type").deploy_clean());
    bad.wait_for("events", "401 Unauthorized");
    good.wait_for("events", "app:1: not found");
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_container_gets_the_last_of_two_values_and_a_server_side_apply_fails() {
    let runnable = |name| example("env-duplicate", name).running("echo level $LOG_LEVEL");
    let manifests = [runnable("two values for one name").reported(), runnable("one entry").clean()];
    let applies = manifests.map(|manifest| {
        let pod = manifest.deploy();
        assert_eq!(pod.printed("level"), "debug");
        pod.try_kubectl(&["apply", "--server-side", "-f", "-"], &manifest.for_the_node()[0].to_string()).code
            == 0
    });
    assert_eq!(applies, [false, true]);
}
