//! Records what was listed and what was not, so that nothing is passed over in silence.

use http::StatusCode;
use indexmap::{IndexMap, IndexSet};

use super::Order;
use super::api::Failure;
use super::plan::{List, Plan};
use crate::model::{Input, Listing, Problem, Skipped};

/// `outcomes` has one entry for each list of the plan.
pub fn record(input: &mut Input, order: &Order<'_>, plan: &Plan, outcomes: &[Result<(), Failure>]) {
    let attempts: Vec<(&List, Option<&Failure>)> =
        plan.lists.iter().zip(outcomes).map(|(list, outcome)| (list, outcome.as_ref().err())).collect();
    let mut account = Account { input, order };
    account.listings(plan, &attempts);
    account.failures(&attempts);
    for (group, reason) in &plan.unavailable {
        account.problem(format!("cannot read the API group {group}: {reason}"));
    }
    if plan.withholds_secrets {
        account.skip("secrets".to_owned(), "Secrets are never listed from a cluster");
    }
}

struct Account<'a> {
    input: &'a mut Input,
    order: &'a Order<'a>,
}

impl Account<'_> {
    /// Workloads are complete where all listings with `is_workload` succeeded, so only kinds that could run pods in
    /// a namespace have it. A PodTemplate cannot, and the roles `view`, `edit` and `admin` do not cover it.
    fn listings(&mut self, plan: &Plan, attempts: &[(&List, Option<&Failure>)]) {
        let mut add =
            |group: Option<&str>, kind: &str, namespace: &Option<String>, succeeded, may_run_pods| {
                let group = group.unwrap_or_default();
                let is_workload = may_run_pods && self.order.workloads.get(group, kind).is_some();
                let (group, kind, namespace) = (group.to_owned(), kind.to_owned(), namespace.clone());
                self.input.coverage.listings.push(Listing { group, kind, is_workload, namespace, succeeded });
            };
        for (List { resource, namespace, .. }, failure) in attempts {
            let may_run_pods = resource.is_namespaced && !resource.is("", "PodTemplate");
            add(Some(&resource.group), &resource.kind, namespace, failure.is_none(), may_run_pods);
            for config in plan.embedded.iter().filter(|_| resource.is("", "ConfigMap")) {
                add(config.group.as_deref(), &config.kind, namespace, failure.is_none(), false);
            }
        }
        for (named, is_certain) in &plan.unserved {
            add(named.group.as_deref(), &named.kind, &None, *is_certain, !is_certain);
        }
        if plan.withholds_secrets {
            add(None, "Secret", &None, false, false);
        }
    }

    fn failures(&mut self, attempts: &[(&List, Option<&Failure>)]) {
        let mut forbidden: IndexMap<Option<&str>, Vec<String>> = IndexMap::new();
        let mut lost: IndexMap<&str, IndexSet<String>> = IndexMap::new();
        for &(List { resource, namespace, .. }, failure) in attempts {
            match failure {
                None => {}
                Some(failure) if failure.is(StatusCode::FORBIDDEN) => {
                    forbidden.entry(namespace.as_deref()).or_default().push(resource.to_string());
                }
                Some(Failure::ServerLost(reason)) => {
                    lost.entry(reason).or_default().insert(resource.to_string());
                }
                Some(failure) => {
                    self.problem(format!("cannot list {resource}{}: {failure}", place(namespace.as_deref())));
                }
            }
        }
        let is_forbidden =
            |failure: &Option<&Failure>| failure.is_some_and(|failure| failure.is(StatusCode::FORBIDDEN));
        let mut in_scope = attempts.iter().filter(|(list, _)| list.is_in_scope).peekable();
        if in_scope.peek().is_some() && in_scope.all(|(_, failure)| is_forbidden(failure)) {
            let place = match &self.order.scope.namespaces {
                Some(namespaces) => format!("in namespace {}", Vec::from_iter(namespaces.clone()).join(", ")),
                None => "in all namespaces".to_owned(),
            };
            self.problem(format!(
                "nothing could be read: the user is forbidden to list anything {place}; \
                 pass -n with a namespace that it may read"
            ));
        }
        for (namespace, resources) in forbidden {
            self.skip(resources.join(", "), &format!("forbidden to list{}", place(namespace)));
        }
        for (reason, resources) in lost {
            let resources = Vec::from_iter(resources).join(", ");
            self.problem(format!("the scan was cut short: {reason}; not read: {resources}"));
        }
    }

    fn skip(&mut self, source: String, reason: &str) {
        self.input.skipped.push(Skipped { source, reason: reason.to_owned() });
    }

    fn problem(&mut self, message: String) {
        self.input.problems.push(Problem { message, location: None });
    }
}

fn place(namespace: Option<&str>) -> String {
    namespace.map_or(" cluster-wide".to_owned(), |namespace| format!(" in namespace {namespace}"))
}
