//! Small manifests for the tests of the config, exceptions and the baseline.

pub const GIT_REPO: &str = "gitrepo-volume";
pub const CAP: &str = "capability-cap-prefix";
pub const STALE: &str = "exception-stale";

/// Clean until `pod_spec`, whose first line is line 13, adds to it.
pub fn deployment(name: &str, pod_spec: &str) -> String {
    let containers =
        if pod_spec.contains("containers:") { "" } else { "containers: [{name: app, image: app:1}]\n" };
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n  \
         selector: {{matchLabels: {{app: {name}}}}}\n  template:\n    metadata:\n      labels: {{app: {name}}}\n    \
         spec:\n      enableServiceLinks: false\n      dnsPolicy: Default\n{}",
        textwrap::indent(&format!("{pod_spec}{containers}"), "      ")
    )
}

/// One error for each volume.
pub fn git_repos(volumes: &[&str]) -> String {
    let volume = |name| format!("  - name: {name}\n    gitRepo: {{repository: r}}\n");
    format!("volumes:\n{}", volumes.iter().map(volume).collect::<String>())
}

pub fn with_git_repo(name: &str) -> String {
    deployment(name, &git_repos(&["code"]))
}

/// One warning for each container.
pub fn prefixed_capabilities(containers: &[&str]) -> String {
    let container = |name| {
        format!(
            "  - name: {name}\n    image: app:1\n    securityContext: {{capabilities: {{drop: [CAP_CHOWN]}}}}\n"
        )
    };
    format!("containers:\n{}", containers.iter().map(container).collect::<String>())
}
