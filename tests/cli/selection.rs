//! Topics and patterns in `--rule` and `--skip-rule`, and `explain WORD`.

use std::collections::BTreeSet;

use crate::support::{Project, assert_has, assert_has_all};

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: app, image: app:1}]\n";

/// Rules that fire on every object: `red-one` and `red-two` in the topic `colours`, and `square` in `shapes`.
fn project(config: &str) -> Project {
    let project =
        Project::new(&[("pod.yaml", POD), (".pitfalls.yaml", &format!("ruleDirs: [.rules]\n{config}"))]);
    for (topic, id) in [("colours", "red-one"), ("colours", "red-two"), ("shapes", "square")] {
        add_rule(&project, topic, id);
    }
    project
}

fn add_rule(project: &Project, topic: &str, id: &str) {
    let rest =
        "summary: s\nseverity: warning\ntarget: object\nwhen: 'true'\nat: object.kind\nmessage: m\nhelp: h";
    project.write(&format!(".rules/{topic}/{id}.yaml"), format!("id: {id}\n{rest}\n"));
}

fn fired(project: &Project, flags: &str) -> String {
    let run = project.scan(&["pod.yaml"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
    Vec::from_iter(BTreeSet::from_iter(run.values("findings", "rule"))).join(" ")
}

#[test]
fn a_topic_or_a_pattern_stands_for_its_rules() {
    let project = project("");
    for (flags, expected) in [
        ("--rule dns,red-*", "dns-ndots-default red-one red-two"),
        ("--rule colours,square --skip-rule red-two", "red-one square"),
        ("--rule red-one,shapes --skip-rule colours", "red-one square"),
        ("--skip-rule dns,service-link*,*-t?o", "red-one square"),
    ] {
        assert_eq!(fired(&project, flags), expected, "{flags}");
    }
}

#[test]
fn only_an_id_runs_a_rule_that_the_config_has_off() {
    let project = project("rules: {red-one: off, square: off}");
    assert_eq!(fired(&project, "--rule colours"), "red-two");
    assert_eq!(fired(&project, "--rule red-*,red-one"), "red-one red-two");
    project
        .run(&["scan", "pod.yaml", "--rule", "shapes"])
        .assert_refused(&["every selected rule off", "--rule square"]);
}

#[test]
fn an_id_wins_over_a_topic_and_a_replacement_keeps_its_topic() {
    let project = project("");
    add_rule(&project, "shapes", "colours");
    add_rule(&project, "shapes", "dns-ndots-short-name");
    assert_eq!(fired(&project, "--rule colours,dns"), "colours dns-ndots-default dns-ndots-short-name");
}

#[test]
fn a_selection_of_nothing_is_a_usage_error() {
    let project = project("");
    for (flags, error) in [
        ("--rule DNS", "unknown rule `DNS`; the nearest is the topic `dns`"),
        ("--skip-rule sqare*", "no rule matches `sqare*`; the nearest is `square`"),
        ("--rule [a", "`[a` is not a pattern"),
        ("--rule dns,", "unknown rule ``"),
        ("--rule dns --skip-rule dns", "named by both"),
        ("--rule colours --skip-rule red-*", "leaves no rule"),
    ] {
        project
            .run(&["scan", "pod.yaml"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
            .assert_refused(&[error]);
    }
}

#[test]
fn fix_policy_completion_and_the_list_know_topics() {
    let project = project("");
    project.run(&["fix", "pod.yaml", "--unsafe", "--rule", "dns"]);
    let fixed = project.read("pod.yaml");
    assert!(fixed.contains("ndots") && !fixed.contains("enableServiceLinks"), "{fixed}");

    let policies = project.run(&["policy", "--rule", "dns"]).stdout;
    assert!(
        policies.contains("pitfalls-dns-ndots-default") && !policies.contains("pitfalls-gitrepo-volume"),
        "{policies}"
    );
    assert_has(&project.run(&["__complete", "scan", "--rule", "dns,colo"]).stdout, "dns,colours\n");
    let list = project.run(&["rules"]).stdout;
    assert!(list.lines().any(|line| line.split_whitespace().take(2).eq(["square", "shapes"])), "{list}");
}

#[test]
fn explain_lists_the_rules_that_mention_a_word_best_first() {
    let project = Project::new(&[]);
    for (word, best) in [
        ("enableServiceLinks", "service-link"),
        ("NDOTS", "dns-ndots-"),
        ("gitRepo", "gitrepo-volume"),
        ("CVE-2025-1974", "ingress-nginx-cve"),
        ("version skew", "version-skew"),
        ("名前解決", "dns-"),
    ] {
        let run = project.run(&["explain", word]);
        assert_eq!(run.code, 0, "{word}: {}", run.stderr);
        assert!(run.stdout.lines().nth(1).unwrap().trim_start().starts_with(best), "{}", run.stdout);
    }
    let listed = project.run(&["explain", "enableServiceLinks"]).stdout;
    assert_has_all(&listed, &["service-links-enabled", "service-link-env-collision"]);
    assert!(!listed.contains("gitrepo-volume"), "{listed}");
}

#[test]
fn explain_names_the_nearest_id_for_a_typo() {
    let project = Project::new(&[]);
    for typo in ["gitrepo-volum", "gitrepo-volumes", "gitrpeo-volume"] {
        project.run(&["explain", typo]).assert_refused(&["the nearest is `gitrepo-volume`"]);
    }
    for word in ["zzzzzz", ""] {
        project.run(&["explain", word]).assert_refused(&["no rule mentions it"]);
    }
}
