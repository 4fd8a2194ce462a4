//! Records what was listed and what was not, so that nothing is passed over in silence.

use http::StatusCode;
use indexmap::{IndexMap, IndexSet};

use super::Order;
use super::api::Failure;
use super::plan::{List, NamedKind, Plan};
use crate::model::{Input, Listing, Problem, Skipped};

/// `outcomes` has one entry for each list of the plan.
pub fn record(input: &mut Input, order: &Order<'_>, plan: &Plan, outcomes: &[Result<(), Failure>]) {
    let attempts: Vec<(&List, Option<&Failure>)> =
        plan.lists.iter().zip(outcomes).map(|(list, outcome)| (list, outcome.as_ref().err())).collect();
    let mut account = Account { input, order };
    account.listings(plan, &attempts);
    account.failures(&attempts);
    for (named, is_certain) in &plan.unserved {
        account.named_listing(named, None, *is_certain);
    }
    for (group, reason) in &plan.unavailable {
        account.problem(format!("cannot read the API group {group}: {reason}"));
    }
    if plan.withholds_secrets {
        account.listing("", "Secret", None, false);
        account.skip("secrets".to_owned(), "Secrets are never listed from a cluster");
    }
}

struct Account<'a> {
    input: &'a mut Input,
    order: &'a Order<'a>,
}

impl Account<'_> {
    fn listings(&mut self, plan: &Plan, attempts: &[(&List, Option<&Failure>)]) {
        for (List { resource, namespace, .. }, failure) in attempts {
            self.listing(&resource.group, &resource.kind, namespace.clone(), failure.is_none());
            for config in plan.embedded.iter().filter(|_| resource.is("", "ConfigMap")) {
                self.named_listing(config, namespace.clone(), failure.is_none());
            }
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
            self.skip(resources.join(", ") + &place(namespace), "forbidden: the user may not list them");
        }
        for (reason, resources) in lost {
            let resources = Vec::from_iter(resources).join(", ");
            self.problem(format!("the scan was cut short: {reason}; not read: {resources}"));
        }
    }

    fn named_listing(&mut self, named: &NamedKind, namespace: Option<String>, succeeded: bool) {
        self.listing(named.group.as_deref().unwrap_or_default(), &named.kind, namespace, succeeded);
    }

    fn listing(&mut self, group: &str, kind: &str, namespace: Option<String>, succeeded: bool) {
        // A PodTemplate runs no pods, and the roles `view`, `edit` and `admin` do not cover it.
        let is_workload = self.order.workloads.get(group, kind).is_some() && kind != "PodTemplate";
        let (group, kind) = (group.to_owned(), kind.to_owned());
        self.input.coverage.listings.push(Listing { group, kind, is_workload, namespace, succeeded });
    }

    fn skip(&mut self, source: String, reason: &str) {
        self.input.skipped.push(Skipped { source, reason: reason.to_owned() });
    }

    fn problem(&mut self, message: String) {
        self.input.problems.push(Problem { message, location: None });
    }
}

fn place(namespace: Option<&str>) -> String {
    namespace.map(|namespace| format!(" in namespace {namespace}")).unwrap_or_default()
}
