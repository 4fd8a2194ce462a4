//! The cases under testdata/cases, which its README describes.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::source::files::read_text;
use rayon::prelude::*;

use crate::support::{Project, repository};

fn header<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key)).map(str::trim)
}

fn bad_names(text: &str) -> BTreeSet<String> {
    let objects = read_text("case", text.into(), &WorkloadKinds::default()).objects;
    let bad = objects.iter().filter(|object| {
        object.name.starts_with("bad-")
            || object.node().str_at(&["metadata", "annotations", "case"]) == Some("bad")
    });
    bad.map(|object| object.name.clone()).collect()
}

fn fault(name: &str, text: &str) -> Option<String> {
    let rule = name.split('.').next().unwrap();
    let is_header = |line: &&str| header(text, "strip-header").is_some() && line.starts_with('#');
    let project =
        Project::new(&[(name, &text.split_inclusive('\n').skip_while(is_header).collect::<String>())]);
    let flags = header(text, "scan:").unwrap_or_default().split_whitespace();
    let run = project.scan(&[name, "--rule", rule].into_iter().chain(flags).collect::<Vec<_>>());
    if run.code > 1 {
        return Some(format!("{name}: exit {}: {}{}", run.code, run.stdout, run.stderr));
    }
    let reported: BTreeSet<String> = run.reported(rule).into_iter().collect();
    let holds = match header(text, "expect:") {
        Some("some") => !reported.is_empty(),
        Some("none") => reported.is_empty(),
        _ => reported == bad_names(text),
    };
    (!holds).then(|| format!("{name}: reported {reported:?}"))
}

#[test]
fn each_rule_reports_exactly_its_bad_objects() {
    let paths = std::fs::read_dir(repository("testdata/cases")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().unwrap() == "yaml").collect();
    let check = |path: &std::path::PathBuf| {
        fault(path.file_name()?.to_str()?, &std::fs::read_to_string(path).unwrap())
    };
    assert!(cases.len() > 100);
    assert_eq!(cases.par_iter().filter_map(check).collect::<Vec<_>>(), [""; 0]);
}
