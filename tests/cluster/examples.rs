//! The rules' own examples, sent to a real API server.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::{Input, Version, WorkloadKinds};
use kubectl_pitfalls::rule::cel::Variable;
use kubectl_pitfalls::rule::{Example, Rule, RuleSet, ServerVerdict, Target};
use kubectl_pitfalls::source::files::read_text;
use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::objects::manifest;
use crate::support::{Project, Run, repository};

struct Case<'a> {
    /// `RULE-N`, for the rule's Nth example.
    name: String,
    example: &'a Example,
    input: Input,
}

/// The examples that this server can take: it serves their kinds, and they name its release or none.
fn cases<'a>(rules: &'a RuleSet, server: &ControlPlane) -> Vec<Case<'a>> {
    let release = Version::parse(&server.version()).map(Version::release);
    let table = server.kubectl(&["api-resources", "--no-headers", "--verbs=create"]);
    let is_served = |api_version: &str, kind: &str| {
        table
            .lines()
            .any(|row| row.ends_with(&format!(" {kind}")) && row.contains(&format!(" {api_version} ")))
    };
    let workloads = WorkloadKinds::default();
    let numbered = |rule: &'a Rule| {
        rule.examples().iter().zip(1..).map(|(example, n)| (format!("{}-{n}", rule.id), example))
    };
    // kubectl parses the YAML, and an older kubectl does so differently, so rules about the text need a new one.
    let client: Value =
        serde_json::from_str(&server.kubectl(&["version", "--client", "-o", "json"])).unwrap();
    let client =
        client["clientVersion"]["gitVersion"].as_str().and_then(Version::parse).map(Version::release);
    let comparable =
        rules.rules().iter().filter(|rule| rule.program.target != Target::Source || client >= release);
    let examples = comparable.flat_map(|rule| numbered(rule));
    examples
        .filter(|(_, example)| example.server != ServerVerdict::Skip)
        .filter(|(_, example)| {
            example
                .kube_version
                .as_deref()
                .is_none_or(|own| Version::parse(own).map(Version::release) == release)
        })
        .map(|(name, example)| Case {
            input: read_text(&name, example.to_manifest(), &workloads),
            name,
            example,
        })
        .filter(|case| {
            case.input
                .objects
                .iter()
                .all(|object| object.holder.is_some() || is_served(&object.api_version, &object.kind))
        })
        .collect()
}

fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

#[test]
fn the_server_accepts_or_rejects_each_example_as_it_says() {
    let Some(server) = ControlPlane::shared() else { return };
    let (rules, project) = (RuleSet::load(&[]).unwrap(), Project::new(&[]));
    let cases = cases(&rules, server);
    let objects = cases.iter().flat_map(|case| &case.input.objects);
    let namespaces = BTreeSet::from_iter(objects.filter_map(|object| object.namespace.as_deref()));
    server.apply(&manifest(&Vec::from_iter(namespaces.into_iter().map(namespace))));

    let file = |case: &Case<'_>| {
        project.write(&case.name, case.example.to_manifest());
        format!("--filename={}", project.path(&case.name).display())
    };
    let dry_run =
        |files: &[String]| Run::of(server.kubectl_command().args(["apply", "--dry-run=server"]).args(files));
    let (bad, good): (Vec<_>, Vec<_>) =
        cases.iter().partition(|case| case.example.server == ServerVerdict::Rejects);
    assert!(good.len() > 200 && bad.len() > 10, "{} and {} examples", good.len(), bad.len());

    // One kubectl for each example would take minutes. Given many files, it goes on after an error and names the file.
    let dry_run_all = |cases: &[&Case<'_>]| dry_run(&Vec::from_iter(cases.iter().map(|case| file(case))));
    let is_named = |case: &Case<'_>, run: &Run| {
        let path = project.path(&case.name).display().to_string();
        run.stderr.contains(&format!("{path}\"")) || run.stderr.contains(&format!("{path}:"))
    };
    let run = dry_run_all(&bad);
    let accepted = bad.iter().filter(|case| !is_named(case, &run) && dry_run_all(&[case]).code == 0);
    let mut wrong: Vec<_> = accepted.map(|case| format!("{} is accepted", case.name)).collect();

    // A dry run does not store the labels of an example's Namespace, which admission may ask for.
    let labelled_namespaces = |case: &Case<'_>| {
        let objects = case.input.objects.iter().filter(|object| object.kind == "Namespace");
        let labelled = objects.filter(|object| object.node().at(&["metadata", "labels"]).is_some());
        Vec::from_iter(labelled.map(|object| object.node().to_json()))
    };
    let (together, apart): (Vec<_>, Vec<_>) =
        good.iter().partition(|case| labelled_namespaces(case).is_empty());
    let mut runs = vec![dry_run_all(&together)];
    for case in apart {
        server.apply(&manifest(&labelled_namespaces(case)));
        runs.push(dry_run_all(&[case]));
    }
    wrong.extend(runs.into_iter().filter(|run| run.code != 0).map(|run| run.stderr));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Rule, severity and object of each finding on an object in a namespace of the test's.
fn findings(run: &Run, is_compared: impl Fn(&str) -> bool) -> BTreeSet<String> {
    assert_eq!(run.problems(), "");
    let json = run.json();
    let compared = json["findings"].as_array().unwrap().iter().filter(|finding| {
        let namespace = finding["object"]["namespace"].as_str();
        namespace.is_some_and(|namespace| namespace != "default")
            && is_compared(finding["rule"].as_str().unwrap())
    });
    compared
        .map(|finding| format!("{} {} {}", finding["rule"], finding["severity"], finding["object"]))
        .collect()
}

fn scan_both(server: &ControlPlane, manifest: &str) -> (Run, Run) {
    server.apply(manifest);
    let project = Project::new(&[("all.yaml", manifest)]);
    (project.scan(&["all.yaml", "--complete", "--kube-version", &server.version()]), server.scan(&["-A"]))
}

#[test]
fn files_and_the_cluster_give_the_same_findings() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let shop = std::fs::read_to_string(repository("testdata/shop.yaml")).unwrap();
    server.apply(&namespace("demo").to_string());
    let (files, live) = scan_both(&server, &shop);
    assert_eq!(findings(&live, |_| true), findings(&files, |_| true));
    for field in ["message", "help"] {
        let (live, files) = (live.lines("findings", field), files.lines("findings", field));
        assert_eq!(BTreeSet::from_iter(live.lines()), BTreeSet::from_iter(files.lines()));
    }
    assert!(findings(&live, |_| true).len() >= 6);

    // Every example that can be stored in a namespace of its own. A live scan reads no Secret.
    let rules = RuleSet::load(&[]).unwrap();
    let mut objects = Vec::new();
    for case in cases(&rules, &server).iter().filter(|case| case.example.server == ServerVerdict::Accepts) {
        let own = || case.input.objects.iter().filter(|object| object.holder.is_none());
        let names = BTreeSet::from_iter(own().map(|object| (&object.kind, &object.name)));
        let is_movable = names.len() == own().count()
            && own().all(|object| {
                let is_dump = object.uid().is_some() || object.node().get("status").is_some();
                !object.is_cluster_scoped() && object.namespace.is_none() && !is_dump && !object.is_secret()
            });
        // A stored value is no placeholder.
        if is_movable && !case.example.to_manifest().contains("${") {
            objects.push(namespace(&case.name));
            objects.extend(own().map(|object| {
                let mut moved = object.node().to_json();
                (moved["apiVersion"], moved["kind"]) = (json!(object.api_version), json!(object.kind));
                moved["metadata"]["namespace"] = json!(case.name);
                moved
            }));
        }
    }
    let (files, live) = scan_both(&server, &format!("{shop}{}", manifest(&objects)));
    let is_compared = |id: &str| {
        let program = &rules.get(id).unwrap().program;
        program.target != Target::Source
            && ![Variable::Stored, Variable::Live].iter().any(|&v| program.firing.variable(v))
    };
    let (files, live) = (findings(&files, is_compared), findings(&live, is_compared));
    let fired = BTreeSet::from_iter(files.iter().filter_map(|finding| finding.split(' ').next()));
    assert!(fired.len() >= 40, "too few rules to compare: {fired:?}");
    let only = |a: &BTreeSet<String>, b| Vec::from_iter(a.difference(b).cloned()).join("\n");
    assert!(files == live, "only in files:\n{}\nonly live:\n{}", only(&files, &live), only(&live, &files));
}
