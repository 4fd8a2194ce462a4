//! Which files a scan reads, and how it accounts for the rest.

use super::{RULE, assert_starts, places, pod, problems, skipped};
use crate::support::{Project, Run};

const TEMPLATE: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n";

#[test]
fn a_walk_takes_manifests_once_and_respects_gitignore() {
    let pod = pod("p");
    let names = ["a.yaml", "b/c.YML", "b/d.Json", ".hidden/e.yaml", "f.txt", "built/g.yaml", ".git/h.yaml"];
    let project = Project::new(&names.map(|name| (name, pod.as_str())));
    project.write(".gitignore", "built/\n");
    let run = project.scan(&[".", "a.yaml", "./b/../a.yaml", "b"]);
    assert_eq!(places(&run, RULE), [".hidden/e.yaml:11", "a.yaml:11", "b/c.YML:11", "b/d.Json:11"]);
    assert_eq!(places(&project.scan(&["f.txt", "built"]), RULE), ["f.txt:11", "built/g.yaml:11"]);
    assert_eq!(places(&project.scan(&["--discovered", "f.txt", "a.yaml"]), RULE), ["a.yaml:11"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_files_and_never_in_circles() {
    let project = Project::new(&[("app/z.yaml", &pod("inside")), ("other/o.yaml", &pod("outside"))]);
    for (link, target) in [
        ("loop", "."),
        ("up", ".."),
        ("again.yaml", "z.yaml"),
        ("far.yaml", "../other/o.yaml"),
        ("folder", "../other"),
        ("gone.yaml", "nowhere"),
    ] {
        std::os::unix::fs::symlink(target, project.path("app").join(link)).unwrap();
    }
    let run = project.scan(&["app"]);
    assert_eq!(places(&run, RULE), ["app/z.yaml:11", "app/far.yaml:11"]);
    assert_eq!(problems(&run), ["app/gone.yaml: no such file or folder"]);
    assert_starts(&skipped(&run), &["app/folder: a link to a folder"]);
}

#[test]
fn what_is_named_is_held_to_more_than_what_is_met() {
    let project =
        Project::new(&[("t.yaml", TEMPLATE), ("other.yaml", "a: [\n"), ("ci.yaml", "on: push\non: x\n")]);
    for args in [&["."][..], &["--discovered", "t.yaml", "other.yaml", "ci.yaml"]] {
        let run = project.scan(args);
        assert_starts(&skipped(&run), &["t.yaml: an unrendered template"]);
        assert_eq!((run.code, &run.json()["findings"]), (2, &serde_json::json!([])));
    }
    let named = project.scan(&["t.yaml", "other.yaml", "missing.yaml"]);
    assert_starts(
        &problems(&named),
        &["t.yaml:4: an unrendered", "other.yaml:1: invalid YAML", "missing.yaml: no such"],
    );
}

#[test]
fn quoted_braces_do_not_excuse_a_broken_manifest() {
    let broken = pod("'{{ name }}'").replace("  name: '", "  labels: {a: b}\n    name: '");
    let run = Project::new(&[("a.yaml", &broken)]).scan(&["."]);
    assert_starts(&problems(&run), &["a.yaml:5: invalid YAML"]);
}

#[test]
fn a_helm_release_is_listed_as_not_checked() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: db}\n";
    assert_starts(
        &skipped(&Project::new(&[("r.yaml", release)]).scan(&["."])),
        &["r.yaml: HelmRelease db: it names no chart"],
    );
}

#[test]
fn source_comments_on_stdin_name_the_template() {
    let stream = format!(
        "---\n# Source: web/templates/pod.yaml\n{}---\n# Source: https://example.com/templates/x\n{}",
        pod("a"),
        pod("b")
    );
    let project = Project::new(&[]);
    let scan =
        || Run::of(project.command().args(["scan", "-", "-n", "shop", "-ojson"]).write_stdin(stream.clone()));
    assert_eq!(places(&scan(), RULE), ["<stdin>:13", "<stdin>:26"], "no file is named that does not exist");
    project.write("charts/shop/Chart.yaml", "name: web\n");
    project.write("charts/shop/templates/pod.yaml", "");
    let run = scan();
    assert_eq!(places(&run, RULE), ["charts/shop/templates/pod.yaml", "<stdin>:26"]);
    assert_eq!(run.findings(RULE)[0]["object"]["namespace"], "shop");
}

#[test]
fn a_stream_can_be_named() {
    let project =
        Project::new(&[(".pitfalls.yaml", "overrides: [{path: legacy/**, rules: {gitrepo-volume: off}}]\n")]);
    let scan = |name| {
        Run::of(project.command().args(["scan", "-", "-ojson", "--stdin-name", name]).write_stdin(pod("p")))
    };
    assert_eq!(places(&scan("prod"), RULE), ["prod:11"]);
    assert_eq!(places(&scan("legacy/a.yaml"), RULE), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_directory_entries_neither_fail_nor_hang() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::new(&[("pod.yaml", &pod("p")), ("web/values.yaml", "")]);
    std::os::unix::fs::symlink("user@host.1234", project.path(".#pod.yaml")).unwrap();
    for args in [&["."][..], &["--discovered", ".#pod.yaml", "pod.yaml"]] {
        assert_eq!(project.scan(args).code, 1);
    }

    let latin1 = std::ffi::OsStr::from_bytes(b"caf\xe9.yaml");
    std::fs::write(project.path("").join(latin1), pod("latin")).unwrap();
    assert_eq!(
        Run::of(project.command().args(["scan", "--discovered", "-ojson"]).arg(latin1)).reported(RULE),
        ["latin"]
    );

    assert!(
        std::process::Command::new("mkfifo").arg(project.path("web/Chart.yaml")).status().unwrap().success()
    );
    for args in [&["."][..], &["web"], &["--discovered", "web/Chart.yaml"]] {
        assert_eq!(problems(&project.scan(args)), ["web/Chart.yaml: a pipe or a device, not a file"]);
    }
}
