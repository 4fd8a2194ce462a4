//! What the client sends, and what it makes of a server's faults.

use serde_json::json;

use crate::support::mock::{DEPLOYMENTS, Mock, Reply, Request, discovery, group, page};
use crate::support::objects::{PITFALL, deployment, service};
use crate::support::{Project, assert_has};

const ONE_RULE: [&str; 2] = ["--rule", PITFALL];

fn one(name: &str, token: &str) -> Reply {
    Reply::Json(page(&[deployment(name)], token))
}

fn with_deployments(answer: fn(&Request) -> Reply) -> Mock {
    Mock::start(move |request| (request.path == DEPLOYMENTS).then(|| answer(request)))
}

#[test]
fn it_only_reads_and_names_itself() {
    let mock = Mock::start(|_| None);
    assert_eq!(mock.scan(&["-A"]).json()["summary"]["kubeVersion"], "1.34.2");
    let requests = mock.requests();
    assert_eq!(
        Vec::from_iter(requests[..3].iter().map(|request| &request.path)),
        ["/version", "/api", "/apis"]
    );
    assert_eq!(mock.count("/api/v1/pods"), 1);
    for request in &requests {
        assert_eq!(request.method, "GET");
        assert_has(&request.headers.join("\n"), "user-agent: kubectl-pitfalls/");
        assert_has(&request.headers.join("\n"), "accept-encoding: gzip");
    }
    assert!(requests[3..].iter().all(|list| list.query.starts_with("limit=") && !list.query.contains('&')));
}

#[test]
fn it_lists_only_what_the_chosen_rules_need() {
    let mock = Mock::start(|_| None);
    mock.scan(&ONE_RULE);
    assert_eq!(mock.count(DEPLOYMENTS), 1);
    assert!(!mock.requests().iter().any(|request| request.path.ends_with("/services")));
}

#[test]
fn it_never_lists_secrets_even_for_a_rule_that_asks() {
    let rule = "{id: own, summary: s, severity: warning, target: object, kinds: [Secret], when: 'true', \
                at: object.kind, message: m, help: h}";
    let (mock, project) = (Mock::start(|_| None), Project::new(&[("rules/own.yaml", rule)]));
    let run = project.scan(&["-s", &mock.url, "-A", "--rules-dir", "rules"]);
    assert_eq!(run.lines("skipped", "source"), "secrets\n");
    assert!(!mock.requests().iter().any(|request| request.path.contains("secrets")));
}

#[test]
fn bulk_is_kept_for_a_rule_of_the_users_own() {
    let rule = "{id: own, summary: s, severity: warning, target: object, kinds: [ConfigMap], \
                when: 'size(object.data.text) == 9000', at: object.data.text, message: m, help: h}";
    let mock = Mock::start(|request| {
        let large = json!({"metadata": {"name": "large"}, "data": {"text": "x".repeat(9000)}});
        (request.path == "/api/v1/configmaps").then(|| Reply::Json(page(&[large], "")))
    });
    let run =
        Project::new(&[("rules/own.yaml", rule)]).scan(&["-s", &mock.url, "-A", "--rules-dir", "rules"]);
    assert_eq!(run.reported("own"), ["large"]);
}

#[test]
fn it_follows_the_token_past_an_empty_page() {
    let mock = with_deployments(|request| match request.query.as_str() {
        "limit=500" => one("a", "x+/="),
        "limit=500&continue=x%2B%2F%3D" => Reply::Json(page(&[], "y")),
        _ => one("b", ""),
    });
    assert_eq!(mock.scan(&ONE_RULE).reported(PITFALL), ["a", "b"]);
    assert_eq!(mock.count(DEPLOYMENTS), 3);
}

#[test]
fn an_expired_list_starts_again() {
    let mock = with_deployments(|request| match request.earlier {
        0 => one("deleted-since", "old"),
        1 => Reply::Raw("410 Gone", json!({"metadata": {"continue": "inconsistent"}}).to_string()),
        _ if request.query.contains("continue") => one("b", ""),
        _ => one("a", "new"),
    });
    let run = mock.scan(&ONE_RULE);
    assert_eq!((run.reported(PITFALL), run.problems()), (vec!["a".into(), "b".into()], String::new()));
}

#[test]
fn a_list_that_never_completes_is_a_problem_after_a_few_tries() {
    type Answer = fn(&Request) -> Reply;
    let faults: [(Answer, usize, &str); 8] = [
        (|_| Reply::Raw("410 Gone", String::new()), 4, "410"),
        (|_| Reply::Raw("429 Too Many Requests\r\nretry-after: 0", "Slow down".into()), 11, "Slow down"),
        (|_| Reply::Raw("503 Service Unavailable", "<html>".into()), 3, "503"),
        (|_| Reply::Raw("404 Not Found", String::new()), 1, "404"),
        (|_| Reply::Raw("200 OK", r#"{"items": [{"metadata": "#.into()), 1, "not what an API server sends"),
        (|_| one("a", "same"), 2, "the same page"),
        (|_| Reply::HangUp, 3, "connection"),
        (|_| Reply::Silence, 1, "no answer within 3s"),
    ];
    for (answer, tries, reason) in faults {
        let mock = with_deployments(answer);
        let run = mock.scan(&["--request-timeout", "3"]);
        assert_eq!((run.code, mock.count(DEPLOYMENTS)), (2, tries), "{reason}");
        assert_has(&run.problems(), "cannot list deployments in namespace default");
        assert_has(&run.problems(), reason);
        assert_eq!(mock.count("/api/v1/namespaces/default/pods"), 1, "the other kinds are still read");
    }
}

#[test]
fn a_list_that_failed_is_no_evidence_of_absence() {
    for (status, unmatched) in [("200 OK", 1), ("403 Forbidden", 0), ("500 Internal Server Error", 0)] {
        let mock = Mock::start(move |request| match request.path.as_str() {
            DEPLOYMENTS => Some(Reply::Raw(status, page(&[], "").to_string())),
            "/api/v1/namespaces/default/services" => {
                let mut web = service("web", json!({"app": "web"}));
                web["metadata"]["namespace"] = json!("default");
                Some(Reply::Json(page(&[web], "")))
            }
            _ => None,
        });
        assert_eq!(
            mock.scan(&["--complete"]).findings("service-selector-unmatched").len(),
            unmatched,
            "{status}"
        );
    }
}

#[test]
fn credentials_that_expire_end_the_scan() {
    let run = with_deployments(|_| Reply::Raw("401 Unauthorized", String::new())).scan(&[]);
    assert_eq!(run.code, 2);
    assert_has(&run.problems(), "cut short: the server does not accept the credentials");
}

fn with_dead_group(name: &'static str) -> Mock {
    Mock::start(move |request| match request.path.as_str() {
        "/apis" => {
            let dead =
                json!({"metadata": {"name": name}, "versions": [{"version": "v1", "freshness": "Stale"}]});
            Some(Reply::Json(discovery(&[group("apps", &["Deployment"]), dead])))
        }
        DEPLOYMENTS => Some(one("web", "")),
        path => path.contains(name).then(|| Reply::Raw("503 Service Unavailable", String::new())),
    })
}

#[test]
fn a_dead_aggregated_api_matters_only_if_a_rule_needs_it() {
    let mock = with_dead_group("metrics.k8s.io");
    let run = mock.scan(&ONE_RULE);
    assert_eq!((run.reported(PITFALL).len(), run.problems().as_str()), (1, ""));
    assert_eq!(mock.count("/apis/metrics.k8s.io/v1"), 0);

    let run = with_dead_group("argoproj.io").scan(&ONE_RULE);
    assert_eq!((run.reported(PITFALL).len(), run.code), (1, 2));
    assert_has(&run.problems(), "cannot read the API group argoproj.io");
}

#[test]
fn an_old_server_is_asked_group_by_group() {
    let mock = Mock::start(|request| {
        let group = |name| json!({"name": name, "versions": [{"version": "v1"}]});
        let entry = |name, kind| json!({"name": name, "kind": kind, "namespaced": true, "verbs": ["list"]});
        Some(Reply::Json(match request.path.as_str() {
            "/api" => json!({"kind": "APIVersions", "versions": ["v1"]}),
            "/apis" => {
                json!({"kind": "APIGroupList", "groups": (["extensions", "apps", "metrics.k8s.io"].map(group))})
            }
            "/api/v1" => json!({"resources": [entry("pods/status", "Pod"), entry("pods", "Pod")]}),
            "/apis/apps/v1" | "/apis/extensions/v1" => {
                json!({"resources": [entry("deployments", "Deployment")]})
            }
            path if path.ends_with("/deployments") => page(&[deployment("web")], ""),
            _ => return None,
        }))
    });
    assert_eq!(mock.scan(&ONE_RULE).reported(PITFALL), ["web"]);
    let paths = [DEPLOYMENTS, "/api/v1/namespaces/default/pods", "/apis/metrics.k8s.io/v1"];
    assert_eq!(paths.map(|path| mock.count(path)), [1, 1, 0]);
}

#[test]
fn a_web_server_is_no_cluster() {
    let run = Mock::start(|_| Some(Reply::Raw("200 OK", "<html>Sign in</html>".into()))).scan(&[]);
    assert_eq!(run.code, 2);
    assert_has(&run.problems(), "not what an API server sends");
}
