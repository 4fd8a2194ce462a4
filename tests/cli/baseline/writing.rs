//! What --write-baseline replaces, and what it keeps.

use super::fixtures::*;
use crate::support::pods::{CAP, GIT_REPO, deployment, git_repos, prefixed_capabilities, with_git_repo};
use crate::support::{Project, Run, assert_has, have_programs};

#[test]
fn writing_replaces_only_what_was_scanned() {
    let both = deployment("a", &(git_repos(&["code"]) + &prefixed_capabilities(&["app"])));
    let project =
        baselined(&[("a.yaml", &both), ("b.yaml", &with_git_repo("b")), ("c.yaml", &with_git_repo("c"))]);
    project.write("a.yaml", deployment("a", ""));
    project.write("b.yaml", "apiVersion: v1\nkind: Pod\nmetadata: [\n");
    std::fs::remove_file(project.path("c.yaml")).unwrap();

    write(&project, &["a.yaml", "--rule", CAP]);
    assert_eq!(stored(&project, "file"), ["a.yaml", "b.yaml", "c.yaml"]);
    assert_has(&write(&project, &["a.yaml"]).stdout, "(2 known, 1 removed)");
    assert_eq!(write(&project, &["."]).code, 2);
    assert_eq!(stored(&project, "file"), ["b.yaml"]);
}

#[test]
fn entries_written_with_a_version_or_complete_outlive_a_run_without() {
    let volume = "volumes: [{name: model, image: {reference: model:1}}]\n";
    let files =
        [("a.yaml", &*deployment("a", volume)), ("b.yaml", &deployment("b", "serviceAccountName: nosuch\n"))];
    let (project, flags) = (
        Project::new(&files),
        [".", "--kube-version", "1.34", "--complete", "--skip-rule", "kubernetes-end-of-life"],
    );
    write(&project, &flags);
    assert_has(&write(&project, &["."]).stdout, "of them from scans with other flags");
    assert_eq!(stored(&project, "rule"), ["image-volume-unsupported", "service-account-missing"]);
    assert_eq!(check(&project, &flags).code, 0);

    project.write("b.yaml", deployment("b", ""));
    write(&project, &flags);
    assert_eq!(stored(&project, "rule"), ["image-volume-unsupported"]);
}

#[test]
fn one_finding_that_two_scans_recorded_covers_no_second() {
    let shop = |dropped| deployment("shop", &prefixed_capabilities(&["app"]).replace("CAP_CHOWN", dropped));
    let project = Project::new(&[("a.yaml", &shop("CAP_CHOWN"))]);
    for version in ["1.35", "1.36"] {
        write(&project, &[".", "--rule", CAP, "--kube-version", version]);
    }
    assert_eq!(stored(&project, "rule"), [CAP, CAP]);
    project.write("a.yaml", shop("CAP_CHOWN, CAP_CHOWN"));
    assert_eq!(check(&project, &["."]).findings(CAP).len(), 1);
}

#[test]
fn a_finding_that_needs_another_file_is_kept_when_its_own_is_scanned_alone() {
    let autoscaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: shop}\n\
                      spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}\n";
    let shop = deployment("shop", "").replace("spec:\n  selector", "spec:\n  replicas: 2\n  selector");
    let project = baselined(&[("shop.yaml", &shop), ("hpa.yaml", autoscaler)]);
    assert_eq!(project.scan(&["shop.yaml"]).count("resolved"), 0);
    write(&project, &["shop.yaml"]);
    assert_eq!(stored(&project, "rule"), ["hpa-replicas-conflict"]);

    // What one file showed on its own, it can also show to be gone.
    let project = Project::new(&[("all.yaml", &format!("{shop}---\n{autoscaler}"))]);
    write(&project, &["all.yaml"]);
    project.write("all.yaml", &shop);
    assert_eq!(check(&project, &["all.yaml"]).count("resolved"), 1);
}

fn chart() -> Project {
    Project::new(&[
        ("web/Chart.yaml", CHART),
        ("web/templates/all.yaml", &container("image: '{{ .Values.image }}'")),
        ("web/ci/a.yaml", "image: k8s.gcr.io/pause:3.1"),
        ("web/ci/b.yaml", "image: bitnami/redis:7"),
    ])
}

#[test]
fn a_loop_over_values_files_adds_up() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = chart();
    let runs = [["web", "--values", "web/ci/a.yaml"], ["web", "--values", "web/ci/b.yaml"]];
    for args in runs.iter().chain([&["web", "--set", "image=app:1"]]) {
        write(&project, args);
    }
    assert_eq!(stored(&project, "rule"), ["bitnami-image", "frozen-registry"]);
    for run in runs.map(|args| check(&project, &args)) {
        assert_eq!((run.code, run.count("resolved")), (0, 0));
    }
    project.write("web/ci/a.yaml", "image: app:1");
    write(&project, &["web", "--values", "./web/../web/ci/a.yaml"]);
    assert_eq!(stored(&project, "rule"), ["bitnami-image"]);
}

#[test]
fn named_streams_add_up_and_each_replaces_its_own() {
    let project = Project::new(&[("a.yaml", &deployment("clean", ""))]);
    for name in ["prod", "staging"] {
        pipe(&project, &with_git_repo("shop"), "--write-baseline", &["--stdin-name", name]);
    }
    write(&project, &["."]);
    assert_eq!(stored(&project, "file"), ["prod", "staging"]);
    assert_eq!(pipe(&project, &with_git_repo("shop"), "--baseline", &["--stdin-name", "dev"]).code, 1);
    pipe(&project, &deployment("other", ""), "--write-baseline", &["--stdin-name", "prod"]);
    assert_eq!(stored(&project, "file"), ["staging"]);
}

#[test]
fn an_unnamed_stream_replaces_only_the_entries_of_its_own_objects() {
    let project = Project::new(&[]);
    for name in ["a", "b"] {
        pipe(&project, &with_git_repo(name), "--write-baseline", &[]);
    }
    assert_eq!(stored(&project, "object"), ["Deployment/a", "Deployment/b"]);
    pipe(&project, &deployment("a", ""), "--write-baseline", &[]);
    assert_eq!(stored(&project, "object"), ["Deployment/b"]);
}

#[cfg(unix)]
#[test]
fn process_substitution_records_no_file_descriptor() {
    if !have_programs(&["bash", "helm"]) {
        return;
    }
    let project = chart();
    project.write("a.yaml", with_git_repo("shop"));
    let scan = |flag: &str| {
        let inputs =
            ["<(cat a.yaml)", "web --values <(cat web/ci/a.yaml)", "web --values <(cat web/ci/b.yaml)"];
        let script = inputs.map(|input| format!("\"$0\" scan {input} {flag} {FILE}")).join(" && ");
        let mut bash = assert_cmd::Command::new("bash");
        bash.current_dir(project.path("")).env("HOME", project.path(""));
        let run = Run::of(bash.args(["-c", &script, env!("CARGO_BIN_EXE_kubectl-pitfalls")]));
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    };
    scan("--write-baseline");
    assert_eq!(stored(&project, "rule"), [GIT_REPO, "bitnami-image", "frozen-registry"]);
    assert!(!project.read(FILE).contains("/fd/"), "{}", project.read(FILE));
    scan("--baseline");
}
