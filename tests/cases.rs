//! One test for each file of testdata/cases and testdata/reading: `cargo test --test cases gitrepo-volume`.

#![allow(clippy::unwrap_used)]

mod support;

use std::collections::BTreeSet;

use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::source::files::read_text;
use libtest_mimic::{Arguments, Trial};
use support::{Project, read, repository};

fn main() {
    let trial = |folder: &str, file: &str, check: Box<dyn FnOnce() + Send>| {
        Trial::test(format!("{folder}/{file}"), || {
            check();
            Ok(())
        })
    };
    let mut trials = Vec::new();
    for entry in std::fs::read_dir(repository("testdata/cases")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if file.ends_with(".yaml") {
            trials.push(trial("cases", &file.clone(), Box::new(move || check_rule_case(&file))));
        }
    }
    assert!(trials.len() > 100);
    trials.sort_by(|a, b| a.name().cmp(b.name()));

    let table = read("testdata/reading/expected.tsv");
    assert!(table.lines().count() > 50);
    for row in table.lines().skip(1).map(str::to_owned) {
        let file = row.split('\t').next().unwrap().to_owned();
        trials.push(trial("reading", &file, Box::new(move || check_reading_case(&row))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The rule must report exactly the bad objects; see testdata/cases/README.md.
fn check_rule_case(file: &str) {
    let text = std::fs::read_to_string(repository("testdata/cases").join(file)).unwrap();
    let header =
        |key| text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key)).map(str::trim);
    let rule = file.split('.').next().unwrap();
    let is_stripped = |line: &&str| header("strip-header").is_some() && line.starts_with('#');
    let project =
        Project::new(&[(file, &text.split_inclusive('\n').skip_while(is_stripped).collect::<String>())]);
    let flags = header("scan:").unwrap_or_default().split_whitespace();
    let run = project.scan(&[file, "--rule", rule].into_iter().chain(flags).collect::<Vec<_>>());
    assert!(run.code <= 1, "exit {}: {}{}", run.code, run.stdout, run.stderr);

    let reported: BTreeSet<String> = run.reported(rule).into_iter().collect();
    match header("expect:") {
        Some("some") => assert!(!reported.is_empty()),
        Some("none") => assert_eq!(reported, BTreeSet::new()),
        _ => assert_eq!(reported, bad_names(&text)),
    }
}

fn bad_names(text: &str) -> BTreeSet<String> {
    let objects = read_text("case", text, &WorkloadKinds::default()).objects;
    let bad = objects.iter().filter(|object| {
        object.name.starts_with("bad-")
            || object.node().str_at(&["metadata", "annotations", "case"]) == Some("bad")
    });
    bad.map(|object| object.name.clone()).collect()
}

/// testdata/reading holds exact bytes, and a row of expected.tsv says what kubectl makes of a file.
fn check_reading_case(row: &str) {
    let [file, rule, objects, outcome] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
    let project = Project::new(&[]);
    project.write(file, std::fs::read(repository("testdata/reading").join(file)).unwrap());
    // kubectl accepts a file with no object in it.
    let run = project.scan(&[file, "--rule", rule, "--allow-skipped"]);
    let expected: Vec<_> = objects.split(',').filter(|name| *name != "-").collect();
    assert_eq!(run.reported(rule), expected);
    assert_eq!(run.code == 2, outcome == "refused", "{}", run.stdout);
    for problem in run.json()["problems"].as_array().unwrap() {
        assert!(problem["location"]["file"] == file && problem["location"]["line"].is_u64(), "{problem}");
    }
}
