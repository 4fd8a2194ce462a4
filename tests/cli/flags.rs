//! Flags, exit codes and completion.

use crate::support::pods::{CAP, GIT_REPO, deployment, prefixed_capabilities, with_git_repo};
use crate::support::{Project, Run};

fn project() -> Project {
    Project::new(&[
        ("error.yaml", &with_git_repo("shop")),
        ("warning.yaml", &deployment("db", &prefixed_capabilities(&["db"]))),
        ("clean.yaml", &deployment("web", "")),
        ("other.yaml", "steps: []\n"),
        ("skipped/template.yaml", "apiVersion: v1\nkind: Pod\n{{- if .a }}\nmetadata: {}\n{{- end }}\n"),
    ])
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn the_exit_code_follows_the_gate_and_not_the_format() {
    let project = project();
    for (args, code) in [
        ("clean.yaml", 0),
        ("warning.yaml", 1),
        ("-R -f warning.yaml --fail-on error", 0),
        ("error.yaml --fail-on error", 1),
        ("error.yaml --fail-on never", 0),
        ("error.yaml --skip-rule gitrepo-volume", 0),
        ("error.yaml gone.yaml --fail-on never", 2),
        ("other.yaml", 2),
        ("other.yaml --allow-skipped", 0),
        ("clean.yaml other.yaml --strict", 0),
        ("clean.yaml skipped", 2),
        ("clean.yaml skipped --allow-skipped", 0),
        ("clean.yaml --kube-version 1.33 --upgrade-to 1.33.2 --jobs 1", 0),
    ] {
        for format in ["text", "sarif", "github"] {
            assert_eq!(
                project.run(&words(&format!("scan {args} -o {format}"))).code,
                code,
                "{args} {format}"
            );
        }
    }
}

#[test]
fn flags_that_cannot_take_effect_are_refused() {
    let project = project();
    for (args, part) in [
        ("scan . --rule gitrepo-volumes", "the nearest is `gitrepo-volume`"),
        ("scan . --skip-rule zzzzzz", "unknown rule `zzzzzz`"),
        ("scan . --rule gitrepo-volume --skip-rule gitrepo-volume", "both"),
        ("scan . --kube-version 1.33.4 --upgrade-to 1.32", "below the current version"),
        ("scan . --kube-version 33", "no Kubernetes version"),
        ("scan . --no-render --set a=b", "cannot be used with"),
        ("scan . --baseline a --write-baseline b", "cannot be used with"),
        ("scan . --report sarif", "FORMAT=FILE"),
        ("scan . --report xml=a", "junit"),
        ("scan . --report json=a --report sarif=./a", "overwrite"),
        ("scan clean.yaml --report json=clean.yaml", "overwrite"),
        ("scan . --jobs 0", "--jobs"),
        ("scan --live", "needs a PATH"),
        ("scan --discovered", "needs a PATH"),
        ("scan -k skipped --values a", "needs a PATH"),
        ("rules -n shop", "unexpected argument '-n'"),
        ("--context prod fix .", "unexpected argument '--context'"),
        ("-n Shop scan .", "lower-case"),
        ("scan . -l app=web", "cannot be used with a PATH"),
        ("explain", "Usage: kubectl pitfalls explain"),
        ("explain gitrepo-volum", "`gitrepo-volume`"),
        ("completion", "Usage: kubectl pitfalls completion"),
    ] {
        project.run(&words(args)).assert_refused(&[part]);
    }
    project.run(&[]).assert_refused(&["Usage: kubectl pitfalls"]);
}

#[test]
fn flags_may_stand_before_scan() {
    let run = project().run(&words("--stdin-name scan -n shop --color=never scan error.yaml -o json"));
    assert_eq!(run.each(GIT_REPO, "/object/namespace"), ["shop"]);
}

#[test]
fn one_run_writes_further_formats_without_colour() {
    let project = project();
    let run =
        project.run(&words("scan error.yaml --color always --report json=out/a.json --report text=a.txt"));
    let read = |name| std::fs::read_to_string(project.path(name)).unwrap();
    assert!(run.code == 1 && run.stdout.contains('\x1b'));
    assert_eq!(read("out/a.json"), project.scan(&["error.yaml"]).stdout);
    assert_eq!(read("a.txt"), project.run(&["scan", "error.yaml"]).stdout);

    let run = project.scan(&["error.yaml", "--report", "json=out"]);
    assert_eq!((run.code, run.findings(GIT_REPO).len()), (2, 1));
}

#[test]
fn the_flag_decides_colour_before_the_environment() {
    let project = project();
    for (flag, variables, is_colored) in [
        ("auto", &[][..], false),
        ("auto", &["CLICOLOR_FORCE"], true),
        ("auto", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("always", &["NO_COLOR"], true),
        ("never", &["CLICOLOR_FORCE"], false),
    ] {
        let run = |args| Run::of(project.command().envs(variables.iter().map(|name| (name, "1"))).args(args));
        assert_eq!(
            run(["--color", flag, "scan", "error.yaml"]).stdout.contains('\x1b'),
            is_colored,
            "{flag}"
        );
        assert_eq!(run(["explain", "zzz", "--color", flag]).stderr.contains('\x1b'), is_colored, "{flag}");
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let project = project();
    for (args, code) in
        [("scan error.yaml", 1), ("scan error.yaml -o junit", 1), ("rules", 0), ("completion zsh", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        let output = command.current_dir(project.path("")).args(words(args)).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(code), ""),
            "{args}"
        );
    }
}

#[test]
fn kubectl_is_offered_commands_flags_and_values() {
    let project = project();
    for (typed, expected) in [
        ("sc", "scan :4"),
        ("scan ", ":0"),
        ("scan . --fail", "--fail-on :4"),
        ("scan -o j", "json junit :4"),
        ("--color never scan --fail-on=n", "never :4"),
        ("scan --rule=gitr", "gitrepo-volume :4"),
        ("scan --rule=a,gitr", "a,gitrepo-volume :4"),
        ("scan --baseline=", ":0"),
        ("scan --baseline ", ":0"),
        ("scan --rule a,gitrepo", "a,gitrepo-volume :4"),
        ("explain gitrepo", "gitrepo-volume :4"),
        ("--he", "--help :4"),
    ] {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubectl_complete-pitfalls"));
        let run = Run::of(command.current_dir(project.path("")).args(words(typed)));
        let offered: Vec<_> = run.stdout.lines().filter_map(|line| line.split('\t').next()).collect();
        assert_eq!((run.code, offered), (0, words(expected)), "{typed}");
    }
}

#[cfg(unix)]
#[test]
fn the_script_completes_rule_ids_in_bash() {
    let script = project().run(&["completion", "bash"]).stdout;
    let ask = r#"COMP_WORDS=(kubectl-pitfalls scan --rule capability-cap) COMP_CWORD=3
        _kubectl-pitfalls kubectl-pitfalls capability-cap --rule; echo "${COMPREPLY[@]}""#;
    let run = Run::of(assert_cmd::Command::new("bash").write_stdin(script + ask));
    assert_eq!(run.stdout.trim(), CAP, "{}", run.stderr);
}

#[test]
fn input_that_was_refused_or_skipped_is_not_called_empty() {
    let project = project();
    project.write("broken.yaml", "apiVersion: v1\nkind: Pod\nspec: [\n");
    for command in [&["scan", "--allow-skipped"][..], &["fix"]] {
        for (path, outcome) in [
            ("other.yaml", "were found"),
            ("skipped", "could be checked"),
            ("broken.yaml", "could be checked"),
        ] {
            let text = project.run(&[command, &[path]].concat()).stdout;
            assert!(text.contains(&format!("Kubernetes objects {outcome}")), "{command:?} {path}: {text}");
        }
    }
}
