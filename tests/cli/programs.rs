//! What the programs that a scan starts get from it, and that they end with it.

#![cfg(unix)]

use std::io::Read;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::support::{Project, Run, assert_has_all, have_programs};

const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: app, image: a:1}]}\n";

/// A chart and a kustomization, and a PATH on which both programs are this script.
fn with_script(script: &str) -> (Project, String) {
    let project =
        Project::new(&[("web/Chart.yaml", CHART), ("base/kustomization.yaml", ""), ("tmp/.keep", "")]);
    for name in ["bin/helm", "bin/kustomize"] {
        project.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(project.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    (project, path)
}

#[test]
fn no_program_sees_the_repository_variables_of_a_hook() {
    let listed = Command::new("git").args(["rev-parse", "--local-env-vars"]).output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    assert!(listed.contains("GIT_INDEX_FILE"));
    let (project, path) = with_script("env | grep -e ^GIT_ | sort > \"$HOME/seen\"");
    for args in [&["web"][..], &["--kustomize", "base"]] {
        let mut command = project.command();
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("PATH", &path).envs(listed.lines().chain(["GIT_SSH_COMMAND"]).map(|name| (name, "0")));
        Run::of(command.arg("scan").args(args));
        assert_eq!(project.read("seen"), "GIT_CONFIG_COUNT=0\nGIT_CONFIG_PARAMETERS=0\nGIT_SSH_COMMAND=0\n");
        std::fs::remove_file(project.path("seen")).unwrap();
    }
}

#[test]
fn a_signal_ends_the_program_and_its_children_and_removes_their_files() {
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        // The pipe stays open for as long as the script or its child lives.
        let (project, path) =
            with_script("exec 3> \"$HOME/alive\"; touch \"$TMPDIR/clone\"; sleep 600 & echo >&3; wait");
        assert!(Command::new("mkfifo").arg(project.path("alive")).status().unwrap().success());
        let mut scan = Command::new(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        scan.current_dir(project.path("")).env("HOME", project.path("")).env("TMPDIR", project.path("tmp"));
        let mut scan = scan.env("PATH", path).args(["scan", "web"]).stdout(Stdio::null()).spawn().unwrap();
        let mut alive = std::fs::File::open(project.path("alive")).unwrap();
        alive.read_exact(&mut [0]).unwrap();
        assert_eq!(project.path("tmp").read_dir().unwrap().count(), 2);

        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", scan.id())]).status().unwrap();
        assert_eq!(scan.wait().unwrap().signal(), Some(number));
        let (sender, ended) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(alive.read(&mut [0]).unwrap()));
        assert_eq!(ended.recv_timeout(std::time::Duration::from_secs(60)), Ok(0), "the program still runs");
        assert_eq!(project.path("tmp").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_missing_temporary_folder_is_named_and_never_allowed() {
    let (project, path) = with_script("");
    let mut command = project.command();
    command.env("PATH", path).env("TMPDIR", project.path("gone")).args([
        "scan",
        ".",
        "--allow-skipped",
        "-ojson",
    ]);
    let run = Run::of(&mut command);
    assert_eq!(run.values("problems", "code"), ["machine"; 2]);
    assert_has_all(&run.problems(), &["cannot make a temporary folder in", "gone"]);
}

#[test]
fn helm_fetches_no_schema_of_a_packed_subchart() {
    if !have_programs(&["helm"]) {
        return;
    }
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let schema = format!(r#"{{"$ref": "http://{}/schema.json"}}"#, server.local_addr().unwrap());
    let project = Project::new(&[
        ("web/Chart.yaml", CHART),
        ("web/templates/pod.yaml", POD),
        ("web/charts/.keep", ""),
        ("db/Chart.yaml", &CHART.replace("web", "db")),
        ("db/values.schema.json", &schema),
    ]);
    let packed = Command::new("tar")
        .current_dir(project.path(""))
        .args(["czf", "web/charts/db-1.0.0.tgz", "db"])
        .status();
    assert!(packed.unwrap().success());
    assert_eq!(project.scan(&["web"]).code, 0);
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
