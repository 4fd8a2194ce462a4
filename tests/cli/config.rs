//! .pitfalls.yaml

use crate::support::pods::{GIT_REPO, with_git_repo};
use crate::support::{Project, Run, assert_fresh, repository};

fn project(config: &str) -> Project {
    let (shop, old) = (with_git_repo("shop"), with_git_repo("old"));
    Project::new(&[(".pitfalls.yaml", config), ("k8s/shop.yaml", &shop), ("vendor/old.yaml", &old)])
}

#[test]
fn each_fault_is_an_error_at_its_place() {
    for (config, parts) in [
        ("failOn: error\nexcludes: []\n", [".pitfalls.yaml:2:1", "unknown key `excludes`"]),
        ("failOn: fatal\n", [":1:9", "`fatal`"]),
        ("kubeVersion: latest\n", [":1:14", "no Kubernetes version"]),
        ("rules:\n  gitrepo-volumes: off\n", [":2:3", "did you mean `gitrepo-volume`?"]),
        ("rules:\n  gitrepo-volume: off\n  gitrepo-volume: info\n", [":3:3", "twice"]),
        ("overrides:\n  - {path: a, rules: {gitrepo: off}}\n", [":2:23", "`gitrepo-volume`"]),
        ("exclude:\n  - ok\n  - 'a/[b'\n", [":3:6", "not a path pattern"]),
        ("exclude: ['!keep']\n", [":1:12", "negated"]),
        ("exclude: vendor\n", [":1:10", "expected a list"]),
        ("ignore:\n  - path: a\n", [":2:5", "missing key `rule`"]),
        ("ignore:\n  - {rule: a, object: a/b/c}\n", [":2:23", "StatefulSet/db"]),
        ("ruleDirs: [gone]\n", [":1:12", "no folder `gone`"]),
        ("charts: [{path: k8s}]\n", [":1:17", "no chart `k8s`"]),
        ("workloads:\n  - {kind: A, podSpecs: ['a..b']}\n", [":2:", "is not a path"]),
        ("# é\nrules: {é: [\n", [".pitfalls.yaml:2:13", "not valid YAML"]),
        ("baseline: gone.json\n", ["gone.json", "--write-baseline"]),
        ("exclude:\n  - **/vendor/**\n", [":2:5", "quote the pattern: '**/vendor/**'"]),
        ("exclude: [a, *.gen.yaml]\n", [":1:14", "quote the pattern: '*.gen.yaml'"]),
        ("exclude:\n  - *-test\n", [":2:5", "quote the pattern: '*-test'"]),
        ("exclude:\n  - {dev,staging}/**\n", [":2:", "quote a value that starts with `{`"]),
        ("failOn: error\nexclude:\n\t- vendor\n", [":3:1", "a tab"]),
        ("failOn: error\nignore:\n  - {rule: a}\nignore:\n  - {rule: b}\n", [":4:1", "repeated key"]),
        ("ignore:\n  - rule: a\n    path: a\n    path: b\n", [":4:5", "on line 3"]),
        ("exclude:\n  - k8s\\pod.yaml\n", [":2:5", "use `/`"]),
        ("exclude:\n  - k8s\\*.yaml\n", [":2:5", "use `/`"]),
        ("exclude:\n  - \"k8s\\pod.yaml\"\n", [":2:9", "use `/`"]),
        ("exclude:\n  - \"k8s\\new.yaml\"\n", [":2:6", "use `/`"]),
        ("ruleDirs: [ci\\policy]\n", [":1:12", "use `/`"]),
        ("exclude: [\n<<<<<<< HEAD\n  a,\n=======\n  b,\n>>>>>>> topic\n]\n", [":2:1", "merge conflict"]),
        ("failOn: error\n---\nexclude: [a]\n", [":3:1", "a second document"]),
        ("kubeVersion:\u{a0}1.33\nfailOn: error\n", [":1:13", "no-break space"]),
        ("failon: error\n", [":1:1", "did you mean `failOn`?"]),
        ("failOn: Error\n", [":1:9", "did you mean `error`?"]),
        ("rules: {gitrepo-volume: false}\n", [":1:25", "error, warning, info, off"]),
        ("allowSkipped: charts\n", [":1:15", "true, false, or a list of path patterns"]),
        ("f\0a\0", [".pitfalls.yaml", "UTF-16 with a byte order mark"]),
    ] {
        project(config).scan(&["."]).assert_refused(&parts);
    }
    project("kubeVersion: x\nexclude: ['[']\n").scan(&["."]).assert_refused(&[":1:14", ":2:12"]);
    let in_latin_1 = project("");
    in_latin_1.write(".pitfalls.yaml", b"exclude: [j\xfcrgen]\n");
    in_latin_1.scan(&["."]).assert_refused(&[":1:11", "save the file as UTF-8"]);
}

#[test]
fn an_empty_config_changes_nothing() {
    for config in ["", "# later\n", "\u{feff}---\n", "rules:\nexclude:\nignore:\n"] {
        assert_eq!(project(config).scan(&["."]).reported(GIT_REPO), ["shop", "old"], "{config:?}");
    }
}

#[test]
fn an_unquoted_version_keeps_its_zero_and_flags_win() {
    let project = project("kubeVersion: 1.30\nfailOn: error\n");
    let run = project.scan(&["."]);
    assert_eq!((run.code, &run.json()["summary"]["kubeVersion"]), (0, &"1.30".into()));
    assert_eq!(project.scan(&[".", "--fail-on", "warning"]).code, 1);
    assert_eq!(project.scan(&[".", "--kube-version", "1.34"]).code, 1);
    assert_eq!(project.scan(&[".", "--no-config"]).code, 1);
    project.scan(&[".", "--upgrade-to", "1.29"]).assert_refused(&["below the current version, 1.30"]);
}

#[test]
fn levels_apply_by_path_and_the_last_wins() {
    let project = project(
        "rules: {gitrepo-volume: off}\noverrides:\n  - {path: '**', rules: {gitrepo-volume: warning}}\n  \
         - {path: vendor, rules: {gitrepo-volume: info}}\n",
    );
    assert_eq!(project.scan(&["."]).each(GIT_REPO, "/severity"), ["warning", "info"]);
    project.write(".pitfalls.yaml", "overrides: [{path: k8s/**, rules: {gitrepo-volume: off}}]");
    assert_eq!(project.scan(&["."]).reported(GIT_REPO), ["old"]);
}

#[test]
fn the_rule_flag_turns_on_what_the_config_has_off() {
    let project = project("rules: {gitrepo-volume: off}");
    assert_eq!(project.scan(&["."]).code, 0);
    assert_eq!(project.scan(&[".", "--rule", GIT_REPO]).each(GIT_REPO, "/severity"), ["error", "error"]);
}

#[test]
fn exclude_holds_from_any_folder_and_for_hooks_but_not_for_a_named_file() {
    let project = project("exclude: [vendor/**]");
    let from_below =
        Run::of(project.command().current_dir(project.path("k8s")).args(["scan", "..", "-ojson"]));
    assert_eq!(from_below.reported(GIT_REPO), ["shop"]);
    assert_eq!(project.scan(&["vendor/old.yaml"]).code, 1);
    assert_eq!(project.scan(&["--discovered", "vendor/old.yaml"]).code, 0);
}

#[test]
fn paths_are_relative_to_the_config() {
    let project = project("");
    for pattern in ["../vendor", "'**/vendor/**'"] {
        project.write("ci/config.yaml", format!("exclude: [{pattern}, k8s]"));
        assert_eq!(project.scan(&[".", "--config", "ci/config.yaml"]).reported(GIT_REPO), ["shop"]);
    }
    project.scan(&[".", "--config", "gone.yaml"]).assert_refused(&["gone.yaml"]);
}

#[test]
fn the_search_stops_at_the_repository() {
    let project = project("rules: {gitrepo-volume: off}");
    project.write("vendor/.git", "gitdir: elsewhere");
    let scan = || Run::of(project.command().current_dir(project.path("vendor")).args(["scan", "."]));
    assert_eq!(scan().code, 1);
    project.write("vendor/.pitfalls.yml", "");
    scan().assert_refused(&["rename this file to .pitfalls.yaml"]);
}

/// Later releases must read these files as they are: add to testdata/formats, and never edit it.
#[test]
fn the_stored_formats_of_the_first_release_are_read() {
    let project = Project::new(&[]);
    let folder = repository("testdata/formats/v1");
    for entry in ignore::WalkBuilder::new(&folder).hidden(false).build().flatten() {
        if let Ok(content) = std::fs::read(entry.path()) {
            project.write(entry.path().strip_prefix(&folder).unwrap().to_str().unwrap(), content);
        }
    }
    let run =
        project.scan(&[".", "--no-render", "--rule", "gitrepo-volume,capability-cap-prefix,no-host-port"]);
    assert_eq!(run.reported(GIT_REPO), ["worker"]);
    assert_eq!(run.each("no-host-port", "/severity"), ["info"]);
    let summary = &run.json()["summary"];
    assert_eq!([&summary["warnings"], &summary["suppressed"], &summary["baselined"]], [1, 3, 3]);
    assert_eq!(project.run(&["test", "policy"]).code, 0);
}

#[test]
fn the_schemas_are_fresh() {
    use kubectl_pitfalls::{gate::ConfigFile, rule::RuleFile};
    let generator = || schemars::generate::SchemaSettings::draft07().into_generator();
    let config = generator().into_root_schema_for::<ConfigFile>();
    for (name, schema) in [("config", config), ("rule", generator().into_root_schema_for::<RuleFile>())] {
        assert_fresh(&format!("schemas/{name}.json"), &format!("{:#}\n", schema.as_value()));
    }
}
