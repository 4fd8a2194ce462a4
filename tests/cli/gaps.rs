//! Exit code 0 means that everything deployable was judged.

use crate::support::{Project, Run, assert_has_all, have_programs};

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: app, image: a:1}]}\n";
const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: db}\n\
    spec: {chart: {spec: {chart: db, sourceRef: {kind: HelmRepository, name: vendor}}}}\n";
const TEMPLATE: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n";

fn beside_a_pod(files: &[(&str, &str)]) -> Project {
    Project::new(&[&[("pod.yaml", POD)], files].concat())
}

/// `source code`
fn skipped(run: &Run) -> Vec<String> {
    let pairs = run.values("skipped", "source").into_iter().zip(run.values("skipped", "code"));
    pairs.map(|(source, code)| format!("{source} {code}")).collect()
}

#[test]
fn input_that_would_produce_objects_fails_with_what_to_type_next() {
    let sed = POD.replace("spec: {", "spec: {priority: __PRIORITY__, ");
    let sops = "apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]\nsops: {mac: x}\n";
    let skaffold =
        "apiVersion: skaffold/v4beta11\nkind: Config\nmanifests: {helm: {releases: [{remoteChart: db}]}}\n";
    let tanka = r#"{"apiVersion": "tanka.dev/v1alpha1", "kind": "Environment", "metadata": {"name": "a"}}"#;
    let openshift =
        "apiVersion: template.openshift.io/v1\nkind: Template\nobjects: [{spec: {containers: []}}]\n";
    for (name, content, code, advice) in [
        ("db.yaml", RELEASE, "helm-release", "--chart-dir"),
        ("t.yaml", TEMPLATE, "template", "kubectl pitfalls scan -"),
        ("web.yaml.j2", POD, "template", "render it"),
        ("web.tftpl", POD, "template", "render it"),
        ("sed.yaml", &sed, "template", "render it"),
        ("at.yaml", &format!("{POD}status:\n  phase: @PHASE@\n"), "template", "render it"),
        ("block.yaml", &format!("{POD}${{EXTRA}}\n"), "template", "render it"),
        ("flow.yaml", &POD.replace("name: web", "name: ${NAME}"), "template", "render it"),
        ("tf.yaml", &format!("{POD}%{{ for k in l ~}}\na: b\n%{{ endfor ~}}\n"), "template", "render it"),
        ("oc.yaml", openshift, "template", "oc process"),
        ("app.enc.yaml", sops, "encrypted", "sops decrypt"),
        ("crypt.yaml", "\0GITCRYPT\0", "not-text", "decrypt it"),
        ("helmfile.yaml", "releases: [{name: a}]\n", "generator", "helmfile --file helmfile.yaml template"),
        ("helmfile.yaml.gotmpl", "releases:\n{{ x }}\n", "generator", "helmfile --file"),
        ("skaffold.yaml", skaffold, "generator", "skaffold render"),
        ("prod/spec.json", tanka, "generator", "tk show --dangerous-allow-redirect prod"),
        ("main.jsonnet", "{apiVersion: 'tanka.dev/v1alpha1'}", "generator", "tk show"),
        ("main.tf", "resource \"helm_release\" \"db\" {}\n", "generator", "scan the cluster"),
    ] {
        let project = beside_a_pod(&[(name, content)]);
        let run = project.scan(&["."]);
        assert_eq!((run.code, skipped(&run)), (2, vec![format!("{name} {code}")]), "{}", run.stdout);
        assert_eq!(run.values("problems", "code"), ["not-judged"], "{name}");
        assert_has_all(&run.problems(), &[advice, "--allow-skipped", "allowSkipped"]);
        assert_eq!(project.scan(&["--discovered", name]).code, 2, "{name}");
    }
}

#[test]
fn the_output_of_cdk8s_counts_only_if_it_is_read() {
    let project = beside_a_pod(&[("app/dist/shop.k8s.yaml", POD), ("app/cdk8s.yaml", "language: go\n")]);
    assert_eq!(project.scan(&["."]).code, 0);
    project.write("app/.gitignore", "dist/\n");
    std::fs::remove_file(project.path("app/cdk8s.yaml")).unwrap();
    let run = project.scan(&["."]);
    assert_eq!((run.code, skipped(&run)), (2, vec!["app generator".to_owned()]));
}

#[test]
fn what_produces_no_objects_does_not_fail() {
    let project = beside_a_pod(&[
        ("skaffold.yaml", "apiVersion: skaffold/v4beta11\nkind: Config\nmanifests: {rawYaml: [pod.yaml]}\n"),
        ("kubeadm.yaml.j2", "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"),
        ("nginx.conf.tmpl", "listen {{ port }};\n"),
        ("main.tf", "resource \"aws_s3_bucket\" \"a\" {}\n"),
        ("secrets.enc.yaml", "token: ENC[AES256_GCM,data:a]\nsops: {mac: x}\n"),
        ("backup.tgz", "no archive"),
        ("._pod.yaml", "\0\x05\x16\x07"),
        ("pipeline.yaml", "kind: Pipeline\nmetadata: {name: build}\n"),
    ]);
    let run = project.scan(&["."]);
    assert_eq!((run.code, skipped(&run)), (0, vec!["pipeline.yaml unknown-kind".to_owned()]));
    assert_eq!(run.json()["summary"]["objects"], 1);
    assert_eq!(project.scan(&[".", "--strict"]).code, 2);
    // A kind of Kubernetes' own that lacks its apiVersion is a broken manifest.
    project.write("pipeline.yaml", "kind: Deployment\nmetadata: {name: build}\n");
    assert_eq!(project.scan(&["."]).values("problems", "code"), ["invalid-object"]);
}

#[test]
fn each_way_to_accept_a_gap_works_and_strict_undoes_them() {
    let project = beside_a_pod(&[("apps/db.yaml", RELEASE)]);
    for (config, flags, code) in [
        ("", &[][..], 2),
        ("", &["--fail-on", "never"], 2),
        ("", &["--allow-skipped"], 0),
        ("", &["--no-render"], 0),
        ("allowSkipped: true", &[], 0),
        ("allowSkipped: [apps]", &[], 0),
        ("allowSkipped: [other/**]", &[], 2),
        ("exclude: [apps]", &[], 0),
        ("allowSkipped: true", &["--allow-skipped", "--no-render", "--strict"], 2),
    ] {
        project.write(".pitfalls.yaml", config);
        let run = project.scan(&[&["."], flags].concat());
        assert_eq!(run.code, code, "{config} {flags:?}");
        assert_eq!(skipped(&run).len(), usize::from(!config.starts_with("exclude")));
    }
    project.write(".pitfalls.yaml", "");
    project.write("t.yaml", TEMPLATE);
    assert_eq!(project.scan(&[".", "--no-render"]).code, 2, "a stray template still fails");
}

#[test]
fn a_scan_of_nothing_fails_except_in_a_hook() {
    let project = Project::new(&[("empty/notes.yaml", "a: b\n"), ("pod.yaml", POD)]);
    assert_has_all(
        &project.scan(&["empty"]).problems(),
        &["no Kubernetes object was checked", "--allow-skipped"],
    );
    assert_eq!(project.scan(&["empty", "--allow-skipped"]).code, 0);
    assert_eq!(project.scan(&["--discovered", "empty/notes.yaml"]).code, 0);
    for (allowed, code) in [("true", 0), ("['**']", 2)] {
        project.write("own.yaml", format!("allowSkipped: {allowed}"));
        assert_eq!(project.scan(&["empty", "--config", "own.yaml"]).code, code);
    }
    // As after a `helm template` that failed, also beside input that has objects.
    for paths in [&["-"][..], &["-", "pod.yaml"]] {
        let run = Run::of(project.command().args(["scan", "-ojson"]).args(paths).write_stdin(""));
        assert_eq!((run.code, skipped(&run)), (2, vec!["<stdin> empty-stream".to_owned()]));
    }
}

#[test]
fn the_gap_comes_after_the_findings_and_hides_none() {
    let gitrepo = POD.replace("spec: {", "spec: {volumes: [{name: a, gitRepo: {repository: r}}], ");
    let releases: Vec<_> = (0..30).map(|n| (format!("r{n}.yaml"), RELEASE)).collect();
    let project = Project::new(&[("pod.yaml", &gitrepo)]);
    releases.iter().for_each(|(name, content)| project.write(name, content));
    let text = project.run(&["scan", "."]).stdout;
    let (findings, gap) = text.split_once("skipped: ").unwrap();
    assert_has_all(findings, &["error[gitrepo-volume]"]);
    assert_has_all(
        gap,
        &["problem: not judged: 30 Helm releases.\n", "For r0.yaml and 29 more: name a folder"],
    );
    assert!(gap.lines().count() <= 15, "{gap}");
}

#[test]
fn a_chart_without_helm_or_its_dependency_fails_the_hook() {
    let project = beside_a_pod(&[("web/Chart.yaml", CHART), ("web/templates/pod.yaml", POD)]);
    for args in [&["."][..], &["--discovered", "web/templates/pod.yaml"]] {
        let run =
            Run::of(project.command().env("PATH", project.path("none")).args(["scan", "-ojson"]).args(args));
        assert_eq!((run.code, skipped(&run)), (2, vec!["web program-missing".to_owned()]));
        assert_has_all(&run.problems(), &["For web: install Helm"]);
    }
    if have_programs(&["helm"]) {
        project.write("web/Chart.yaml", format!("{CHART}dependencies: [{{name: common, version: 1.0.0}}]\n"));
        assert_has_all(&project.scan(&["."]).problems(), &["For web: run `helm dependency build web`"]);
    }
}

#[test]
fn a_named_folder_is_read_whatever_gitignore_says() {
    for (file, pattern) in [
        (".gitignore", "dist/*"),
        (".gitignore", "dist/"),
        (".gitignore", "*.k8s.yaml"),
        ("dist/.gitignore", "*"),
    ] {
        let project = beside_a_pod(&[("dist/web.k8s.yaml", POD), (file, pattern)]);
        assert_eq!(project.scan(&["pod.yaml", "dist"]).json()["summary"]["objects"], 2, "{pattern}");
    }
    let project = beside_a_pod(&[
        ("app/a.yaml", POD),
        ("app/node_modules/b.yaml", POD),
        (".gitignore", "node_modules"),
    ]);
    assert_eq!(project.scan(&["app"]).json()["summary"]["objects"], 1);
}

#[test]
fn flags_that_would_be_dropped_are_usage_errors() {
    let project = beside_a_pod(&[]);
    for (flags, part) in [
        (&["--context", "prod"][..], "add --live"),
        (&["--kubeconfig", "x"], "add --live"),
        (&["-A"], "add --live"),
        (&["--kube-version", "1.25", "--kube-version", "1.34"], "--kube-version takes one version"),
        (&["--upgrade-to", "1.33", "--upgrade-to", "1.34"], "--upgrade-to takes one version"),
        (&["--set-string", "a=b"], "--set-string applies to the charts that are named"),
    ] {
        let run = project.scan(&[&["pod.yaml"], flags].concat());
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{flags:?}");
        assert_has_all(&run.stderr, &[part]);
    }
    assert_eq!(project.scan(&["pod.yaml", "--kube-version", "1.34", "--kube-version", "v1.34"]).code, 0);
}

#[test]
fn the_summary_names_the_config_and_counts_the_rules_that_lacked_something() {
    let project = beside_a_pod(&[(".pitfalls.yaml", "kubeVersion: '1.33'\n")]);
    let summary = |args: &[&str]| project.scan(&[&["pod.yaml"], args].concat()).json()["summary"].clone();
    let both = ["--rule", "scheduler-resize-panic,kernel-udp-regression,gitrepo-volume"];
    assert_eq!(summary(&both)["config"], ".pitfalls.yaml");
    assert_eq!(summary(&both)["rulesLacking"], serde_json::json!({"patchVersion": 1, "cluster": 1}));
    assert_eq!(
        summary(&[&both[..], &["--kube-version", "1.33.9"]].concat())["rulesLacking"]["patchVersion"],
        0
    );
    assert!(summary(&["--no-config"])["config"].is_null());
    let text = project.run(&[&["scan", "pod.yaml"], &both[..]].concat()).stdout;
    assert_has_all(
        &text,
        &[
            "Kubernetes 1.33, using .pitfalls.yaml.",
            "1 rule that needs a cluster",
            "1 rule that needs a patch",
        ],
    );
}
