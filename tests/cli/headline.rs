//! What the DNS, service link and selector rules do beyond what their examples can mark: help, refusals and exports.

use serde_json::{Value, json};

use crate::support::Project;

fn pod(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "shop"}, "spec": spec})
}

fn with_variables(variables: &[(&str, &str)]) -> Value {
    let env = Vec::from_iter(variables.iter().map(|(name, value)| json!({"name": name, "value": value})));
    pod(json!({"containers": [{"name": "app", "image": "app:1", "env": env}]}))
}

fn config_map(text: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "files"}, "data": {"run": text}})
}

fn project(objects: &[Value]) -> Project {
    let documents = Vec::from_iter(objects.iter().map(|object| serde_yaml::to_string(object).unwrap()));
    Project::new(&[("a.yaml", &documents.join("---\n"))])
}

/// The help of the rule's finding, and whether `fix --unsafe` edits the file.
fn help_and_edit(rule: &str, objects: &[Value]) -> (String, bool) {
    let project = project(objects);
    let read = || std::fs::read_to_string(project.path("a.yaml")).unwrap();
    let (before, findings) = (read(), project.scan(&["a.yaml", "--rule", rule]).findings(rule));
    project.run(&["fix", "a.yaml", "--rule", rule, "--unsafe"]);
    (findings[0]["help"].as_str().unwrap().to_owned(), read() != before)
}

/// A pod for each way to reach the ConfigMap `files`.
fn readers_of_the_config_map() -> [Value; 4] {
    let reference = json!({"name": "files"});
    let key = json!({"name": "RUN", "valueFrom": {"configMapKeyRef": {"name": "files", "key": "run"}}});
    let app = json!([{"name": "app", "image": "app:1", "volumeMounts": [{"name": "v", "mountPath": "/v"}]}]);
    [
        json!({"containers": app, "volumes": [{"name": "v", "configMap": reference}]}),
        json!({"containers": app, "volumes": [{"name": "v", "projected": {"sources": [{"configMap": reference}]}}]}),
        json!({"containers": [{"name": "app", "image": "app:1", "envFrom": [{"configMapRef": reference}]}]}),
        json!({"containers": [{"name": "app", "image": "app:1", "env": [key]}]}),
    ]
    .map(pod)
}

#[test]
fn ndots_is_not_lowered_past_a_host_that_may_need_the_search_list() {
    for (name, value, host) in [
        ("PGHOST", "db-0.db.data", "db-0.db.data"),
        ("DB_HOST", "main.cache.data", "main.cache.data"),
        ("FILES_URL", "http://files.corp.internal/a", "files.corp.internal"),
        ("PUBLIC_URL", "http://web.shop.svc", "web.shop.svc"),
        ("PEER", "db-0.db.$(POD_NAMESPACE):5432", "db-0.db.$(POD_NAMESPACE)"),
        ("DB", "db.$(NS).svc:5432", "db.$(NS).svc"),
    ] {
        for rule in ["dns-ndots-default", "dns-external-host-search"] {
            let pod = with_variables(&[("API_URL", "https://api.example.com"), (name, value)]);
            let (help, is_edited) = help_and_edit(rule, &[pod]);
            assert!(help.contains(&format!("could break: {host}")) && !is_edited, "{rule}: {help}");
        }
    }
}

#[test]
fn ndots_is_lowered_past_hosts_that_do_not_need_the_search_list() {
    let pod = with_variables(&[
        ("API_URL", "https://api.example.dev"),
        ("FEED_URL", "http://feed.example.com.au"),
        ("DB_HOST", "db.data"),
        ("CACHE_HOST", "cache.shop.svc.cluster.local"),
        ("FILES_HOST", "files.corp.internal."),
        ("BIND_ADDR", "0.0.0.0:80"),
        ("PUBLIC_URL", "http://shop.corp.internal"),
        ("NO_PROXY", ".svc,.cluster.local"),
    ]);
    for rule in ["dns-ndots-default", "dns-external-host-search"] {
        let (help, is_edited) = help_and_edit(rule, std::slice::from_ref(&pod));
        assert!(!help.contains("break") && is_edited, "{rule}: {help}");
    }
    let one_dot = with_variables(&[("FEED_URL", "https://example.com"), ("DB_HOST", "db.data")]);
    let (help, is_edited) = help_and_edit("dns-external-host-search", &[one_dot]);
    assert!(help.contains("could break: db.data") && !is_edited, "{help}");
}

#[test]
fn a_config_map_that_the_pod_mounts_or_reads_can_stop_an_edit() {
    for pod in readers_of_the_config_map() {
        for (rule, text, named) in [
            ("service-links-enabled", "connect(os.environ['REDIS_SERVICE_HOST'])", "REDIS_SERVICE_HOST"),
            ("service-links-enabled", "nc $DB_PORT_5432_TCP_ADDR 5432", "DB_PORT_5432_TCP_ADDR"),
            ("dns-ndots-default", "proxy_pass http://api.shop.svc:80;", "api.shop.svc"),
        ] {
            let (help, is_edited) = help_and_edit(rule, &[pod.clone(), config_map(text)]);
            assert!(help.contains(named) && !is_edited, "{help}\n{pod}");
        }
        let harmless = config_map("curl $KUBERNETES_SERVICE_HOST:$HTTP_PORT");
        assert!(help_and_edit("service-links-enabled", &[pod, harmless]).1);
    }
    let unused = [with_variables(&[]), config_map("$REDIS_SERVICE_HOST")];
    assert!(help_and_edit("service-links-enabled", &unused).1);
}

#[test]
fn the_rules_that_read_config_maps_for_their_help_still_export() {
    for rule in ["dns-ndots-default", "service-links-enabled", "probe-grpc-tls", "prestop-exceeds-grace"] {
        let run = Project::new(&[]).run(&["policy", "--rule", rule]);
        assert!(run.code == 0 && run.stdout.contains(&format!("name: pitfalls-{rule}")), "{}", run.stderr);
    }
}

#[test]
fn a_label_that_a_controller_adds_selects_only_that_controllers_pods() {
    let template =
        json!({"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "c:1"}]}});
    let spec = json!({"selector": {"matchLabels": {"a": "b"}}, "template": template});
    let workloads = [("StatefulSet", "db"), ("StatefulSet", "db-read"), ("Deployment", "web"), ("DaemonSet", "agent")]
        .map(|(kind, name)| json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}));
    for (selector, selected) in [
        (json!({"statefulset.kubernetes.io/pod-name": "db-0"}), "db"),
        (json!({"statefulset.kubernetes.io/pod-name": "db-read-12", "a": "b"}), "db-read"),
        (json!({"statefulset.kubernetes.io/pod-name": "web-0"}), ""),
        (json!({"apps.kubernetes.io/pod-index": "0"}), "db db-read"),
        (json!({"pod-template-hash": "5d78c9869d"}), "web"),
        (json!({"job-name": "report"}), ""),
    ] {
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "lb"}, "spec":
            {"type": "LoadBalancer", "externalTrafficPolicy": "Local", "selector": selector, "ports": [{"port": 80}]}});
        let run = project(&[&workloads[..], &[service]].concat()).scan(&[
            "a.yaml",
            "--rule",
            "load-balancer-no-drain",
        ]);
        let mut reported = run.reported("load-balancer-no-drain");
        reported.sort();
        assert_eq!(reported.join(" "), selected, "{selector}");
    }
}
