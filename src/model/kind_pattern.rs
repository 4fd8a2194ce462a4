//! Patterns that name kinds, as rules write them.

use super::kinds::is_built_in_group;
use super::object::Object;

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
        match self {
            // Most objects are of another kind, which is quicker to see than their group.
            Self::BuiltIn(kind) | Self::Exact { kind, .. } if *kind != object.kind => false,
            Self::Workload => object.is_workload(),
            _ => self.matches_kind(object.group(), &object.kind, object.is_workload()),
        }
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
