//! Rules of the user's own.

use crate::support::pods::deployment;
use crate::support::{Project, Run};

pub const RULE: &str = "\
id: no-hostname
summary: A fixed hostname
severity: warning
target: podSpec
when: has(podSpec.hostname)
at: podSpec.hostname
message: every pod is called {{ podSpec.hostname }}
help: remove it
note: {title: Fixed hostnames, what: Replicas cannot be told apart.}
examples:
  - podSpec: 'hostname: a  # <- warning: called a'
  - podSpec: 'subdomain: a'
";

fn project(rule: &str) -> Project {
    Project::new(&[("policy/no-hostname.yaml", rule), ("k8s/a.yaml", &deployment("shop", "hostname: one\n"))])
}

fn scan_with(when: &str) -> Run {
    project(&RULE.replace("has(podSpec.hostname)", when)).scan(&["k8s", "--rules-dir", "policy"])
}

#[test]
fn the_flag_and_the_config_both_load_them_for_every_command() {
    let project = project(RULE);
    let run = project.scan(&[".", "--rules-dir", "policy"]);
    assert_eq!((run.code, run.each("no-hostname", "/location/line")), (1, vec!["13".to_owned()]));

    project.write(".pitfalls.yaml", "ruleDirs: [policy]\nrules: {no-hostname: error}");
    let from_below = |args: &[&str]| Run::of(project.command().current_dir(project.path("k8s")).args(args));
    let run = from_below(&["scan", ".", "-ojson", "--rules-dir", "../policy"]);
    assert_eq!(run.each("no-hostname", "/severity"), ["error"]);
    assert!(from_below(&["explain", "no-hostname"]).stdout.contains("Replicas cannot be told apart."));
    assert!(from_below(&["rules"]).stdout.contains("no-hostname"));
    assert!(from_below(&["__complete", "explain", "no-h"]).stdout.contains("no-hostname"));
}

#[test]
fn test_runs_their_examples() {
    assert_eq!(project(RULE).run(&["test", "policy"]).code, 0);
    let run = project(&RULE.replace("called a'", "called b'")).run(&["test", "policy"]);
    assert!(run.code == 1 && run.stdout.contains("missed warning"), "{}", run.stdout);
    project(RULE).run(&["test", "gone"]).assert_refused(&["gone"]);
}

#[test]
fn a_broken_rule_gives_its_file_line_and_cause() {
    for (good, bad, parts) in [
        ("has(podSpec.hostname)", "has(podSpec.hostname", ["no-hostname.yaml:5:", ""]),
        ("has(podSpec.hostname)", "has(podSpek.hostname)", ["no-hostname.yaml:5:", "podSpek"]),
        ("has(podSpec.hostname)", "\"podSpec.hostname.matches('(')\"", ["no-hostname.yaml:5:", "("]),
        ("{{ podSpec.hostname }}", "{{ shout(1) }}", ["no-hostname.yaml:7:", "shout"]),
        ("severity: warning", "severity: fatal", ["no-hostname.yaml:3:", "`fatal`"]),
        ("help:", "hint:", ["no-hostname.yaml:8:", "hint"]),
        ("target: podSpec", "target: pod", ["no-hostname.yaml:4:", "podSpec"]),
    ] {
        let project = project(&RULE.replace(good, bad));
        project.scan(&["k8s", "--rules-dir", "policy"]).assert_refused(&parts);
        project.run(&["test", "policy"]).assert_refused(&parts);
    }
}

#[test]
fn an_empty_folder_passes_and_one_with_only_other_files_does_not() {
    let project = project(RULE);
    project.write("later/.gitkeep", "");
    project.write("rego/a.rego", "");
    assert!(project.scan(&["k8s", "--rules-dir", "later"]).code < 2);
    project.run(&["test", "later"]).assert_refused(&["no rule to test"]);
    project.scan(&["k8s", "--rules-dir", "rego"]).assert_refused(&["no rule file"]);
}

#[test]
fn terms_that_double_at_each_level_are_stopped() {
    let terms = |count| {
        (1..count).fold("t0(x): x\n".to_owned(), |all, n| all + &format!("t{n}(x): t{}(x + x)\n", n - 1))
    };
    let project = project(&RULE.replace("has(podSpec.hostname)", "size(t89(object.kind)) > 0"));
    project.write("policy/terms.yaml", terms(90));
    let run = project.scan(&["k8s", "--rules-dir", "policy"]);
    assert!(
        run.code == 2 && run.stdout.contains("more steps than the limit"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    let run = project.run(&["policy", "--rules-dir", "policy", "--rule", "no-hostname"]);
    assert!(run.stderr.contains("too large"), "{}", run.stderr);
    project.write("policy/terms.yaml", terms(300));
    project.scan(&["k8s", "--rules-dir", "policy"]).assert_refused(&["terms.yaml:", "200 levels"]);
}

#[test]
fn two_rules_cannot_share_an_id() {
    let project = project(RULE);
    project.write("more/no-hostname.yaml", RULE);
    let run = project.scan(&["k8s", "--rules-dir", "policy", "--rules-dir", "more"]);
    run.assert_refused(&["more/no-hostname.yaml", "policy/no-hostname.yaml"]);
}

#[test]
fn an_expression_past_the_limits_is_refused() {
    for when in [
        format!("size({}{}) > 0", "[".repeat(2000), "]".repeat(2000)),
        format!("{}1 > 0", "1+".repeat(2000)),
        format!("has(podSpec{})", ".a".repeat(2000)),
        format!("{}true", "true || ".repeat(100_000)),
    ] {
        scan_with(&when).assert_refused(&["no-hostname.yaml:5:"]);
    }
}

#[test]
fn a_rule_that_fails_or_runs_away_is_a_problem() {
    for when in [
        "podSpec.absent == 1",
        "lists.range(5000).all(a, lists.range(5000).all(b, lists.range(5000).all(c, a + b + c >= 0)))",
    ] {
        let run = scan_with(when);
        assert_eq!(run.code, 2);
        assert!(run.json()["problems"][0]["message"].as_str().unwrap().contains("no-hostname"));
    }
}
