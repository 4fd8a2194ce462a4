//! Generated layouts, read back by another YAML parser than the product's.
//!
//! `FIX_CASES=4000 cargo test --test cli fix::property` tries more cases.

use serde_json::Value;

use super::{fix, text};
use crate::support::layouts;

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once("# note ")?.1)).collect()
}

#[test]
fn only_the_intended_data_changes_and_every_comment_stays() {
    let count = std::env::var("FIX_CASES").map_or(300, |count| count.parse().unwrap());
    let (project, args, cases) = layouts::project(0..count);
    let run = fix(&project, &args.iter().map(String::as_str).collect::<Vec<_>>());
    let refusals = run.stdout.split_once("not fixed").unwrap_or_default().1;
    for case in cases {
        let fixed = text(&project, &case.name);
        let context = format!("{}\n{}\nbecame\n{fixed}\n{refusals}", case.name, case.text);
        let read = match case.text.starts_with('{') {
            true => serde_json::from_str::<Value>(&fixed).map_err(|error| error.to_string()),
            false => serde_yaml::from_str(&fixed).map_err(|error| error.to_string()),
        };
        assert!(read == Ok(case.fixed), "{context}");
        assert!(comments(&fixed) == comments(&case.text), "{context}");
        let crlf = if case.text.contains('\r') { fixed.matches('\n').count() } else { 0 };
        assert!(fixed.matches("\r\n").count() == crlf && fixed.matches('\r').count() == crlf, "{context}");
        assert!(fixed.ends_with('\n') == case.text.ends_with('\n'), "{context}");
    }
    let summary = project.scan(&["k8s"]).json()["summary"].clone();
    assert!(summary["objects"] == count && summary["errors"] == 0 && summary["warnings"] == 0, "{summary}");
}
