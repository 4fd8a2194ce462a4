//! The names that users' rules may call, and the pages that describe them.

use std::fmt::Write;

use kubectl_pitfalls::rule::{RuleFile, RuleSet, cel};

use crate::support::{Project, assert_fresh, read, repository};

/// Users' rules rely on each of these. A new shared term or table starts with `_`, and so stays out of the snapshot.
#[test]
fn the_public_terms_and_tables_keep_their_names() {
    let rules = RuleSet::load(&[]).unwrap();
    let terms = rules.library().terms.iter().map(|(name, term)| format!("{name}/{}", term.parameters));
    let tables = rules
        .library()
        .tables
        .iter()
        .map(|(name, table)| format!("{name}.tsv: {}", table.columns().collect::<Vec<_>>().join(" ")));
    let mut public: Vec<String> = terms.chain(tables).filter(|name| !name.starts_with('_')).collect();
    public.sort();
    insta::assert_snapshot!(public.join("\n"));
}

#[test]
fn no_built_in_term_hides_a_variable_or_a_function() {
    let rules = RuleSet::load(&[]).unwrap();
    assert_eq!(cel::built_in_names().find(|name| rules.library().terms.contains_key(*name)), None);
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
    let tested: String =
        rules.chain(["tests/cli/expressions.rs", "testdata/true-expressions.txt"].map(read)).collect();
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

fn first_yaml_block(path: &str) -> String {
    read(path).split("```yaml\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn the_manuals_rule_passes_test_and_its_config_loads() {
    let project = Project::new(&[
        (".pitfalls.yaml", &first_yaml_block("docs/configuration.md")),
        ("policy/host-port.yaml", &first_yaml_block("docs/writing-rules.md")),
        ("charts/web/Chart.yaml", ""),
        ("charts/web/prod.yaml", ""),
    ]);
    assert_eq!(project.run(&["test", "policy"]).stdout, "Rules: 1 passed, 0 failed. Examples: 2.\n");
    let run = project.run(&["explain", "host-port"]);
    assert!(run.stdout.contains("stays Pending"), "{}", run.stderr);
}
