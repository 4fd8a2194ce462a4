//! `--diff`, judged by `git apply`.

use super::{HEAD, bytes, fix, marking, text};
use crate::support::{Project, Run};

fn git(project: &Project, folder: &str, args: &[&str], stdin: &[u8]) {
    let mut git = assert_cmd::Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    let run = Run::of(git.current_dir(project.path(folder)).args(args).write_stdin(stdin));
    assert_eq!(run.code, 0, "{}\n{}", run.stderr, String::from_utf8_lossy(stdin));
}

fn diff(project: &Project, folder: &str, path: &str) -> Vec<u8> {
    let output =
        project.command().current_dir(project.path(folder)).args(["fix", "--diff", path]).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn the_patch_gives_what_fix_writes() {
    let block = format!("{HEAD}spec:\n  x: 1\n");
    let far_apart = format!("{block}{}---\n{block}", "# line\n".repeat(10));
    let mut files = vec![
        ("plain.yaml", far_apart.into_bytes()),
        ("crlf.yaml", block.replace('\n', "\r\n").into_bytes()),
        ("no final newline.yaml", block.trim_end().into()),
        ("日本.yaml", format!("\u{feff}{block}").into_bytes()),
    ];
    if cfg!(unix) {
        files.push(("-a \"b\"\t\\c\n.yaml", block.clone().into_bytes()));
    }
    let (patched, written) = (marking(""), marking(""));
    for (name, content) in &files {
        patched.write(&format!("k8s/{name}"), content);
        written.write(&format!("k8s/{name}"), content);
    }
    let patch = diff(&patched, "", "k8s");
    assert!(files.iter().all(|(name, content)| bytes(&patched, &format!("k8s/{name}")) == *content));
    git(&patched, "", &["init", "-q"], b"");
    git(&patched, "", &["apply"], &patch);
    fix(&written, &["k8s"]);
    for (name, content) in &files {
        let name = format!("k8s/{name}");
        assert_ne!(bytes(&patched, &name), *content);
        assert_eq!(bytes(&patched, &name), bytes(&written, &name), "{name}");
    }
}

#[test]
fn any_spelling_of_the_path_gives_one_patch() {
    let project = marking("");
    project.write("k8s/a.yaml", format!("{HEAD}spec: {{x: 1}}\n"));
    project.write("other/b.txt", "");
    git(&project, "", &["init", "-q"], b"");
    let patch = diff(&project, "", "k8s/a.yaml");
    let absolute = project.path("k8s/a.yaml");
    let spellings =
        [("", "./k8s//a.yaml"), ("", absolute.to_str().unwrap()), ("k8s", "."), ("other", "../k8s/")];
    for (folder, path) in spellings {
        assert_eq!(diff(&project, folder, path), patch, "{path}");
    }
    git(&project, "k8s", &["apply"], &patch);
    assert!(text(&project, "k8s/a.yaml").contains("done"));
}

#[test]
fn no_patch_shows_a_value_of_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  k: hunter2\n";
    let one_line = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: {x: 1}}\n";
    let unread = "stringData: {k: hunter2}\nkind: Secret\n";
    let project = marking(format!("{secret}---\n{one_line}---\n{unread}"));
    let run = project.run(&["fix", "--diff", "a.yaml"]);
    assert!(run.stdout.contains("done") && !run.stdout.contains("hunter2"), "{}", run.stdout);
    git(&project, "", &["init", "-q"], b"");
    git(&project, "", &["apply"], run.stdout.as_bytes());

    project.write("a.yaml", secret.replace("hunter2", "7654321"));
    let run = project.run(&["fix", "--diff", "a.yaml"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(
        run.stderr.contains("left out of the patch") && !run.stderr.contains("7654321"),
        "{}",
        run.stderr
    );
    assert!(!fix(&project, &["a.yaml"]).stdout.contains("7654321"));
    assert_eq!(text(&project, "a.yaml"), secret.replace("hunter2", "\"7654321\""));
}
