//! Which requests a rule's policy matches.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::code::Code;
use super::error::{NotExportable, Translated};
use crate::model::{
    KindPattern, WorkloadKind, WorkloadKinds, built_in_kinds, group_of_kind, is_built_in_group,
};
use crate::rule::cel::{LookupKind, Operator};
use crate::rule::{Program, Target};

/// The kinds that controllers make from their own pod template, each with the built-in controllers that do.
const COPIES: [(&str, &[&str]); 3] = [
    (
        "/Pod",
        &["apps/ReplicaSet", "apps/StatefulSet", "apps/DaemonSet", "batch/Job", "v1/ReplicationController"],
    ),
    ("apps/ReplicaSet", &["apps/Deployment"]),
    ("batch/Job", &["batch/CronJob"]),
];

pub struct Resources {
    /// Each API group with a kind; no kind stands for all of the group.
    kinds: Vec<(String, Option<String>)>,
    /// Those among them that hold a pod spec.
    workloads: Vec<Workload>,
    /// The custom workloads that policies judge.
    custom_owners: Vec<String>,
    /// An object of a workload's kind matches only if it has a pod spec.
    needs_pod_spec: bool,
}

/// A kind with one pod spec, which runs as it is written.
#[derive(Clone)]
struct Workload {
    group: String,
    kind: String,
    pod_spec: String,
}

impl Workload {
    fn of(known: &WorkloadKind) -> Option<Self> {
        let [path] = known.pod_specs.as_slice() else { return None };
        let is_plain = path.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
        let group = known.group.as_deref().or(group_of_kind(&known.kind))?.to_owned();
        (known.whole && is_plain).then(|| Self {
            group,
            kind: known.kind.clone(),
            pod_spec: path.text.clone(),
        })
    }

    fn name(&self) -> String {
        format!("{}/{}", self.group, self.kind)
    }

    fn is_custom(&self) -> bool {
        !is_built_in_group(&self.group)
    }
}

impl Resources {
    pub fn of(program: &Program, known: &WorkloadKinds) -> Translated<Self> {
        // The config's entry for a kind comes before the shipped one, and replaces it.
        let is_in_force = |it: &&WorkloadKind| {
            known
                .get(it.group.as_deref().unwrap_or_default(), &it.kind)
                .is_some_and(|first| std::ptr::eq(first, *it))
        };
        let mut workloads: Vec<Workload> =
            known.iter().filter(is_in_force).filter_map(Workload::of).collect();
        let custom_owners = workloads.iter().filter(|it| it.is_custom()).map(Workload::name).collect();
        workloads.retain(|it| {
            program.kinds.is_empty()
                || program.kinds.iter().any(|kind| kind.matches_kind(&it.group, &it.kind, true))
        });
        let as_patterns = || {
            workloads.iter().map(|it| KindPattern::Exact { group: it.group.clone(), kind: it.kind.clone() })
        };
        let patterns: Vec<KindPattern> = match program.target {
            Target::Cluster => return Err(NotExportable::AboutTheCluster),
            Target::Change => return Err(NotExportable::AboutAChange),
            Target::Source => return Err(NotExportable::NeedsSourceText),
            Target::PodSpec | Target::Container if workloads.is_empty() => {
                return Err(NotExportable::NoWholeWorkload);
            }
            Target::PodSpec | Target::Container => as_patterns().collect(),
            Target::Object if program.kinds.is_empty() => vec![KindPattern::Any],
            Target::Object if program.kinds.contains(&KindPattern::Workload) => program
                .kinds
                .iter()
                .filter(|kind| **kind != KindPattern::Workload)
                .cloned()
                .chain(as_patterns())
                .collect(),
            Target::Object => program.kinds.clone(),
        };
        let kinds = patterns.iter().map(group_and_kind).collect::<Translated<Vec<_>>>()?;
        let needs_pod_spec =
            program.target != Target::Object || program.kinds.contains(&KindPattern::Workload);
        let resources = Self { kinds, workloads, custom_owners, needs_pod_spec };
        if program.owned.is_some()
            || program.firing.lookups_of(LookupKind::Everywhere).any(|lookup| resources.include(&lookup.kind))
        {
            return Err(NotExportable::NeedsOtherObjects);
        }
        Ok(resources)
    }

    fn include(&self, pattern: &KindPattern) -> bool {
        self.kinds.iter().any(|(group, kind)| {
            let kind = kind.as_deref().unwrap_or_default();
            pattern.matches_kind(group, kind, self.workloads.iter().any(|workload| workload.kind == kind))
        })
    }

    /// A custom kind's plural cannot be told from its name. So all of its group is matched, and a condition picks the kind.
    pub fn rules(&self, reads_ephemeral_containers: bool) -> Vec<Json> {
        let mut by_group: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
        for (group, kind) in &self.kinds {
            let resources = by_group.entry(group).or_default();
            resources.insert(plural(group, kind.as_deref()).unwrap_or("*"));
            if reads_ephemeral_containers && resources.contains("pods") {
                resources.insert("pods/ephemeralcontainers");
            }
            // The server refuses a name beside the wildcard.
            if resources.contains("*") {
                resources.retain(|resource| *resource == "*" || resource.contains('/'));
            }
        }
        let rule = |(group, resources)| json!({"apiGroups": [group], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources});
        by_group.into_iter().map(rule).collect()
    }

    pub fn conditions(&self) -> Vec<Json> {
        let conditions =
            [("kind", self.has_a_wanted_kind()), ("not-a-copy-of-its-owner", self.is_a_copy().negated())];
        let needed = conditions.into_iter().filter(|(_, code)| code.as_bool().is_none());
        needed.map(|(name, code)| json!({"name": name, "expression": code.to_string()})).collect()
    }

    fn has_a_wanted_kind(&self) -> Code {
        let is_whole_group = |group: &String| self.kinds.contains(&(group.clone(), None));
        let groups: IndexSet<_> = (self.kinds.iter())
            .filter(|(group, kind)| plural(group, kind.as_deref()).is_none() && !is_whole_group(group))
            .map(|(group, _)| group)
            .collect();
        if groups.is_empty() {
            return Code::bool(true);
        }
        let is_wanted = self.kinds.iter().filter(|(group, _)| groups.contains(group)).map(|(group, kind)| {
            let name = format!("{group}/{}", kind.as_deref().unwrap_or_default());
            // A Rollout may borrow the template of a Deployment.
            let workload = self.workloads.iter().find(|it| self.needs_pod_spec && it.name() == name);
            let has_pod_spec =
                workload.map(|it| field(&Code::primary("dyn(object)"), &it.pod_spec).then(".hasValue()"));
            Code::all(
                [requested_kind().binary(Operator::Equal, &Code::string(&name))]
                    .into_iter()
                    .chain(has_pod_spec),
            )
        });
        let is_in_groups =
            Code::primary("request.kind.group").binary(Operator::In, &Code::literal(&json!(groups)));
        Code::any([is_in_groups.negated()].into_iter().chain(is_wanted))
    }

    /// What a controller makes from its template passes. The template was judged, and the controller must be able to
    /// keep its pods up. A change to the spec of one Pod, as by `kubectl debug`, does not come from the template.
    fn is_a_copy(&self) -> Code {
        let copies = COPIES.iter().filter(|(child, _)| self.workloads.iter().any(|it| it.name() == *child));
        Code::any(copies.map(|(child, owners)| {
            let owners: Vec<&str> = owners.iter().copied().chain(self.custom_owners.iter().map(String::as_str)).collect();
            let is_owned = Code::primary(format!(
                "object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && \
                 owner.apiVersion.split(\"/\")[0] + \"/\" + owner.kind in {})",
                Code::literal(&json!(owners))
            ));
            let is_as_made = (*child == "/Pod").then(|| Code::primary("(oldObject == null || object.spec == oldObject.spec)"));
            Code::all([requested_kind().binary(Operator::Equal, &Code::string(child)), is_owned].into_iter().chain(is_as_made))
        }))
    }

    /// Their schemas are known.
    pub fn are_shipped_workloads(&self) -> bool {
        let shipped = WorkloadKinds::default();
        self.kinds.iter().all(|(group, kind)| {
            kind.as_ref().is_some_and(|kind| shipped.get(group, kind).is_some_and(|it| it.whole))
        })
    }

    pub fn has_pods(&self) -> bool {
        !self.workloads.is_empty()
    }

    /// The pod template of `object`, which for a Pod is the Pod.
    pub fn pod_template(&self, object: &Code) -> Code {
        self.by_kind(object, |path| path.rsplit_once('.').map_or("", |(template, _)| template))
    }

    pub fn pod_spec(&self, object: &Code) -> Code {
        self.by_kind(object, |path| path)
    }

    /// The field of `object` whose path follows from that of its pod spec.
    fn by_kind(&self, object: &Code, path_from: fn(&str) -> &str) -> Code {
        let mut by_path: IndexMap<&str, Vec<String>> = IndexMap::new();
        for workload in &self.workloads {
            by_path.entry(path_from(&workload.pod_spec)).or_default().push(workload.name());
        }
        by_path.into_iter().rev().fold(Code::primary("dyn({})"), |otherwise, (path, kinds)| {
            let value = field(object, path).otherwise(&Code::primary("{}"));
            requested_kind().binary(Operator::In, &Code::literal(&json!(kinds))).choose(value, otherwise)
        })
    }
}

/// `apps/Deployment`, `/Pod`
fn requested_kind() -> Code {
    let [group, kind] = ["request.kind.group", "request.kind.kind"].map(Code::primary);
    group.binary(Operator::Add, &Code::string("/")).binary(Operator::Add, &kind)
}

fn field(object: &Code, path: &str) -> Code {
    path.split_terminator('.').fold(object.clone(), |holder, field| holder.select(field, true))
}

fn plural(group: &str, kind: Option<&str>) -> Option<&'static str> {
    built_in_kinds().find(|known| known.group == group && Some(known.kind) == kind).map(|known| known.plural)
}

fn group_and_kind(pattern: &KindPattern) -> Translated<(String, Option<String>)> {
    match pattern {
        KindPattern::BuiltIn(kind) if kind.contains("AdmissionPolicy") => Err(NotExportable::AboutPolicies),
        KindPattern::BuiltIn(kind) => match group_of_kind(kind) {
            Some(group) => Ok((group.to_owned(), Some(kind.clone()))),
            None => Err(NotExportable::KindNotServed(kind.clone())),
        },
        KindPattern::Exact { group, kind } => Ok((group.clone(), Some(kind.clone()))),
        KindPattern::Group(group) => Ok((group.clone(), None)),
        KindPattern::Workload | KindPattern::Custom | KindPattern::Any => {
            Err(NotExportable::MatchesEverything)
        }
    }
}
