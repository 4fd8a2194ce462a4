//! What GitHub, GitLab, JUnit readers and the OpenReports API demand.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

fn mixed(format: &str) -> Run {
    scan(&mixed_project(), &["k8s", "--upgrade-to", "1.35", "-o", format])
}

fn clean(format: &str) -> Run {
    scan(&project(&[("clean.yaml", CLEAN)]), &["clean.yaml", "-o", format])
}

/// `infos` infos, and then one error.
fn many(infos: usize, flags: &[&str]) -> Run {
    let manifests: String =
        (0..infos).map(|number| flagged("ConfigMap", &format!("c{number}"), "info")).collect();
    let project = project(&[("many.yaml", &(manifests + &flagged("ConfigMap", "last", "error")))]);
    scan(&project, &[&["many.yaml"], flags].concat())
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

pub fn documents(yaml: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(yaml).map(|document| Value::deserialize(document).unwrap()).collect()
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let log = mixed("sarif").json();
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
    let run = &log["runs"][0];
    assert!(is_text(&log["$schema"]) && log["version"] == "2.1.0" && is_text(&run["tool"]["driver"]["name"]));
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    let mut levels = Vec::new();
    for result in items(&run["results"]) {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(
            ["shortDescription", "fullDescription", "help"].iter().all(|key| is_text(&rule[key]["text"]))
        );
        assert!(rule["properties"].get("security-severity").is_none());
        assert!(is_text(&result["message"]["text"]));
        assert!(is_text(&result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]));
        assert!(result["locations"][0]["physicalLocation"]["region"]["startLine"].is_u64());
        assert!(result["partialFingerprints"].get("primaryLocationLineHash").is_none());
        levels.push(result["level"].as_str().unwrap());
    }
    levels.sort_unstable();
    assert_eq!(levels, ["error", "error", "note", "warning"]);

    let of =
        |list: &Value, key: &str| items(list).iter().find(|item| item[key] == "demo-delay").unwrap().clone();
    let (result, rule) = (of(&run["results"], "ruleId"), of(&run["tool"]["driver"]["rules"], "id"));
    let region = json!({"startLine": 14, "startColumn": 13, "endLine": 14, "endColumn": 35});
    let place = json!({"artifactLocation": {"uri": "k8s/a%20shop.yaml"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert!(result["message"]["text"].as_str().unwrap().contains("[checks run on this tick](1)"));
    assert_eq!(result["relatedLocations"][0]["id"], 1);
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("(https://example.com/probes)"));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);

    let run = &clean("sarif").json()["runs"][0];
    assert_eq!((&run["results"], &run["invocations"][0]["executionSuccessful"]), (&json!([]), &json!(true)));
}

#[test]
fn sarif_keeps_the_worst_within_the_limit() {
    let mut report = live_report(&(flagged("Node", "a", "info") + &flagged("Node", "b", "error")));
    report.findings.splice(..1, vec![report.findings[0].clone(); 25_000]);
    let run = &serde_json::from_str::<Value>(&written(Format::Sarif, &report)).unwrap()["runs"][0];
    assert_eq!((items(&run["results"]).len(), &run["results"][0]["level"]), (25_000, &json!("error")));
    assert!(run["invocations"][0].to_string().contains("left out"));
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"], json!({"startLine": 1}));
}

#[test]
fn a_live_object_has_a_stand_in_path_only_where_one_is_required() {
    let report = live_report(&deployment("shop", 60));
    for format in [Format::Sarif, Format::Gitlab] {
        assert!(written(format, &report).contains(r#":"cluster/prod/demo/Deployment/shop""#), "{format:?}");
    }
    assert!(written(Format::Github, &report).starts_with("::warning title="));
    let finding = &serde_json::from_str::<Value>(&written(Format::Json, &report)).unwrap()["findings"][0];
    assert_eq!((&finding["location"], &finding["context"]), (&Value::Null, &json!("prod")));
}

#[test]
fn paths_start_at_the_root_of_the_repository() {
    let project = project(&[("k8s/shop.yaml", &deployment("shop", 60)), ("docs/index.md", "")]);
    let mut spellings = vec![project.path("k8s/shop.yaml"), "../k8s/./shop.yaml".into()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../k8s", project.path("docs/link")).unwrap();
        spellings.push("link/shop.yaml".into());
    }
    let expected = [
        ("sarif", r#""uri":"k8s/shop.yaml""#),
        ("github", "file=k8s/shop.yaml,"),
        ("gitlab", r#""path":"k8s/shop.yaml""#),
        ("junit", r#"file="k8s/shop.yaml""#),
    ];
    for spelling in spellings {
        for (format, path) in expected {
            let run = Run::of(
                scan_command(&project).current_dir(project.path("docs")).arg(&spelling).args(["-o", format]),
            );
            assert!(run.stdout.contains(path), "{spelling:?}: {}", run.stdout);
        }
    }
}

#[test]
fn github_annotates_the_worst_first() {
    let out = mixed("github").stdout;
    let titles: Vec<&str> =
        out.lines().map(|line| line.split("title=").nth(1).unwrap().split("::").next().unwrap()).collect();
    assert_eq!((titles[0], &titles[titles.len() - 2..]), ("Not checked", &["demo-delay", "demo-flag"][..]));
    let warning = "::warning file=k8s/a shop.yaml,line=14,endLine=14,col=13,endColumn=35,title=demo-delay::\
        k8s/a shop.yaml:14:13: [demo-delay] the first check may come at 60s (Deployment demo/shop, container app)\
        %0Ahelp: lower periodSeconds%0Anote: https://example.com/probes";
    assert!(out.lines().any(|line| line == warning), "{out}");
    assert_eq!(clean("github").stdout, "");
}

#[test]
fn github_keeps_the_advice_of_a_long_message() {
    let manifest = flagged("ConfigMap", "a", "error") + &format!("    says: {}\n", "x".repeat(5000));
    let out = scan(&project(&[("a.yaml", &manifest)]), &["a.yaml", "-o", "github"]).stdout;
    assert!(out.chars().count() < 4096 && out.ends_with("help: remove the flag\n"), "{out}");
}

#[test]
fn gitlab_entries_are_whole_and_unique() {
    let report = mixed("gitlab").json();
    let mut fingerprints = HashSet::new();
    for issue in items(&report) {
        assert!(fingerprints.insert(issue["fingerprint"].as_str().unwrap()));
        assert!(issue["description"].is_string() && issue["check_name"].is_string());
        assert!(["info", "major", "critical", "blocker"].contains(&issue["severity"].as_str().unwrap()));
        assert!(!issue["location"]["path"].as_str().unwrap().starts_with("./"));
        assert!(issue["location"]["lines"]["begin"].as_u64().unwrap() >= 1);
    }
    assert_eq!(fingerprints.len(), 7);
    assert_eq!(clean("gitlab").stdout, "[]\n");
}

/// The names of the cases, and the elements in them.
fn junit_cases(xml: &str) -> (Vec<String>, Vec<String>) {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let outcome =
        |case: roxmltree::Node<'_, '_>| case.first_element_child().unwrap().tag_name().name().to_owned();
    cases.map(|case| (case.attribute("name").unwrap().to_owned(), outcome(case))).unzip()
}

#[test]
fn junit_fails_the_cases_that_fail_the_scan() {
    let count =
        |run: Run, element: &str| junit_cases(&run.stdout).1.iter().filter(|name| *name == element).count();
    assert_eq!(["failure", "error", "skipped"].map(|element| count(mixed("junit"), element)), [3, 2, 1]);
    for (level, failures) in [("info", 3), ("error", 1), ("never", 1)] {
        assert_eq!(count(many(2, &["-o", "junit", "--fail-on", level]), "failure"), failures, "{level}");
    }
    assert_eq!(junit_cases(&clean("junit").stdout).1, ["system-out"]);
}

#[test]
fn junit_names_are_unique() {
    let project = project(&[("twice.yaml", &deployment("shop", 60).repeat(2))]);
    let (names, _) = junit_cases(&scan(&project, &["twice.yaml", "-o", "junit"]).stdout);
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), 3, "{names:?}");
}

#[test]
fn markdown_has_a_table_for_each_rule() {
    let project =
        project(&[("a.yaml", &(deployment("shop", 60) + &flagged("ConfigMap", "settings", "info")))]);
    insta::assert_snapshot!(scan(&project, &["a.yaml", "-o", "markdown"]).stdout);
    assert!(clean("markdown").stdout.contains("No pitfalls found."));
}

#[test]
fn markdown_fits_in_a_comment_and_says_what_it_left_out() {
    let page = many(1500, &["-o", "markdown"]).stdout;
    let shown = page.matches("| many.yaml").count();
    assert!(page.len() < 65_536 && page.contains("ConfigMap last") && page.contains("</details>"));
    assert!(page.contains(&format!("{} more rows", 1501 - shown)));
    assert_eq!(many(1500, &["-o", "markdown", "--all"]).stdout.matches("| many.yaml").count(), 1501);
}

#[test]
fn unfolded_markdown_fits_in_a_job_summary() {
    let page = many(25_000, &["-o", "markdown", "--all"]).stdout;
    assert!(page.len() < 1024 * 1024 && page.contains("did not fit in a job summary"), "{}", page.len());
}

#[test]
fn openreports_keeps_to_the_fields_of_its_crd() {
    let reports = documents(&mixed("openreports").stdout);
    let has_only = |value: &Value, keys: &[&str]| {
        value.as_object().unwrap().keys().all(|key| keys.contains(&key.as_str()))
    };
    for report in &reports {
        assert!(has_only(report, &["apiVersion", "kind", "metadata", "source", "summary", "results"]));
        for result in items(&report["results"]) {
            let keys = [
                "policy",
                "rule",
                "category",
                "message",
                "result",
                "severity",
                "scored",
                "resources",
                "properties",
            ];
            assert!(has_only(result, &keys) && result["policy"].is_string(), "{result}");
            assert!(result["properties"].as_object().is_none_or(|all| all.values().all(Value::is_string)));
        }
    }
    let outline =
        |report: &Value| json!([report["kind"], report["metadata"]["namespace"], report["summary"]]);
    assert_eq!(outline(&reports[0])[2]["error"], 2);
    assert_eq!(
        outline(&reports[1]),
        json!(["Report", "demo", {"pass": 0, "fail": 2, "warn": 0, "error": 0, "skip": 0}])
    );

    let reports = documents(&clean("openreports").stdout);
    assert_eq!(
        (reports.len(), &reports[0]["kind"], &reports[0]["results"]),
        (1, &json!("ClusterReport"), &json!([]))
    );
}

#[test]
fn openreports_are_small_enough_to_apply() {
    let reports = documents(&many(1500, &["-o", "openreports"]).stdout);
    let names: HashSet<&Value> = reports.iter().map(|report| &report["metadata"]["name"]).collect();
    assert!(
        names.len() == reports.len() && reports.iter().all(|report| report.to_string().len() < 256 * 1024)
    );
    assert_eq!(reports.iter().map(|report| items(&report["results"]).len()).sum::<usize>(), 1501);
}
