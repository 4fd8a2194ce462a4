//! Weighs findings on stored objects by what those objects are doing: failing, idle or being deleted. It also
//! notes who manages them.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use crate::model::{Input, KindPattern, Manager, Object, Owners, State, pod_failure};
use crate::rule::Severity;
use crate::rule::cel::LookupKind;

const AUTOSCALER: &str = "HorizontalPodAutoscaler";

pub(super) fn apply(findings: &mut Vec<Finding>, input: &Input, owners: &Owners<'_>) {
    let facts = LazyCell::new(|| Facts::new(input, owners));
    let mut known = FxHashMap::default();
    findings.retain_mut(|finding| {
        let Some(object) = finding.judged.as_ref().filter(|object| object.uid().is_some()) else {
            return true;
        };
        let program = &finding.rule.program;
        // What it refers to is going, or gone, on purpose.
        if program.firing.lookups_of(LookupKind::Complete).next().is_some() && facts.is_being_deleted(object)
        {
            return false;
        }
        let (state, manager) = known.entry(Arc::as_ptr(object)).or_insert_with(|| {
            let manager = Manager::of(object).or_else(|| owners.controllers(object).find_map(Manager::of));
            (facts.state_of(object).map(Arc::new), manager.map(Arc::new))
        });
        finding.manager = manager.clone();
        // A rule with `owned` asks for Pods by their state, so a finished one may be its very point.
        finding.state = state.clone().filter(|state| !(state.is_idle() && program.owned.is_some()));
        if finding.state.as_ref().is_some_and(|state| state.is_idle()) {
            finding.severity = Severity::Info;
        }
        true
    });
}

struct Facts<'a> {
    input: &'a Input,
    terminating_namespaces: FxHashSet<&'a str>,
    /// The namespace, kind and name of each workload that an autoscaler names.
    autoscaled: FxHashSet<(Option<&'a str>, &'a str, &'a str)>,
    /// For a workload, why the first of its Pods that fails does so.
    failures: FxHashMap<*const Object, &'static str>,
}

impl<'a> Facts<'a> {
    fn new(input: &'a Input, owners: &Owners<'_>) -> Self {
        let objects = || input.objects.iter();
        let terminating = objects().filter(|object| object.kind == "Namespace" && object.is_being_deleted());
        let autoscalers =
            objects().filter(|object| matches!(object.kind.as_str(), AUTOSCALER | "ScaledObject"));
        let autoscaled = autoscalers.filter_map(|autoscaler| {
            let target = autoscaler.node().at(&["spec", "scaleTargetRef"])?;
            let kind = target.str_at(&["kind"]).unwrap_or("Deployment");
            Some((autoscaler.namespace.as_deref(), kind, target.str_at(&["name"])?))
        });
        let mut failures = FxHashMap::default();
        for (pod, made_from) in owners.copies() {
            if let Some(failure) = pod_failure(pod) {
                failures.entry(Arc::as_ptr(&made_from.template.owner)).or_insert(failure);
            }
        }
        Self {
            input,
            terminating_namespaces: terminating.map(|namespace| namespace.name.as_str()).collect(),
            autoscaled: autoscaled.collect(),
            failures,
        }
    }

    fn is_being_deleted(&self, object: &Object) -> bool {
        object.is_being_deleted()
            || object.namespace.as_deref().is_some_and(|it| self.terminating_namespaces.contains(it))
    }

    fn state_of(&self, object: &Arc<Object>) -> Option<State> {
        let state = State::of(object, self.failures.get(&Arc::as_ptr(object)).copied())?;
        (state != State::ScaledToZero || !self.may_be_scaled_up(object)).then_some(state)
    }

    /// Knative scales its Deployments with an autoscaler of its own.
    fn may_be_scaled_up(&self, workload: &Object) -> bool {
        let (namespace, autoscalers) =
            (workload.namespace.as_deref(), KindPattern::BuiltIn(AUTOSCALER.to_owned()));
        self.autoscaled.contains(&(namespace, &workload.kind, &workload.name))
            || workload.node().at(&["metadata", "labels", "serving.knative.dev/revision"]).is_some()
            || self.input.coverage.refusals(&autoscalers, namespace).next().is_some()
    }
}
