//! A marker, planted wherever people keep secrets, is in no output of any command or format.

use crate::support::{Project, Run, have_programs, repository};

const FORMATS: [&str; 9] =
    ["text", "short", "json", "sarif", "github", "gitlab", "junit", "markdown", "openreports"];
/// As planted in tests/cli/masking/input: as text, as digits, as what YAML makes of 0765432, and in base64.
const MARKERS: [&str; 5] = ["canary", "7654321", "765432", "256794", "q0foqvj"];

fn project() -> Project {
    let (project, root) = (Project::new(&[]), repository("tests/cli/masking/input"));
    let mut folders = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            match path.is_dir() {
                true => folders.push(path),
                false => project.write(
                    path.strip_prefix(&root).unwrap().to_str().unwrap(),
                    std::fs::read(&path).unwrap(),
                ),
            }
        }
    }
    project
}

#[track_caller]
fn assert_clean(what: &str, output: &str) {
    let leaks: Vec<&str> = output
        .lines()
        .filter(|line| MARKERS.iter().any(|marker| line.to_lowercase().contains(marker)))
        .collect();
    assert!(leaks.is_empty(), "{what} shows:\n{}", leaks.join("\n"));
}

#[track_caller]
fn run(project: &Project, args: &[&str]) -> Run {
    let run = project.run(args);
    assert_clean(&args.join(" "), &format!("{}\n{}", run.stdout, run.stderr));
    run
}

/// Scans in each way, and returns the unfolded text report. `shown` must be in every format, so that an empty report
/// does not pass.
#[track_caller]
fn scan_every_way(project: &Project, input: &[&str], shown: &str) -> String {
    let scan = [&["scan", "--rules-dir", "rules"], input].concat();
    let reports = FORMATS.map(|format| format!("--report={format}=out/{format}"));
    let unfolded = run(project, &[&scan[..], &["--all"], &reports.each_ref().map(String::as_str)].concat());
    for format in FORMATS {
        let report = std::fs::read_to_string(project.path(&format!("out/{format}"))).unwrap();
        assert!(report.contains(shown), "{shown} is not in {format}:\n{report}");
        assert_clean(format, &report);
    }
    run(project, &[&scan[..], &["--write-baseline", "known.json", "-o", "json"]].concat());
    assert_clean("the baseline", &std::fs::read_to_string(project.path("known.json")).unwrap_or_default());
    run(project, &[&scan[..], &["--color", "always"]].concat());
    unfolded.stdout
}

#[test]
fn no_output_shows_a_secret_of_a_manifest() {
    let project = project();
    let text = scan_every_way(&project, &["plain"], "VISIBLE");
    for rule in ["quotes-fields", "quotes-computed", "quotes-related", "env-duplicate", "yaml-implicit-type"]
    {
        assert!(text.contains(&format!("[{rule}]")), "{rule} did not fire:\n{text}");
    }
    assert!(text.contains("hooks.example.com") && project.path("known.json").exists(), "{text}");

    // As a rendered stream, the same objects are drawn from their trees.
    let manifest = std::fs::read_to_string(project.path("plain/web.yaml")).unwrap();
    let stream = manifest.replace("---\n", "---\n# Source: web/templates/all.yaml\n");
    project.write("web/templates/all.yaml", "");
    let piped =
        Run::of(project.command().args(["scan", "-", "--all", "--rules-dir", "rules"]).write_stdin(stream));
    assert!(piped.stdout.contains("as rendered"), "{}", piped.stdout);
    assert_clean("a stream", &(piped.stdout + &piped.stderr));
}

#[test]
fn no_output_shows_a_secret_that_a_build_copied() {
    if have_programs(&["helm", "kustomize"]) {
        let project = project();
        scan_every_way(&project, &["-k", "kustomize"], "VISIBLE");
        scan_every_way(&project, &["chart", "--set", "licence=CANARY-from-set"], "VISIBLE");
    }
}

#[test]
fn no_failure_shows_a_secret() {
    let project = project();
    let text = scan_every_way(
        &project,
        &["broken", "plain", "--rules-dir", "failing", "--rule", "fails,fails-pattern"],
        "syntax.yaml",
    );
    for cause in ["invalid YAML", "must be a list", "the rule fails ", "the rule fails-pattern "] {
        assert!(text.contains(cause), "{cause} is not in:\n{text}");
    }
    for flag in ["--config", "--baseline"] {
        assert_eq!(run(&project, &["scan", "plain", flag, "chart/values.yaml"]).code, 2);
    }
    assert_eq!(run(&project, &["scan", "https://user:CANARY@example.com/a.yaml?token=CANARY"]).code, 2);
    assert_eq!(run(&project, &["scan", "-k", "https://CANARY@example.com/repo"]).code, 2);
    if have_programs(&["helm", "kustomize"]) {
        scan_every_way(&project, &["-k", "broken"], "literals");
        scan_every_way(&project, &["chart", "--set", "licence=CANARY-bad,strict=true"], "the licence");
        for set in ["CANARY", "licence=a,CANARY", "licence[CANARY]=1"] {
            assert_eq!(run(&project, &["scan", "chart", "--set", set]).code, 2);
        }
    }
}

/// Each URL is refused before a connection is made.
#[test]
fn no_output_shows_a_password_of_a_kubeconfig() {
    let project = project();
    for (server, proxy) in [
        ("https://127.0.0.1:1", "ftp://user:CANARY@127.0.0.1:1"),
        ("https://127.0.0.1:1", "user:CANARY@127.0.0.1:1"),
        ("https://127.0.0.1:1", "http://user:CANARY x@127.0.0.1:1"),
        ("https://user:CANARY x@127.0.0.1:1", ""),
    ] {
        let kubeconfig = format!(
            "current-context: a\ncontexts: [{{name: a, context: {{cluster: a}}}}]\n\
             clusters: [{{name: a, cluster: {{server: '{server}', proxy-url: '{proxy}', insecure-skip-tls-verify: true}}}}]\n"
        );
        project.write("kubeconfig", kubeconfig);
        for format in FORMATS {
            assert_eq!(run(&project, &["scan", "--kubeconfig", "kubeconfig", "-o", format]).code, 2);
        }
    }
    assert_eq!(
        run(&project, &["scan", "--server", "https://user:CANARY x@127.0.0.1:1/?token=CANARY"]).code,
        2
    );
}

#[test]
fn fix_shows_no_secret_and_its_patch_applies() {
    let (patched, written) = (project(), project());
    let fix = ["fix", "plain", "broken", "--rules-dir", "rules", "--unsafe", "--all"];
    let diff = run(&patched, &[&fix[..], &["--diff"]].concat());
    assert!(diff.stderr.contains("plain/web.yaml is left out of the patch"), "{}", diff.stderr);
    for args in [&["init", "-q"][..], &["apply"]] {
        let mut git = assert_cmd::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(patched.path(""));
        git.args(args).write_stdin(&*diff.stdout).assert().success();
    }
    assert!(run(&written, &fix).stdout.contains("fixed[rewrites]"));
    let read = |project: &Project, name| std::fs::read_to_string(project.path(name)).unwrap();
    assert!(read(&patched, "plain/near.yaml").contains("\"8080\""));
    assert_eq!(read(&patched, "plain/near.yaml"), read(&written, "plain/near.yaml"));
    // What is written to the file is not masked.
    let web = read(&written, "plain/web.yaml");
    assert!(web.contains("postgres://app:CANARY-dsn@db2/shop") && !web.contains("***"), "{web}");
}
