//! Which kinds a server can list. It is asked first, because a missing kind gives a limited user 403, not 404.

use serde::Deserialize;

use super::api::{Api, Failure, JSON};
use crate::model::is_built_in_group;

/// Since 1.27 one reply describes every resource. An older server answers with the names of its groups.
const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
                          application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,\
                          application/json";

#[derive(Clone, Debug)]
pub struct Resource {
    pub group: String,
    /// `v1`, `apps/v1`
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub is_namespaced: bool,
}

impl Resource {
    pub fn path(&self, namespace: Option<&str>) -> String {
        let scope = namespace.map(|namespace| format!("namespaces/{namespace}/")).unwrap_or_default();
        format!("{}/{scope}{}", version_path(&self.api_version), self.plural)
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group == group && self.kind == kind
    }
}

/// `deployments`, `rollouts.argoproj.io`
impl std::fmt::Display for Resource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.plural)?;
        if is_built_in_group(&self.group) { Ok(()) } else { write!(f, ".{}", self.group) }
    }
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// Each kind once, in the version that the server prefers.
    pub resources: Vec<Resource>,
    /// Groups that are registered and do not answer, with the reason.
    pub unavailable: Vec<(String, String)>,
    /// Every `group/version` and `group/version/Kind`, as Helm tells them to a chart.
    pub served: Vec<String>,
}

impl Discovery {
    /// A server that takes a request for each group is asked only about the wanted ones.
    pub fn ask(api: &Api, is_wanted: impl Fn(&str) -> bool) -> Result<Self, Failure> {
        let mut discovery = Self::default();
        for root in ["/api", "/apis"] {
            for (group, version) in api.get_json::<Root>(root, AGGREGATED)?.versions() {
                if is_wanted(&group) {
                    discovery.add(api, group, version)?;
                }
            }
        }
        if discovery.resources.is_empty() && is_wanted("") {
            return Err(Failure::Malformed("it offers no kind to list".to_owned()));
        }
        Ok(discovery)
    }

    fn add(&mut self, api: &Api, group: String, version: GroupVersion) -> Result<(), Failure> {
        let api_version = format!("{group}/{}", version.version).trim_start_matches('/').to_owned();
        let entries = match version.freshness.as_deref() {
            Some("Current") => version.resources,
            // A stale entry may lack resources, and the group itself can say why.
            _ => match api.get_json::<GroupVersion>(&version_path(&api_version), JSON) {
                Ok(version) => version.resources,
                Err(lost @ Failure::ServerLost(_)) => return Err(lost),
                Err(failure) => {
                    self.unavailable.push((group, failure.to_string()));
                    return Ok(());
                }
            },
        };
        self.served.push(api_version.clone());
        for entry in entries.unwrap_or_default() {
            let kind = entry.response_kind.as_ref().map_or(&entry.kind, |response| &response.kind);
            self.served.push(format!("{api_version}/{kind}"));
            let Some(resource) = entry.into_listable(&group, &api_version) else { continue };
            // Ingresses and Events have been served by two of Kubernetes' own groups at once.
            let is_same_kind = |known: &Resource| {
                known.kind == resource.kind
                    && (known.group == group || is_built_in_group(&known.group) && is_built_in_group(&group))
            };
            match self.resources.iter_mut().find(|known| is_same_kind(known)) {
                Some(known) if known.group == "extensions" => *known = resource,
                Some(_) => {}
                None => self.resources.push(resource),
            }
        }
        Ok(())
    }
}

fn version_path(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

#[derive(Deserialize)]
#[serde(tag = "kind")]
enum Root {
    #[serde(rename = "APIGroupDiscoveryList")]
    Aggregated { items: Option<Vec<Group>> },
    #[serde(rename = "APIGroupList")]
    Groups { groups: Option<Vec<Group>> },
    #[serde(rename = "APIVersions")]
    Core { versions: Vec<String> },
}

impl Root {
    /// A group's versions come in the order of preference.
    fn versions(self) -> Vec<(String, GroupVersion)> {
        match self {
            Self::Aggregated { items: groups } | Self::Groups { groups } => {
                let versions = |group: Group| {
                    let name = group.metadata.name + &group.name;
                    group.versions.into_iter().map(move |version| (name.clone(), version))
                };
                groups.into_iter().flatten().flat_map(versions).collect()
            }
            Self::Core { versions } => {
                let core = |version| (String::new(), GroupVersion { version, ..GroupVersion::default() });
                versions.into_iter().map(core).collect()
            }
        }
    }
}

// The types below take the fields of both formats.

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    name: String,
    metadata: Metadata,
    versions: Vec<GroupVersion>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupVersion {
    version: String,
    freshness: Option<String>,
    resources: Option<Vec<Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    #[serde(alias = "resource")]
    name: String,
    kind: String,
    response_kind: Option<ResponseKind>,
    namespaced: bool,
    scope: String,
    verbs: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct ResponseKind {
    kind: String,
}

impl Entry {
    fn into_listable(self, group: &str, api_version: &str) -> Option<Resource> {
        let is_listable = !self.name.contains('/') && self.verbs?.iter().any(|verb| verb == "list");
        is_listable.then(|| Resource {
            group: group.to_owned(),
            api_version: api_version.to_owned(),
            kind: self.response_kind.map_or(self.kind, |response| response.kind),
            plural: self.name,
            is_namespaced: self.namespaced || self.scope == "Namespaced",
        })
    }
}
