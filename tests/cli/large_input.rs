//! Above some size a scan indexes lists and shares answers. The findings must be those of a plain search.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const UNMATCHED: &str = "service-target-port-unmatched";

fn pod(name: &str, app: &str, container: Value) -> Value {
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": name, "namespace": "shop", "labels": {"app": app, "own": name}},
        "spec": {"containers": [container]}});
    pod["spec"]["containers"][0]["name"] = "app".into();
    pod["spec"]["containers"][0]["image"] = "example.com/app:1".into();
    pod
}

fn with_ports(names: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    let ports =
        names.into_iter().zip(1..).map(|(name, port)| json!({"name": name.into(), "containerPort": port}));
    json!({"ports": ports.collect::<Value>()})
}

fn service(name: &str, app: &str, targets: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    let ports =
        targets.into_iter().zip(1..).map(|(name, port)| json!({"port": port, "targetPort": name.into()}));
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "namespace": "shop"},
        "spec": {"selector": {"app": app}, "ports": ports.collect::<Value>()}})
}

fn stream(objects: impl IntoIterator<Item = Value>) -> String {
    objects.into_iter().map(|object| format!("---\n{object}\n")).collect()
}

fn scan(objects: impl IntoIterator<Item = Value>, rule: &str) -> Run {
    let run = Project::new(&[("all.yaml", &stream(objects))]).scan(&[".", "--rule", rule, "--jobs", "1"]);
    assert_eq!(run.problems(), "");
    run
}

#[test]
fn the_one_missing_port_of_many_is_found_unless_a_placeholder_may_be_it() {
    let names = || (0..100).map(|n| format!("p{n}"));
    for (in_its_place, fields) in [("other", &["spec.ports[70].targetPort"][..]), ("p${N}", &[])] {
        let declared = names().map(|name| if name == "p70" { in_its_place.to_owned() } else { name });
        let run = scan([pod("a", "a", with_ports(declared)), service("a", "a", names())], UNMATCHED);
        assert_eq!(run.each(UNMATCHED, "/field"), fields);
    }
}

#[test]
fn thousands_of_repeated_variables_stay_within_the_limit_on_steps() {
    let env: Value = (0..4000).map(|n| json!({"name": format!("V{}", n % 2000), "value": "$(V0)"})).collect();
    let run = scan([pod("a", "a", json!({"env": env}))], "env-duplicate");
    // The second V0 extends the first.
    assert_eq!(run.findings("env-duplicate").len(), 1999);
}

#[test]
fn only_equal_selectors_share_their_pods() {
    let objects = (0..160).flat_map(|n| {
        let (name, app, port) = (format!("n{n}"), ["a", "b"][n % 2], ["http", "grpc"][n % 2]);
        let mut service = service(&name, app, [if n == 101 { "http" } else { port }]);
        if n == 90 {
            service["spec"]["type"] = "LoadBalancer".into();
            service["spec"]["externalTrafficPolicy"] = "Local".into();
        }
        [pod(&name, app, with_ports([port])), service]
    });
    let run = scan(objects, &format!("{UNMATCHED},load-balancer-no-drain"));
    assert_eq!(run.reported(UNMATCHED), ["n101"]);
    let behind_the_load_balancer: Vec<_> = (0..160).step_by(2).map(|n| format!("n{n}")).collect();
    assert_eq!(run.reported("load-balancer-no-drain"), behind_the_load_balancer);
}

#[test]
fn the_nearest_of_many_variants_counts() {
    let project = Project::new(&[]);
    let (with_port, target) =
        (|port: &str| pod("a", "a", with_ports([port])), |port: &str| service("a", "a", [port]));
    for n in 0..20 {
        let port = format!("p{n}");
        project.write(&format!("t{n}/pods/a.yaml"), stream([with_port(&port)]));
        project.write(&format!("t{n}/pods/deeper/a.yaml"), stream([with_port("deeper")]));
        project.write(&format!("t{n}/services/a.yaml"), stream([target(&port)]));
    }
    project.write("t1/services/a.yaml", stream([target("p10")]));
    project.write("t2/services/a.yaml", stream([target("deeper")]));
    project.write("t3/pods/own.yaml", stream([with_port("own"), target("p3")]));
    let files = project.scan(&[".", "--rule", UNMATCHED]).each(UNMATCHED, "/location/file");
    assert_eq!(files, ["t1/services/a.yaml", "t2/services/a.yaml", "t3/pods/own.yaml"]);
}

#[test]
fn a_rule_is_left_out_only_for_objects_on_which_it_cannot_fire() {
    let rule = "id: own\nsummary: s\nseverity: info\ntarget: object\nat: object.kind\nmessage: m\nhelp: h\n\
        when: stored || object.apiVersion.endsWith('2') || object.kind == 'B' && nameOf(object) == 'named'\n";
    let object = |version: &str, kind: &str, metadata: Value| json!({"apiVersion": format!("example.com/{version}"), "kind": kind, "metadata": metadata});
    let objects = stream([
        object("v1", "A", json!({"name": "named"})),
        object("v1", "A", json!({"name": "stored", "uid": "1"})),
        object("v2", "A", json!({"name": "newer"})),
        object("v1", "B", json!({"name": "other"})),
        object("v1", "B", json!({"name": "named"})),
    ]);
    let project = Project::new(&[("all.yaml", &objects), (".rules/own.yaml", rule)]);
    let run = project.scan(&["all.yaml", "--rules-dir", ".rules", "--rule", "own"]);
    assert_eq!(run.reported("own"), ["stored", "newer", "named"]);
}

#[test]
fn json_data_is_counted_but_an_array_of_objects_is_still_refused() {
    let escaped = r#"[{"\u0061piVersion": "v1", "\u006bind": "Pod", "me\u0074adata": {}}]"#;
    let project = Project::new(&[("a.json", "[1, 2]"), ("b.json", r#"{"a": [1]}"#), ("c.json", escaped)]);
    let run = project.scan(&["."]);
    assert_eq!(run.count("otherDocuments"), 2);
    assert!(run.problems().contains("an array of objects"), "{}", run.stdout);
}
