//! Which kinds are Kubernetes' own, and patterns that name kinds.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Object;

static BUILT_IN_GROUPS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| built_in_kinds().map(|(group, _)| group).collect());

fn built_in_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../rules/data/api-lifecycle.tsv").lines().skip(1).filter_map(|row| {
        let mut cells = row.split('\t');
        Some((group_of(cells.next()?), cells.next()?))
    })
}

/// The API group that serves a built-in kind today.
pub fn group_of_kind(kind: &str) -> Option<&'static str> {
    built_in_kinds().find(|&(group, own)| own == kind && group != "extensions").map(|(group, _)| group)
}

pub(super) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// The core group is the empty string. Component configs and kustomizations are no custom resources either.
pub fn is_built_in_group(group: &str) -> bool {
    BUILT_IN_GROUPS.contains(group) || group.ends_with(".config.k8s.io")
}

/// Of the built-in kinds; the scope of a custom resource cannot be told from a manifest.
pub fn is_cluster_scoped(kind: &str) -> bool {
    const PREFIXES: [&str; 3] = ["Cluster", "Mutating", "Validating"];
    PREFIXES.iter().any(|prefix| kind.starts_with(prefix))
        || matches!(
            kind,
            "APIService"
                | "CSIDriver"
                | "CSINode"
                | "CertificateSigningRequest"
                | "CustomResourceDefinition"
                | "DeviceClass"
                | "FlowSchema"
                | "IngressClass"
                | "Namespace"
                | "Node"
                | "PersistentVolume"
                | "PodSecurityPolicy"
                | "PriorityClass"
                | "PriorityLevelConfiguration"
                | "ResourceSlice"
                | "RuntimeClass"
                | "ServiceCIDR"
                | "StorageClass"
                | "VolumeAttachment"
                | "VolumeAttributesClass"
        )
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum KindPattern {
    /// `Service`: in any of Kubernetes' own groups.
    BuiltIn(String),
    /// `karpenter.sh/NodePool`
    Exact {
        group: String,
        kind: String,
    },
    /// `resource.k8s.io/*`
    Group(String),
    Workload,
    Custom,
    Any,
}

impl KindPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_kind = |kind: &str| {
            kind.starts_with(|c: char| c.is_ascii_uppercase())
                && kind.chars().all(|c| c.is_ascii_alphanumeric())
        };
        Ok(match text.split_once('/') {
            Some((group, "*")) => Self::Group(group.to_owned()),
            Some((group, kind)) if is_kind(kind) => {
                Self::Exact { group: group.to_owned(), kind: kind.to_owned() }
            }
            None if text == "workload" => Self::Workload,
            None if text == "custom" => Self::Custom,
            None if text == "any" => Self::Any,
            None if is_kind(text) => Self::BuiltIn(text.to_owned()),
            _ => {
                return Err(format!(
                    "`{text}` is no kind such as Service, karpenter.sh/NodePool or workload"
                ));
            }
        })
    }

    pub fn matches(&self, object: &Object) -> bool {
        self.matches_kind(object.group(), &object.kind, object.is_workload())
    }

    pub fn matches_kind(&self, group: &str, kind: &str, is_workload: bool) -> bool {
        match self {
            Self::BuiltIn(wanted) => wanted == kind && is_built_in_group(group),
            Self::Exact { group: wanted_group, kind: wanted } => wanted == kind && wanted_group == group,
            Self::Group(wanted) => wanted == group,
            Self::Workload => is_workload,
            Self::Custom => !is_built_in_group(group),
            Self::Any => true,
        }
    }
}

impl std::fmt::Display for KindPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn(kind) => f.write_str(kind),
            Self::Exact { group, kind } => write!(f, "{group}/{kind}"),
            Self::Group(group) => write!(f, "{group}/*"),
            Self::Workload => f.write_str("workload"),
            Self::Custom => f.write_str("custom"),
            Self::Any => f.write_str("any"),
        }
    }
}
