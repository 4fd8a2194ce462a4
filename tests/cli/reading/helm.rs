//! Charts.

use super::{RULE, assert_starts, places, pod, problems, skipped};
use crate::support::{Project, Run, have_programs};

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";

fn chart(template: &str, values: &str) -> Project {
    Project::new(&[
        ("web/Chart.yaml", CHART),
        ("web/templates/pod.yaml", template),
        ("web/values.yaml", values),
    ])
}

#[test]
fn without_helm_a_chart_is_skipped_unless_it_is_named() {
    let project = chart(&pod("p"), "");
    let scan = |args: &[&str]| {
        Run::of(project.command().env("PATH", project.path("none")).args(["scan", "-ojson"]).args(args))
    };
    let reason = "web: a chart, and `helm` is not on the PATH";
    for args in [&["."][..], &["--discovered", "web/templates/pod.yaml", "web/values.yaml"]] {
        assert_eq!((skipped(&scan(args)), scan(args).code), (vec![format!("{reason}; install Helm")], 2));
    }
    for named in
        ["web", "web/", "web/templates", "web/templates/pod.yaml", "web/values.yaml", "web/Chart.yaml"]
    {
        assert_starts(&problems(&scan(&[named])), &[reason]);
    }
    assert_starts(&skipped(&scan(&["web", "--no-render"])), &["web: a chart, left unrendered"]);
    assert!(scan(&[".", "--set", "a=b"]).stderr.contains("--set applies to the charts that are named"));
}

#[test]
fn a_chart_is_rendered_once_with_the_scans_settings() {
    if !have_programs(&["helm"]) {
        return;
    }
    let name =
        "{{ .Values.a }}-{{ .Values.b }}-{{ .Release.Namespace }}-{{ .Capabilities.KubeVersion.Minor }}";
    let project = chart(&format!("{{{{/* a\nb */}}}}\n{}", pod(name)), "a: x\nb: x\n");
    project.write("prod.yaml", "a: file\n");
    let flags = ["--values", "prod.yaml", "--set", "b=set", "-n", "shop", "--kube-version", "1.31"];
    let run = project.scan(&[&["web/templates/pod.yaml", "web/values.yaml", "web"][..], &flags].concat());
    assert_eq!(run.reported(RULE), ["file-set-shop-31"]);
    assert_eq!(places(&run, RULE), ["web/templates/pod.yaml:13"]);
}

#[test]
fn a_random_name_does_not_change_the_report() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = chart(&pod("{{ .Release.Name }}-test-{{ randAlphaNum 5 | lower }}"), "");
    let (first, second) = (project.scan(&["web"]), project.scan(&["web"]));
    assert_eq!(first.reported(RULE), ["release-name-test-"]);
    assert_eq!(first.stdout, second.stdout);
}

#[test]
fn a_line_is_given_only_where_it_is_certain() {
    if !have_programs(&["helm"]) {
        return;
    }
    const VALUE: &str = "web/values.yaml:1";
    let pod = pod("p");
    let (head, _) = pod.split_once("  - name: src").unwrap();
    let values = "extra: [{name: own, gitRepo: {repository: r}}]\nnames: [a, b]\n";
    let item = |name: &str| format!("  - name: {name}\n    gitRepo: {{repository: r}}\n");
    let extra = "  {{- toYaml .Values.extra | nindent 2 }}\n";
    for (volumes, lines) in [
        (extra.to_owned(), &[VALUE][..]),
        (format!("{}{extra}", item("src")), &[":11", VALUE]),
        (format!("{}{}", item("a"), item("b")), &[":11", ":13"]),
        (format!("  {{{{- range .Values.names }}}}\n{}  {{{{- end }}}}\n", item("{{ . }}")), &[":12", ":12"]),
        (format!("  {{{{- if .Values.no }}}}\n{}  {{{{- end }}}}\n{extra}", item("own")), &[VALUE]),
        (
            format!("  {{{{- if .Values.no }}}}\n{0}  {{{{- else }}}}\n{0}  {{{{- end }}}}\n", item("a")),
            &[""],
        ),
    ] {
        let expected: Vec<_> = lines
            .iter()
            .map(
                |&line| if line == VALUE { line.to_owned() } else { format!("web/templates/pod.yaml{line}") },
            )
            .collect();
        assert_eq!(
            places(&chart(&format!("{head}{volumes}"), values).scan(&["."]), RULE),
            expected,
            "{volumes}"
        );
    }
}

#[test]
fn a_subchart_is_rendered_through_its_parent() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = chart("", "db: {name: from-parent}\n");
    project.write("web/charts/db/Chart.yaml", CHART.replace("shop", "db"));
    project.write("web/charts/db/templates/pod.yaml", pod("{{ .Values.name }}"));
    for path in [".", "web/charts/db/templates/pod.yaml"] {
        let run = project.scan(&[path]);
        assert_eq!(run.reported(RULE), ["from-parent"]);
        assert_eq!(places(&run, RULE), ["web/charts/db/templates/pod.yaml:11"]);
    }
}

#[test]
fn a_failed_render_shows_helms_reason() {
    if !have_programs(&["helm"]) {
        return;
    }
    let project = chart("{{ required \"set a password\" .Values.password }}", "");
    for lines in [problems(&project.scan(&["web"])), skipped(&project.scan(&["."]))] {
        assert!(
            lines.len() == 1
                && lines[0].starts_with("web")
                && lines[0].contains(": the chart does not render: ")
        );
        assert!(lines[0].contains("set a password; if it needs values"), "{lines:?}");
    }
}
