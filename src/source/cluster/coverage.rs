//! Records what was listed and what was not, so that nothing is passed over in silence.

use http::StatusCode;
use indexmap::{IndexMap, IndexSet};

use super::ReadRequest;
use super::api::Failure;
use super::plan::{List, Plan};
use crate::model::{Input, Listing, Problem, ProblemReason, SkipReason, Skipped};

/// `outcomes` has one entry for each list of the plan.
pub fn record(input: &mut Input, request: &ReadRequest<'_>, plan: &Plan, outcomes: &[Result<(), Failure>]) {
    let attempts: Vec<(&List, Option<&Failure>)> =
        plan.lists.iter().zip(outcomes).map(|(list, outcome)| (list, outcome.as_ref().err())).collect();
    let mut recorder = Recorder { input, request };
    recorder.listings(plan, &attempts);
    recorder.failures(&attempts);
    for (group, reason) in &plan.unavailable {
        recorder.problem(format!("cannot read the API group {group}: {reason}"), None);
    }
    if plan.withholds_secrets {
        let message = "Secrets are never listed from a cluster";
        input.skipped.push(Skipped::in_cluster(SkipReason::Secrets, "secrets".to_owned(), message));
    }
}

/// It leaves `has_gaps` alone: the listings tell more exactly where absence is evidence.
struct Recorder<'a> {
    input: &'a mut Input,
    request: &'a ReadRequest<'a>,
}

impl Recorder<'_> {
    /// A PodTemplate runs no pods, and the roles `view`, `edit` and `admin` do not cover it.
    fn runs_pods(&self, List { resource, .. }: &List) -> bool {
        resource.is_namespaced
            && !resource.is("", "PodTemplate")
            && self.request.workloads.get(&resource.group, &resource.kind).is_some()
    }

    /// Workloads are complete where all listings with `is_workload` succeeded.
    fn listings(&mut self, plan: &Plan, attempts: &[(&List, Option<&Failure>)]) {
        let mut listings = Vec::new();
        let mut add =
            |group: Option<&str>, kind: &str, namespace: &Option<String>, succeeded, is_workload| {
                let (group, kind) = (group.unwrap_or_default().to_owned(), kind.to_owned());
                listings.push(Listing { group, kind, is_workload, namespace: namespace.clone(), succeeded });
            };
        for (list @ List { resource, namespace, .. }, failure) in attempts {
            add(Some(&resource.group), &resource.kind, namespace, failure.is_none(), self.runs_pods(list));
            for config in plan.embedded.iter().filter(|_| resource.is("", "ConfigMap")) {
                add(config.group.as_deref(), &config.kind, namespace, failure.is_none(), false);
            }
        }
        for (named, is_certain) in &plan.unserved {
            let known = self.request.workloads.get(named.group.as_deref().unwrap_or_default(), &named.kind);
            add(named.group.as_deref(), &named.kind, &None, *is_certain, !is_certain && known.is_some());
        }
        if plan.withholds_secrets {
            add(None, "Secret", &None, false, false);
        }
        self.input.coverage.listings = listings;
    }

    fn failures(&mut self, attempts: &[(&List, Option<&Failure>)]) {
        let mut lost: IndexMap<&str, IndexSet<String>> = IndexMap::new();
        for &(list @ List { resource, namespace, .. }, failure) in attempts {
            let namespace = namespace.as_deref();
            match failure {
                None => {}
                Some(failure) if failure.is(StatusCode::FORBIDDEN) => self.forbidden(list),
                Some(Failure::ServerLost(reason)) => {
                    lost.entry(reason).or_default().insert(resource.to_string());
                }
                Some(failure) => {
                    self.problem(format!("cannot list {resource}{}: {failure}", place(namespace)), namespace);
                }
            }
        }
        let is_forbidden =
            |failure: &Option<&Failure>| failure.is_some_and(|failure| failure.is(StatusCode::FORBIDDEN));
        let mut in_scope = attempts.iter().filter(|(list, _)| list.is_in_scope).peekable();
        if in_scope.peek().is_some() && in_scope.all(|(_, failure)| is_forbidden(failure)) {
            let place = match &self.request.scope.namespaces {
                Some(namespaces) => format!("in namespace {}", Vec::from_iter(namespaces.clone()).join(", ")),
                None => "in all namespaces".to_owned(),
            };
            let message = format!(
                "nothing could be read: the user is forbidden to list anything {place}; \
                 pass -n with a namespace that it may read"
            );
            self.problem(message, None);
        }
        for (reason, resources) in lost {
            let resources = Vec::from_iter(resources).join(", ");
            self.problem(format!("the scan was cut short: {reason}; not read: {resources}"), None);
        }
    }

    fn forbidden(&mut self, list: &List) {
        let is_reported = list.is_in_scope && self.request.scope.reported.is_some();
        let place = place(list.namespace.as_deref());
        let skipped = |reason| {
            Skipped::in_cluster(reason, list.resource.to_string(), format!("forbidden to list{place}"))
        };
        let skipped = if is_reported && self.runs_pods(list) {
            skipped(SkipReason::ForbiddenWorkload).advise(format!("get the right to `list` them{place}"))
        } else {
            skipped(SkipReason::Forbidden)
        };
        self.input.skipped.push(skipped.in_namespace(list.namespace.as_deref()));
    }

    fn problem(&mut self, message: String, namespace: Option<&str>) {
        self.input.problems.push(Problem::new(ProblemReason::Cluster, message).in_namespace(namespace));
    }
}

fn place(namespace: Option<&str>) -> String {
    namespace.map_or(" cluster-wide".to_owned(), |namespace| format!(" in namespace {namespace}"))
}
