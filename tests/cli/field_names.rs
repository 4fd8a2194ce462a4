//! The checks that `test` makes on a user's rule, made on the built-in ones.

use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::rule::{RuleSet, lint};

use crate::support::Project;

#[test]
fn every_field_and_kind_that_a_rule_names_is_in_the_api() {
    let (rules, workloads) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let (mut unknown, mut count) = (std::collections::BTreeSet::new(), 0);
    for rule in rules.rules() {
        let names = lint::names(rule, &workloads);
        let messages: Vec<_> = lint::lint(rule, &names).into_iter().map(|error| error.message).collect();
        assert!(messages.is_empty(), "{}: {messages:?}", rule.id);
        let built_in_kinds_lack = names.fields.iter().filter(|used| {
            used.unknown.as_ref().is_some_and(|it| it.known_fields.iter().any(|name| name != "metadata"))
        });
        unknown.extend(built_in_kinds_lack.map(|used| format!("{}: {}", rule.id, used.name)));
        count += names.fields.len();
    }
    // Stricter than `test`: each field that only a custom resource or a component's config has is listed.
    let expected = [
        "eks-amazon-linux-2: amiFamily",
        "eks-amazon-linux-2: amiSelectorTerms",
        "eks-auto-instance-size: nodeClassRef",
        "eks-auto-instance-size: requirements",
        "kube-proxy-ipvs-deprecated: mode",
    ];
    assert_eq!(Vec::from_iter(unknown), expected);
    assert!(count > 1500, "{count}");
}

#[test]
fn a_misspelt_field_is_found_through_terms_loops_and_lookups() {
    let rule = "{id: own, summary: s, severity: info, target: container, at: container, message: m, help: h,
        each: {kind: probeKinds}, let: {probe: \"container[kind + 'Probe']\"},
        when: \"has(probe.periodSecond) || containers.exists(c, has(c.imag)) || named('Service', 'a').exists(s, has(s.spec.replicas))\"}";
    let run = Project::new(&[("own/own.yaml", rule)]).run(&["test", "own"]);
    let errors =
        run.stdout.lines().filter_map(|line| line.strip_prefix("error: the Kubernetes API has no field "));
    assert_eq!(
        Vec::from_iter(errors),
        ["`periodSecond` here", "`imag` here", "`replicas` here"],
        "{}",
        run.stdout
    );
}
