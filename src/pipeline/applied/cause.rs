//! Finds the place in the files that brings a new finding to an object of the cluster.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::after::Applied;
use crate::model::{Object, Site, selector_of};
use crate::scan::{Finding, Related};

pub(super) fn assign<'f>(findings: impl Iterator<Item = &'f mut Finding>, changes: &[Applied<'_>]) {
    let mut by_namespace = FxHashMap::<_, Vec<_>>::default();
    for change in changes {
        by_namespace.entry(change.manifest.namespace.as_deref()).or_default().push(change);
    }
    for finding in findings {
        // The rule's own labels know best.
        let mut labelled = finding.related.iter().map(|related| &related.site);
        if let Some(site) = labelled.find(|site| site.location().is_some()) {
            finding.cause = Some(Box::new(site.clone()));
            continue;
        }
        let beside = finding.subject().and_then(|object| by_namespace.get(&object.namespace.as_deref()));
        let best =
            likeliest(finding, beside.into_iter().flatten().copied().filter(|it| is_read_by(finding, it)));
        if let Some(change) = best.or_else(|| likeliest(finding, changes.iter())) {
            let site = place_of(change);
            finding
                .related
                .push(Related { message: "this change brings it about".to_owned(), site: site.clone() });
            finding.cause = Some(Box::new(site));
        }
    }
}

fn likeliest<'c, 'a>(
    finding: &Finding,
    changes: impl DoubleEndedIterator<Item = &'c Applied<'a>>,
) -> Option<&'c Applied<'a>> {
    changes.rev().max_by_key(|change| {
        let is_changed = change.stored.is_none() || !change.changed_fields().is_empty();
        let versions = || [change.manifest].into_iter().chain(change.stored);
        let is_related =
            finding.judged.as_ref().is_some_and(|judged| versions().any(|it| are_related(it, judged)));
        (is_read_by(finding, change), is_changed && is_related, is_related, is_changed)
    })
}

fn is_read_by(finding: &Finding, Applied { manifest, .. }: &Applied<'_>) -> bool {
    finding.judged.as_ref().is_some_and(|judged| Arc::ptr_eq(judged, manifest))
        || finding.rule.program.uses().lookups.iter().any(|lookup| lookup.kind.matches(manifest))
}

/// Whether one selects or names the other.
fn are_related(a: &Object, b: &Object) -> bool {
    let refers_to = |from: &Object, to: &Object| {
        let (selector, content) =
            (selector_of(from), from.node().children().filter(|it| it.key() != "metadata"));
        !selector.is_empty() && selector.selects(to)
            || content.flat_map(|it| it.written_descendants()).any(|node| node.as_str() == Some(&to.name))
    };
    refers_to(a, b) || refers_to(b, a)
}

/// The one field that changes, or else the object's name.
fn place_of(change: &Applied<'_>) -> Site {
    let manifest = change.manifest;
    let name = || manifest.node().at(&["metadata", "name"]).map_or(manifest.root, |name| name.id());
    Site::of(manifest, if let [only] = change.changed_fields()[..] { only } else { name() })
}
