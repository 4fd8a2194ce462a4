//! The placeholders of argocd-vault-plugin.

use crate::support::Project;

#[test]
fn a_vault_placeholder_is_an_unknown_value() {
    let deployment = |annotations, replicas| {
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: a, annotations: {{{annotations}}}}}\nspec:\n  \
             replicas: {replicas}\n  selector: {{matchLabels: {{app: a-1}}}}\n  template:\n    \
             metadata: {{labels: {{app: 'a-<path:kv/a#track>'}}}}\n    \
             spec: {{containers: [{{name: a, image: 'k8s.gcr.io/pause:3.9'}}]}}\n"
        )
    };
    for (annotations, replicas, is_read) in [
        ("", "<path:kv/data/a#replicas#2>", true),
        ("avp.kubernetes.io/path: kv/data/a", "<replicas>", true),
        ("", "<replicas>", false),
    ] {
        let run = Project::new(&[("a.yaml", &deployment(annotations, replicas))]).scan(&["a.yaml"]);
        assert_eq!(run.json()["problems"].as_array().unwrap().is_empty(), is_read, "{}", run.stdout);
        assert_eq!(run.findings("frozen-registry").len(), usize::from(is_read));
        assert!(run.findings("selector-template-mismatch").is_empty());
    }
}
