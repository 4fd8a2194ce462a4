//! Edits of the built-in rules that look harmless and are not.

use super::{fix, text};
use crate::support::Project;

#[test]
fn digits_under_the_data_of_a_secret_are_not_quoted() {
    let secret = |quote| {
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\ndata:\n  port: 5432\n  tls.on: true\n\
             stringData:\n  pin: {quote}7654{quote}\n"
        )
    };
    let project = Project::new(&[("a.yaml", &secret(""))]);
    let help = project.scan(&["a.yaml"]).findings("yaml-implicit-type")[0]["help"].to_string();
    let run = fix(&project, &["a.yaml", "--unsafe"]);
    assert_eq!(text(&project, "a.yaml"), secret("\""));
    for advice in [help, run.stdout] {
        assert!(advice.contains("`data` takes base64") && advice.contains("stringData"), "{advice}");
    }
}

#[test]
fn an_api_move_is_safe_only_with_a_known_version() {
    for (old, new, kind, version) in [
        ("autoscaling/v2beta2", "autoscaling/v2", "HorizontalPodAutoscaler", "1.23"),
        ("batch/v1beta1", "batch/v1", "CronJob", "1.21"),
        ("node.k8s.io/v1beta1", "node.k8s.io/v1", "RuntimeClass", "1.25"),
        ("coordination.k8s.io/v1beta1", "coordination.k8s.io/v1", "Lease", "1.22"),
        ("scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1", "PriorityClass", "1.22"),
        ("rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1", "Role", "1.22"),
    ] {
        let manifest = |version| format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n");
        let project = Project::new(&[("a.yaml", &manifest(old))]);
        let run = fix(&project, &["a.yaml", "--upgrade-to", "1.34"]);
        assert!(run.stdout.contains(&format!("does not serve {new}")), "{}", run.stdout);
        fix(&project, &["a.yaml"]);
        assert_eq!(text(&project, "a.yaml"), manifest(old));
        fix(&project, &["a.yaml", "--kube-version", version]);
        assert_eq!(text(&project, "a.yaml"), manifest(new));
    }
}

#[test]
fn removing_one_of_two_equal_variables_is_unsafe() {
    let pod = |env| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n  - {{name: a, image: a, env: [{env}]}}\n"
        )
    };
    let twice = pod("{name: A, value: b}, {name: A, value: b}");
    let project = Project::new(&[("a.yaml", &twice)]);
    let run = fix(&project, &["a.yaml", "--rule", "env-duplicate"]);
    assert!(run.stdout.contains("client-side apply removes both"), "{}", run.stdout);
    assert_eq!(text(&project, "a.yaml"), twice);
    fix(&project, &["a.yaml", "--rule", "env-duplicate", "--unsafe"]);
    assert_eq!(text(&project, "a.yaml"), pod("{name: A, value: b}"));
}
