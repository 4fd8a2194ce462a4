use serde_json::{Value, json};

use crate::manifest::{Manifest, example};
use crate::node;
use crate::workload::{OWN_NAMESPACE, Workload};

/// Deploys it with a local volume that is kept for the claim of that name.
fn deploy_with_volume(manifest: Manifest, claim: &str, access_mode: &str) -> Workload {
    let on_the_node =
        json!([{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}]);
    let volume = json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": OWN_NAMESPACE}, "spec": {
        "accessModes": [access_mode], "capacity": {"storage": "1Gi"}, "claimRef": {"namespace": OWN_NAMESPACE, "name": claim},
        "local": {"path": format!("/run/{OWN_NAMESPACE}")}, "nodeAffinity": {"required": {"nodeSelectorTerms": on_the_node}}}});
    let workload = manifest.namespace();
    node::run(&["mkdir", &format!("/run/{}", workload.namespace)], "");
    workload.create([vec![volume], manifest.running("trap exit TERM").for_the_node()].concat());
    workload
}

fn claim(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}})
}

/// Runs the script in one pod, and gives what the next one prints for `check`.
fn after_a_restart(pod: &Workload, script: &str, check: &str) -> String {
    pod.wait_until_ready();
    pod.exec("app", script);
    // A local volume is set up anew only once no pod has it.
    pod.scale_to_zero();
    pod.wait_until_gone();
    pod.kubectl(&["scale", "deployment", "--all", "--replicas=1"]);
    pod.wait_until_ready();
    pod.exec("app", check)
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_rollout_hangs_on_a_claim_for_one_pod_unless_the_old_pod_goes_first() {
    let runnable = |name| example("rwo-rolling-update", name);
    let [bad, good] =
        [runnable("a claim for one pod").reported(), runnable("the old pod goes first").clean()]
            .map(|manifest| deploy_with_volume(manifest, "uploads", "ReadWriteOncePod"));
    for pod in [&bad, &good] {
        pod.wait_until_ready();
        pod.restart();
    }
    good.wait_for_rollout();
    bad.wait_for("pods", "ReadWriteOncePod access mode");
    assert_eq!(bad.pod_count(), 2);
}

/// The image stands in for that of Postgres: it declares the same volume.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_images_own_volume_takes_the_data_from_a_claim_that_is_mounted_above_it() {
    let postgres = |name| example("postgres-data-directory", name);
    let pods = [
        postgres("the parent directory is mounted").reported(),
        postgres("a directory below the image's volume").clean(),
    ]
    .map(|manifest| manifest.edit_container(|container| container["image"] = json!(node::IMAGE_WITH_VOLUME)))
    .map(|manifest| deploy_with_volume(manifest.with(claim("db")), "db", "ReadWriteOnce"));
    let data = "${PGDATA:-/var/lib/postgresql/data}";
    let kept = pods.map(|pod| {
        after_a_restart(&pod, &format!("mkdir -p {data}; touch {data}/table"), &format!("ls {data}"))
    });
    assert_eq!(kept, ["", "table"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn fs_group_changes_every_file_at_each_mount() {
    let bad = example("fsgroup-recursive-chown", "a claim with the default policy")
        .mounting("/data")
        .with(claim("data"));
    let pods = [bad.reported(), bad.fixed().clean()]
        .map(|manifest| deploy_with_volume(manifest, "data", "ReadWriteOnce"));
    let script = "mkdir /data/deep; touch /data/deep/file; chgrp 7 /data/deep/file";
    assert_eq!(pods.map(|pod| after_a_restart(&pod, script, "stat -c %g /data/deep/file")), ["2000", "7"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_decimal_mode_gives_other_bits_on_a_mount_that_nobody_can_write() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "ssh-key"}, "stringData": {"id": "sample"}});
    let script = "echo mode `stat -L -c %a /key/id` `touch /key/id 2>/dev/null || echo read-only`";
    let runnable =
        |name| example("file-mode-decimal", name).mounting("/key").running(script).with(secret.clone());
    let bad = runnable("a private key in decimal");
    let pods =
        [bad.deploy_reported(), runnable("with fsGroup").deploy_reported(), bad.fixed().deploy_clean()];
    assert_eq!(pods.map(|pod| pod.printed("mode")), ["620 read-only", "660 read-only", "400 read-only"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_pod_starts_without_the_files_of_an_image_volume() {
    let runnable = |name| {
        example("image-volume-unsupported", name)
            .mounting("/model")
            .running("echo files `ls /model/bin/sh 2>/dev/null`")
    };
    let bad = runnable("beta, but off").replacing("example.com/model:1.0", node::IMAGE).deploy_reported();
    let good = runnable("an init container copies the files").replacing("/model/.", "/bin").deploy_clean();
    assert_eq!([bad, good].map(|pod| pod.printed("files")), ["", "/model/bin/sh"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_claim_stays_pending_beside_a_volume_of_another_class() {
    let pair =
        |name| example("claim-cannot-bind", name).replacing("ame: media", &format!("ame: {OWN_NAMESPACE}"));
    let (bad, good) =
        (pair("the classes differ").deploy_reported(), pair("neither has a class").deploy_clean());
    good.wait_for("persistentvolumeclaims", r#""phase": "Bound""#);
    bad.wait_for("events", "VolumeMismatch");
    bad.wait_for("persistentvolumeclaims", r#""phase": "Pending""#);
}
