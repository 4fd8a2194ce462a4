//! --baseline and --write-baseline

use crate::support::pods::{CAP, GIT_REPO, deployment, git_repos, prefixed_capabilities, with_git_repo};
use crate::support::{Project, Run};

fn baselined(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    assert_eq!(project.scan(&["."]).code, 1);
    assert_eq!(write(&project, &["."]).code, 0);
    project.write(".pitfalls.yaml", "baseline: known.json");
    project
}

fn write(project: &Project, args: &[&str]) -> Run {
    project.scan(&[args, &["--write-baseline", "known.json"]].concat())
}

fn stored(project: &Project) -> String {
    std::fs::read_to_string(project.path("known.json")).unwrap()
}

#[test]
fn the_file_is_sorted_with_one_finding_on_each_line() {
    let project = baselined(&[("b.yaml", &with_git_repo("b")), ("a/z.yaml", &with_git_repo("z"))]);
    let expected = r#"{
  "version": 1,
  "known": [
    {"file":"a/z.yaml","object":"Deployment/z","rule":"gitrepo-volume","field":"spec.template.spec.volumes[code].gitRepo"},
    {"file":"b.yaml","object":"Deployment/b","rule":"gitrepo-volume","field":"spec.template.spec.volumes[code].gitRepo"}
  ]
}
"#;
    assert_eq!(stored(&project), expected);
    write(&project, &["./b.yaml", project.path("a").to_str().unwrap()]);
    assert_eq!(stored(&project), expected);
}

#[test]
fn moving_things_makes_nothing_new() {
    let shop = |containers| deployment("shop", &prefixed_capabilities(containers));
    let project = baselined(&[("a.yaml", &format!("{}---\n{}", shop(&["a", "b"]), with_git_repo("db")))]);
    let db = with_git_repo("db").replace("volumes:\n", "volumes:\n        - {name: new, emptyDir: {}}\n");
    project.write("a.yaml", format!("# moved\n\n{db}---\n{}", shop(&["b", "a"])));
    let run = project.scan(&["."]);
    assert_eq!((run.code, &run.json()["summary"]["baselined"]), (0, &3.into()));
    assert_eq!(project.scan(&[".", "--no-baseline"]).code, 1);
}

#[test]
fn a_second_finding_in_one_object_is_new_and_it_is_the_one_reported() {
    let shop = |volumes, dropped| {
        deployment(
            "shop",
            &(git_repos(volumes) + &prefixed_capabilities(&["app"]).replace("CAP_CHOWN", dropped)),
        )
    };
    let project = baselined(&[("a.yaml", &shop(&["code"], "CAP_CHOWN"))]);
    project.write("a.yaml", shop(&["more", "code"], "CAP_KILL, CAP_CHOWN"));
    let run = project.scan(&["."]);
    assert_eq!(run.each(GIT_REPO, "/field"), ["spec.template.spec.volumes[0].gitRepo"]);
    assert_eq!(
        run.each(CAP, "/field"),
        ["spec.template.spec.containers[0].securityContext.capabilities.drop[0]"]
    );

    project.write("a.yaml", shop(&["code"], "CAP_KILL"));
    assert_eq!(project.scan(&["."]).code, 0);
    project.write("a.yaml", shop(&["code"], "CAP_CHOWN, CAP_CHOWN"));
    assert_eq!(project.scan(&["."]).findings(CAP).len(), 1);
}

#[test]
fn the_same_object_in_another_file_is_new() {
    let project = baselined(&[("a.yaml", &with_git_repo("shop"))]);
    project.write("b/a.yaml", with_git_repo("shop"));
    assert_eq!(project.scan(&["b", "a.yaml"]).each(GIT_REPO, "/location/file"), ["b/a.yaml"]);
}

#[test]
fn neither_the_folder_nor_the_spelling_nor_the_checkout_matters() {
    let files = [("k8s/a.yaml", &*with_git_repo("shop"))];
    let (project, other_checkout) = (baselined(&files), Project::new(&files));
    let absolute = project.path("k8s/a.yaml");
    for path in ["a.yaml", "./a.yaml", "../k8s/a.yaml", "..", absolute.to_str().unwrap()] {
        let run =
            Run::of(project.command().current_dir(project.path("k8s")).args(["scan", "--discovered", path]));
        assert_eq!(run.code, 0, "{path}: {}", run.stdout);
    }
    assert_eq!(
        other_checkout.scan(&[".", "--baseline", project.path("known.json").to_str().unwrap()]).code,
        0
    );
}

#[test]
fn a_rendered_object_may_change_its_name_but_not_multiply() {
    let project = Project::new(&[]);
    let scan = |names: &[&str], flag| {
        let rendered = |name| format!("---\n# Source: web/templates/test.yaml\n{}", with_git_repo(name));
        let stream: String = names.iter().copied().map(rendered).collect();
        Run::of(project.command().args(["scan", "-", "-ojson", flag, "known.json"]).write_stdin(stream))
    };
    scan(&["test-x1"], "--write-baseline");
    assert_eq!(scan(&["test-y2"], "--baseline").code, 0);
    assert_eq!(scan(&["other", "test-x1"], "--baseline").reported(GIT_REPO), ["other"]);
}

#[test]
fn writing_replaces_only_what_was_scanned() {
    let both = deployment("a", &(git_repos(&["code"]) + &prefixed_capabilities(&["app"])));
    let project =
        baselined(&[("a.yaml", &both), ("b.yaml", &with_git_repo("b")), ("c.yaml", &with_git_repo("c"))]);
    let entries = || stored(&project).matches("\"rule\"").count();
    project.write("a.yaml", deployment("a", ""));
    project.write("b.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n");
    std::fs::remove_file(project.path("c.yaml")).unwrap();

    write(&project, &["a.yaml", "--rule", CAP]);
    assert_eq!(entries(), 3);
    write(&project, &["a.yaml"]);
    assert_eq!(entries(), 2);
    assert_eq!(write(&project, &["."]).code, 2);
    assert_eq!((entries(), stored(&project).contains("b.yaml")), (1, true));
}

#[test]
fn what_is_no_baseline_of_ours_is_neither_used_nor_overwritten() {
    let project = Project::new(&[("a.yaml", &with_git_repo("shop"))]);
    for (content, part) in [
        (r#"{"version": 2, "known": {}}"#, "upgrade kubectl-pitfalls"),
        (r#"{"version": 1, "findings": []}"#, "no baseline"),
        ("<<<<<<< HEAD\n", "line 1"),
    ] {
        project.write("known.json", content);
        project.scan(&[".", "--baseline", "known.json"]).assert_refused(&["known.json", part]);
        write(&project, &["."]).assert_refused(&[part]);
        assert_eq!(stored(&project), content);
    }
    let run = project.scan(&["a.yaml", "--write-baseline", "gone/known.json"]);
    assert_eq!((run.code, run.findings(GIT_REPO).len()), (2, 1));
}

#[cfg(unix)]
#[test]
fn a_link_and_the_mode_survive_writing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("a.yaml", &with_git_repo("shop")), ("real.json", "")]);
    std::fs::set_permissions(project.path("real.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.json", project.path("known.json")).unwrap();
    assert_eq!(write(&project, &["a.yaml"]).code, 0);
    assert!(project.path("known.json").is_symlink() && stored(&project).contains(GIT_REPO));
    assert_eq!(project.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
