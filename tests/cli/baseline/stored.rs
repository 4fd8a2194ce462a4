//! The file itself.

use super::fixtures::*;
use crate::support::pods::{GIT_REPO, with_git_repo};
use crate::support::{Project, assert_has, have_programs, read};

#[test]
fn the_file_is_sorted_with_one_finding_on_each_line() {
    let project = baselined(&[("b.yaml", &anonymous_binding("view")), ("a/z.yaml", &with_git_repo("z"))]);
    let expected = r#"{
  "version": 2,
  "known": [
    {"file":"a/z.yaml","object":"Deployment/z","rule":"gitrepo-volume","field":"spec.template.spec.volumes[code].gitRepo","severity":"error","value":["repository=r"]},
    {"file":"b.yaml","object":"ClusterRoleBinding/public","rule":"rbac-anonymous-binding","severity":"warning","objectsTo":["ClusterRole/view","system:unauthenticated"]}
  ]
}
"#;
    assert_eq!(project.read(FILE), expected);
    write(&project, &["./b.yaml", project.path("a").to_str().unwrap()]);
    assert_eq!(project.read(FILE), expected);
}

/// Later releases must read these files as they are: add to testdata/formats, and never edit it.
#[test]
fn a_file_of_version_2_is_read_whole() {
    let stored = read("testdata/formats/v2/known.json");
    let project =
        Project::new(&[(FILE, &stored), ("k8s/shop.yaml", &read("testdata/formats/v2/k8s/shop.yaml"))]);
    let run = check(&project, &["k8s", "--rule", "gitrepo-volume,capability-cap-prefix,frozen-registry"]);
    assert_eq!((run.code, run.count("baselined"), run.lines("skipped", "source").lines().count()), (0, 4, 1));
    assert_eq!(pipe(&project, &anonymous_binding("view"), "--baseline", &["--stdin-name", "prod"]).code, 0);

    project.write("clean.yaml", container("args: []"));
    assert_eq!(write(&project, &["clean.yaml"]).code, 0);
    assert_eq!(project.read(FILE), stored);
}

#[test]
fn neither_a_secret_nor_a_digest_of_one_is_stored() {
    if !have_programs(&["helm"]) {
        return;
    }
    let rule = "{id: own, summary: s, severity: error, target: container, message: m, help: h, arms: [\
                {at: container.env}, {at: container.args}, {each: {e: container.env}, at: e, objectsTo: e.value}]}";
    let written_with = |secret: &str| {
        let settings = format!(
            "args: [--password, {secret}], env: [{{name: DB_PASSWORD, value: {secret}}}, \
             {{name: DB_PASSWORD, value: {secret}}}, {{name: HOOK, value: 'https://example.com/{secret}'}}]"
        );
        let digits = secret.len().to_string().repeat(5);
        let project = Project::new(&[
            ("rules/own.yaml", rule),
            ("k8s/a.yaml", &container(&settings)),
            (
                "k8s/b.yaml",
                &with_git_repo("b").replace("y: r", &format!("y: 'https://me:{secret}@example.com'")),
            ),
            (
                "k8s/c.yaml",
                &format!(
                    "{{apiVersion: v1, kind: Secret, metadata: {{name: c}}, stringData: {{a: {digits}}}}}"
                ),
            ),
            ("web/Chart.yaml", CHART),
            ("web/templates/a.yaml", &with_git_repo("web")),
        ]);
        let set = format!("debug=true,any={secret}");
        let run = write(&project, &["k8s", "--rules-dir", "rules"]);
        assert!(run.count("baselined") >= 7, "{}", run.stdout);
        assert_eq!(write(&project, &["web", "--set", &set]).count("baselined"), 1);
        project.read(FILE)
    };
    let stored = written_with("CANARY1x");
    assert!(!stored.contains("CANARY"), "{stored}");
    assert_eq!(stored, written_with("another-Secret-2"));
}

#[test]
fn other_encodings_and_line_ends_are_read() {
    let project = baselined(&[("é.yaml", &with_git_repo("shop"))]);
    let windows = format!("\u{feff}{}", project.read(FILE).replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        project.write(FILE, bytes);
        let run = project.scan(&["é.yaml"]);
        assert_eq!((run.code, run.count("baselined")), (0, 1));
    }
}

#[test]
fn what_is_no_baseline_of_ours_is_neither_used_nor_overwritten() {
    let project = Project::new(&[("a.yaml", &with_git_repo("shop"))]);
    let listing = |lines: &str| format!("{{\n\"version\": 2,\n\"known\": [\n{lines}\n]\n}}\n");
    let conflict = listing("<<<<<<< HEAD\n{\"rule\":\"a\"}\n=======\n{\"rule\":\"b\"}\n>>>>>>> topic");
    for (content, parts) in [
        (r#"{"version": 3, "known": {}}"#, ["known.json", "upgrade kubectl-pitfalls"]),
        (r#"{"version": 1, "findings": []}"#, ["known.json", "no baseline"]),
        (&conflict, ["known.json:4", "merge conflict"]),
        (&listing(r#"{"rule":"a","severty":"info"}"#), ["known.json:4", "severty"]),
        (&listing("{\"rule\":\"a\"}\n{\"rule\":\"b\"}"), ["known.json:5", "`,`"]),
    ] {
        project.write(FILE, content);
        check(&project, &["a.yaml"]).assert_refused(&parts);
        write(&project, &["a.yaml"]).assert_refused(&parts);
        assert_eq!(project.read(FILE), content);
    }
    project.write(FILE, r#"{"version": "CANARY", "data": "CANARY"}"#);
    assert!(!check(&project, &["a.yaml"]).stderr.contains("CANARY"));
    let run = project.scan(&["a.yaml", "--write-baseline", "gone/known.json"]);
    assert_eq!((run.code, run.findings(GIT_REPO).len()), (2, 1));
    assert_has(&project.scan(&["a.yaml", "--baseline", "gone.json"]).stderr, "--write-baseline makes one");
}

#[test]
fn a_line_that_a_merge_repeated_covers_no_further_finding() {
    let dropping = |names| container(&format!("securityContext: {{capabilities: {{drop: [{names}]}}}}"));
    let project = baselined(&[("a.yaml", &dropping("CAP_KILL"))]);
    let stored = project.read(FILE);
    let line = stored.lines().nth(3).unwrap();
    project.write(FILE, stored.replace(line, &format!("{line},\n{line}")));
    project.write("a.yaml", dropping("CAP_KILL, CAP_KILL"));
    assert_eq!(project.scan(&["."]).count("warnings"), 1);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_mode_survive_writing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("a.yaml", &with_git_repo("shop")), ("real.json", "")]);
    std::fs::set_permissions(project.path("real.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.json", project.path(FILE)).unwrap();
    assert_eq!(write(&project, &["a.yaml"]).code, 0);
    assert!(project.path(FILE).is_symlink() && project.read(FILE).contains(GIT_REPO));
    assert_eq!(project.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
