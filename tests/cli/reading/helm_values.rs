//! Values reach the charts that are named, however the user gives them.

use super::{RULE, places, pod, problems, skipped};
use crate::support::{Project, Run, assert_has_all, have_programs};

const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

/// Each chart's Pod is named after the chart's folder and the value `name`.
fn charts(folders: &[&str]) -> Project {
    let project = Project::new(&[("prod.yaml", "name: prod\n")]);
    for folder in folders {
        project.write(&format!("{folder}/Chart.yaml"), CHART);
        project.write(
            &format!("{folder}/templates/pod.yaml"),
            pod("{{ kindOf .Values.name }}-{{ .Values.name }}"),
        );
    }
    project
}

#[test]
fn values_from_stdin_or_a_pipe_reach_every_chart() {
    if !have_programs(&["helm", "bash"]) {
        return;
    }
    let project = charts(&["a", "b"]);
    for values in ["-", "/dev/stdin"] {
        let run = Run::of(
            project.command().args(["scan", "a", "b", "-ojson", "--values", values]).write_stdin("name: in"),
        );
        assert_eq!(run.reported(RULE), ["string-in", "string-in"], "{values}");
    }
    let mut shell = assert_cmd::Command::new("bash");
    shell.current_dir(project.path("")).env("HOME", project.path(""));
    shell.args([
        "-c",
        "\"$0\" scan a b -ojson --values <(echo 'name: pipe')",
        env!("CARGO_BIN_EXE_kubectl-pitfalls"),
    ]);
    assert_eq!(Run::of(&mut shell).reported(RULE), ["string-pipe", "string-pipe"]);
    assert_has_all(
        &project.scan(&["a", "-", "--values", "-"]).stderr,
        &["standard input can be read only once"],
    );
    assert_eq!(
        problems(&project.scan(&["a", "--values", "gone.yaml"])),
        ["gone.yaml: no such file or folder"]
    );
}

#[test]
fn each_set_flag_works_and_a_bad_one_is_a_usage_error_that_quotes_nothing() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = charts(&["web"]);
    for (flag, name) in [("--set", "int64-1"), ("--set-string", "string-1"), ("--set-json", "float64-1")] {
        assert_eq!(project.scan(&["web", flag, "name=1"]).reported(RULE), [name]);
        let run = project.scan(&["web", flag, "hunter2"]);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert_has_all(&run.stderr, &[&format!("Helm cannot read {flag}: write KEY=VALUE")]);
        assert!(!run.stderr.contains("hunter2"));
    }
}

#[test]
fn a_comma_in_a_path_does_not_split_it() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = charts(&["Acme, \"Inc\"/web"]);
    project.write("Acme, \"Inc\"/prod.yaml", "name: prod\n");
    let run = project.scan(&["Acme, \"Inc\"/web", "--values", "Acme, \"Inc\"/prod.yaml"]);
    assert_eq!(run.reported(RULE), ["string-prod"]);
}

#[test]
fn values_given_with_dash_f_are_a_usage_error() {
    let project = charts(&["web"]);
    project.write("web/values-prod.yaml", "name: prod\n");
    project.write("more.yaml", pod("more"));
    for values in ["prod.yaml", "web/values-prod.yaml", "-"] {
        let run =
            Run::of(project.command().args(["scan", "web", "--no-render", "-f", values]).write_stdin("a: b"));
        assert_eq!(run.code, 2);
        assert_has_all(&run.stderr, &[&format!("write --values {values}")]);
    }
    assert_eq!(project.scan(&["web", "--no-render", "-f", "more.yaml"]).reported(RULE), ["more"]);
}

#[test]
fn excluded_templates_and_subcharts_are_not_input_unless_they_are_named() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = charts(&["web", "web/charts/db"]);
    project.write("web/charts/db/Chart.yaml", CHART.replace("web", "db"));
    project.write("web/templates/tests/t.yaml", pod("test"));
    project.write("web/values.yaml", "name: a\ndb: {name: b}\n");
    project.write(".pitfalls.yaml", "exclude: [web/charts/**, web/templates/tests/**]\n");
    for path in [".", "web"] {
        assert_eq!(places(&project.scan(&[path]), RULE), ["web/templates/pod.yaml:11"]);
    }
    assert_eq!(places(&project.scan(&["web/templates/tests/t.yaml"]), RULE).len(), 2);
}

#[test]
fn a_packaged_chart_is_rendered_if_named_and_skipped_if_its_source_is_gone() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = charts(&["src"]);
    let mut package = std::process::Command::new("helm");
    package
        .current_dir(project.path(""))
        .env("HOME", project.path(""))
        .args(["package", "src", "-d", "repo"]);
    assert!(package.output().unwrap().status.success());
    let run = project.scan(&[".", "repo/web-1.0.0.tgz", "--values", "prod.yaml"]);
    assert!(places(&run, RULE).contains(&"repo/web-1.0.0.tgz".to_owned()), "{}", run.stdout);
    assert_eq!(skipped(&project.scan(&["."])), [""; 0]);
    std::fs::remove_dir_all(project.path("src")).unwrap();
    assert_has_all(&skipped(&project.scan(&["."]))[0], &["repo/web-1.0.0.tgz: a packaged chart"]);
}
