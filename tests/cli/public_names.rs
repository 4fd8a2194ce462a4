//! The names that users' rules may call, and the pages that describe them.

use std::fmt::Write;

use kubectl_pitfalls::rule::{RuleFile, RuleSet, cel};

use crate::support::{Project, assert_fresh, read, repository};

/// Users' rules rely on each of these. A new shared term or table starts with `_`, and so stays out of the snapshot.
#[test]
fn the_public_terms_and_tables_keep_their_names() {
    let rules = RuleSet::load(&[]).unwrap();
    let terms = rules.built_in_terms().names().map(|(name, parameters)| format!("{name}/{parameters}"));
    let tables = rules
        .built_in_terms()
        .tables()
        .map(|(name, table)| format!("{name}.tsv: {}", table.columns().collect::<Vec<_>>().join(" ")));
    let mut public: Vec<String> = terms.chain(tables).filter(|name| !name.starts_with('_')).collect();
    public.sort();
    insta::assert_snapshot!(public.join("\n"));
}

#[test]
fn no_built_in_term_hides_a_variable_or_a_function() {
    let rules = RuleSet::load(&[]).unwrap();
    assert_eq!(
        cel::built_in_names().find(|name| rules.built_in_terms().names().any(|(term, _)| term == *name)),
        None
    );
}

#[test]
fn the_reference_of_terms_is_fresh() {
    let mut page = "<!-- Generated from rules/terms.yaml. After a change there, run: UPDATE=1 cargo test --test cli reference -->\n\n\
        # Terms\n\n\
        Named expressions that every [rule](writing-rules.md) can use, beside the [variables and functions](expressions.md).\n\
        [rules/terms.yaml](../rules/terms.yaml) has their definitions.\n\n\
        | Term | Value |\n|---|---|\n"
        .to_owned();
    let (terms, mut comment) = (read("rules/terms.yaml"), Vec::new());
    for line in terms.lines().filter(|line| !line.starts_with(' ')) {
        if let Some(text) = line.strip_prefix("# ") {
            comment.push(text);
            continue;
        }
        if let Some((signature, _)) = line.split_once(':').filter(|_| !line.starts_with('_')) {
            assert!(!comment.is_empty(), "describe `{signature}` in a comment above it");
            writeln!(page, "| `{signature}` | {} |", comment.join(" ")).unwrap();
        }
        comment.clear();
    }
    assert_fresh("docs/terms.md", &page);
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect()
}

#[test]
fn every_variable_and_function_is_documented_and_used_in_a_test_or_a_rule() {
    let rules = ignore::Walk::new(repository("rules"))
        .flatten()
        .filter_map(|file| std::fs::read_to_string(file.path()).ok());
    let tested: String = rules
        .chain(
            ["tests/cli/expressions.rs", "tests/cli/deployments/helm.rs", "testdata/true-expressions.txt"]
                .map(read),
        )
        .collect();
    let page = read("docs/expressions.md");
    for (text, what) in [(&page, "docs/expressions.md"), (&tested, "a rule or a test")] {
        let words = words(text);
        let names = cel::built_in_names().filter(|name| !name.starts_with('_'));
        let missing: Vec<_> =
            names.filter(|name| !name.split('.').all(|part| words.contains(&part))).collect();
        assert!(missing.is_empty(), "{missing:?} are not in {what}");
    }
}

#[test]
fn every_key_of_a_rule_file_and_of_the_config_is_documented() {
    let rule = schemars::schema_for!(RuleFile);
    let config = schemars::schema_for!(kubectl_pitfalls::gate::ConfigFile);
    for (schema, path) in [(rule, "docs/writing-rules.md"), (config, "docs/configuration.md")] {
        let (schema, page) = (schema.to_value(), read(path));
        let maps = schema["$defs"].as_object().unwrap().values().chain([&schema]);
        let keys = maps.filter_map(|map| map["properties"].as_object()).flat_map(|keys| keys.keys());
        let missing: Vec<_> = keys.filter(|key| !words(&page).contains(&key.as_str())).collect();
        assert!(missing.is_empty(), "{missing:?} are not in {path}");
    }
}

fn yaml_block(path: &str, start: &str) -> String {
    let text = read(path);
    let block = text.split("```yaml\n").skip(1).find(|block| block.starts_with(start));
    block.unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn the_manuals_rule_passes_test_and_its_config_loads() {
    let project = Project::new(&[
        (".pitfalls.yaml", &yaml_block("docs/configuration.md", "")),
        ("policy/host-port.yaml", &yaml_block("docs/writing-rules.md", "")),
        ("policy/fewer-replicas.yaml", &yaml_block("docs/writing-rules.md", "id: fewer-replicas")),
        ("charts/web/Chart.yaml", ""),
        ("charts/web/prod.yaml", ""),
    ]);
    assert_eq!(project.run(&["test", "policy"]).stdout, "Rules: 2 passed, 0 failed. Examples: 4.\n");
    let run = project.run(&["explain", "host-port"]);
    assert!(run.stdout.contains("stays Pending"), "{}", run.stderr);
}

const OBJECTS: &str = r#"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: {team: a}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"kind": "Old"}'}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priority: 7
      containers: [{name: app, image: app:1.2.3, command: [a], args: [b]}]
      initContainers: [{name: setup, image: "${IMAGE}"}, {name: proxy, image: proxy, restartPolicy: Always}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: scaler, namespace: shop}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
apiVersion: v1
kind: Node
metadata: {name: one, deletionTimestamp: "2026-01-01T00:00:00Z"}
status: {phase: Running, nodeInfo: {containerRuntimeVersion: "containerd://1.7.27"}}
"#;

#[test]
fn every_documented_term_means_what_the_reference_says() {
    let conditions = [
        "newestKnownRelease.atLeast('1.36') && targetVersion == upgradeTo && serverVersions == [kubeVersion, upgradeTo]",
        "ifTarget(kubeVersion) == '' && ifTarget(upgradeTo) == ' (the upgrade target)' && last([1, 2]) == 2",
        "affected(kubeVersion, [{'fixed': '1.33'}, {'from': '1.33', 'fixed': '1.34'}]).map(r, r.fixed) == ['1.34']",
        "nameOf(object) == 'web' && namespaceOf(object) == 'shop' && namespaceOf(nodes[0]) == ''",
        "label(object, 'team') == 'a' && annotation(object, 'team') == '' && lastApplied.kind.orValue('') == 'Old'",
        "isBeingDeleted(nodes[0]) && !isBeingDeleted(object) && includesWhole([object]) && !includesWhole([])",
        "phaseOf(nodes[0]) == 'Running' && phaseOf(object) == ''",
        "containers.map(c, c.name) == ['app', 'setup', 'proxy'] && containersOf(podSpec).map(c, c.name) == containers.map(c, c.name)",
        "longRunningContainers.map(c, c.name) == ['app', 'proxy'] && size(longRunningOf(podSpec)) == 2",
        "sidecar == (container.name == 'proxy') && isSidecar(container) == sidecar && longRunning == (container.name != 'setup')",
        "commandLine(containers[0]) == ['a', 'b'] && autoscalersOf(object).map(h, nameOf(h)) == ['scaler']",
        "runtimeOf(nodes[0]) == 'containerd://1.7.27' && containerdOf(nodes[0]).minor() == 7 && !containerdOf(object).known()",
        "textOrEmpty(podSpec.?priority) == '' && listOrEmpty(podSpec.?priority) == [] && intOrZero(podSpec.?priority) == 7",
        "imageText(containers[1]).startsWith('$') && tagVersion(containers[0]).minor() == 2 && !tagVersion(containers[2]).known()",
        "awaitsSubstitution(containers[1].image) && !awaitsSubstitution(containers[0].image)",
    ];
    let project = Project::new(&[("a.yaml", OBJECTS)]);
    for (number, when) in conditions.iter().enumerate() {
        let rule = serde_json::json!({"id": format!("own-{number}"), "summary": "s", "severity": "info",
            "target": "container", "when": when, "at": "container", "message": "m", "help": "h"});
        project.write(&format!("own/{number}.yaml"), rule.to_string());
    }
    let run =
        project.scan(&["a.yaml", "--rules-dir", "own", "--kube-version", "1.33", "--upgrade-to", "1.34"]);
    for (number, when) in conditions.iter().enumerate() {
        assert_eq!(run.findings(&format!("own-{number}")).len(), 3, "{when}\n{}", run.json()["problems"]);
    }
    let (page, tested) = (read("docs/terms.md"), conditions.join(" "));
    let mut documented = page.lines().filter_map(|row| row.strip_prefix("| `")).map(|row| words(row)[0]);
    assert_eq!(documented.find(|term| !words(&tested).contains(term)), None);
}
