//! An upgrade check of a cluster that shows no Node.

use crate::support::control_plane::ControlPlane;

#[test]
fn an_upgrade_check_says_so_if_it_saw_no_node() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let says_so = |flags: &[&str]| server.scan(flags).json()["notices"].to_string().contains("saw no Node");
    let upgrade = ["--upgrade-to", "1.99"];
    assert!(says_so(&upgrade) && !says_so(&[]));
    server.apply(r#"{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker"}}"#);
    assert!(!says_so(&upgrade));
}
