//! What the ServiceAccount `web` may do with a role or binding that the server took without a word.

use std::time::Duration;

use serde_json::json;

use crate::manifest::{Manifest, example};
use crate::node;
use crate::workload::{OWN_NAMESPACE, Workload};

/// Deploys the good one last. Once its grant is in force, the bad one's would be too.
fn assert_only_the_good_one_grants(bad: &Manifest, good: &Manifest, request: [&str; 2]) {
    let is_allowed = |workload: &Workload| {
        let account = format!("--as=system:serviceaccount:{}:web", workload.namespace);
        workload.try_kubectl(&["auth", "can-i", request[0], request[1], &account], "").stdout.trim() == "yes"
    };
    let (bad, good) = (bad.deploy(), good.deploy());
    node::poll(Duration::from_secs(1), || is_allowed(&good).then_some(())).unwrap();
    assert!(!is_allowed(&bad));
}

fn bound(manifest: Manifest, role: &str) -> Manifest {
    manifest.with(json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": "web"},
        "roleRef": {"kind": "Role", "name": role}, "subjects": [{"kind": "ServiceAccount", "name": "web"}]}))
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_rule_with_the_wrong_api_group_grants_nothing() {
    let role = |name| bound(example("rbac-wrong-api-group", name), "runner");
    assert_only_the_good_one_grants(
        &role("Jobs under apps").reported(),
        &role("Jobs under batch").clean(),
        ["create", "jobs"],
    );
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn create_with_resource_names_grants_nothing() {
    let role = |name| bound(example("rbac-create-resource-names", name), "leader");
    let (bad, good) = (
        role("leader election cannot create its lease").reported(),
        role("create in a rule of its own").clean(),
    );
    assert_only_the_good_one_grants(&bad, &good, ["create", "leases"]);
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_binding_to_another_account_grants_nothing() {
    let binding = |name| example("rbac-binding-missing-subject", name);
    assert_only_the_good_one_grants(
        &binding("a typo").reported(),
        &binding("the account's name").clean(),
        ["list", "pods"],
    );
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_binding_to_a_role_of_the_other_kind_grants_nothing() {
    let binding = |name| {
        example("rbac-binding-missing-role", name)
            .replacing("reader", OWN_NAMESPACE)
            .edit("ClusterRole", |role| {
                role["rules"] = json!([{"apiGroups": [""], "resources": ["pods"], "verbs": ["list"]}])
            })
            .edit("RoleBinding", |binding| {
                binding["subjects"] = json!([{"kind": "ServiceAccount", "name": "web"}])
            })
    };
    assert_only_the_good_one_grants(
        &binding("the wrong kind").reported(),
        &binding("the right kind").clean(),
        ["list", "pods"],
    );
}

#[test]
#[ignore = "needs a node: scripts/test-node"]
fn a_binding_to_the_anonymous_user_needs_no_credentials() {
    // In one namespace only.
    let binding =
        |name| example("rbac-anonymous-binding", name).replacing("ClusterRoleBinding", "RoleBinding");
    let good = binding("an account of its own").deploy_clean();
    let bad = binding("anyone may read the cluster").deploy_reported();
    let is_open = |workload: &Workload| {
        let path = format!("/api/v1/namespaces/{}/pods", workload.namespace);
        workload.try_kubectl(&["get", "--raw", &path, "--as=system:anonymous"], "").code == 0
    };
    node::poll(Duration::from_secs(1), || is_open(&bad).then_some(())).unwrap();
    assert!(!is_open(&good));
}

/// The Node is a spare object with no kubelet, and with a taint that keeps the other tests' pods away.
#[test]
#[ignore = "needs a node: scripts/test-node"]
fn the_right_to_patch_a_node_is_enough_to_have_it_deleted() {
    let spare = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": OWN_NAMESPACE},
        "spec": {"taints": [{"key": "spare", "effect": "NoSchedule"}]}});
    let binding = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding",
        "metadata": {"name": OWN_NAMESPACE}, "roleRef": {"kind": "ClusterRole", "name": OWN_NAMESPACE},
        "subjects": [{"kind": "User", "name": OWN_NAMESPACE}]});
    let role = |name| example("rbac-node-patch-deletes", name).replacing("labeller", OWN_NAMESPACE);
    let [good, bad] = [role("reading only").clean(), role("a node labeller").reported()]
        .map(|role| role.with(spare.clone()).with(binding.clone()).deploy());
    let owner = json!({"apiVersion": "v1", "kind": "Namespace", "name": "gone", "uid": "gone"});
    let patch = json!({"metadata": {"ownerReferences": [owner]}}).to_string();
    let may_patch = |Workload { namespace: name, .. }: &Workload| {
        node::try_run(&["kubectl", "patch", "node", name, "--as", name, "-p", &patch], "").code == 0
    };
    node::poll(Duration::from_secs(1), || may_patch(&bad).then_some(())).unwrap();
    let is_gone = || bad.kubectl(&["get", "node", &bad.namespace, "--ignore-not-found"]).is_empty();
    node::poll(Duration::from_secs(1), || is_gone().then_some(())).unwrap();
    assert!(!may_patch(&good));
    good.kubectl(&["delete", "node", &good.namespace]);
}
