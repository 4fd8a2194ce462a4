//! The config's `podDefaults`.

use std::sync::Arc;

use kubectl_pitfalls::disk::{InputPath, WorkingFolder};
use kubectl_pitfalls::gate::Config;
use kubectl_pitfalls::model::{Object, Origin, Source, WorkloadKinds};
use kubectl_pitfalls::source::files::read_text;
use serde_json::{Value, json};

use crate::support::{Project, Run, assert_has, assert_has_all};

const NDOTS: &str = "dns-ndots-default";
const LINKS: &str = "service-links-enabled";
const SHORT_NAME: &str = "dns-ndots-short-name";
const DEFAULTS: &str = "podDefaults:\n  enableServiceLinks: false\n  dnsConfig:\n    options:\n      - {name: ndots, value: \"1\"}\n";
const APP: &str = "containers: [{name: app, image: app:1}]";
const DIALS: &str =
    "containers:\n    - {name: app, image: 'node:22-alpine', args: [--server=https://db.data.svc]}";

/// `spec` starts at line 5.
fn pod(name: &str, spec: &str) -> String {
    format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec:\n  {spec}\n")
}

fn project(config: &str, manifest: &str) -> Project {
    Project::new(&[(".pitfalls.yaml", config), ("a.yaml", manifest)])
}

#[test]
fn workloads_in_files_streams_and_lists_are_judged_with_the_defaults() {
    let cron_job = format!(
        "{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: c}}, \
         spec: {{jobTemplate: {{spec: {{template: {{spec: {{dnsConfig: null, restartPolicy: Never, {APP}}}}}}}}}}}}}"
    );
    let worker = format!(
        "{{apiVersion: example.com/v1, kind: Worker, metadata: {{name: w}}, spec: {{pod: {{{APP}}}}}}}"
    );
    let manifest =
        format!("{}---\napiVersion: v1\nkind: List\nitems:\n- {cron_job}\n- {worker}\n", pod("p", APP));
    let kinds = "workloads: [{group: example.com, kind: Worker, podSpecs: [spec.pod], whole: true}]\n";
    let project = project(kinds, &manifest);
    assert_eq!(project.scan(&["a.yaml"]).reported(NDOTS), ["p", "c", "w"]);

    project.write(".pitfalls.yaml", format!("{kinds}{DEFAULTS}"));
    let piped = Run::of(project.command().args(["scan", "-", "-o", "json"]).write_stdin(manifest));
    for run in [project.scan(&["a.yaml"]), piped] {
        assert_eq!((run.count("objects"), &run.json()["findings"]), (3, &json!([])));
    }
}

#[test]
fn what_the_pod_states_wins_and_options_merge_by_name() {
    let own = pod("own", &format!("dnsConfig: {{options: [{{name: ndots, value: '5'}}]}}\n  {DIALS}"));
    let other = pod("other", &format!("dnsConfig: {{options: [{{name: edns0}}]}}\n  {DIALS}"));
    let uses_link = "containers: [{name: app, image: app:1, args: ['$(DB_SERVICE_HOST)']}]";
    let links =
        [pod("links", &format!("enableServiceLinks: true\n  {uses_link}")), pod("no-links", uses_link)];
    let run = project(DEFAULTS, &[own, other, links.join("---\n")].join("---\n")).scan(&["a.yaml"]);
    assert_eq!(run.reported(SHORT_NAME), ["other"]);
    assert_eq!(run.reported("service-link-env-reliance"), ["no-links"]);
    assert!(run.reported(NDOTS).is_empty());
}

#[test]
fn stored_pods_static_pods_and_patches_get_no_defaults() {
    let stored = pod("stored, uid: u", APP);
    let mirrored = pod("static, annotations: {kubernetes.io/config.source: file}", APP);
    let project = project(DEFAULTS, &format!("{stored}---\n{mirrored}"));
    project.write("etc/kubernetes/manifests/b.yaml", pod("on-node", APP));
    assert_eq!(project.scan(&["a.yaml", "etc"]).reported(NDOTS), ["stored", "static", "on-node"]);

    project.write(".pitfalls.yaml", "podDefaults: {volumes: [{name: code, gitRepo: {repository: r}}]}");
    project
        .write("a.yaml", format!("{}---\n{}", pod("patch", "containers: [{name: app}]"), pod("whole", APP)));
    assert_eq!(project.scan(&["a.yaml"]).reported("gitrepo-volume"), ["whole"]);
}

#[test]
fn an_object_from_a_cluster_gets_no_defaults() {
    let project = project(DEFAULTS, "");
    let config = Config::read(&WorkingFolder::new(&project.path("")).input(".pitfalls.yaml")).unwrap();
    let (defaults, kinds) = (config.pod_defaults.unwrap(), WorkloadKinds::default());
    let written = read_text("a.yaml", pod("p", APP), &kinds).objects.remove(0);
    let cluster = Arc::new(Source::new(InputPath::without_file("prod"), None, Origin::Cluster));
    let live = Object::new(written.tree.clone(), written.root, ("v1", "Pod"), cluster, &kinds);
    assert!(defaults.apply(&written).is_some() && defaults.apply(&live).is_none());
}

#[test]
fn a_finding_that_the_defaults_cause_says_where_they_are_set() {
    let project = project(DEFAULTS, &pod("p", DIALS));
    let run = project.scan(&["a.yaml"]);
    let finding = &run.findings(SHORT_NAME)[0];
    let place = |it: &Value| json!([it["location"]["file"], it["location"]["line"]]);
    assert_eq!((run.code, place(finding)), (1, json!(["a.yaml", 6])));
    assert_eq!(place(&finding["related"][0]), json!([".pitfalls.yaml", 5]));
    assert_has_all(
        &project.run(&["scan", "a.yaml"]).stdout,
        &["comes from podDefaults in .pitfalls.yaml", "name: ndots"],
    );
}

#[test]
fn a_finding_on_a_default_points_at_the_pod_spec_and_can_be_silenced_there() {
    let config = "podDefaults:\n  volumes:\n    - {name: code, gitRepo: {repository: r}}\n";
    let project = project(config, &pod("p", APP));
    let finding = &project.scan(&["a.yaml"]).findings("gitrepo-volume")[0];
    assert_eq!((&finding["field"], &finding["location"]["line"]), (&json!("spec"), &json!(4)));
    assert_eq!(finding["related"][0]["location"]["line"], 3);

    project.run(&["scan", "a.yaml", "--write-baseline", "known.json"]);
    assert_eq!(project.scan(&["a.yaml", "--baseline", "known.json"]).code, 0);
    project.write("a.yaml", pod("p", APP).replace("spec:", "spec:  # pitfalls: ignore gitrepo-volume"));
    assert_eq!(project.scan(&["a.yaml"]).count("suppressed"), 1);
}

#[test]
fn other_findings_stay_exactly_as_they_were() {
    let rule = "id: demo\nsummary: s\nseverity: warning\ntarget: podSpec\nwhen: 'true'\n\
                at: [podSpec.priorityClassName, podSpec.containers]\nmessage: m\nhelp: h\n";
    let spec = format!("volumes: [{{name: code, gitRepo: {{repository: r}}}}]\n  {APP}");
    let project = project("ruleDirs: [.rules]", &pod("p", &spec));
    project.write(".rules/demo.yaml", rule);
    let before = project.scan(&["a.yaml"]).json()["findings"].clone();
    project.run(&["scan", "a.yaml", "--write-baseline", "known.json"]);

    let defaults = "{priorityClassName: low, dnsConfig: {options: [{name: edns0}]}, volumes: [{name: tmp, emptyDir: {}}]}";
    project.write(".pitfalls.yaml", format!("ruleDirs: [.rules]\npodDefaults: {defaults}"));
    assert_eq!(project.scan(&["a.yaml"]).json()["findings"], before);
    let known = project.scan(&["a.yaml", "--baseline", "known.json"]);
    assert_eq!((known.code, known.count("resolved"), before.as_array().unwrap().len()), (0, 0, 4));
}

#[test]
fn fix_adds_only_what_the_defaults_lack() {
    let project = project(DEFAULTS, &pod("p", APP));
    project.run(&["fix", "a.yaml", "--unsafe"]);
    assert_eq!(project.read("a.yaml"), pod("p", APP));

    project.write(
        ".pitfalls.yaml",
        "podDefaults: {enableServiceLinks: false, dnsConfig: {options: [{name: edns0}]}}",
    );
    project.run(&["fix", "a.yaml", "--unsafe"]);
    let fixed = project.read("a.yaml");
    assert!(fixed.contains("ndots") && !fixed.contains("edns0") && !fixed.contains("Links"), "{fixed}");
    assert_eq!(project.scan(&["a.yaml"]).json()["findings"], json!([]));
}

#[test]
fn fix_edits_no_default() {
    let sidecar = "{name: proxy, image: proxy:1, securityContext: {capabilities: {drop: [CAP_CHOWN]}}}";
    let config = format!("podDefaults: {{containers: [{sidecar}]}}");
    let project = project(&config, &pod("p", APP));
    let run = project.run(&["fix", "a.yaml", "--unsafe", "--rule", "capability-cap-prefix"]);
    assert_has(&run.stdout, "would change what podDefaults in .pitfalls.yaml sets");
    assert_eq!((project.read("a.yaml"), project.read(".pitfalls.yaml")), (pod("p", APP), config));
}

#[test]
fn the_defaults_are_checked_against_the_pod_spec() {
    for (defaults, error) in [
        ("enableServiceLink: false", "did you mean `enableServiceLinks`?"),
        ("enableServiceLinks: 'false'", "`podDefaults.enableServiceLinks` must be true or false"),
        ("enableServiceLinks:", "must be true or false"),
        ("dnsConfig: {options: [{name: ndots, value: 1}]}", "put it in quotes"),
        ("dnsConfig: {options: {ndots: '1'}}", "must be a list"),
        ("containers: [{image: a}]", "has no name"),
        ("spec: {hostUsers: false}", "directly under `podDefaults`"),
    ] {
        let project = project(&format!("failOn: info\npodDefaults:\n  {defaults}\n"), &pod("p", APP));
        project.run(&["scan", "a.yaml"]).assert_refused(&[".pitfalls.yaml:3:", error]);
    }
    project("podDefaults: [a]", "")
        .run(&["scan", "a.yaml"])
        .assert_refused(&[".pitfalls.yaml:1:", "expected a map"]);
    assert_eq!(project("podDefaults:", &pod("p", APP)).scan(&["a.yaml"]).reported(LINKS), ["p"]);
}

#[test]
fn policy_leaves_out_the_rules_that_the_defaults_cure() {
    let project = project("podDefaults: {enableServiceLinks: false}", "");
    let run = project.run(&["policy", "--rule", &format!("{NDOTS},{LINKS},gitrepo-volume")]);
    assert_has_all(&run.stdout, &[NDOTS, "gitrepo-volume"]);
    assert!(run.code == 0 && !run.stdout.contains(LINKS), "{}", run.stdout);
    assert_has_all(&run.stderr, &["podDefaults cure it", LINKS, "Rules exported: 2."]);
}
