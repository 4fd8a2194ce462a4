//! The config, rules, terms and tables, as users really save and type them.

use crate::own_rules::RULE;
use crate::support::pods::{
    CAP, GIT_REPO, STALE, deployment, git_repos, prefixed_capabilities, with_git_repo,
};
use crate::support::{Project, Run};

fn project(config: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&[("k8s/shop.yaml", &with_git_repo("shop"))]);
    project.write(".pitfalls.yaml", config);
    project
}

/// The text with a comment that is not ASCII, in each way that an editor may save it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        text.chars().map(|latin1| latin1 as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn a_config_is_read_in_every_encoding_and_with_every_line_end() {
    for saved in spellings("# Jürgen\nrules:\n  gitrepo-volume: info\n") {
        assert_eq!(project(&saved).scan(&["k8s"]).each(GIT_REPO, "/severity"), ["info"], "{saved:?}");
    }
    for saved in spellings("# Jürgen\nrules:\n  gitrepo: info\n") {
        project(saved).scan(&["k8s"]).assert_refused(&[".pitfalls.yaml:3:3"]);
    }
}

#[test]
fn a_rule_terms_and_a_table_are_read_in_every_encoding_and_with_every_line_end() {
    let rule = format!("# Jürgen\n{}", RULE.replace("has(podSpec.hostname)", "isBanned"));
    let terms = "# Jürgen\nisBanned: size(table('banned', 'name', podSpec.hostname)) > 0\n";
    let files =
        spellings(&rule).into_iter().zip(spellings(terms)).zip(spellings("owner\tname\nJürgen\tone\n"));
    for ((rule, terms), table) in files {
        let project = Project::new(&[("a.yaml", &deployment("shop", "hostname: one\n"))]);
        for (name, saved) in
            [("own/rule.yaml", &rule), ("own/terms.yaml", &terms), ("own/banned.tsv", &table)]
        {
            project.write(name, saved);
        }
        assert_eq!(
            project.scan(&["a.yaml", "--rules-dir", "own"]).reported("no-hostname"),
            ["shop"],
            "{table:?}"
        );
    }
}

#[test]
fn a_table_may_have_spaces_quotes_and_empty_rows_but_needs_its_tabs() {
    let rule = RULE.replace(
        "has(podSpec.hostname)",
        "table('t', 'name', podSpec.hostname).exists(r, r.why == 'a \"b\"')",
    );
    let scan = |table: &str| {
        let manifest = deployment("shop", "hostname: one\n");
        let project = Project::new(&[("a.yaml", &manifest), ("own/rule.yaml", &rule), ("own/t.tsv", table)]);
        project.scan(&["a.yaml", "--rules-dir", "own"])
    };
    for table in [
        "name \t why\none \ta \"b\" \n",
        "\n\t\nname\twhy\n\n\t\none\ta \"b\"\n",
        "\"name\"\t\"why\"\n\"one\"\t\"a \"\"b\"\"\"\n",
    ] {
        assert_eq!(scan(table).reported("no-hostname"), ["shop"], "{table:?}");
    }
    scan("name\twhy\none    old\n").assert_refused(&["t.tsv:2:1", "separate the cells with tabs"]);
    scan("name,why\none,old\n").assert_refused(&["rule.yaml:5:", "separated by tabs"]);
    scan("Name\twhy\n").assert_refused(&["unknown column `name`", "It has `Name`, `why`"]);
    scan("name\twhy\n<<<<<<< HEAD\n=======\n>>>>>>> b\n").assert_refused(&["t.tsv:2:1", "merge conflict"]);
}

#[test]
fn document_markers_and_nulls_load() {
    for config in [
        "failOn: never\n---\n",
        "---\nfailOn: never\n...\n",
        "---\n# first\n---\nfailOn: never\n---\n# last\n",
        "failOn: never\nexclude: null\nrules: ~\nignore: null\noverrides: null\nruleDirs: null\ncharts: null\n\
         workloads: null\nbaseline: null\nkubeVersion: null\nallowSkipped: null\n",
        "failOn: never\noverrides: [{path: a, rules: null}]\nignore: [{rule: bitnami-image, reason: }]\n",
    ] {
        let run = project(config).scan(&["k8s"]);
        assert_eq!((run.code, run.reported(GIT_REPO).len()), (0, 1), "{config}{}", run.stderr);
    }
    let project = project("ruleDirs: [own]");
    project.write("own/rule.yaml", format!("---\n{RULE}kinds: null\nlet: ~\narms: null\n---\n"));
    project.write("own/terms.yaml", "null\n---\n");
    assert_eq!(project.run(&["test", "own"]).code, 0);
}

#[test]
fn a_blank_key_never_widens_an_exception() {
    for key in ["path", "object", "namespace", "container"] {
        for blank in ["", "~", "null", "''", "' '", "# later"] {
            let config = format!("ignore:\n  - rule: gitrepo-volume\n    {key}: {blank}\n");
            project(config).scan(&["k8s"]).assert_refused(&[":3:", &format!("`ignore[0].{key}` is empty")]);
        }
    }
    for config in [
        "exclude:\n  -\n",
        "ignore:\n  - rule:\n",
        "overrides:\n  - {path: ~, rules: {}}\n",
        "ruleDirs:\n  -\n",
    ] {
        project(config).scan(&["k8s"]).assert_refused(&[":2:", "is empty"]);
    }
}

#[test]
fn an_escape_in_a_pattern_still_works() {
    let project = project("exclude: ['k8s/a\\[1\\].yaml', 'k8s/shop\\.yaml']\n");
    project.write("k8s/a[1].yaml", with_git_repo("bracket"));
    project.write("k8s/a1.yaml", with_git_repo("plain"));
    assert_eq!(project.scan(&["k8s"]).reported(GIT_REPO), ["plain"]);
}

#[test]
fn an_exception_takes_patterns_for_namespace_name_and_container() {
    let object = |namespace: &str, name: &str, container| {
        let metadata = format!("metadata:\n  namespace: {namespace}\n");
        deployment(name, &prefixed_capabilities(&[container])).replacen("metadata:\n", &metadata, 1)
    };
    let objects = [
        object("kube-system", "dns", "proxy-a"),
        object("shop", "web-1", "app"),
        object("${NS}", "db", "app"),
    ];
    for (keys, left) in [
        ("namespace: 'kube-*'", &["web-1", "db"][..]),
        ("namespace: '{shop,kube-system}'", &["db"]),
        ("namespace: '${NS}'", &["dns", "web-1"]),
        ("namespace: kube", &["dns", "web-1", "db"]),
        ("object: 'Deployment/web-?'", &["dns", "db"]),
        ("object: 'Pod/web-*'", &["dns", "web-1", "db"]),
        ("container: 'proxy-*'", &["web-1", "db"]),
    ] {
        let project = project(format!("ignore: [{{rule: {CAP}, {keys}}}]"));
        project.write("k8s/shop.yaml", objects.join("---\n"));
        let run = project.scan(&["."]);
        assert_eq!(run.reported(CAP), left, "{keys}");
        assert_eq!(run.findings(STALE).len(), usize::from(left.len() == 3), "{keys}");
    }
    project("ignore: [{rule: a, namespace: 'kube-['}]")
        .scan(&["."])
        .assert_refused(&[":1:32", "not a pattern"]);
}

#[test]
fn a_comment_works_in_any_letter_case_and_with_any_dash() {
    let scan = |comment: &str| {
        let manifest = deployment("shop", &format!("{comment}\n{}", git_repos(&["code"])));
        let run = Project::new(&[("a.yaml", &manifest)]).scan(&["a.yaml"]);
        (run.findings(GIT_REPO).len(), run.findings(STALE).len())
    };
    for comment in [
        "# Pitfalls: ignore gitrepo-volume",
        "# PITFALLS: IGNORE gitrepo-volume",
        "# Kubectl-Pitfalls: Ignore gitrepo-volume",
        "# pitfalls: ignore gitrepo-volume - until next spring",
        "# pitfalls: ignore gitrepo-volume – until next spring",
        "# pitfalls: ignore gitrepo-volume—until next spring",
        "# pitfalls: ignore gitrepo-volume (until next spring)",
    ] {
        assert_eq!(scan(comment), (0, 0), "{comment}");
    }
    assert_eq!(scan("# pitfalls: ignore gitrepo-volume until spring, or later"), (0, 1));
    assert_eq!(scan("# pitfalls: ignore one, two"), (1, 2));
    assert_eq!(scan("# Pitfalls: none that we know of"), (1, 0));
}

#[test]
fn outside_a_repository_only_the_working_folders_config_counts() {
    let project = project("rules: {gitrepo-volume: off}");
    let scan = |folder| Run::of(project.command().current_dir(project.path(folder)).args(["scan", "."])).code;
    assert_eq!(scan("k8s"), 0);
    std::fs::remove_dir(project.path(".git")).unwrap();
    // The scratch folder may itself lie in a repository.
    let is_in_repository = project.path("").ancestors().any(|folder| folder.join(".git").exists());
    assert_eq!((scan(""), scan("k8s")), (0, i32::from(!is_in_repository)));
}

#[test]
fn errors_are_gathered_and_drawn_like_findings() {
    let project =
        project("kubeVersion: latest\nignore:\n  - rule: gitrepo-volume\n    path:\nruleDirs: [polcy]\n");
    insta::assert_snapshot!(project.run(&["scan", "k8s"]).stderr);
}

#[test]
fn an_error_shows_no_control_character_and_no_secret() {
    let run = project("\"\\e[2J\\n::error::x ##[error]\u{202e}\": 1\n").run(&["scan", "k8s"]);
    assert!(
        run.code == 2 && !run.stderr.contains(['\x1b', '\u{202e}']) && !run.stderr.contains("##["),
        "{}",
        run.stderr
    );
    assert!(run.stderr.lines().all(|line| !line.trim_start().starts_with("::")), "{}", run.stderr);

    let project = project("");
    project.write("own/a.yaml", "apiVersion: v1\nkind: Secret\nstringData: {a: [CANARY}\n");
    project.write("own/b.yaml", r#"{"stringData": {"a": "CANARY"}, "apiVersion": "v1", "kind": "Secret"}"#);
    for args in [["--rules-dir", "own"], ["--config", "own/a.yaml"], ["--config", "own/b.yaml"]] {
        let run = project.scan(&["k8s", args[0], args[1]]);
        run.assert_refused(&["it is a manifest"]);
        assert!(!run.stderr.contains("CANARY"), "{}", run.stderr);
    }
}

#[test]
fn allow_skipped_takes_a_boolean_or_patterns() {
    use kubectl_pitfalls::{disk::WorkingFolder, gate::Config};
    for (config, allowed) in [
        ("", [false, false, false]),
        ("allowSkipped: false", [false, false, false]),
        ("allowSkipped: true", [true, true, true]),
        ("allowSkipped: [charts/*]", [true, false, false]),
    ] {
        let project = project(config);
        let folder = WorkingFolder::new(&project.path(""));
        let config = Config::discover(&folder).unwrap();
        let paths = [Some(folder.path().join("charts/db/templates")), Some(folder.path().join("k8s")), None];
        assert_eq!(paths.map(|path| config.allow_skipped.allows(path.as_deref())), allowed);
    }
}
