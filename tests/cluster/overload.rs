//! A real server that is overloaded, or that goes away.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::assert_has;
use crate::support::control_plane::ControlPlane;
use crate::support::objects::{PITFALL, deployment, manifest};

#[test]
fn a_scan_gets_through_a_priority_level_that_rejects() {
    let Some(server) = ControlPlane::shared() else { return };
    server.fill_namespace("throttled", &manifest(&[deployment("web")]));
    server.apply(
        "
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: tight}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: tight}
spec:
  priorityLevelConfiguration: {name: tight}
  matchingPrecedence: 100
  rules:
    - subjects: [{kind: User, user: {name: throttled}}]
      resourceRules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'], clusterScope: true, namespaces: ['*']}]
",
    );
    server.kubectl(&[
        "create",
        "clusterrolebinding",
        "throttled",
        "--clusterrole=cluster-admin",
        "--user=throttled",
    ]);
    let scan = || server.scan(&["--context", "throttled", "-n", "throttled"]);
    server.wait_until("the role holds", || scan().lines("skipped", "source").is_empty());
    server.wait_until("the server has rejected a request", || {
        let run = scan();
        assert_eq!((run.problems().as_str(), run.reported(PITFALL).len()), ("", 1));
        let is_rejection = |line: &str| {
            line.starts_with("apiserver_flowcontrol_rejected_requests_total") && line.contains("tight")
        };
        server.kubectl(&["get", "--raw", "/metrics"]).lines().any(is_rejection)
    });
}

/// Passes connections on to the server, and stops the server once it has sent `limit` bytes.
fn relay(server: &Arc<ControlPlane>, limit: usize) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, sent) = (format!("https://{}", listener.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
    let (port, server, counter) = (server.port, Arc::downgrade(server), sent.clone());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut upstream) = TcpStream::connect(("127.0.0.1", port)) else { continue };
            let (mut from, mut to) = (client.try_clone().unwrap(), upstream.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            let (server, counter, mut buffer) = (server.clone(), counter.clone(), [0; 1024]);
            std::thread::spawn(move || {
                while let Ok(length @ 1..) = upstream.read(&mut buffer) {
                    if counter.fetch_add(length, Ordering::SeqCst) > limit {
                        server.upgrade().inspect(|server| server.stop());
                        break;
                    }
                    let _ = client.write_all(&buffer[..length]);
                }
                client.shutdown(Shutdown::Both)
            });
        }
    });
    (url, sent)
}

#[test]
fn a_server_that_stops_in_the_middle_gives_no_clean_report() {
    let Some(server) = ControlPlane::start().map(Arc::new) else { return };
    assert!(server.version().starts_with("v1."));
    let mut padded = deployment("web");
    padded["spec"]["template"]["spec"]["volumes"].take();
    padded["metadata"]["annotations"] = json!({"padding": "x".repeat(100_000)});
    server.create("default", &padded);
    let scan = |url: &str| server.scan(&["-s", url, "--disable-compression", "--fail-on", "never"]);

    let (url, sent) = relay(&server, usize::MAX);
    assert_eq!(scan(&url).code, 0);
    let run = scan(&relay(&server, sent.load(Ordering::SeqCst) - 50_000).0);
    assert_eq!(run.code, 2);
    assert_has(&run.problems(), "the scan was cut short");

    // This is the only server that is ever dropped, so here we see that nothing of it stays.
    let (port, folder) = (server.port, server.folder.clone());
    drop(server);
    assert!(TcpStream::connect(("127.0.0.1", port)).is_err() && !folder.exists());
}
