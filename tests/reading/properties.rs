//! Seeded, so that a failure repeats.

use std::sync::Arc;

use kubectl_pitfalls::document::{self, Flags, Node, Text};
use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::rule::RuleSet;
use kubectl_pitfalls::scan::{self, Settings};
use kubectl_pitfalls::source::files;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use crate::invariants;
use crate::spelling::Speller;

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let passes = |value| {
        test(value);
        Ok(())
    };
    runner.run(&strategy, passes).unwrap();
}

fn spelled(values: impl Strategy<Value = Value>) -> impl Strategy<Value = (Value, Vec<u8>)> {
    values.prop_perturb(|value, rng| {
        let file = Speller::new(rng).file(&value);
        (value, file)
    })
}

fn maps() -> impl Strategy<Value = Value> {
    let tricky =
        prop::sample::select(vec!["", "no", "1.10", "~", "<<", "a: b", "- x", "a #b", "it's \"so\"", "a\\b"]);
    let text = prop_oneof![
        tricky.prop_map(String::from),
        "[a-zé日]{6,9}",
        "[a-z]{2}( [a-z]{2}){1,2}",
        "[a-z]{2}\n{1,2}[a-z]\n?"
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..20u32).prop_map(Value::from),
        text.clone().prop_map(Value::from)
    ];
    let map_of = move |inner| prop::collection::vec((text.clone(), inner), 1..4).prop_map(Value::from_iter);
    let nested = map_of.clone();
    map_of(
        leaf.prop_recursive(3, 16, 3, move |inner| {
            prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), nested(inner)]
        })
        .boxed(),
    )
}

#[test]
fn any_spelling_gives_the_same_value_and_each_span_holds_its_field() {
    let workloads = WorkloadKinds::default();
    check(500, spelled(maps()), |(value, file)| {
        invariants::check(&file, &workloads);
        let text = Text::decode(&file);
        let content = text.content.clone();
        let tree = document::parse_leniently(text).into_iter().find(|tree| !tree.root().is_scalar());
        let tree = tree.unwrap_or_else(|| panic!("unread:\n{content}"));
        assert_eq!(tree.root().to_json(), value, "{content}");
        tree.root().written_descendants().for_each(|node| assert_span_reads_back(node, &content));
    });
}

/// Cut out and read alone, the text of a key or value means the same.
fn assert_span_reads_back(node: Node<'_>, content: &str) {
    let alone = |text: &str, column: usize| {
        let trees =
            document::parse_leniently(Text::decode(format!("k:\n {:column$}{text}\n", "").as_bytes()));
        trees[0].root().to_json()["k"].take()
    };
    if let Some(key) = node.key_span() {
        assert_eq!(alone(&content[key.range()], 0), node.key(), "{content}");
    }
    if !node.written_descendants().any(|inner| inner.flags().has(Flags::ALIASED)) {
        let column = if node.is_scalar() {
            0
        } else {
            node.tree().text().unwrap().position(node.span().start).column - 1
        };
        let written = content[node.span().range()].replace('\n', "\n ");
        assert_eq!(alone(&written, column), node.to_json(), "{node:?} in\n{content}");
    }
}

#[test]
fn any_spelling_of_an_object_gives_the_same_findings() {
    let probe = json!({"httpGet": {"port": 8080}, "initialDelaySeconds": 5, "periodSeconds": 60});
    let labels = json!({"app": "storefront", "version": "1.10"});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "shop", "labels": labels},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": {
            "hostNetwork": true, "enableServiceLinks": true, "nodeSelector": null,
            "containers": [{"name": "app", "image": "app:1", "readinessProbe": probe, "livenessProbe": probe}],
            "volumes": [{"name": "source", "gitRepo": {"repository": "r"}}],
        }}},
    });
    let (rules, workloads) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let findings = |file: Vec<u8>| {
        let report = scan::run(&rules, &files::read_text("input", file, &workloads), &Settings::default());
        assert!(report.problems.is_empty());
        let mut found: Vec<_> = report
            .findings
            .iter()
            .map(|finding| (finding.fingerprint.clone(), finding.message.clone()))
            .collect();
        found.sort();
        found
    };
    let expected = findings(deployment.to_string().into());
    assert!(expected.len() >= 4);
    check(60, spelled(Just(deployment)), |(_, file)| assert_eq!(findings(file), expected));
}

#[test]
fn damaged_files_keep_the_invariants() {
    let workloads = WorkloadKinds::default();
    let edits = prop::collection::vec(
        (any::<prop::sample::Index>(), prop::sample::select(&b" \n:-#'\"[]{},|>&*!?\\\t"[..])),
        1..4,
    );
    check(1000, (spelled(maps()), edits), |((_, mut file), edits)| {
        for (index, byte) in edits {
            let at = index.index(file.len());
            file[at] = byte;
        }
        invariants::check(&file, &workloads);
    });
}

#[test]
fn the_quick_parser_takes_ordinary_manifests() {
    let manifest =
        "# c\na:\n  b: [x, 'y']\n  c:\n  - d: |\n      e\n    f: g\n      h\n  - \"i\\n\"\n---\nj: {}\n";
    for text in [manifest.to_owned(), manifest.replace('\n', "\r\n")] {
        assert_eq!(document::compare_parsers(&Arc::new(Text::decode(text.as_bytes()))), Ok(2));
    }
}

#[test]
fn both_parsers_agree_on_anchors_aliases_and_directives() {
    use prop::sample::select;
    let start = select(vec!["a:", "b:", "c:", "<<:", "-", "- d:", "", ":e:"]);
    let words = "&x|&x|&y|*x|*x|*y|1|text|'q'|[f]|{g: 1}|>|:h|&|*x:|&x*y|# c|# Pitfalls: ignore i|||";
    let word = select(Vec::from_iter(words.split('|')));
    let line = (select(vec![0, 0, 0, 2, 2, 4]), start, word.clone(), word);
    let taken = std::cell::Cell::new(0);
    check(20_000, prop::collection::vec(line, 1..5), |lines| {
        let line = |(column, start, first, second)| format!("{:column$}{start} {first} {second}\n", "");
        let text: String = lines.into_iter().map(line).collect();
        let text = Arc::new(Text::new(format!("k: &y\n  l: 1\nm: &x 2\nn:\n{text}")));
        taken.set(
            taken.get() + document::compare_parsers(&text).unwrap_or_else(|_| panic!("{}", text.content)),
        );
    });
    assert!(taken.get() > 500, "{taken:?}");
    let usual =
        "name: &app shop\nprobe: &probe\n  port: 80\nsame: *probe\nmore:\n  <<: *probe\n  hosts:\n  - *app\n";
    assert_eq!(document::compare_parsers(&Arc::new(Text::new(usual.into()))), Ok(1));
}

#[test]
fn real_files_keep_the_invariants() {
    let corpus = std::env::var_os("PITFALLS_CORPUS")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata").into());
    let files = ignore::Walk::new(corpus).flatten().filter_map(|entry| std::fs::read(entry.path()).ok());
    let workloads = WorkloadKinds::default();
    assert!(files.map(|file| invariants::check(&file, &workloads)).count() > 0);
}

#[test]
fn both_parsers_agree_on_block_scalars_with_a_stated_indentation() {
    use prop::sample::select;
    let line = (0..7usize, select(vec!["", "", "text", "# no comment", "b: 1", "\tx"]));
    let header = (
        select(vec!["k: ", "k:\n- ", "k:\n  - j: ", "k:\n  "]),
        select(vec!["|1", "|2", "|2-", ">2", ">3-"]),
    );
    check(
        3000,
        (header, prop::collection::vec(line, 0..5), select(vec!["", "\n"])),
        |(header, lines, end)| {
            let lines: String =
                lines.iter().map(|(column, text)| format!("\n{:column$}{text}", "")).collect();
            let text = format!("{}{}{lines}{end}", header.0, header.1);
            assert!(document::compare_parsers(&Arc::new(Text::new(text.clone()))).is_ok(), "{text:?}");
        },
    );
    let as_in_crds = Text::new("description: |2-\n\n    Indented.\n  Flush.\nnext: 1\n".into());
    assert_eq!(document::compare_parsers(&Arc::new(as_in_crds)), Ok(1));
}
