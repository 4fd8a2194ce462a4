//! What users stored for a base or a template still holds through roots. The files are from testdata/formats/v1-roots.

use super::*;
use crate::support;

fn project() -> Option<Project> {
    let (project, folder) = (repository(&[])?, support::repository("testdata/formats/v1-roots"));
    for file in ignore::Walk::new(&folder).flatten().filter(|entry| entry.path().is_file()) {
        project.write(
            file.path().strip_prefix(&folder).unwrap().to_str().unwrap(),
            std::fs::read(file.path()).unwrap(),
        );
    }
    Some(project)
}

const BASE: &str = "base/web.yaml:14";
const RELEASES: [&str; 2] = ["releases.yaml:10", "releases.yaml:21"];

#[test]
fn a_released_baseline_covers_its_findings_under_other_names_and_in_values() {
    let Some(project) = project() else { return };
    assert_eq!(places(&project.scan(&["."])), [BASE, RELEASES[0], RELEASES[1]]);
    for arguments in [
        &[".", "--baseline", "walk.json"][..],
        &["-k", "overlays/eu", "-k", "overlays/us", "--baseline", "overlays.json"],
        &[".", "--baseline", "overlays.json", "--no-config", "--rule", "gitrepo-volume"],
    ] {
        let run = project.scan(arguments);
        assert_eq!((run.code, places(&run), run.count("resolved")), (0, Vec::new(), 0), "{arguments:?}");
    }
    project.write("charts/db/templates/new.yaml", deployment("new", BAD));
    assert_eq!(places(&project.scan(&[".", "--baseline", "walk.json"])), ["charts/db/templates/new.yaml:11"]);
}

#[test]
fn a_new_baseline_holds_for_a_new_overlay_and_keeps_what_was_not_built() {
    let Some(project) = project() else { return };
    assert_eq!(project.scan(&[".", "--write-baseline", "walk.json"]).code, 0);
    project.write(
        "overlays/asia/kustomization.yaml",
        "namespace: asia\nnameSuffix: -asia\nresources: [../../base]\n",
    );
    let run = project.scan(&[".", "--baseline", "walk.json", "--fail-on", "info"]);
    assert_eq!((run.code, run.count("resolved")), (0, 0), "{}", run.stdout);
    let written = project.read("walk.json");
    Run::of(project.command().env("PATH", project.path("none")).args([
        "scan",
        ".",
        "--write-baseline",
        "walk.json",
    ]));
    assert!(
        written
            .lines()
            .filter(|line| line.contains("\"rule\""))
            .all(|line| project.read("walk.json").contains(line.trim_end_matches(',')))
    );
}

#[test]
fn an_entry_of_the_config_covers_by_the_base_or_the_template() {
    let Some(project) = project() else { return };
    for (config, left) in [
        ("ignore: [{rule: RULE, path: base/**, object: Deployment/web}]", &RELEASES[..]),
        ("ignore: [{rule: RULE, path: charts/db/templates/**, object: Deployment/release-name-db}]", &[BASE]),
        ("overrides: [{path: charts/**, rules: {RULE: off}}]", &[BASE]),
        ("exclude: [base]", &RELEASES),
        ("ignore: [{rule: RULE, namespace: eu}]", &[BASE, RELEASES[0], RELEASES[1]]),
    ] {
        project.write(".pitfalls.yaml", config.replace("RULE", RULE));
        assert_eq!(places(&project.scan(&["."])), left, "{config}");
    }
    project.write(".pitfalls.yaml", "ignore: [{rule: gitrepo-volume, path: base/**}]");
    assert_eq!(
        places_of(&project.scan(&["."]), "gitrepo-volume"),
        ["overlays/us/patch.yaml:7"],
        "the base never had that one"
    );
}

#[test]
fn a_comment_covers_from_a_base_a_template_or_values() {
    let comment = format!("# pitfalls: ignore {RULE}\n");
    for (file, before, left) in [
        ("base/web.yaml", "          image:", &RELEASES[..]),
        ("base/web.yaml", "apiVersion", &RELEASES),
        ("charts/db/templates/db.yaml", "          image:", &[BASE]),
        ("releases.yaml", "    image: k8s.gcr.io/db-blog", &[BASE, RELEASES[0]]),
    ] {
        let Some(project) = project() else { return };
        project.write(file, project.read(file).replacen(before, &format!("{comment}{before}"), 1));
        let run = project.scan(&["."]);
        assert_eq!(
            (places(&run), run.reported("exception-stale")),
            (left.iter().map(|it| it.to_string()).collect(), Vec::new()),
            "{file}"
        );
        assert_eq!(run.count("suppressed"), 3 - left.len());
    }
}
