//! The README and the docs say what is so, and the names of every release still work.

use std::collections::BTreeSet;
use std::path::PathBuf;

use regex::Regex;
use serde_json::Value;

use crate::support::{Project, read, repository};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(repository)).collect()
}

/// `scan --all`, and so on.
fn flags() -> BTreeSet<String> {
    let (project, flag) = (Project::new(&[]), Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap());
    let of_command = |command| {
        let help = project.run(&[command, "--help"]).stdout;
        flag.captures_iter(&help).map(|found| format!("{command} {}", &found[1])).collect::<Vec<_>>()
    };
    ["scan", "preflight", "fix", "explain", "rules", "test", "policy", "completion"]
        .into_iter()
        .flat_map(of_command)
        .collect()
}

/// `scan.findings[].rule`, and so on.
fn json_fields() -> BTreeSet<String> {
    fn add(value: &Value, path: &str, found: &mut BTreeSet<String>) {
        found.insert(path.to_owned());
        match value {
            Value::Object(map) => {
                map.iter().for_each(|(key, inner)| add(inner, &format!("{path}.{key}"), found))
            }
            Value::Array(items) => items.iter().for_each(|item| add(item, &format!("{path}[]"), found)),
            _ => {}
        }
    }
    let project = Project::new(&[
        ("shop.yaml", &read("testdata/shop.yaml")),
        ("broken.yaml", "apiVersion: v1\nkind: Pod\nspec: [\n"),
        ("release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"),
    ]);
    let mut found = BTreeSet::new();
    add(&project.scan(&["."]).json(), "scan", &mut found);
    add(&project.run(&["rules", "-o", "json"]).json(), "rules", &mut found);
    found
}

fn rule_ids() -> BTreeSet<String> {
    let rules = Project::new(&[]).run(&["rules", "-o", "json"]).json();
    rules.as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_released_flag_rule_id_and_json_field_is_still_there() {
    for (list, today) in [("flags", flags()), ("rule-ids", rule_ids()), ("json-fields", json_fields())] {
        let released = read(&format!("testdata/released/{list}.txt"));
        let gone: Vec<_> = released.lines().filter(|name| !today.contains(*name)).collect();
        assert!(gone.is_empty() && released.lines().count() > 50, "{list}: {gone:?}");
    }
}

#[test]
fn every_command_in_the_manual_has_the_flags_that_it_shows() {
    let known = flags();
    let command =
        Regex::new(r"kubectl[ -]pitfalls (scan|preflight|fix|explain|rules|test|policy)\b([^|`#\n]*)")
            .unwrap();
    let mut shown = BTreeSet::new();
    for page in pages() {
        for found in command.captures_iter(&std::fs::read_to_string(page).unwrap()) {
            let flags = found[2].split([' ', '=']).filter(|word| word.starts_with("--"));
            shown.extend(flags.map(|flag| format!("{} {flag}", &found[1])));
        }
    }
    assert!(shown.len() > 15 && shown.is_subset(&known), "{:?}", shown.difference(&known));
}

#[test]
fn the_manual_shows_every_flag_of_scan_and_every_json_field() {
    let manual: String = pages().iter().map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let flags = flags();
    let flags = flags.iter().filter_map(|flag| flag.strip_prefix("scan ")).filter(|flag| *flag != "--help");
    assert_eq!(flags.filter(|flag| !manual.contains(flag)).collect::<Vec<_>>(), [""; 0]);
    let (page, fields) = (read("docs/output.md"), json_fields());
    let keys = fields.iter().filter_map(|path| Some(path.rsplit_once('.')?.1.trim_end_matches("[]")));
    assert_eq!(keys.filter(|key| !page.contains(&format!("`{key}`"))).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_readme_does_not_overstate_the_number_of_rules() {
    let readme = read("README.md");
    let stated = Regex::new(r"over (\d+) such rules").unwrap().captures(&readme).unwrap()[1].parse::<usize>();
    assert!(rule_ids().len() > stated.unwrap());
}

#[test]
fn the_readme_shows_the_real_output() {
    let run = Project::new(&[("testdata/shop.yaml", &read("testdata/shop.yaml"))])
        .run(&["scan", "testdata/shop.yaml"]);
    let readme = read("README.md");
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let (start, end) = shown.split_once("…\n").unwrap();
    assert!(start.lines().count() > 10 && run.stdout.starts_with(start), "{}", run.stdout);
    assert!(run.stdout.ends_with(end), "{}", run.stdout);
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = found.get(2).is_none_or(|wanted| {
                let text = std::fs::read_to_string(&target).unwrap_or_default();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            });
            assert!(target.exists() && has_heading, "{}: {}", page.display(), &found[0]);
        }
    }
}
