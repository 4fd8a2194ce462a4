//! Compares pod specs, leaving aside what Kubernetes itself fills in on every Pod.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::document::{Addition, Kind, Node, Patch};

/// Fields of a pod spec that a controller, the scheduler or a built-in admission plugin sets.
const SET_ON_PODS: [&str; 11] = [
    "ephemeralContainers",
    "hostname",
    "imagePullSecrets",
    "nodeName",
    "overhead",
    "preemptionPolicy",
    "priority",
    "schedulingGates",
    "serviceAccount",
    "subdomain",
    "tolerations",
];

/// Labels that controllers put on their Pods.
const LABELS_OF_PODS: [&str; 8] = [
    "apps.kubernetes.io/pod-index",
    "controller-revision-hash",
    "controller-uid",
    "job-name",
    "pod-template-generation",
    "pod-template-hash",
    "rollouts-pod-template-hash",
    "statefulset.kubernetes.io/pod-name",
];

#[derive(Debug, Default)]
pub struct PodSpecDiff {
    /// A StatefulSet adds a volume for each of its claim templates.
    claim_templates: Vec<String>,
    /// Further keys that differ from Pod to Pod, at any depth.
    individual_keys: &'static [&'static str],
}

impl PodSpecDiff {
    /// For the workload's template and the Pods made from it.
    pub fn of(kind: &str, workload: Node<'_>) -> Self {
        let claims = workload.at(&["spec", "volumeClaimTemplates"]).into_iter().flat_map(Node::children);
        let names = claims.filter_map(|claim| claim.str_at(&["metadata", "name"]));
        Self {
            claim_templates: names.map(str::to_owned).collect(),
            // A DaemonSet pins each Pod to its node.
            individual_keys: if kind == "DaemonSet" { &["nodeAffinity"] } else { &[] },
        }
    }

    /// For the children of an owner whose template is not known.
    pub fn between_siblings() -> Self {
        Self { claim_templates: Vec::new(), individual_keys: &["matchFields", "claimName"] }
    }

    /// Equal for equal content, in any order of keys. 0 for what is absent, empty or left aside.
    pub fn digest(&self, node: Option<Node<'_>>) -> u64 {
        let Some(node) = node.filter(|node| !self.is_filled_in(*node)) else { return 0 };
        let children = node.children().map(|child| (child, self.digest(Some(child))));
        let children = children.filter(|(_, digest)| *digest != 0);
        match node.kind() {
            Kind::Map => {
                // `emptyDir: {}` says something, unlike `resources: {}`.
                let start = u64::from(node.has_key("emptyDir"));
                children.map(|(child, digest)| hash((child.key(), digest))).fold(start, u64::wrapping_add)
            }
            Kind::List => children.fold(0, |earlier, (_, digest)| hash((earlier, digest))),
            _ => hash(node.scalar()),
        }
    }

    /// Adds to the patch of `target` the changes that lead from `old` to `new`. Where `target` has changed the same
    /// value, `new` wins.
    pub fn carry_over<'a>(
        &self,
        (old, new): (Option<Node<'_>>, Option<Node<'a>>),
        target: Node<'_>,
        patch: &mut Patch<'a>,
    ) {
        let (olds, news, targets) = (Members::of(old), Members::of(new), Members::of(Some(target)));
        // Backwards, so that an added item knows the next one: the order of init containers matters.
        let (mut added, mut next) = (Vec::new(), None);
        for child in news.all.iter().copied().rev() {
            let (was, own) = (olds.get(child), targets.get(child));
            match own {
                _ if self.digest(was) == self.digest(Some(child)) => {}
                Some(own) if can_merge(own, child) => self.carry_over((was, Some(child)), own, patch),
                _ => {
                    patch.removals.extend(own.map(Node::id));
                    let before = own.map(Node::id).or(next);
                    added.push(Addition { parent: target.id(), node: child, before });
                    let inside = child.written_descendants().skip(1);
                    patch.omitted.extend(inside.filter(|node| self.is_filled_in(*node)).map(Node::id));
                }
            }
            next = own.map(Node::id).or(next);
        }
        patch.additions.extend(added.into_iter().rev());

        for was in olds.all.iter().copied().filter(|was| news.get(*was).is_none()) {
            let Some(own) = targets.get(was).filter(|_| self.digest(Some(was)) != 0) else { continue };
            if target.kind() == Kind::List || self.digest(Some(own)) == self.digest(Some(was)) {
                patch.removals.insert(own.id());
            } else if can_merge(own, was) {
                self.carry_over((Some(was), None), own, patch);
            }
        }
    }

    fn is_filled_in(&self, node: Node<'_>) -> bool {
        let (key, Some(parent)) = (node.key(), node.parent()) else { return false };
        let name = || node.str_at(&["name"]).unwrap_or_default();
        let is_token =
            || ["kube-api-access-", "default-token-"].iter().any(|start| name().starts_with(start));
        self.individual_keys.contains(&key)
            || match (parent.key(), key) {
                ("spec", "enableServiceLinks") => node.scalar() == "true",
                ("spec", "serviceAccountName") => node.scalar() == "default",
                ("spec", _) => SET_ON_PODS.contains(&key),
                ("volumes", _) => is_token() || self.claim_templates.iter().any(|claim| claim == name()),
                ("volumeMounts", _) => is_token(),
                // A Pod's requests default to its limits.
                ("requests", _) => {
                    let limit = parent.parent().and_then(|resources| resources.at(&["limits", key]));
                    limit.is_some_and(|limit| limit.scalar() == node.scalar())
                }
                ("labels", _) => LABELS_OF_PODS.contains(&key) || key.starts_with("batch.kubernetes.io/"),
                _ => false,
            }
    }
}

/// The entries of a map or the items of a list, by what identifies them in a merge.
pub struct Members<'a> {
    all: Vec<Node<'a>>,
    by_key: FxHashMap<&'a str, Node<'a>>,
}

impl<'a> Members<'a> {
    pub fn of(collection: Option<Node<'a>>) -> Self {
        let all: Vec<_> = collection.into_iter().flat_map(Node::children).collect();
        Self { by_key: all.iter().filter_map(|member| Some((merge_key(*member)?, *member))).collect(), all }
    }

    /// The counterpart of a member of another collection.
    pub fn get(&self, other: Node<'_>) -> Option<Node<'a>> {
        self.by_key.get(merge_key(other)?).copied()
    }
}

/// Whether both are maps, or lists whose items can be told apart.
pub fn can_merge(a: Node<'_>, b: Node<'_>) -> bool {
    let has_keys = |list| {
        let members = Members::of(Some(list));
        members.by_key.len() == members.all.len()
    };
    a.kind() == b.kind() && (a.kind() == Kind::Map || a.kind() == Kind::List && has_keys(a) && has_keys(b))
}

/// One volume may be mounted twice, so a mount goes by its path.
fn merge_key(member: Node<'_>) -> Option<&str> {
    match member.parent()?.kind() {
        Kind::List => member.str_at(&["mountPath"]).or_else(|| member.str_at(&["name"])),
        _ => Some(member.key()),
    }
}

/// Mixed once more, since the digests of a map's entries are added up. Never 0.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    let plain = hasher.finish();
    (plain ^ (plain >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1
}
