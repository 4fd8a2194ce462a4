//! Values are read as the server will store them, and those that a tool fills in are unknown.

use super::problems;
use crate::support::Project;

fn scan(manifest: &str, args: &[&str]) -> crate::support::Run {
    Project::new(&[("a.yaml", manifest)]).scan(&[&["a.yaml"], args].concat())
}

#[test]
fn a_blank_item_or_value_is_an_empty_string() {
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: blank}\nrules:\n\
                - apiGroups:\n  -\n  resources: [configmaps]\n  resourceNames: [lock]\n  verbs: [create]\n";
    assert_eq!(scan(role, &[]).reported("rbac-create-resource-names"), ["blank"]);
    let deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  \
                      selector: {matchLabels: {app: web, tier: null}}\n  template:\n    \
                      metadata: {labels: {app: web}}\n    spec: {containers: [{name: app, image: a:1}]}\n";
    assert_eq!(scan(deployment, &[]).reported("selector-template-mismatch"), ["web"]);
    // In a patch the null removes the label.
    let project =
        Project::new(&[("a.yaml", deployment), ("kustomization.yaml", "patches: [{path: a.yaml}]\n")]);
    assert_eq!(project.scan(&["."]).reported("selector-template-mismatch"), [""; 0]);
}

#[test]
fn a_quantity_may_be_padded() {
    let pod = |cpu: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: p}}\n\
             spec: {{containers: [{{name: app, image: a:1, resources: {{limits: {{cpu: '{cpu}'}}}}}}]}}\n"
        )
    };
    let messages = |cpu| scan(&pod(cpu), &["--rule", "cpu-limit-throttling"]).values("findings", "message");
    assert_eq!(messages(" 20m ").len(), 1);
    assert_eq!(messages(" 20m "), messages("20m"));
}

#[test]
fn a_variable_in_a_name_or_label_is_unknown_and_the_other_rules_run() {
    let manifest = |track: &str, account: &str, seconds: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: web, namespace: shop}}\n\
             spec: {{selector: {{app: web, track: {track}}}, ports: [{{port: 80}}]}}\n---\n\
             apiVersion: v1\nkind: Pod\nmetadata: {{name: web, namespace: shop, labels: {{app: web, track: stable}}}}\n\
             spec:\n  serviceAccountName: {account}\n  terminationGracePeriodSeconds: {seconds}\n  \
             containers: [{{name: web, image: 'k8s.gcr.io/pause:$TAG'}}]\n"
        )
    };
    let rules = |manifest: String| {
        let rules =
            ["--rule", "service-selector-unmatched,service-account-missing,frozen-registry", "--complete"];
        scan(&manifest, &rules).values("findings", "rule")
    };
    assert_eq!(rules(manifest("canary", "web", "5")).len(), 3);
    for (track, account, seconds) in
        [("$TRACK", "$SA", "$GRACE"), ("st$X", "app-$ENV", "5"), ("<track>", "<sa>", "5")]
    {
        assert_eq!(rules(manifest(track, account, seconds)), ["frozen-registry"], "{track}");
    }
}

#[test]
fn a_secret_that_is_not_base64_is_one_problem_with_no_value() {
    let secret = |data: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\ndata:\n{data}");
    let run = scan(&secret("  ok: YQ==\n  login: hunter2!\n  other: short\n"), &[]);
    assert_eq!(problems(&run), ["a.yaml:6: data.login must be base64: encode it, or move it to stringData"]);
    assert!(!run.stdout.contains("hunter2"));
    let passing =
        "  a: '{{ b }}'\n  b: ${B}\n  c: $C\n  d: <path:kv#d>\n  e: |\n    YWJj\n    YR==\n  f: ''\n  g:\n";
    assert_eq!(scan(&secret(passing), &[]).code, 0);
    let binary = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\nbinaryData: {a: YQ}\n";
    assert_eq!(problems(&scan(binary, &[])).len(), 1);
}
