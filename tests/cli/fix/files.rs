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
    assert_eq!(project.run(&["fix", "a.yaml", "--diff"]).code, 1);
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

#[test]
fn a_file_with_another_hard_link_is_refused() {
    let project = marking(manifest("x: 1"));
    project.write("other/README", "");
    std::fs::hard_link(project.path("a.yaml"), project.path("other/a.yaml")).unwrap();
    for args in [&["fix", "."][..], &["fix", "a.yaml", "--diff"], &["fix", "a.yaml", "--discovered"]] {
        let run = project.run(args);
        assert!(run.code == 2 && run.stderr.contains("has other hard links"), "{}", run.stderr);
        assert!(!run.stdout.contains("done"), "{}", run.stdout);
    }
    assert_eq!(text(&project, "a.yaml"), manifest("x: 1"));
    assert_eq!(project.path("a.yaml").metadata().unwrap().nlink(), 2);
}

/// The owner reads and writes, the user 4001 reads, and the group and others do nothing.
#[cfg(target_os = "linux")]
fn acl() -> Vec<u8> {
    let entries =
        [(1u16, 6u16, u32::MAX), (2, 4, 4001), (4, 0, u32::MAX), (16, 4, u32::MAX), (32, 0, u32::MAX)];
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    [2u32.to_le_bytes().to_vec(), entries.map(entry).concat()].concat()
}

#[cfg(target_os = "linux")]
#[test]
fn acls_and_extended_attributes_stay_in_a_manifest_and_a_baseline() {
    let project = marking(manifest("x: 1"));
    project.write("plain.yaml", manifest("x: 1"));
    let write_baseline = || assert_eq!(project.run(&["scan", ".", "--write-baseline", "known.json"]).code, 0);
    write_baseline();
    for name in ["a.yaml", "known.json"] {
        xattr::set(project.path(name), "system.posix_acl_access", &acl()).unwrap();
        xattr::set(project.path(name), "user.origin", b"kept").unwrap();
    }
    // A new file inherits this ACL, which plain.yaml must not gain.
    xattr::set(project.path(""), "system.posix_acl_default", &acl()).unwrap();
    let state = || {
        ["a.yaml", "known.json", "plain.yaml"].map(|name| {
            let attributes = ["system.posix_acl_access", "user.origin"]
                .map(|key| xattr::get(project.path(name), key).unwrap());
            (attributes, project.path(name).metadata().unwrap().mode())
        })
    };
    let (before, known) = (state(), text(&project, "known.json"));
    fix(&project, &["."]);
    write_baseline();
    assert!(text(&project, "a.yaml").contains("done") && text(&project, "known.json") != known);
    assert_eq!(state(), before);
}

#[test]
fn a_link_out_of_the_repository_is_followed_only_if_it_is_named() {
    let (project, outside) = (marking(""), Project::new(&[("b.yaml", &manifest("x: 1"))]));
    project.write("shared/c.yaml", manifest("x: 1"));
    project.write("k8s/README", "");
    symlink(outside.path("b.yaml"), project.path("k8s/b.yaml")).unwrap();
    symlink(outside.path(""), project.path("elsewhere")).unwrap();
    symlink("../shared/c.yaml", project.path("k8s/c.yaml")).unwrap();
    for args in [
        &["fix", "k8s", "--diff"][..],
        &["fix", "k8s"],
        &["fix", "--discovered", "k8s/b.yaml"],
        &["fix", "--discovered", "elsewhere/b.yaml"],
    ] {
        let run = project.run(args);
        assert!(
            run.code == 2 && run.stderr.contains("b.yaml: not fixed: a link leads out"),
            "{}",
            run.stderr
        );
        assert!(!run.stdout.contains("b.yaml"), "{}", run.stdout);
        assert_eq!(text(&outside, "b.yaml"), manifest("x: 1"));
    }
    assert_eq!(text(&project, "shared/c.yaml"), manifest("x: 1, done: true"));
    fix(&project, &["k8s/b.yaml"]);
    assert_eq!(text(&outside, "b.yaml"), manifest("x: 1, done: true"));
}
