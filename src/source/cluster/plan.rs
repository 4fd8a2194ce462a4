//! Which lists to ask for, given the kinds that the rules need and those that the server has.

use std::collections::BTreeSet;

use super::Selector;
use super::discovery::{Discovery, Resource};
use super::trim::Trim;
use crate::model::{KindPattern, Needs, WorkloadKinds, is_built_in_group, ownership_depth};

/// Where kube-proxy and the components' configs live.
pub const SYSTEM_NAMESPACE: &str = "kube-system";
/// With more namespaces than this, a kind is listed once for the whole cluster, where the user may do so.
const FEW_NAMESPACES: usize = 20;

/// The part of a cluster that a scan is about.
#[derive(Clone, Debug)]
pub struct Scope {
    /// None for all.
    pub namespaces: Option<BTreeSet<String>>,
    /// Which of its objects are reported; none if files are judged against it, and only what they change counts.
    pub reported: Option<Selector>,
    /// An upgrade concerns the Nodes, whatever else is chosen.
    pub reports_nodes: bool,
}

impl Scope {
    pub(super) fn includes(&self, namespace: Option<&str>) -> bool {
        self.namespaces.as_ref().is_none_or(|chosen| namespace.is_some_and(|name| chosen.contains(name)))
    }
}

/// A namespace becomes part of a URL, so nothing else may pass for one.
pub fn is_namespace_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

pub struct List {
    pub resource: Resource,
    pub namespace: Option<String>,
    /// Otherwise it is read only as evidence.
    pub is_in_scope: bool,
    pub trim: Trim,
}

impl List {
    pub fn of_namespaces() -> Self {
        let [group, api_version, kind, plural] = ["", "v1", "Namespace", "namespaces"].map(str::to_owned);
        let resource = Resource { group, api_version, kind, plural, is_namespaced: false };
        Self { resource, namespace: None, is_in_scope: false, trim: Trim::MANAGED_FIELDS }
    }
}

/// A kind that a rule names.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedKind {
    /// None for any of Kubernetes' own.
    pub group: Option<String>,
    pub kind: String,
}

impl NamedKind {
    fn may_be_in(&self, group: &str) -> bool {
        self.group.as_ref().map_or_else(|| is_built_in_group(group), |own| own == group)
    }

    fn is_embedded(&self) -> bool {
        match &self.group {
            Some(group) => group.ends_with(".config.k8s.io"),
            None => self.kind.starts_with("Kube") && self.kind.ends_with("Configuration"),
        }
    }
}

pub struct Plan {
    /// Owners come before what they own.
    pub lists: Vec<List>,
    /// Components' configs, which are found in ConfigMaps.
    pub embedded: Vec<NamedKind>,
    /// Kinds that the server does not have, and whether that is certain: their group may be unavailable.
    pub unserved: Vec<(NamedKind, bool)>,
    /// The needed groups that do not answer, with the reason.
    pub unavailable: Vec<(String, String)>,
    /// A rule of the user's asks for Secrets, which are never listed.
    pub withholds_secrets: bool,
}

impl Plan {
    pub fn new(
        needs: &Needs,
        workloads: &WorkloadKinds,
        scope: &Scope,
        discovery: &Discovery,
        may_list_everywhere: impl Fn(&Resource) -> bool,
    ) -> Self {
        let mut local: Vec<&KindPattern> = needs.subjects.iter().chain(&needs.related).collect();
        // Without its owners, a Pod would be reported in their place.
        let is_ownable = |resource: &Resource| {
            ownership_depth(&resource.group, &resource.kind) > 0 && covers(&local, resource, workloads)
        };
        if discovery.resources.iter().any(is_ownable) {
            local.push(&KindPattern::Workload);
        }
        local.extend(&needs.everywhere);
        let [related, everywhere, whole] =
            [&needs.related, &needs.everywhere, &needs.whole].map(|kinds| kinds.iter().collect::<Vec<_>>());

        let mut resources: Vec<&Resource> = discovery.resources.iter().collect();
        resources.retain(|resource| covers(&local, resource, workloads));
        resources.sort_by_key(|resource| {
            (ownership_depth(&resource.group, &resource.kind), &resource.kind, &resource.group)
        });
        // Only a user's rule makes this worth telling: the built-in rules expect to see no Secret.
        let withholds_secrets = resources.iter().any(|resource| resource.is("", "Secret"))
            && needs.whole.contains(&KindPattern::BuiltIn("Secret".to_owned()));
        resources.retain(|resource| !resource.is("", "Secret"));

        let mut lists = Vec::new();
        for resource in resources {
            let is_among = |kinds: &[&KindPattern]| covers(kinds, resource, workloads);
            let is_whole = whole.iter().any(|kind| matches(kind, resource, workloads));
            let trim = match needs.compared.iter().any(|kind| matches(kind, resource, workloads)) {
                true => Trim::NOTHING,
                false if is_whole => Trim::MANAGED_FIELDS,
                false => Trim::unread_parts_of(resource),
            };
            let mut add = |namespace: Option<&str>, is_in_scope| {
                let (resource, namespace) = (resource.clone(), namespace.map(str::to_owned));
                lists.push(List { resource, namespace, is_in_scope, trim });
            };
            match &scope.namespaces {
                None => add(None, true),
                Some(many)
                    if resource.is_namespaced
                        && many.len() > FEW_NAMESPACES
                        && may_list_everywhere(resource) =>
                {
                    add(None, true);
                }
                Some(namespaces) if resource.is_namespaced => {
                    let possible = namespaces.iter().filter(|namespace| is_namespace_name(namespace));
                    possible.for_each(|namespace| add(Some(namespace), true));
                    if is_among(&everywhere) && !namespaces.contains(SYSTEM_NAMESPACE) {
                        add(Some(SYSTEM_NAMESPACE), false);
                    }
                }
                // A cluster-scoped workload is only a template, and runs no pods itself.
                Some(_) if is_among(&[&KindPattern::Workload]) => {}
                Some(_) if is_among(&everywhere) || is_among(&related) => add(None, false),
                Some(_) if scope.reported.is_none() || scope.reports_nodes && resource.is("", "Node") => {
                    add(None, false)
                }
                Some(_) => {}
            }
        }

        let named: BTreeSet<NamedKind> = local.iter().flat_map(|kind| named_kinds(kind, workloads)).collect();
        let is_served = |named: &NamedKind| {
            discovery
                .resources
                .iter()
                .any(|served| served.kind == named.kind && named.may_be_in(&served.group))
        };
        let (embedded, unserved): (_, Vec<_>) =
            named.into_iter().filter(|named| !is_served(named)).partition(NamedKind::is_embedded);
        let mut unavailable = discovery.unavailable.clone();
        unavailable.dedup_by(|a, b| a.0 == b.0);
        unavailable.retain(|(group, _)| {
            unserved.iter().any(|named| named.may_be_in(group))
                || local.iter().any(|kind| spans_group(kind, group))
        });
        let with_certainty = |named: NamedKind| {
            let is_certain = !unavailable.iter().any(|(group, _)| named.may_be_in(group));
            (named, is_certain)
        };
        let unserved = unserved.into_iter().map(with_certainty).collect();
        Self { lists, embedded, unserved, unavailable, withholds_secrets }
    }
}

/// Whether the rules need any kind that the group could hold.
pub fn needs_group(needs: &Needs, workloads: &WorkloadKinds, group: &str) -> bool {
    let mut kinds = needs.subjects.iter().chain(&needs.related).chain(&needs.everywhere);
    is_built_in_group(group)
        || workloads.iter().any(|known| known.group.as_deref() == Some(group))
        || kinds.any(|kind| {
            spans_group(kind, group)
                || named_kinds(kind, workloads).iter().any(|named| named.may_be_in(group))
        })
}

/// Whether the pattern takes in every kind of the group.
fn spans_group(kind: &KindPattern, group: &str) -> bool {
    kind.matches_kind(group, "", false)
}

fn matches(kind: &KindPattern, resource: &Resource, workloads: &WorkloadKinds) -> bool {
    kind.matches_kind(
        &resource.group,
        &resource.kind,
        workloads.get(&resource.group, &resource.kind).is_some(),
    )
}

fn covers(kinds: &[&KindPattern], resource: &Resource, workloads: &WorkloadKinds) -> bool {
    kinds.iter().any(|kind| {
        matches(kind, resource, workloads)
            || resource.is("", "ConfigMap") && named_kinds(kind, workloads).iter().any(NamedKind::is_embedded)
    })
}

fn named_kinds(pattern: &KindPattern, workloads: &WorkloadKinds) -> Vec<NamedKind> {
    let named =
        |group: Option<&String>, kind: &String| NamedKind { group: group.cloned(), kind: kind.clone() };
    match pattern {
        KindPattern::BuiltIn(kind) => vec![named(None, kind)],
        KindPattern::Exact { group, kind } => vec![named(Some(group), kind)],
        KindPattern::Workload => {
            workloads.iter().map(|known| named(known.group.as_ref(), &known.kind)).collect()
        }
        KindPattern::Group(_) | KindPattern::Custom | KindPattern::Any => Vec::new(),
    }
}
