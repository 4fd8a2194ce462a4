//! Order, owners, relations between files, and what an upgrade adds.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{Project, repository};

fn metadata(name: &str, namespace: &str) -> Value {
    json!({"name": name, "namespace": Some(namespace).filter(|namespace| !namespace.is_empty())})
}

fn deployment(name: &str, namespace: &str, port: &str) -> Value {
    let container = json!({"name": "app", "image": "app:1", "ports": [{"name": port, "containerPort": 80}]});
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata(name, namespace),
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": template}})
}

fn service(name: &str, namespace: &str, port: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata(name, namespace),
        "spec": {"selector": {"app": name}, "ports": [{"port": 80, "targetPort": port}]}})
}

fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object:#}\n")).collect()
}

fn project(files: &[(&str, &[Value])]) -> Project {
    let project = Project::new(&[]);
    files.iter().for_each(|(name, objects)| project.write(name, stream(objects)));
    project
}

fn unmatched_ports(files: &[(&str, &[Value])], flags: &[&str]) -> usize {
    project(files).scan(&[&["."], flags].concat()).findings("service-target-port-unmatched").len()
}

#[test]
fn the_example_shows_the_six_pitfalls_at_their_fields() {
    let run = Project::new(&[]).scan(&[repository("testdata/shop.yaml").to_str().unwrap()]);
    let row = |f: &Value| {
        format!(
            "{}:{} {} {}",
            f["location"]["line"],
            f["location"]["column"],
            f["severity"].as_str().unwrap(),
            f["rule"].as_str().unwrap()
        )
    };
    let expected = [
        "13:5 info dns-ndots-default",
        "13:5 info service-links-enabled",
        "15:11 warning load-balancer-no-drain",
        "19:15 warning dns-external-host-search",
        "22:13 warning probe-initial-delay-below-period",
        "27:21 warning privilege-escalation-capabilities",
        "30:11 error gitrepo-volume",
        "40:3 info external-traffic-local",
    ];
    assert_eq!(run.json()["findings"].as_array().unwrap().iter().map(row).collect::<Vec<_>>(), expected);
    assert_eq!(run.findings("gitrepo-volume")[0]["field"], "spec.template.spec.volumes[0].gitRepo");
    assert_eq!(run.code, 1);
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let cases = repository("testdata/cases");
    let scan = |jobs| {
        Project::new(&[]).scan(&[
            cases.to_str().unwrap(),
            "--kube-version",
            "1.32.1",
            "--upgrade-to",
            "1.35",
            "--jobs",
            jobs,
        ])
    };
    let one = scan("1");
    assert!(one.stdout == scan("7").stdout);
    let findings = one.json()["findings"].as_array().unwrap().clone();
    assert!(findings.len() > 500);
    assert_eq!(
        findings.iter().map(|finding| finding["fingerprint"].to_string()).collect::<HashSet<_>>().len(),
        findings.len()
    );
}

#[test]
fn a_fingerprint_survives_moved_lines_and_another_spelling_of_the_path() {
    let fingerprint = |objects: &[Value], path| {
        let findings = project(&[("a.yaml", objects)]).scan(&[path]).findings("dns-ndots-default");
        findings.last().unwrap()["fingerprint"].clone()
    };
    let (a, b) = (deployment("a", "", "http"), deployment("b", "", "http"));
    assert_eq!(
        fingerprint(std::slice::from_ref(&a), "a.yaml"),
        fingerprint(&[b.clone(), a.clone()], "./a.yaml")
    );
    assert_ne!(fingerprint(&[a], "a.yaml"), fingerprint(&[b], "a.yaml"));
}

#[test]
fn folders_are_related_only_by_a_named_namespace_or_complete_input() {
    let apart = |namespace, flags: &[&str]| {
        unmatched_ports(
            &[
                ("a/s.yaml", &[service("web", namespace, "http")]),
                ("b/d.yaml", &[deployment("web", namespace, "other")]),
            ],
            flags,
        )
    };
    assert_eq!([apart("", &[]), apart("", &["--complete"]), apart("shop", &[])], [0, 1, 1]);
    let together = |namespace| {
        unmatched_ports(
            &[
                ("s.yaml", &[service("web", namespace, "http")]),
                ("d.yaml", &[deployment("web", "shop", "other")]),
            ],
            &[],
        )
    };
    assert_eq!([together(""), together("shop"), together("other")], [1, 1, 0]);
}

#[test]
fn the_nearest_variant_counts() {
    let with_ports = |near, far| {
        let (near, far) = ([deployment("web", "shop", near)], [deployment("web", "shop", far)]);
        unmatched_ports(
            &[
                ("prod/net/s.yaml", &[service("web", "shop", "http")]),
                ("prod/app/d.yaml", &near),
                ("dev/d.yaml", &far),
            ],
            &[],
        )
    };
    assert_eq!([with_ports("http", "other"), with_ports("other", "http")], [0, 1]);
}

#[test]
fn an_expression_selects_each_of_its_workloads_once() {
    let message = |key: &str, operator: &str, values: &[&str]| {
        let selector = json!({"matchExpressions": [{"key": key, "operator": operator, "values": values}]});
        let budget = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "b"},
            "spec": {"minAvailable": 9, "selector": selector}});
        let mut objects = ["a", "b", "c"].map(|name| deployment(name, "", "http")).to_vec();
        objects.push(budget);
        let findings = project(&[("a.yaml", &objects)]).scan(&["."]).findings("pdb-blocks-drain");
        findings.first().map_or(String::new(), |finding| finding["message"].to_string())
    };
    assert!(message("app", "In", &["a", "b", "a", "z"]).contains("with 2 replicas"));
    assert!(message("app", "NotIn", &["a", "b"]).contains("with 1 replica,"));
    assert!(message("pod-template-hash", "In", &["x"]).contains("with 3 replicas"));
    assert_eq!(message("app", "In", &["z"]), "");
}

#[test]
fn nearness_counts_whole_folders() {
    let (near, far) = ([deployment("web", "shop", "other")], [deployment("web", "shop", "http")]);
    let web = [service("web", "shop", "http")];
    assert_eq!(
        unmatched_ports(&[("prod/s.yaml", &web), ("prod/a/b/d.yaml", &near), ("prod-eu/d.yaml", &far)], &[]),
        1
    );
    assert_eq!(
        unmatched_ports(&[("a/prod/s.yaml", &web), ("a/d.yaml", &near), ("a/production/d.yaml", &far)], &[]),
        1
    );
}

#[test]
fn an_autoscaler_means_the_variant_beside_it() {
    let mut fixed = deployment("web", "shop", "http");
    fixed["spec"]["replicas"] = json!(1);
    let autoscaler = json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": metadata("web", "shop"),
        "spec": {"maxReplicas": 3, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}}});
    let conflicts = |prod: &[Value]| {
        let run =
            project(&[("dev/a.yaml", std::slice::from_ref(&fixed)), ("prod/a.yaml", prod)]).scan(&["."]);
        run.findings("hpa-replicas-conflict").len()
    };
    assert_eq!(
        [conflicts(&[deployment("web", "shop", "http"), autoscaler.clone()]), conflicts(&[autoscaler])],
        [0, 1]
    );
}

#[test]
fn absence_is_evidence_only_in_complete_input_that_was_read_whole() {
    let project = project(&[("s.yaml", &[service("web", "shop", "http")])]);
    let unmatched =
        |flags: &[&str]| project.scan(&[&["."], flags].concat()).findings("service-selector-unmatched").len();
    assert_eq!([unmatched(&[]), unmatched(&["--complete"])], [0, 1]);
    project.write("broken.yaml", "apiVersion: apps/v1\nkind: [");
    assert_eq!(unmatched(&["--complete"]), 0);
    assert!(project.run(&["scan", ".", "--complete"]).stdout.contains("held back"));
}

#[test]
fn a_label_that_a_placeholder_fills_in_may_match() {
    let mut workload = deployment("web", "shop", "http");
    let unmatched = |workload: &Value| {
        let run = project(&[("a.yaml", &[service("web", "shop", "http"), workload.clone()])])
            .scan(&[".", "--complete"]);
        run.findings("service-selector-unmatched").len()
    };
    workload["spec"]["template"]["metadata"]["labels"]["app"] = json!("${APP}");
    assert_eq!(unmatched(&workload), 0);
    workload["spec"]["template"]["metadata"]["labels"]["app"] = json!("db-${ENV}");
    assert_eq!(unmatched(&workload), 1);
}

fn stored(kind: &str, name: &str, owner: Option<(&str, &str)>) -> Value {
    let mut object = deployment(name, "shop", "http");
    if kind == "Pod" {
        object = json!({"apiVersion": "v1", "metadata": object["metadata"], "spec": object["spec"]["template"]["spec"]});
    }
    object["kind"] = json!(kind);
    object["metadata"]["uid"] = json!(name);
    let reference = |(kind, name)| json!([{"apiVersion": "v1", "kind": kind, "name": name, "uid": name, "controller": true}]);
    object["metadata"]["ownerReferences"] = json!(owner.map(reference));
    object
}

#[test]
fn one_finding_stands_for_each_top_owner() {
    let mut old = stored("ReplicaSet", "old", Some(("Deployment", "unread")));
    old["spec"]["replicas"] = json!(0);
    let dump = [
        stored("Pod", "pod", Some(("ReplicaSet", "set"))),
        stored("ReplicaSet", "set", Some(("Deployment", "top"))),
        stored("Deployment", "top", None),
        old,
        stored("Pod", "db-1", Some(("Database", "db"))),
        stored("Pod", "db-2", Some(("Database", "db"))),
        stored("Pod", "mirror-1", Some(("Node", "node"))),
        stored("Pod", "mirror-2", Some(("Node", "node"))),
        stored("Deployment", "own-owner", Some(("Deployment", "own-owner"))),
    ];
    let reported = project(&[("dump.yaml", &dump)]).scan(&["."]).reported("dns-ndots-default");
    assert_eq!(reported, ["top", "db-1", "mirror-1", "mirror-2", "own-owner"]);
}

#[test]
fn upgrade_marks_what_holds_only_because_of_the_target() {
    let object = |api_version, kind, name| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}});
    let objects = [
        object("extensions/v1beta1", "Ingress", "gone"),
        object("policy/v1beta1", "PodDisruptionBudget", "going"),
    ];
    let run = project(&[("a.yaml", &objects)]).scan(&[".", "--kube-version", "1.24", "--upgrade-to", "1.25"]);
    let flags: Vec<_> =
        run.findings("api-removed").iter().map(|finding| finding["upgrade"].clone()).collect();
    assert_eq!(flags, [false, true]);
}

#[test]
fn what_the_upgrade_makes_worse_is_set_apart_though_it_holds_today() {
    let spec = json!({"volumes": [{"name": "site", "gitRepo": {}}], "containers": [{"name": "c", "image": "i"}],
        "serviceAccountName": "web"});
    let metadata = json!({"name": "p", "annotations": {"kubernetes.io/config.source": "file"}});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
    let project = project(&[("a.yaml", &[pod])]);
    // One rule has an arm for each severity, and the other a condition.
    for rule in ["gitrepo-volume", "static-pod-api-reference"] {
        for (today, is_worse, aside) in
            [("1.32", true, "(1 worse after the upgrade)"), ("1.34", false, "(none because of the upgrade)")]
        {
            let flags = [".", "--rule", rule, "--kube-version", today, "--upgrade-to", "1.35"];
            let run = project.scan(&flags);
            let finding = &run.findings(rule)[0];
            assert_eq!([&finding["upgrade"], &finding["worseAfterUpgrade"]], [false, is_worse]);
            let text = project.run(&[&["scan"], &flags[..]].concat()).stdout;
            assert_eq!(text.starts_with("━━ After the upgrade to 1.35"), is_worse, "{text}");
            assert_eq!(text.contains("today: already a pitfall"), is_worse, "{text}");
            assert!(text.ends_with(&format!("Found 1 error {aside}.\n")), "{text}");
        }
    }
}

#[test]
fn a_version_beyond_the_rules_data_is_pointed_out() {
    let project = project(&[("a.yaml", &[service("web", "", "http")])]);
    let says_so = |version| {
        project.run(&["scan", ".", "--kube-version", version]).stdout.contains("is newer than 1.37")
    };
    assert_eq!([says_so("1.37.9"), says_so("1.38")], [false, true]);
}
