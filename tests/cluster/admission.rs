//! What a server does with a pod at admission: the example policy, a field whose gate is off, and a policy on ndots.

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::{Project, repository};

fn pod(metadata: Value, spec: Value) -> Value {
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
    pod["metadata"]["name"] = json!("shop");
    pod["spec"]["containers"] = json!([{"name": "app", "image": "example.com/app:1.0"}]);
    pod
}

fn admitted(server: &ControlPlane, pod: &Value) -> Value {
    let create = ["create", "--dry-run=server", "--warnings-as-errors", "-o", "json", "-f", "-"];
    serde_json::from_str(&server.kubectl_with(&create, &pod.to_string())).unwrap()
}

#[test]
fn the_example_policy_turns_links_off_and_lowers_ndots_unless_the_pod_chose() {
    let flags = "--feature-gates MutatingAdmissionPolicy=true --runtime-config admissionregistration.k8s.io/v1beta1=true";
    let Some(server) = ControlPlane::start_with(flags) else { return };
    let policy = std::fs::read_to_string(repository("deploy/examples/pod-defaults.yaml")).unwrap();
    let label = json!({"kubectl-pitfalls/pod-defaults": "false"});
    server.apply(
        &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "old", "labels": label}})
            .to_string(),
    );
    server.apply(&policy.replace("k8s.io/v1\n", "k8s.io/v1beta1\n"));
    let plain = pod(json!({}), json!({}));
    server.wait_until("the policy is in force", || {
        admitted(&server, &plain)["spec"]["enableServiceLinks"] == false
    });

    let (two, own) = (json!({"name": "ndots", "value": "2"}), json!({"name": "ndots", "value": "5"}));
    let (other, lowered) = (json!({"name": "edns0"}), json!({"options": [two]}));
    for (spec, dns_config) in [
        (json!({}), lowered.clone()),
        (json!({"enableServiceLinks": true, "dnsConfig": {"options": []}}), lowered.clone()),
        (json!({"hostNetwork": true, "dnsPolicy": "ClusterFirstWithHostNet"}), lowered),
        (
            json!({"dnsConfig": {"searches": ["a.example"]}}),
            json!({"searches": ["a.example"], "options": [two]}),
        ),
        (json!({"dnsConfig": {"options": [other]}}), json!({"options": [other, two]})),
        (json!({"dnsConfig": {"options": [own]}}), json!({"options": [own]})),
        (json!({"hostNetwork": true}), Value::Null),
        (json!({"dnsPolicy": "Default"}), Value::Null),
        (json!({"os": {"name": "windows"}}), Value::Null),
    ] {
        let result = &admitted(&server, &pod(json!({}), spec.clone()))["spec"];
        assert_eq!(
            (&result["enableServiceLinks"], &result["dnsConfig"]),
            (&json!(false), &dns_config),
            "{spec}"
        );
    }
    for (metadata, spec) in [
        (json!({"namespace": "kube-system"}), json!({})),
        (json!({"namespace": "old"}), json!({})),
        (json!({"labels": label}), json!({})),
        (json!({"annotations": {"kubernetes.io/config.mirror": "1"}}), json!({"nodeName": "a"})),
    ] {
        let result = &admitted(&server, &pod(metadata.clone(), spec))["spec"];
        assert_eq!(
            (&result["enableServiceLinks"], &result["dnsConfig"]),
            (&json!(true), &Value::Null),
            "{metadata}"
        );
    }

    let rules = ["--rule", "dns-ndots-default,service-links-enabled"];
    let in_file = Project::new(&[("a.json", &plain.to_string())]).scan(&[&["a.json"], &rules[..]].concat());
    server.apply(&plain.to_string());
    assert_eq!(in_file.json()["findings"].as_array().unwrap().len(), 2);
    assert_eq!(server.scan(&rules).json()["findings"], json!([]));
}

#[test]
fn a_server_of_1_33_drops_resource_claims_in_silence() {
    let Some(server) = ControlPlane::start_with("--emulated-version 1.33") else { return };
    let mut claiming =
        pod(json!({}), json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]}));
    claiming["spec"]["containers"][0]["resources"] = json!({"claims": [{"name": "gpu"}]});
    let result = admitted(&server, &claiming)["spec"].to_string();
    assert!(!result.contains("gpu"), "{result}");
    let run = Project::new(&[("a.json", &claiming.to_string())]).scan(&["a.json", "--kube-version", "1.33"]);
    assert_eq!(run.reported("dra-claims-dropped"), ["shop"]);
}

#[test]
fn an_own_rule_about_ndots_means_the_same_in_a_policy() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let rule = "{id: own, summary: s, severity: warning, target: podSpec, at: podSpec, help: h, when: 'true',
        message: \"ndots is {{ ndotsIsKnown ? string(ndots) : 'unknown' }}.\"}";
    let project = Project::new(&[("own/own.yaml", rule)]);
    crate::policy::server::install(
        &server,
        &project.run(&["policy", "--rules-dir", "own", "--rule", "own"]).stdout,
    );
    let warning =
        |pod: &Value| server.try_kubectl(&["create", "--dry-run=server", "-f", "-"], &pod.to_string()).stderr;
    for (options, expected) in [
        (json!([{"name": "edns0"}]), "ndots is 5."),
        (json!([{"name": "ndots", "value": "1"}, {"name": "ndots", "value": "02"}]), "ndots is 2."),
        (json!([{"name": "ndots", "value": "+2"}]), "ndots is unknown."),
        (json!([{"name": "ndots"}]), "ndots is unknown."),
        (json!([{"name": "ndots:2"}]), "ndots is unknown."),
    ] {
        let pod = pod(json!({}), json!({"dnsConfig": {"options": options}}));
        project.write("a.json", pod.to_string());
        assert_eq!(project.scan(&["a.json", "--rules-dir", "own"]).findings("own")[0]["message"], expected);
        assert!(warning(&pod).contains(expected), "{options}");
    }
}
