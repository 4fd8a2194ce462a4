//! Decides where the absence of an object is evidence.

use std::collections::BTreeSet;

use super::{KindPattern, RequestedApi, is_cluster_scoped, name_has_placeholder};

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// A document was refused or a file source skipped, so any object may be there unseen.
    pub has_gaps: bool,
    /// The same, where all that is unseen belongs to one namespace.
    pub namespaces_with_gaps: BTreeSet<String>,
    /// Empty unless a cluster was read.
    pub listings: Vec<Listing>,
    /// None unless the server's `/metrics` was read.
    pub requested_apis: Option<Vec<RequestedApi>>,
}

/// One attempt to list a kind.
#[derive(Clone, Debug)]
pub struct Listing {
    pub group: String,
    pub kind: String,
    pub is_workload: bool,
    /// None for all namespaces, and for a cluster-scoped kind.
    pub namespace: Option<String>,
    pub succeeded: bool,
}

impl Coverage {
    pub fn add_gap(&mut self, namespace: Option<&str>) {
        match namespace.filter(|name| !name_has_placeholder(name)) {
            Some(namespace) => drop(self.namespaces_with_gaps.insert(namespace.to_owned())),
            None => self.has_gaps = true,
        }
    }

    pub fn has_any_gap(&self) -> bool {
        self.has_gaps || !self.namespaces_with_gaps.is_empty()
    }

    /// `is_declared_complete` speaks of files; a cluster is complete exactly where it was listed.
    pub fn proves_absence(
        &self,
        kind: &KindPattern,
        namespace: Option<&str>,
        is_declared_complete: bool,
    ) -> bool {
        // A release in any namespace may bring a PriorityClass.
        let is_global = matches!(kind, KindPattern::BuiltIn(kind) if is_cluster_scoped(kind));
        let has_gap = match namespace.filter(|_| !is_global) {
            Some(namespace) => self.has_gaps || self.namespaces_with_gaps.contains(namespace),
            None => self.has_any_gap(),
        };
        if has_gap || self.listings.is_empty() {
            return !has_gap && is_declared_complete;
        }
        let covers =
            |listing: &&Listing| listing.namespace.is_none() || listing.namespace.as_deref() == namespace;
        let attempts: Vec<&Listing> = self.of(kind).filter(covers).collect();
        let was_read = |attempt: &&Listing| {
            attempts
                .iter()
                .any(|other| other.succeeded && other.kind == attempt.kind && other.group == attempt.group)
        };
        !attempts.is_empty() && attempts.iter().all(was_read)
    }

    /// Those that bear on the namespace; without one, all.
    pub fn refusals(&self, kind: &KindPattern, namespace: Option<&str>) -> impl Iterator<Item = &Listing> {
        let is_elsewhere =
            move |listing: &Listing| listing.namespace.as_deref().zip(namespace).is_some_and(|(a, b)| a != b);
        self.of(kind).filter(move |listing| !listing.succeeded && !is_elsewhere(listing))
    }

    fn of(&self, kind: &KindPattern) -> impl Iterator<Item = &Listing> {
        self.listings
            .iter()
            .filter(move |listing| kind.matches_kind(&listing.group, &listing.kind, listing.is_workload))
    }
}
