//! A first run is short, whatever was scanned.

use kubectl_pitfalls::disk::{InputPath, WorkingFolder};
use kubectl_pitfalls::model::{Problem, ProblemReason, SkipReason, Skipped};

use super::*;
use crate::support::assert_has_all;

/// `count` rules that fire on every ConfigMap. The last is the only error, and every other one a warning.
fn with_rules(project: &Project, count: usize) {
    for number in 1..=count {
        let severity = if number == count { "error" } else { ["info", "warning"][number % 2] };
        let rule = serde_json::json!({"id": format!("many-{number}"), "summary": "s", "severity": severity,
            "target": "object", "kinds": ["ConfigMap"], "when": "true", "at": "object.metadata.name",
            "message": "a message of some length about {{ object.metadata.name }} ".repeat(1 + number % 4), "help": "h"});
        project.write(&format!(".rules/many-{number}.yaml"), rule.to_string());
    }
}

fn config_maps(count: usize) -> String {
    (0..count)
        .map(|n| format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-{n}\n"))
        .collect()
}

#[test]
fn hundreds_of_rules_and_of_gaps_take_150_lines_with_the_worst_first() {
    let project = project(&[("k8s/maps.yaml", &config_maps(5))]);
    with_rules(&project, 300);
    for number in 0..200 {
        project.write(&format!("k8s/broken-{number}.yaml"), "apiVersion: v1\nkind: [\n");
        project.write(&format!("k8s/template-{number}.yaml"), "apiVersion: v1\nkind: Pod\n{{- if .x }}\n");
    }
    let text = scan(&project, &["k8s"]).stdout;
    assert!((120..=150).contains(&text.lines().count()), "{text}");
    assert!(text.starts_with("error[many-300]") && !text.contains("info["), "{text}");
    assert!(text.ends_with("\n--all unfolds everything; --rule ID unfolds one rule.\n"), "{text}");
    assert_has_all(
        &text,
        &["more findings of", "more like this (syntax)", "To accept the gap", "750 warnings"],
    );

    let all = scan(&project, &["k8s", "--all"]).stdout;
    assert_eq!((all.matches("[many-").count(), all.matches("broken-").count()), (1500, 200));
    assert_has_all(&all, &["template-199.yaml"]);
    assert_eq!(scan(&project, &["k8s", "-o", "json"]).values("findings", "rule").len(), 1500);
}

/// Every finding must be drawn, listed or counted.
fn findings_accounted_for(text: &str) -> usize {
    let words: Vec<&str> = text.split_whitespace().collect();
    let counts = words.windows(4).filter(|next| {
        next[1] == "more" && (next[2].starts_with("finding") || next[2] == "like" && next[3] == "this")
    });
    let counted: usize = counts.map(|next| next[0].parse::<usize>().unwrap()).sum();
    counted + text.matches("[many-").count() + text.matches('•').count()
}

#[test]
fn the_limit_holds_on_any_terminal_and_no_finding_goes_uncounted() {
    let skip_reasons =
        [SkipReason::ChartFailed, SkipReason::Template, SkipReason::Generator, SkipReason::Encrypted];
    let problem_reasons = [ProblemReason::Syntax, ProblemReason::BuildFailed, ProblemReason::Cluster];
    for (rule_count, objects) in [(1, 40), (9, 3), (70, 2)] {
        let project = Project::new(&[]);
        with_rules(&project, rule_count);
        let folders = [WorkingFolder::new(&project.path("")).input(".rules")];
        let mut rules = RuleSet::load(&folders).unwrap();
        rules.retain(|rule| !rule.is_built_in);
        let input = files::read_text("maps.yaml", config_maps(objects), &WorkloadKinds::default());
        let mut report = kubectl_pitfalls::scan::run(&rules, &input, &Default::default());
        let text_at = |report: &Report, width| {
            let mut out = Vec::new();
            report::write(Format::Text, report, &report::Options { width, ..Default::default() }, &mut out)
                .unwrap();
            let text = String::from_utf8(out).unwrap();
            assert!(text.lines().count() <= 150, "{rule_count} rules, {width} columns:\n{text}");
            text
        };
        for width in [40, 80, usize::MAX] {
            let text = text_at(&report, width);
            assert_eq!(findings_accounted_for(&text), rule_count * objects, "{text}");
        }

        for number in 0..24 {
            let message = format!("failure {number} {}\n", "with many words ".repeat(8)).repeat(9);
            let path = InputPath::without_file(format!("charts/{number}"));
            report.skipped.push(Skipped::file(skip_reasons[number % 4], &path, &message));
            report.problems.push(Problem::new(problem_reasons[number % 3], &message));
            report.notices.push(message);
            report.summary.clusters.push(ClusterSummary {
                context: number.to_string(),
                version: None,
                namespaces: None,
                uid: None,
            });
        }
        for width in [40, 80, usize::MAX] {
            assert!(text_at(&report, width).starts_with("error["));
        }
    }
}

#[test]
fn all_names_the_files_that_hold_no_object() {
    let project = project(&[
        ("k8s/clean.yaml", CLEAN),
        ("k8s/ci.yaml", "jobs: {}\n"),
        ("k8s/bad.yaml", "apiVersion: ["),
    ]);
    assert!(!scan(&project, &["k8s"]).stdout.contains("ci.yaml"));
    assert_has_all(
        &scan(&project, &["k8s", "--all"]).stdout,
        &["ignored: k8s/ci.yaml: no Kubernetes object\n"],
    );
}

#[test]
fn min_severity_hides_findings_from_people_and_changes_no_count_or_exit_code() {
    let project = project(&[("a.yaml", &(deployment("shop", 60) + &flagged("ConfigMap", "a", "info")))]);
    let run = |format, least| scan(&project, &["a.yaml", "-o", format, "--min-severity", least]);
    for format in FORMATS {
        let is_for_people = matches!(format, "text" | "short" | "markdown");
        let (warnings, errors) = (run(format, "warning"), run(format, "error"));
        assert_eq!((warnings.code, errors.code), (1, 1), "{format}");
        assert!(warnings.stdout.contains("demo-delay"), "{format}");
        assert_eq!(warnings.stdout.contains("demo-flag"), !is_for_people, "{format}");
        assert_eq!(errors.stdout.contains("demo-delay"), !is_for_people, "{format}");
    }
    let text = run("text", "error").stdout;
    assert!(
        text.ends_with("Found 1 warning and 1 info.\n--min-severity error hides 2 findings.\n"),
        "{text}"
    );
    run("text", "never").assert_refused(&["error, warning, info"]);
}
