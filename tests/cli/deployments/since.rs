//! `scan --since` compares what is deployed, and not the text.

use super::*;
use crate::support::assert_has;

const IMMUTABLE: &str = "immutable-field-changed";
const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";

fn since(project: &Project, flags: &[&str]) -> Run {
    project.scan(&[&[".", "--since", "HEAD", "--no-cache"], flags].concat())
}

fn overlays() -> Option<Project> {
    let overlay = |namespace| format!("namespace: {namespace}\nresources: [../base]\n");
    let project = repository(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", &deployment("web", BAD)),
        ("prod/kustomization.yaml", &overlay("prod")),
        ("test/kustomization.yaml", &overlay("test")),
    ])?;
    project.commit();
    Some(project)
}

#[test]
fn a_label_in_one_overlay_changes_the_selector_there() {
    let Some(project) = overlays() else { return };
    project.replace(
        "prod/kustomization.yaml",
        "resources",
        "labels: [{pairs: {tier: a}, includeSelectors: true}]\nresources",
    );
    let run = since(&project, &[]);
    assert_eq!(run.values("findings", "rule"), [IMMUTABLE]);
    assert_eq!(places_of(&run, IMMUTABLE), ["prod/kustomization.yaml:2"]);
    assert_eq!(run.json()["changes"]["restarts"][0]["namespace"], "prod");
    assert_eq!(run.changes("restarts").len(), 1);
    assert!(since(&project, &["--no-render"]).values("findings", "rule").is_empty());
}

#[test]
fn a_finding_of_the_base_is_new_only_where_an_overlay_had_cured_it() {
    let Some(project) = overlays() else { return };
    project.write("dev/kustomization.yaml", "namespace: dev\nresources: [../base]\n");
    let run = since(&project, &[]);
    assert_eq!((run.code, run.changes("added")), (0, vec!["Deployment/web".into()]));

    let cure = "images: [{name: k8s.gcr.io/web, newName: example.com/web}]\n";
    project.replace("prod/kustomization.yaml", "resources", &format!("{cure}resources"));
    project.commit().replace("prod/kustomization.yaml", cure, "");
    assert_eq!(places(&since(&project, &[])), ["base/web.yaml:11"]);
}

#[test]
fn a_chart_with_random_parts_changes_only_with_its_input() {
    let Some(project) = repository(&[]) else { return };
    write_chart(&project, "charts/web", BAD);
    let stamped = "labels: {app: web}, annotations: {stamp: \"{{ randAlphaNum 9 }}\"}}";
    project.replace(
        "charts/web/templates/web.yaml",
        "metadata: {labels: {app: web}}",
        &format!("metadata: {{{stamped}"),
    );
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nimmutable: true\nstringData: {a: \"{{ randAlphaNum 9 }}\"}\n";
    project.write("charts/web/templates/secret.yaml", secret);
    project.commit().git(&["mv", "charts/web/templates/web.yaml", "charts/web/templates/a.yaml"]);
    project.git(&["mv", "charts", "helm"]);
    project.replace("helm/web/values.yaml", "image:", "# moved\nimage:");
    let run = since(&project, &[]);
    assert_eq!((run.code, run.values("findings", "rule")), (0, vec![]), "{}", run.stdout);
    assert!(["added", "removed", "changed", "restarts"].iter().all(|list| run.changes(list).is_empty()));

    project.replace("helm/web/values.yaml", ":1", ":2");
    assert_eq!(since(&project, &[]).changes("restarts"), ["Deployment/release-name"]);
}

#[test]
fn the_apply_mode_and_pruning_are_those_of_the_root() {
    let argo = |options: &str| {
        let source =
            "source: {repoURL: 'https://example.com/team.git', path: app}\ndestination: {namespace: shop}\n";
        declaration("Application", "app", &format!("{source}syncPolicy: {{syncOptions: [{options}]}}\n"))
    };
    let flux =
        |prune| declaration("Kustomization", "app", &format!("{OWN_SOURCE}path: app\nprune: {prune}\n"));
    for (root, strategy, claim) in [
        (flux(true), &["error"][..], &["warning"][..]),
        (flux(false), &["error"], &[]),
        (argo(""), &[], &["warning"]),
        (argo("ServerSideApply=true, Prune=false"), &["error"], &[]),
        (String::new(), &["info"], &["warning"]),
    ] {
        let Some(project) = repository(&[
            ("root.yaml", &root),
            ("app/data.yaml", CLAIM),
            ("app/web.yaml", &deployment("web", GOOD)),
        ]) else {
            return;
        };
        project.commit().replace("app/web.yaml", "  selector", "  strategy: {type: Recreate}\n  selector");
        project.replace("app/data.yaml", "name: data", "name: files");
        let run = since(&project, &[]);
        assert_eq!(run.each("strategy-switch-refused", "/severity"), strategy, "{root}");
        assert_eq!(run.each("volume-claim-deleted", "/severity"), claim, "{root}");
    }
}

#[test]
fn a_release_with_no_chart_at_hand_fails_only_if_it_changes() {
    let release = |name| {
        declaration(
            "HelmRelease",
            name,
            "chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: a}}}\n",
        )
    };
    let Some(project) = repository(&[("releases.yaml", &(release("a") + &release("b")))]) else { return };
    project.commit().write("releases.yaml", release("b") + "# A comment.\n" + &release("a"));
    assert_eq!(since(&project, &[]).code, 0);

    project.write("releases.yaml", release("a") + &release("b").replace("1.0.0", "2.0.0"));
    assert_has(&since(&project, &[]).problems(), "not judged: 1 Helm release.");

    // Only the new version is at hand.
    let charts = Project::new(&[]);
    write_chart(&charts, "web", GOOD);
    charts.replace("web/Chart.yaml", "1.0.0", "2.0.0");
    let run = since(&project, &["--chart-dir", charts.path("").to_str().unwrap()]);
    assert_eq!(
        (run.code, run.values("skipped", "code")),
        (2, vec!["helm-release".into(), "old-revision".into()])
    );
    assert_eq!(run.changes("added"), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_root_whose_inputs_did_not_change_is_built_once() {
    use std::os::unix::fs::PermissionsExt;
    let Some(project) = overlays() else { return };
    let real = crate::support::find_program("kustomize").unwrap();
    let script = format!(
        "#!/bin/sh\n[ $1 = build ] && echo >> '{}'\nexec '{}' \"$@\"\n",
        project.path(".git/runs").display(),
        real.display()
    );
    project.write(".git/bin/kustomize", script);
    std::fs::set_permissions(project.path(".git/bin/kustomize"), PermissionsExt::from_mode(0o755)).unwrap();
    project.replace("prod/kustomization.yaml", "resources", "replicas: [{name: web, count: 2}]\nresources");
    let path = format!("{}:{}", project.path(".git/bin").display(), std::env::var("PATH").unwrap());
    let run = Run::of(project.command().env("PATH", path).args([
        "scan",
        ".",
        "--since=HEAD",
        "--no-cache",
        "-ojson",
    ]));
    assert_eq!((run.changes("changed").len(), run.changes("restarts").len()), (1, 0));
    assert_eq!(project.read(".git/runs").len(), 3, "test once, and prod twice");
}

#[test]
fn a_file_that_git_ignores_serves_both_revisions() {
    let kustomization = "resources: [web.yaml]\nsecretGenerator: [{name: s, envs: [local.env]}]\n";
    let files =
        [("app/kustomization.yaml", kustomization), ("app/local.env", "A=b\n"), (".gitignore", "*.env\n")];
    let Some(project) = repository(&files) else { return };
    project.write("app/web.yaml", deployment("web", GOOD));
    project.commit().replace("app/web.yaml", ":1", ":2");
    let run = since(&project, &[]);
    assert_eq!((run.code, run.changes("changed")), (0, vec!["Deployment/web".into()]), "{}", run.stdout);
}

#[test]
fn a_root_that_was_broken_before_does_not_fail_however_the_path_is_spelt() {
    let files =
        [("broken/kustomization.yaml", "resources: [gone.yaml]\n"), ("web.yaml", &deployment("web", GOOD))];
    let Some(project) = repository(&files) else { return };
    project.commit();
    project.write("api.yaml", deployment("api", GOOD));
    let (absolute, elsewhere) = (project.path(".").canonicalize().unwrap(), Project::new(&[]));
    for (from, path) in
        [(&project, "."), (&project, absolute.to_str().unwrap()), (&elsewhere, absolute.to_str().unwrap())]
    {
        let run = from.scan(&[path, "--since", "HEAD"]);
        assert_eq!((run.code, &run.json()["skipped"][0]["code"]), (0, &"broken-before".into()), "{path}");
    }
}
