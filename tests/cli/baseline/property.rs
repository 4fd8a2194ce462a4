//! Seeded edits to generated apps: reordering and unrelated edits give no new finding, and a new or worse finding
//! is never hidden. What is expected comes from the edit alone.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::Project;
use crate::support::objects::manifest;
use crate::support::pods::{CAP, GIT_REPO};

const APPS: usize = 400;
/// No generated app has a host, capability, volume, image or role of this number.
const UNSEEN: u8 = 9;

/// Each number stands for one pitfall.
#[derive(Clone, Debug)]
struct Container {
    hosts: Vec<u8>,
    capabilities: Vec<u8>,
    frozen_image: Option<u8>,
    probe_period: Option<u32>,
}

#[derive(Clone, Debug)]
struct App {
    containers: [Container; 2],
    volumes: BTreeSet<u8>,
    anonymous_role: Option<u8>,
}

fn apps() -> impl Strategy<Value = App> {
    let numbers = || prop::collection::vec(0..3u8, 0..4);
    let container = || {
        let period = prop::option::of(prop::sample::select(&[10, 300][..]));
        (numbers(), numbers(), prop::option::of(0..3u8), period).prop_map(
            |(hosts, capabilities, frozen_image, probe_period)| Container {
                hosts,
                capabilities,
                frozen_image,
                probe_period,
            },
        )
    };
    (container(), container(), numbers(), prop::option::of(0..3u8)).prop_map(
        |(a, b, volumes, anonymous_role)| App {
            containers: [a, b],
            volumes: volumes.into_iter().collect(),
            anonymous_role,
        },
    )
}

/// Each removes or lessens a pitfall, or leaves all as they are.
const HARMLESS: [fn(&mut App); 7] = [
    |_| {},
    |app| app.containers[0].hosts.truncate(1),
    |app| app.containers[1].capabilities.truncate(1),
    |app| app.containers[0].frozen_image = None,
    |app| app.containers[1].probe_period = app.containers[1].probe_period.map(|_| 10),
    |app| app.volumes.retain(|volume| *volume > 0),
    |app| app.anonymous_role = None,
];

/// Each brings one new or worse finding, and returns its rule; or none, if the app gives it nothing to work on.
const HARMFUL: [fn(&mut App) -> Option<&'static str>; 8] = [
    |app| {
        app.containers[1].hosts.push(UNSEEN);
        Some(HOSTS)
    },
    |app| {
        let capabilities = &mut app.containers[0].capabilities;
        capabilities.push(*capabilities.first()?);
        Some(CAP)
    },
    |app| app.containers[0].capabilities.first_mut().map(|first| *first = UNSEEN).map(|()| CAP),
    |app| {
        let moved = app.containers[0].capabilities.pop()?;
        app.containers[1].capabilities.push(moved);
        Some(CAP)
    },
    |app| (app.containers[0].probe_period.replace(300) != Some(300)).then_some(PROBE),
    |app| {
        app.containers[1].frozen_image = Some(UNSEEN);
        Some("frozen-registry")
    },
    |app| {
        app.volumes.pop_first();
        app.volumes.insert(UNSEEN).then_some(GIT_REPO)
    },
    |app| {
        app.anonymous_role = Some(UNSEEN);
        Some(ANONYMOUS)
    },
];

fn shuffled(items: impl IntoIterator<Item = Value>, noise: u8) -> Vec<Value> {
    let mut items: Vec<Value> = items.into_iter().collect();
    items.sort_by_cached_key(|item| rustc_hash::FxBuildHasher.hash_one((noise, item.to_string())));
    items
}

/// `noise` decides the order of every list, the images' tags, and further fields and items that are no pitfalls.
fn objects(app: &App, name: &str, noise: u8) -> Vec<Value> {
    let extra = |item: Value| noise.is_multiple_of(2).then_some(item);
    let container = |(position, own): (usize, &Container)| {
        let url = |(at, host)| json!({"name": format!("URL_{at}"), "value": format!("https://h{host}.example.com/{noise}")});
        let env =
            own.hosts.iter().enumerate().map(url).chain(extra(json!({"name": "MODE", "value": "quick"})));
        let dropped =
            own.capabilities.iter().map(|number| json!(format!("CAP_{number}"))).chain(extra(json!("KILL")));
        let image =
            own.frozen_image.map_or("example.com/app".to_owned(), |number| format!("k8s.gcr.io/app{number}"));
        let probe = |period| json!({"tcpSocket": {"port": 8000 + u32::from(noise)}, "initialDelaySeconds": 5, "periodSeconds": period});
        json!({
            "name": format!("c{position}"), "image": format!("{image}:1.{noise}"), "env": shuffled(env, noise),
            "securityContext": {"capabilities": {"drop": shuffled(dropped, noise)}},
            "readinessProbe": own.probe_period.map(probe),
        })
    };
    let containers = app.containers.iter().enumerate().map(container);
    let volumes = app
        .volumes
        .iter()
        .map(|number| json!({"name": format!("v{number}"), "gitRepo": {"repository": "r"}}));
    let pod = json!({
        "containers": shuffled(containers.chain(extra(json!({"name": "extra", "image": "example.com/extra:1"}))), noise),
        "volumes": shuffled(volumes.chain(extra(json!({"name": "tmp", "emptyDir": {}}))), noise),
        "dnsConfig": extra(json!({"options": [{"name": "timeout", "value": "2"}]})),
    });
    let metadata = json!({"name": name, "labels": {"version": format!("v{noise}")}});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata,
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": {"metadata": {"labels": {"app": name}}, "spec": pod}},
    });
    let binding = app.anonymous_role.map(|role| {
        let anyone = json!({"kind": "Group", "name": "system:unauthenticated"});
        json!({
            "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": metadata,
            "roleRef": {"kind": "ClusterRole", "name": format!("role{role}")},
            "subjects": shuffled([anyone].into_iter().chain(extra(json!({"kind": "User", "name": "ops"}))), noise),
        })
    });
    [deployment].into_iter().chain(binding).collect()
}

#[test]
fn exactly_the_new_and_worse_findings_are_reported() {
    let edit = (0..HARMLESS.len(), prop::option::of(0..HARMFUL.len()), any::<[u8; 2]>());
    let cases = prop::collection::vec((apps(), edit), APPS)
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current();
    let (mut before, mut after, mut expected, mut used) =
        (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
    for (number, (mut app, (harmless, harmful, noise))) in cases.into_iter().enumerate() {
        let name = format!("app-{number}");
        before.extend(objects(&app, &name, noise[0]));
        match harmful {
            None => HARMLESS[harmless](&mut app),
            Some(harmful) => expected.extend(HARMFUL[harmful](&mut app).map(|rule| {
                used.insert(harmful);
                format!("{name} {rule}")
            })),
        }
        after.extend(objects(&app, &name, noise[1]));
    }
    assert!(used.len() == HARMFUL.len() && expected.len() > APPS / 4);

    let project = Project::new(&[("apps.yaml", &manifest(&before))]);
    assert!(write(&project, &["."]).count("baselined") > APPS * 5);
    project.write("apps.yaml", manifest(&shuffled(after, 0)));
    let report = check(&project, &["."]).json();
    let line =
        |it: &Value| format!("{} {}", it["object"]["name"].as_str().unwrap(), it["rule"].as_str().unwrap());
    let mut reported: Vec<String> = report["findings"].as_array().unwrap().iter().map(line).collect();
    reported.sort();
    expected.sort();
    assert_eq!(reported, expected);
}
