//! How a file is replaced.
#![cfg(unix)]

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use super::{HEAD, fix, marking, text};
use crate::support::Project;

fn manifest(spec: &str) -> String {
    format!("{HEAD}spec: {{{spec}}}\n")
}

fn leftovers(project: &Project) -> usize {
    let entries = project.path("").read_dir().unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().path().extension().is_some_and(|end| end == "tmp")).count()
}

#[test]
fn mode_owner_and_links_stay() {
    let project = marking(manifest("x: 1"));
    let path = project.path("a.yaml");
    std::fs::set_permissions(&path, Permissions::from_mode(0o750)).unwrap();
    // Only root can; for anyone else the owner is their own.
    let _ = chown(&path, Some(1234), Some(5678));
    symlink("a.yaml", project.path("link.yaml")).unwrap();
    let identity = || path.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    let before = identity();
    fix(&project, &["link.yaml", "./a.yaml"]);
    assert_eq!(text(&project, "a.yaml"), manifest("x: 1, done: true"));
    assert!(project.path("link.yaml").is_symlink());
    assert_eq!((identity(), leftovers(&project)), (before, 0));
}

#[test]
fn a_file_with_nothing_to_fix_is_not_touched() {
    let project = marking(manifest("done: true"));
    let inode = || project.path("a.yaml").metadata().unwrap().ino();
    let before = inode();
    fix(&project, &["a.yaml"]);
    assert_eq!(inode(), before);
}

#[test]
fn a_read_only_file_is_a_problem_and_the_others_are_fixed() {
    let project = marking(manifest("x: 1"));
    project.write("b.yaml", manifest("x: 1"));
    std::fs::set_permissions(project.path("a.yaml"), Permissions::from_mode(0o444)).unwrap();
    let run = project.run(&["fix", "a.yaml", "b.yaml"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("a.yaml: not fixed: the file is read-only"), "{}", run.stderr);
    assert!(!run.stdout.contains("a.yaml") && run.stdout.contains("1 edit in 1 file"), "{}", run.stdout);
    assert_eq!(text(&project, "a.yaml"), manifest("x: 1"));
    assert_eq!(text(&project, "b.yaml"), manifest("x: 1, done: true"));
}

/// A limit on file size stops the write halfway: with an error like a full disk's, or with a fatal signal.
#[test]
fn a_failed_write_or_a_kill_loses_nothing() {
    let content = format!("# {}\n{}", "x".repeat(10_000), manifest("x: 1"));
    for (prelude, code, left) in [("trap '' XFSZ;", Some(2), 0), ("", None, 1)] {
        let project = marking(&content);
        let output = std::process::Command::new("sh")
            .args(["-c", &format!("{prelude} ulimit -c 0; ulimit -f 2; exec \"$0\" fix a.yaml")])
            .arg(env!("CARGO_BIN_EXE_kubectl-pitfalls"))
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_eq!((output.status.code(), leftovers(&project)), (code, left));
        assert_eq!(text(&project, "a.yaml"), content);
    }
}
