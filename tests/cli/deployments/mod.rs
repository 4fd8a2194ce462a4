//! What gets deployed: roots, their builds, and the lines that their findings lead back to.

mod argo;
mod cache;
mod fetch;
mod fix;
mod flux;
mod helm;
mod hook;
mod kustomize;
mod pod_rules;
mod since;
mod stored;

use crate::support::{Project, Run, have_programs};

const RULE: &str = "frozen-registry";
const BAD: &str = "k8s.gcr.io/web:1";
const GOOD: &str = "example.com/web:1";
const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

/// None without Helm and Kustomize.
fn repository(files: &[(&str, &str)]) -> Option<Project> {
    have_programs(&["helm", "kustomize"]).then(|| Project::new(files))
}

/// The image is on line 11.
fn deployment(name: &str, image: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: \"{name}\"}}\nspec:\n  selector: {{matchLabels: {{app: web}}}}\n  \
         template:\n    metadata: {{labels: {{app: web}}}}\n    spec:\n      containers:\n      - name: app\n        image: \"{image}\"\n"
    )
}

/// The image is on line 9.
fn patch(image: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  template:\n    spec:\n      containers:\n      \
         - name: app\n        image: {image}\n"
    )
}

/// A chart whose one Deployment has the release's name and the value `image`.
fn write_chart(project: &Project, folder: &str, image: &str) {
    project.write(&format!("{folder}/Chart.yaml"), CHART);
    project.write(&format!("{folder}/values.yaml"), format!("image: {image}\n"));
    project.write(
        &format!("{folder}/templates/web.yaml"),
        deployment("{{ .Release.Name }}", "{{ .Values.image }}"),
    );
}

/// The spec is on line 4, and its further lines follow.
fn declaration(kind: &str, name: &str, spec: &str) -> String {
    let api_version = match kind {
        "Kustomization" => "kustomize.toolkit.fluxcd.io/v1",
        "HelmRelease" => "helm.toolkit.fluxcd.io/v2",
        "Application" | "ApplicationSet" => "argoproj.io/v1alpha1",
        _ => "source.toolkit.fluxcd.io/v1",
    };
    format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}, namespace: ops}}\nspec:\n{}---\n",
        textwrap::indent(spec, "  ")
    )
}

const OWN_SOURCE: &str = "sourceRef: {kind: GitRepository, name: team}\n";
const OWN_CHART: &str = "chart: {spec: {chart: web, sourceRef: {kind: GitRepository, name: team}}}\n";

/// `file:line` of each finding of the rule.
fn places_of(run: &Run, rule: &str) -> Vec<String> {
    let places = run.each(rule, "/location/file").into_iter().zip(run.each(rule, "/location/line"));
    places.map(|(file, line)| if line == "null" { file } else { format!("{file}:{line}") }).collect()
}

fn places(run: &Run) -> Vec<String> {
    assert!(!run.values("problems", "code").iter().any(|code| code != "not-judged"), "{}", run.problems());
    places_of(run, RULE)
}

/// Found, and built.
fn roots(run: &Run) -> (u64, u64) {
    let roots = &run.json()["summary"]["roots"];
    (roots["found"].as_u64().unwrap(), roots["built"].as_u64().unwrap())
}
