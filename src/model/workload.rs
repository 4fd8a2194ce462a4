//! Where objects keep their pod specs.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::is_built_in_group;
use crate::document::{Kind, Node, NodeId, PathPattern};

/// A kind that holds pod specs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkloadKind {
    /// The API group; omitted for Kubernetes' own kinds.
    pub group: Option<String>,
    pub kind: String,
    /// Paths such as `spec.template.spec`. `[*]` runs over a list and `*` over a map's values.
    #[schemars(with = "Vec<String>")]
    pub pod_specs: Vec<PodSpecPath>,
    /// The pods run as written. Otherwise an operator completes them, and a missing field proves nothing.
    #[serde(default)]
    pub whole: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PodSpecPath {
    pub text: String,
    pattern: PathPattern,
}

impl TryFrom<String> for PodSpecPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Ok(Self { pattern: PathPattern::parse(&text)?, text })
    }
}

/// One pod spec of an object.
#[derive(Clone, Copy, Debug)]
pub struct Pod {
    pub spec: NodeId,
    /// The `metadata` beside it.
    pub metadata: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub struct WorkloadKinds(Vec<WorkloadKind>);

/// build.rs has turned the files of rules/data into JSON.
static SHIPPED: LazyLock<Vec<WorkloadKind>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/workloads.json")))
        .expect("every scan in the tests reads this file")
});

static TEMPLATES: LazyLock<Vec<WorkloadKind>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/pod-templates.json")))
        .expect("a test reads this file")
});

/// Those of a pod spec. A Tekton Task and an Argo workflow have theirs under other keys too.
pub fn containers_of(spec: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = ["initContainers", "containers"].into_iter().filter_map(move |key| spec.get(key));
    let others =
        spec.children().filter(|entry| matches!(entry.key(), "steps" | "sidecars" | "container" | "script"));
    let others = others.flat_map(|entry| std::iter::once(entry).chain(entry.children()));
    lists.flat_map(Node::children).chain(others.filter(|container| container.get("image").is_some()))
}

impl WorkloadKinds {
    pub const NONE: Self = Self(Vec::new());

    /// The shipped kinds, overridden by the user's.
    pub fn with(mut own: Vec<WorkloadKind>) -> Self {
        own.extend_from_slice(&SHIPPED);
        Self(own)
    }

    pub fn iter(&self) -> impl Iterator<Item = &WorkloadKind> {
        self.0.iter()
    }

    pub fn get(&self, group: &str, kind: &str) -> Option<&WorkloadKind> {
        self.0.iter().find(|known| {
            known.kind == kind
                && known.group.as_ref().map_or_else(|| is_built_in_group(group), |own| own == group)
        })
    }

    /// The object's pod specs, and whether it is a workload that does not say all about its pods.
    pub fn pods(&self, api_version: &str, kind: &str, root: Node<'_>) -> (Vec<Pod>, bool) {
        let group = super::kinds::group_of(api_version);
        let is_template = |known: &&WorkloadKind| known.kind == kind && known.group.as_deref() == Some(group);
        let known = self
            .get(group, kind)
            .or_else(|| (!is_built_in_group(group)).then(|| TEMPLATES.iter().find(is_template))?);
        let mut specs: Vec<Node<'_>> = match known {
            Some(known) => known.pod_specs.iter().flat_map(|path| path.pattern.find(root)).collect(),
            None if is_built_in_group(group) => Vec::new(),
            None => {
                let containers = root.at(&["spec", "template", "spec", "containers"]);
                containers
                    .filter(|list| list.kind() == Kind::List)
                    .and_then(Node::parent)
                    .into_iter()
                    .collect()
            }
        };
        specs.retain(|spec| spec.kind() == Kind::Map);
        let is_fragment = match known {
            Some(known) if known.whole => {
                specs.is_empty() && known.group.is_none()
                    || specs.iter().any(|spec| lacks_an_image(*spec))
                    || api_version == "apps/v1" && root.at(&["spec", "selector"]).is_none()
            }
            _ => !specs.is_empty(),
        };
        let metadata = |spec: Node<'_>| Some(spec.parent()?.get("metadata")?.id());
        (
            specs.into_iter().map(|spec| Pod { spec: spec.id(), metadata: metadata(spec) }).collect(),
            is_fragment,
        )
    }
}

impl Default for WorkloadKinds {
    fn default() -> Self {
        Self::with(Vec::new())
    }
}

fn lacks_an_image(spec: Node<'_>) -> bool {
    let list = |key: &str| spec.get(key).into_iter().flat_map(Node::children);
    list("containers").next().is_none()
        || list("containers").chain(list("initContainers")).any(|container| container.get("image").is_none())
}
