//! The group, plural and scope of Kubernetes' own kinds.
//!
//! tests/type_table.rs generates kinds.txt from k8s-openapi. kinds-removed.txt has those that k8s-openapi has dropped.

use std::sync::LazyLock;

use kube::core::{ApiResource, GroupVersionKind};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltInKind {
    /// Empty for the core group.
    pub group: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub is_cluster_scoped: bool,
}

/// Today's kinds come first.
pub fn built_in_kinds() -> impl Iterator<Item = BuiltInKind> {
    let lines = include_str!("kinds.txt").lines().chain(include_str!("kinds-removed.txt").lines());
    // `Deployment deployments.apps Namespaced`
    lines.filter_map(|line| {
        let mut words = line.split(' ');
        let (kind, resource, scope) = (words.next()?, words.next()?, words.next()?);
        let (plural, group) = resource.split_once('.').unwrap_or((resource, ""));
        Some(BuiltInKind { group, kind, plural, is_cluster_scoped: scope == "Cluster" })
    })
}

/// The API group that serves a built-in kind today.
pub fn group_of_kind(kind: &str) -> Option<&'static str> {
    built_in_kinds().find(|known| known.kind == kind).map(|known| known.group)
}

pub(super) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// The core group is the empty string. Component configs and kustomizations are no custom resources either.
pub fn is_built_in_group(group: &str) -> bool {
    static GROUPS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| built_in_kinds().map(|it| it.group).collect());
    GROUPS.contains(group) || group.ends_with(".config.k8s.io") || group == "kubeadm.k8s.io"
}

/// Of the built-in kinds; the scope of a custom resource cannot be told from a manifest.
pub fn is_cluster_scoped(kind: &str) -> bool {
    static KINDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| built_in_kinds().filter(|it| it.is_cluster_scoped).map(|it| it.kind).collect());
    KINDS.contains(kind)
}

/// The name of a kind's resource in URLs, roles and policies. For a custom resource it is a guess.
pub fn plural(group: &str, kind: &str) -> String {
    match built_in_kinds().find(|known| known.group == group && known.kind == kind) {
        Some(known) => known.plural.to_owned(),
        None => ApiResource::from_gvk(&GroupVersionKind::gvk(group, "", kind)).plural,
    }
}
