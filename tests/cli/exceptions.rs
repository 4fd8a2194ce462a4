//! Comments, annotations and the config's `ignore`.

use crate::support::pods::{
    CAP, GIT_REPO, STALE, deployment, git_repos, prefixed_capabilities, with_git_repo,
};
use crate::support::{Project, Run};

const COMMENT: &str = "# pitfalls: ignore gitrepo-volume -- until spring";

fn scan(manifest: &str) -> Run {
    Project::new(&[("a.yaml", manifest)]).scan(&["a.yaml"])
}

fn annotated(manifest: &str, before: &str, value: &str) -> String {
    let indent = &before[..before.len() - before.trim_start().len()];
    manifest.replacen(
        before,
        &format!("{indent}annotations: {{kubectl-pitfalls/ignore: '{value}'}}\n{before}"),
        1,
    )
}

#[test]
fn a_comment_covers_its_field_and_all_below() {
    let manifest = deployment("shop", &git_repos(&["a", "b"]));
    // For each line: how many of the two volumes a comment above it, and one beside it, silences.
    for (line, above, beside) in
        [(1, 2, 0), (2, 0, 0), (5, 2, 2), (11, 0, 0), (13, 2, 2), (14, 1, 1), (17, 1, 1)]
    {
        let text = manifest.lines().nth(line - 1).unwrap();
        for (edited, silenced) in
            [(format!("{COMMENT}\n# more\n{text}"), above), (format!("{text}  {COMMENT}"), beside)]
        {
            let mut lines: Vec<_> = manifest.lines().collect();
            lines[line - 1] = &edited;
            for line_end in ["\n", "\r\n"] {
                let run = scan(&lines.join("\n").replace('\n', line_end));
                assert_eq!(run.json()["summary"]["suppressed"], silenced, "{edited}");
                assert_eq!(run.findings(GIT_REPO).len(), 2 - silenced, "{edited}");
                assert_eq!(run.findings(STALE).len(), usize::from(silenced == 0), "{edited}");
            }
        }
    }
}

#[test]
fn a_comment_above_the_first_separator_covers_the_first_object() {
    let objects = format!("---\n{}---\n{}", with_git_repo("a"), with_git_repo("b"));
    for line_end in ["\n", "\r\n"] {
        let run = scan(&format!("# A licence\n\n{COMMENT}\n{objects}").replace('\n', line_end));
        assert_eq!(run.reported(GIT_REPO), ["b"]);
        assert_eq!(run.findings(STALE).len(), 0);
    }
    let stale = scan(&format!("# pitfalls: ignore nope\n{objects}")).findings(STALE);
    assert_eq!(Vec::from_iter(stale.iter().map(|finding| &finding["location"]["line"])), [1]);
}

#[test]
fn a_comment_stays_in_its_document_and_with_its_rule() {
    let both = deployment("b", &(git_repos(&["code"]) + &prefixed_capabilities(&["app"])));
    let run =
        scan(&format!("{}{COMMENT}\n---\n{}---\n{COMMENT}\n{both}", with_git_repo("a"), with_git_repo("c")));
    assert_eq!(run.reported(GIT_REPO), ["a", "c"]);
    assert_eq!(run.reported(CAP), ["b"]);
}

#[test]
fn text_in_a_scalar_is_no_comment() {
    let manifest = deployment("shop", &format!("hostname: |\n  {COMMENT}\n{}", git_repos(&["a"])));
    assert_eq!(scan(&manifest).reported(GIT_REPO), ["shop"]);
}

#[test]
fn a_comment_covers_one_item_of_a_list_of_objects() {
    let item = |name| format!("- {}", textwrap::indent(&with_git_repo(name), "  ").trim_start());
    let run = scan(&format!("apiVersion: v1\nkind: List\nitems:\n{}{COMMENT}\n{}", item("a"), item("b")));
    assert_eq!(run.reported(GIT_REPO), ["a"]);
    let run = scan(&format!(
        "apiVersion: v1\nkind: List\nitems:\n{}# pitfalls: ignore x\n{}",
        item("a"),
        item("b")
    ));
    assert_eq!(run.reported(STALE), ["b"]);
}

#[test]
fn a_comment_holds_in_rendered_input_and_is_given_no_rendered_line() {
    let pod_spec = format!("{COMMENT}\n{}# pitfalls: ignore typo,{CAP}\n", git_repos(&["code"]));
    let stream = format!("---\n# Source: web/templates/a.yaml\n{}", deployment("shop", &pod_spec));
    let project = Project::new(&[("web/templates/a.yaml", "")]);
    let run = Run::of(project.command().args(["scan", "-", "-ojson"]).write_stdin(stream));
    assert_eq!(run.code, 0);
    assert_eq!(run.each(STALE, "/location/file"), ["web/templates/a.yaml"]);
    assert_eq!(run.each(STALE, "/location/line"), ["null"]);
}

#[test]
fn an_annotation_works_on_the_object_and_on_its_template() {
    let manifest = deployment("shop", &(git_repos(&["code"]) + &prefixed_capabilities(&["app", "proxy"])));
    for place in ["  name: shop", "      labels:"] {
        let run = scan(&annotated(&manifest, place, "gitrepo-volume, capability-cap-prefix:app"));
        assert_eq!(run.json()["summary"]["suppressed"], 2);
        assert_eq!(run.each(CAP, "/location/line"), ["23"]);
        assert!(run.findings(STALE).is_empty());
    }
    let run = scan(&annotated(&manifest, "  name: shop", "gitrepo-volume:app"));
    assert_eq!((run.findings(GIT_REPO).len(), run.findings(STALE).len()), (1, 1));
}

#[test]
fn an_entry_of_the_config_needs_all_its_keys_to_match() {
    let manifest = deployment("db", &prefixed_capabilities(&["db", "proxy"]));
    let in_namespace = manifest.replace("  name: db\nspec", "  name: db\n  namespace: old\nspec");
    let project = Project::new(&[("legacy/db.yaml", &in_namespace), ("new/db.yaml", &manifest)]);
    for (keys, silenced) in [
        ("reason: all", 4),
        ("path: legacy/**", 2),
        ("path: db.yaml", 0),
        ("object: deployment/db", 4),
        ("object: Deployment", 4),
        ("object: StatefulSet/db", 0),
        ("object: Deployment/d", 0),
        ("namespace: old", 2),
        ("path: new, object: Deployment/db, container: proxy", 1),
    ] {
        project.write(".pitfalls.yaml", format!("ignore:\n  - {{rule: {CAP}, {keys}}}\n"));
        let run = project.scan(&["."]);
        assert_eq!(run.json()["summary"]["suppressed"], silenced, "{keys}");
        assert_eq!(run.findings(CAP).len(), 4 - silenced, "{keys}");
        let stale = if silenced == 0 { vec![".pitfalls.yaml"] } else { vec![] };
        assert_eq!(run.each(STALE, "/location/file"), stale, "{keys}");
    }
}

#[test]
fn an_unknown_id_is_an_info_at_its_place() {
    let run = scan(&deployment("shop", "# pitfalls: ignore git-repo-volume\n# pitfalls: disable a\n"));
    assert_eq!(run.code, 0);
    assert_eq!(run.each(STALE, "/location/line"), ["13", "14"]);
    assert_eq!(run.each(STALE, "/location/column"), ["26", "7"]);
    assert!(run.each(STALE, "/help")[0].contains("the nearest is gitrepo-volume"));
}

#[test]
fn an_exception_is_unused_only_if_the_scan_could_have_matched_it() {
    let rule = |id: &str, when: &str| {
        format!(
            "id: {id}\nsummary: s\nseverity: info\ntarget: podSpec\nwhen: {when}\nat: podSpec\nmessage: m\nhelp: h\n"
        )
    };
    let project = Project::new(&[
        (".pitfalls.yaml", "ruleDirs: [policy]\nignore: [{rule: gitrepo-volume, path: k8s/**}]"),
        ("policy/old.yaml", &rule("old", "kubeVersion.below('1.20')")),
        ("policy/near.yaml", &rule("near", "size(named('Service', 'db')) > 0")),
        ("policy/absent.yaml", &rule("absent", "complete('Service') && has(podSpec.hostname)")),
        ("k8s/a.yaml", &deployment("shop", "# pitfalls: ignore old,near,absent\n")),
    ]);
    for (args, unused) in [
        (&["--discovered", "k8s/a.yaml"][..], &[][..]),
        (&["k8s/a.yaml", "--kube-version", "1.33"], &["old"]),
        (&["k8s"], &["near", GIT_REPO]),
        (&["k8s", "--skip-rule", "near,gitrepo-volume"], &[]),
        (&[".", "--complete"], &["near", "absent", GIT_REPO]),
    ] {
        let expected: Vec<_> =
            unused.iter().map(|id| format!("this exception for {id} no longer matches a finding")).collect();
        assert_eq!(project.scan(args).each(STALE, "/message"), expected, "{args:?}");
    }
    project.write("k8s/broken.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n");
    assert!(!project.scan(&["k8s"]).each(STALE, "/location/file").contains(&".pitfalls.yaml".to_owned()));
}

#[test]
fn an_exception_for_another_version_is_not_unused() {
    let rule = "id: old\nsummary: s\nseverity: info\ntarget: podSpec\nat: podSpec\nmessage: m\nhelp: h\n\
        when: has(podSpec.hostname) || has(podSpec.subdomain) && kubeVersion.below('1.20')\n\
        examples: [{podSpec: 'hostname: a', expect: [info]}, {podSpec: 'subdomain: a', kubeVersion: '1.19', expect: [info]}]";
    let excused = |name, pod_spec| format!("# pitfalls: ignore old\n{}", deployment(name, pod_spec));
    let manifest = [excused("needed", "subdomain: a\n"), excused("idle", "")].join("---\n");
    let project = Project::new(&[("policy/old.yaml", rule), ("a.yaml", &manifest)]);
    let scan = |more: &[&str]| project.scan(&[&["a.yaml", "--rules-dir", "policy"], more].concat());
    assert_eq!(scan(&[]).reported(STALE), ["idle"]);
    assert_eq!(scan(&["--kube-version", "1.33"]).reported(STALE), ["needed", "idle"]);
}

#[test]
fn a_stale_exception_can_be_made_to_fail_or_be_excused() {
    let manifest = deployment("shop", &format!("{COMMENT}\n"));
    let project =
        Project::new(&[("a.yaml", &manifest), (".pitfalls.yaml", "rules: {exception-stale: error}")]);
    assert_eq!(project.scan(&["."]).code, 1);
    project.write("a.yaml", format!("# pitfalls: ignore {STALE}\n{manifest}"));
    let run = project.scan(&["."]);
    assert_eq!((run.code, &run.json()["summary"]["suppressed"]), (0, &1.into()));
}
