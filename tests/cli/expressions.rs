//! The meaning of CEL. tests/cluster/policy.rs puts testdata/true-expressions.txt to a real API server too.

use serde_json::json;

use crate::support::{Project, Run, repository};

const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";

/// Scans with one rule for each condition, whose message is that condition's number.
fn scan(conditions: &[&str], manifest: &str) -> Run {
    let project = Project::new(&[("a.yaml", manifest)]);
    for (number, when) in conditions.iter().enumerate() {
        let rule = json!({"id": format!("own-{number}"), "summary": "s", "severity": "info", "target": "object",
            "fragments": true, "when": when, "at": "object.kind", "message": "m", "help": "h"});
        project.write(&format!("own/{number}.yaml"), rule.to_string());
    }
    project.scan(&["a.yaml", "--rules-dir", "own"])
}

fn holding<'c>(conditions: &[&'c str], manifest: &str) -> Vec<&'c str> {
    let run = scan(conditions, manifest);
    assert_eq!(run.json()["problems"], json!([]));
    let fired = conditions
        .iter()
        .enumerate()
        .filter(|(number, _)| !run.findings(&format!("own-{number}")).is_empty());
    fired.map(|(_, condition)| *condition).collect()
}

#[test]
fn kubernetes_functions_mean_what_they_do_there() {
    let text = std::fs::read_to_string(repository("testdata/true-expressions.txt")).unwrap();
    let conditions: Vec<&str> = text.lines().collect();
    assert_eq!(holding(&conditions, CONFIG_MAP), conditions);
}

#[test]
fn our_own_functions() {
    let conditions = [
        "version('v1.32.3-eks-1').atLeast('1.32.3') && version('1.32').atLeast('1.32.99') && version('1.32').below('1.33')",
        "!version('latest').below('9.9') && !version('latest').atLeast('0.0') && !kubeVersion.known()",
        "image('index.docker.io/a/b:v1.2@sha256:0').path == 'a/b' && image('a:v1.2').version.minor() == 2",
        "[[1], [2, 3]].flatten() == [1, 2, 3] && ['b', 'a', 'b'].distinct().sort() == ['a', 'b'] && lists.range(3).slice(1, 3) == [1, 2]",
        r#"parseJson('{"a": [1]}').a.orValue([]) == [1] && !parseJson('nope').hasValue()"#,
        "sameSource(object, object) && age('2020-01-01T00:00:00Z').value() > duration('1h') && certificateExpiries('') == []",
        r#"jsonSize(object.metadata) == size('{"name":"a"}')"#,
        "cleanPath('/a//b/../c/') == '/a/c' && isWithin('/a/b', '/a/') && !isWithin('/ab', '/a')",
        "referencesIn('$(A) $B $$C').map(found, [found.name, found.byKubelet]) == [['A', true], ['B', false]]",
        "shellCall(['sh', '-ec', 'run', 'x']).arguments.orValue([]) == ['x'] && !shellCall(['run', '-c', 'x']).hasValue()",
        "jvmSizes('-Xmx1k -Xmx$N', '-Xmx').map(size, size.?bytes.orValue(0)) == [1024, 0]",
        "cron('0 3 * * MON').dayOfWeek.orValue('') == 'MON' && !cron('@daily').hasValue()",
        "mentions(object, 'configmap') && mentions(object, 'NAME') && !mentions(object.metadata, 'config')",
        "size(repeatsIn([object.metadata, object, object.metadata], 'name')) == 1 && podMetadata(object) == {}",
        "sameUnit(object, object) && !isRendered(object) && !isPatch(object) && unknownFields(object) == []",
        "table('api-lifecycle', 'kind', 'CronJob').exists(row, row.apiVersion == 'batch/v1beta1' && row.removed == '1.25')",
    ];
    assert_eq!(holding(&conditions, CONFIG_MAP), conditions);
}

#[test]
fn a_placeholder_is_unknown_as_a_value_and_text_as_a_string() {
    let manifest =
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web-${ENV}\nspec:\n  replicas: ${N}\n";
    let known = [
        "object.spec.replicas > 1 || true",
        "object.metadata.name.contains('ENV')",
        "object.metadata.name != 'db'",
    ];
    let unknown = [
        "object.spec.replicas > 1",
        "!(object.spec.replicas > 1)",
        "object.spec.replicas != 3",
        "object.metadata.name != 'web-prod'",
    ];
    assert_eq!(holding(&[&known[..], &unknown[..]].concat(), manifest), known);
}

#[test]
fn a_rule_that_fails_is_a_problem_with_its_cause() {
    for (condition, cause) in [
        ("object.spec.x == 1", "there is no `spec`"),
        ("object.metadata.name > 1", "cannot compare string and int"),
        ("9223372036854775807 + 1 > 0", "no whole number in range"),
        (
            "lists.range(9999).all(a, lists.range(9999).all(b, size(object.kind) > 0))",
            "more steps than the limit",
        ),
    ] {
        let run = scan(&[condition], CONFIG_MAP);
        let message = run.json()["problems"][0]["message"].to_string();
        assert!(run.code == 2 && message.contains("own-0") && message.contains(cause), "{message}");
    }
}

#[test]
fn mistakes_are_refused_before_anything_runs() {
    let chain = format!("object{} == 1", ".a".repeat(1400));
    for (condition, cause) in [
        ("false && nope(1)", "unknown function `nope`"),
        ("objekt.kind == ''", "did you mean `object`?"),
        ("object.?kind == 'a'", "add `.orValue"),
        ("container.name == ''", "which this target does not have"),
        ("object.kind.matches('(')", "not a regular expression"),
        ("everywhere('Node').exists(n, n == object)", "would run for each object"),
        (&chain, "levels deep"),
        (&"1 + ".repeat(50_000), "longer than 4096 bytes"),
    ] {
        let run = scan(&[condition], CONFIG_MAP);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}
