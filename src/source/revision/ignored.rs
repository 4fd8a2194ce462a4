//! Files that Git ignores and that a build needs all the same, such as those of `helm dependency build`.

use std::path::Path;

use crate::document::Node;
use crate::source::files::{layout, load};

/// Whether today's file can stand for the one that the old revision was built with. A chart's downloaded dependencies
/// cannot if the chart asked for others then. `old` is where the file would lie.
pub(super) fn serves_old_revision(today: &Path, old: &Path) -> bool {
    let dependencies = |chart: &Path| {
        [["Chart.yaml", "requirements.yaml"], ["Chart.lock", "requirements.lock"]].map(|names| {
            let mut documents = names.into_iter().flat_map(|name| load::documents(&chart.join(name)));
            documents.find_map(|it| it.root().get("dependencies").map(Node::to_json))
        })
    };
    let folders = today.ancestors().zip(old.ancestors()).filter(|(folder, _)| folder.ends_with("charts"));
    let mut charts = folders.filter_map(|(today, old)| today.parent().zip(old.parent()));
    charts.all(|(today, old)| {
        let [stated, locked] = dependencies(today);
        let [old_stated, old_locked] = dependencies(old);
        // The lock file may be ignored too.
        !layout::is_chart(today) || stated == old_stated && (old_locked.is_none() || locked == old_locked)
    })
}
