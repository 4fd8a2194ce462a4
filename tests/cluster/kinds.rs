//! Our table of kinds, against a real server's.

use kubectl_pitfalls::model::{built_in_kinds, is_built_in_group};

use crate::support::control_plane::ControlPlane;

#[test]
fn each_kind_has_the_plural_and_scope_that_the_server_gives_it() {
    let Some(server) = ControlPlane::shared() else { return };
    let table = server.kubectl(&["api-resources", "--no-headers"]);
    assert!(table.lines().count() > 50);
    for row in table.lines() {
        let cells: Vec<&str> = row.split_whitespace().collect();
        let [plural, .., api_version, namespaced, kind] = cells[..] else { panic!("{row}") };
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let ours = built_in_kinds().find(|known| known.group == group && known.kind == kind);
        // Another test installs a custom resource.
        let expected = is_built_in_group(group).then_some((plural, namespaced == "false"));
        assert_eq!(ours.map(|ours| (ours.plural, ours.is_cluster_scoped)), expected, "{row}");
    }
}
