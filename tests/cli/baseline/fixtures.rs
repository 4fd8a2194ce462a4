//! Steps and manifests that the baseline's tests share.

use serde_json::{Value, json};

use crate::support::pods::deployment;
use crate::support::{Project, Run};

pub const FILE: &str = "known.json";
pub const ANONYMOUS: &str = "rbac-anonymous-binding";
pub const HOSTS: &str = "dns-external-host-search";
pub const PROBE: &str = "probe-initial-delay-below-period";
pub const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

/// A project whose config names a baseline of all its findings.
pub fn baselined(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    let run = write(&project, &["."]);
    assert!(run.code == 0 && run.count("baselined") > 0, "{}{}", run.stdout, run.stderr);
    project.write(".pitfalls.yaml", format!("baseline: {FILE}"));
    project
}

pub fn write(project: &Project, args: &[&str]) -> Run {
    project.scan(&[args, &["--write-baseline", FILE]].concat())
}

pub fn check(project: &Project, args: &[&str]) -> Run {
    project.scan(&[args, &["--baseline", FILE]].concat())
}

/// `scan - FLAG known.json ARGS`
pub fn pipe(project: &Project, stream: &str, flag: &str, args: &[&str]) -> Run {
    Run::of(project.command().args(["scan", "-", "-ojson", flag, FILE]).args(args).write_stdin(stream))
}

/// One key of each of the file's entries.
pub fn stored(project: &Project, key: &str) -> Vec<String> {
    let file: Value = serde_json::from_str(&project.read(FILE)).unwrap();
    let text = |entry: &Value| entry[key].as_str().map_or(entry[key].to_string(), str::to_owned);
    file["known"].as_array().unwrap().iter().map(text).collect()
}

/// The rules of the findings that are new after a file is edited.
pub fn new_after(before: &str, after: &str) -> Vec<String> {
    let project = baselined(&[("a.yaml", before)]);
    project.write("a.yaml", after);
    let run = project.scan(&[".", "--fail-on", "info"]);
    let rules: Vec<String> = run.lines("findings", "rule").lines().map(str::to_owned).collect();
    assert_eq!(run.code, i32::from(!rules.is_empty()), "{}", run.stdout);
    rules
}

/// A Deployment whose one container has these further keys, in flow style.
pub fn container(keys: &str) -> String {
    let image = if keys.contains("image:") { "" } else { "image: app:1, " };
    deployment("shop", &format!("containers: [{{name: app, {image}{keys}}}]\n"))
}

/// An info with a period of 10, and a warning with one of 300.
pub fn probe(period: u32) -> String {
    container(&format!(
        "readinessProbe: {{tcpSocket: {{port: 80}}, initialDelaySeconds: 5, periodSeconds: {period}}}"
    ))
}

/// Looks up `NAME.example.com` for each name, with the default ndots.
pub fn calling(names: &[&str]) -> String {
    let variable =
        |name: &&str| format!("{{name: {}_URL, value: 'https://{name}.example.com'}}", name.to_uppercase());
    let env = names.iter().map(variable).collect::<Vec<_>>().join(", ");
    container(&format!("env: [{env}]")).replace("dnsPolicy: Default", "dnsPolicy: ClusterFirst")
}

pub fn anonymous_binding(role: &str) -> String {
    let binding = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "public"},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
        "subjects": [{"kind": "Group", "name": "system:unauthenticated"}],
    });
    format!("{binding}\n")
}
