//! The output formats. The rules are the tests' own, so that rewording a built-in one breaks nothing here.

mod budget;
mod hosts;
mod notes;
mod safety;
mod text;

use std::sync::Arc;

use kubectl_pitfalls::model::{Input, Object, Origin, Source, WorkloadKinds};
use kubectl_pitfalls::report::{self, Format};
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{ClusterSummary, Report};
use kubectl_pitfalls::source::files;

use crate::support::{Project, Run};

const DELAY: &str = "
id: demo-delay
summary: A probe waits for its period
severity: warning
target: container
fragments: true
when: container.?readinessProbe.?initialDelaySeconds.hasValue()
at: container.readinessProbe.initialDelaySeconds
message: the first check may come at {{ container.readinessProbe.periodSeconds }}s
label: only a lower bound
labels:
  - {at: container.readinessProbe.periodSeconds, text: checks run on this tick}
help: lower periodSeconds
note:
  title: Probes tick
  credit: A test, 2025-01-01
  url: https://example.com/probes
  what: The pod stays unready.
  why: The timer ticks once in a `<period>`.
  versions: All.
  fix: Shorten the period.
  sources: [https://example.com/kubelet]
examples:
  - name: a delay
    kubeVersion: '1.33'
    complete: true
    container: |
      readinessProbe:
        initialDelaySeconds: 5  # <- warning: at 60s
        periodSeconds: 60
  - container: |
      image: example.com/app:2.0
";

/// Gives the severity that the annotation `flag` names, and repeats the annotation `says`. It has no note.
const FLAG: &str = "
id: demo-flag
summary: An object is flagged
severity:
  error: flag == 'error'
  info: otherwise
target: object
fragments: true
let:
  flag: object.?metadata.?annotations.?flag.orValue('')
when: flag != ''
at: object.metadata.annotations.flag
message: it says {{ object.metadata.annotations.?says.orValue('nothing') }}
label: here
help: remove the flag
";

const TWIN: &str = "
id: demo-twin
summary: A Service shares its name with a Deployment
severity: error
target: object
kinds: [Service]
each:
  twin: named('Deployment', object.metadata.name)
when: 'true'
at: object.metadata.name
message: the name is taken
labels:
  - {at: twin.metadata.name, text: 'by [this]'}
help: rename one
";

const UPGRADE: &str = "
id: demo-upgrade
summary: The next version breaks everything
severity: error
target: cluster
when: upgradeTo.atLeast('1.35')
message: everything breaks
help: wait
";

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    for (id, rule) in [("delay", DELAY), ("flag", FLAG), ("twin", TWIN), ("upgrade", UPGRADE)] {
        project.write(&format!(".rules/demo-{id}.yaml"), rule);
    }
    project
}

/// `scan` with the rules above alone. `--rule` would unfold the report, so the others are skipped by name.
fn scan_command(project: &Project) -> assert_cmd::Command {
    let rules = RuleSet::load(&[]).unwrap();
    let built_in: Vec<&str> = rules.rules().iter().map(|rule| rule.id.as_str()).collect();
    let mut command = project.command();
    command.args(["scan", "--skip-rule", &built_in.join(","), "--rules-dir"]).arg(project.path(".rules"));
    command
}

fn scan(project: &Project, args: &[&str]) -> Run {
    Run::of(scan_command(project).args(args))
}

/// The report on these objects, had they been listed from the context `prod`.
fn live_report(manifests: &str) -> Report {
    let kinds = WorkloadKinds::default();
    let source = Source::new(kubectl_pitfalls::disk::InputPath::without_file("prod"), None, Origin::Cluster);
    let source = Arc::new(source);
    let objects = files::read_text("", manifests, &kinds).objects.into_iter().map(|read| {
        Arc::new(Object::new(
            read.tree.clone(),
            read.root,
            (&read.api_version, &read.kind),
            source.clone(),
            &kinds,
        ))
    });
    let input = Input { objects: objects.collect(), ..Input::default() };
    let mut rules =
        RuleSet::load(&[kubectl_pitfalls::disk::WorkingFolder::new(&project(&[]).path("")).input(".rules")])
            .unwrap();
    rules.retain(|rule| !rule.is_built_in);
    let mut report = kubectl_pitfalls::scan::run(&rules, &input, &Default::default());
    report.findings.iter_mut().for_each(|finding| finding.context = Some("prod".into()));
    let version = "1.34.1".parse().ok();
    report.summary.clusters =
        vec![ClusterSummary { context: "prod".into(), version, namespaces: None, uid: None }];
    report
}

fn written(format: Format, report: &Report) -> String {
    let mut out = Vec::new();
    report::write(format, report, &report::Options::default(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn deployment(name: &str, period: u32) -> String {
    format!(
        "---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
  namespace: demo
spec:
  template:
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
          readinessProbe:
            initialDelaySeconds: 5
            periodSeconds: {period}
"
    )
}

fn flagged(kind: &str, name: &str, severity: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n  annotations:\n    flag: {severity}\n"
    )
}

const CLEAN: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: demo}\n";
const BROKEN: &str = "apiVersion: v1\nkind: Pod\nmetadata: [\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\n  namespace: demo\n";

fn helm_release(name: &str) -> String {
    format!(
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec: {{chart: {{}}}}\n"
    )
}

/// A finding of each severity, a related place, a problem and skipped input.
fn mixed_project() -> Project {
    project(&[
        ("k8s/a shop.yaml", &deployment("shop", 60)),
        ("k8s/broken.yaml", BROKEN),
        ("k8s/config.yaml", &flagged("ConfigMap", "settings", "info")),
        ("k8s/release.yaml", &helm_release("db")),
        ("k8s/service.yaml", SERVICE),
    ])
}

const FORMATS: [&str; 9] =
    ["text", "short", "json", "sarif", "github", "gitlab", "junit", "markdown", "openreports"];

#[test]
fn every_format_shows_everything_and_keeps_the_exit_code() {
    let project = mixed_project();
    for format in FORMATS {
        let run = scan(&project, &["k8s", "-o", format]);
        assert_eq!(run.code, 2, "{format}: {}", run.stderr);
        let mut parts = vec!["demo-delay", "may come at 60s", "Deployment", "k8s/broken.yaml", "HelmRelease"];
        if format != "short" {
            parts.extend(["lower periodSeconds", "https://example.com/probes"]);
        }
        for part in parts {
            assert!(run.stdout.contains(part), "{format} lacks {part}:\n{}", run.stdout);
        }
        assert_eq!(scan(&project, &["k8s/a shop.yaml", "-o", format]).code, 1, "{format}");
        assert_eq!(scan(&project, &["k8s/config.yaml", "-o", format]).code, 0, "{format}");
    }
}

#[test]
fn nothing_read_is_told_from_clean() {
    let project = project(&[("values.yaml", "replicas: 2\n"), ("clean.yaml", CLEAN)]);
    for format in FORMATS {
        let says_so =
            |file| scan(&project, &[file, "-o", format]).stdout.contains("no Kubernetes object was checked");
        assert!(says_so("values.yaml") && !says_so("clean.yaml"), "{format}");
    }
}

#[test]
fn json_has_the_documented_shape() {
    let project = project(&[("shop.yaml", &deployment("shop", 60))]);
    let mut report = scan(&project, &["shop.yaml", "-o", "json", "--kube-version", "1.33"]).json();
    assert!(report["findings"][0]["fingerprint"].take().as_str().is_some_and(|text| text.len() >= 16));
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn short_gives_a_line_each() {
    let project =
        project(&[("a.yaml", &(deployment("shop", 60) + &flagged("ConfigMap", "settings", "info")))]);
    assert_eq!(
        scan(&project, &["a.yaml", "-o", "short"]).stdout,
        "a.yaml:14:13: warning[demo-delay]: the first check may come at 60s (Deployment demo/shop, container app)\n\
         a.yaml:22:5: info[demo-flag]: it says nothing (ConfigMap settings)\n"
    );
}
