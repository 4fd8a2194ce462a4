//! Which requests a rule's policy matches.

use serde_json::{Value as Json, json};

use super::code::Code;
use super::error::{NotExportable, Translated};
use crate::model::{KindPattern, WorkloadKind, WorkloadKinds, group_of_kind, plural};
use crate::rule::cel::{LookupKind, Operator};
use crate::rule::{Program, Target};

pub struct Resources {
    /// Each API group with a kind; no kind stands for all of the group.
    kinds: Vec<(String, Option<String>)>,
    /// Those among them that hold a pod spec.
    workloads: Vec<WorkloadKind>,
}

impl Resources {
    pub fn of(program: &Program, known: &WorkloadKinds) -> Translated<Self> {
        let built_in = known.iter().filter(|workload| workload.group.is_none());
        let is_wanted = |workload: &&WorkloadKind| {
            let group = group_of_kind(&workload.kind).unwrap_or_default();
            program.kinds.is_empty()
                || program.kinds.iter().any(|kind| kind.matches_kind(group, &workload.kind, true))
        };
        let workloads: Vec<WorkloadKind> = built_in.filter(is_wanted).cloned().collect();
        let as_patterns = || workloads.iter().map(|workload| KindPattern::BuiltIn(workload.kind.clone()));
        let patterns: Vec<KindPattern> = match program.target {
            Target::Cluster => return Err(NotExportable::AboutTheCluster),
            Target::Source => return Err(NotExportable::NeedsSourceText),
            Target::PodSpec | Target::Container if workloads.is_empty() => {
                return Err(NotExportable::NoBuiltInWorkload);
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
        let resources = Self { kinds, workloads };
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

    pub fn rules(&self) -> Vec<Json> {
        let mut by_group: indexmap::IndexMap<&str, indexmap::IndexSet<String>> = indexmap::IndexMap::new();
        for (group, kind) in &self.kinds {
            let resource = kind.as_deref().map_or("*".to_owned(), |kind| plural(group, kind));
            by_group.entry(group).or_default().insert(resource);
        }
        let rule = |(group, resources)| json!({"apiGroups": [group], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources});
        by_group.into_iter().map(rule).collect()
    }

    pub fn has_pods(&self) -> bool {
        !self.workloads.is_empty()
    }

    /// The pod template of `object`, which for a Pod is the Pod.
    pub fn pod_template(&self, object: &Code) -> Code {
        let mut by_path: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
        for workload in &self.workloads {
            let path = workload.pod_specs.first().map_or("spec", |path| &path.text);
            let template =
                path.rsplit_once('.').map(|(template, _)| format!(".?{}", template.replace('.', ".?")));
            by_path.entry(template.unwrap_or_default()).or_default().push(&workload.kind);
        }
        by_path.into_iter().rev().fold(Code::primary("dyn({})"), |otherwise, (path, kinds)| {
            let template = if path.is_empty() {
                object.clone()
            } else {
                object.then(format_args!("{path}.orValue({{}})"))
            };
            Code::primary("request.kind.kind")
                .binary(Operator::In, &Code::literal(&json!(kinds)))
                .choose(template, otherwise)
        })
    }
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
