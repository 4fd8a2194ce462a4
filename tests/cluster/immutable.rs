//! The table of immutable fields, against a real API server.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::objects::manifest;
use crate::support::{Project, read};

const RULE: &str = "immutable-field-changed";

/// The bases, and for each change its kind, its row of the table, and merge patches for the old and the new object.
#[derive(Deserialize)]
struct Cases {
    bases: serde_json::Map<String, Value>,
    changes: Vec<(String, String, Value, Value)>,
}

fn merge(object: &mut Value, patch: &Value) {
    match patch.as_object().filter(|_| object.is_object()) {
        Some(entries) => entries.iter().for_each(|(key, value)| match value {
            Value::Null => drop(object.as_object_mut().unwrap().shift_remove(key)),
            value => merge(&mut object[key], value),
        }),
        None => *object = patch.clone(),
    }
}

#[test]
fn the_server_refuses_each_row_and_accepts_each_look_alike() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let cases: Cases = serde_yaml::from_str(&read("testdata/cluster/immutable-fields.yaml")).unwrap();
    let (table, version) = (read("rules/data/_immutable-fields.tsv"), server.version());
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let name_of = |row: &Vec<&str>| format!("{} {} {}", row[1], row[2], row[3]);
    let tried = BTreeSet::from_iter(
        cases.changes.iter().filter(|it| it.1 != "-").map(|it| format!("{} {}", it.0, it.1)),
    );
    assert_eq!(tried, rows.iter().map(name_of).collect());

    let (mut old, mut new, mut expected) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (number, (kind, row, before, after)) in cases.changes.iter().enumerate() {
        let mut object: Value =
            serde_json::from_str(&cases.bases[kind].to_string().replace("{n}", &number.to_string())).unwrap();
        let name = object["metadata"]["name"].as_str().map_or(format!("case-{number}"), str::to_owned);
        merge(&mut object, &json!({"kind": kind, "metadata": {"name": name}}));
        for (objects, patch) in [(&mut old, before), (&mut new, after)] {
            merge(&mut object, patch);
            objects.push(object.clone());
        }
        let row = rows.iter().find(|it| name_of(it) == format!("{kind} {row}"));
        let holds =
            |until| Version::parse(until).is_none_or(|until| Version::parse(&version).unwrap() <= until);
        expected.extend(row.is_some_and(|row| holds(row[6])).then_some(name));
    }
    server.apply(&manifest(&old));
    server.kubectl(&["wait", "--for=condition=Established", "crd", "--all"]);
    // Only a bound claim may change its size, and only in a class that allows it.
    let bound = r#"{"status": {"phase": "Bound", "capacity": {"storage": "2Gi"}}}"#;
    let claims = server.kubectl(&["get", "pvc", "-o", "name"]);
    server.kubectl(
        &[&["patch", "--subresource=status", "-p", bound], &Vec::from_iter(claims.lines())[..]].concat(),
    );

    let project = Project::new(&[("a.yaml", &manifest(&old)), ("config", &server.config().to_string())]);
    project.commit().write("a.yaml", manifest(&new));
    let reported = |flags: &[&str]| {
        BTreeSet::from_iter(project.scan(&[&["a.yaml", "--rule", RULE], flags].concat()).reported(RULE))
    };
    let mut live = reported(&["--live", "--kubeconfig", "config"]);
    let mut since = reported(&["--since", "HEAD", "--kube-version", &version]);
    // A Secret is never read from a cluster, and a manifest cannot show that a load balancer has no class.
    for ((kind, row, ..), object) in cases.changes.iter().zip(&new).filter(|(case, _)| case.1 != "-") {
        let name = object["metadata"]["name"].as_str().unwrap().to_owned();
        assert!(kind != "Secret" || live.insert(name.clone()));
        assert!(row != "spec.loadBalancerClass differs" || since.insert(name));
    }

    let accepted = server.try_kubectl(&["apply", "-o", "name", "-f", "-"], &manifest(&new)).stdout;
    let accepted = BTreeSet::from_iter(accepted.lines().filter_map(|line| Some(line.split_once('/')?.1)));
    let names = new.iter().map(|object| object["metadata"]["name"].as_str().unwrap());
    let refused = BTreeSet::from_iter(names.filter(|name| !accepted.contains(name)).map(str::to_owned));
    for (what, found) in [("the server", refused), ("--since", since), ("--live", live)] {
        let case_of = |name: &String| {
            &cases.changes[new.iter().position(|it| it["metadata"]["name"] == *name).unwrap()]
        };
        let wrong: Vec<_> =
            found.symmetric_difference(&expected).map(|name| json!(case_of(name)).to_string()).collect();
        assert!(wrong.is_empty(), "{what} differs from the table:\n{}", wrong.join("\n"));
    }
    println!("{} refused, {} accepted", expected.len(), new.len() - expected.len());
}
