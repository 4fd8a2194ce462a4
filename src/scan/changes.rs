//! Runs the rules about changes, and sums up what a change does.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::make_fingerprints_unique;
use super::judge::{Case, Results, as_problems, judge};
use super::{Context, Finding, Identity, Settings, foreign_secrets};
use crate::document::Node;
use crate::model::change::{Change, Changes, Operation, restarts};
use crate::model::{Coverage, Object, Problem, Site};
use crate::rule::cel::{Comparison, Environment, Evaluator};
use crate::rule::{RuleSet, Target};

/// Each list names an object once, however many clusters it goes to.
#[derive(Debug, Default)]
pub struct ChangeSummary {
    /// The old revision's commit; none if the old state is a cluster.
    pub since: Option<String>,
    pub added: Vec<Arc<Object>>,
    pub removed: Vec<Arc<Object>>,
    pub changed: Vec<Arc<Object>>,
    /// The workloads whose pods are replaced.
    pub restarts: Vec<Arc<Object>>,
    /// Manifests whose kind was not read from the cluster, as Secrets never are.
    pub not_compared: Vec<Arc<Object>>,
}

impl ChangeSummary {
    /// `is_compared` tells whether the old state would show the object.
    pub fn new(changes: &Changes, is_compared: impl Fn(&Object) -> bool) -> Self {
        let listed: Vec<&Change> = changes.iter().filter(|change| change.is_listed).collect();
        // Telling a random value from a changed one may run Helm.
        let altered: Vec<_> =
            listed.par_iter().map(|it| it.operation == Operation::Update && it.alters()).collect();
        let mut summary = Self::default();
        for (change @ Change { old, new, .. }, is_altered) in listed.into_iter().zip(altered) {
            match change.operation {
                Operation::Create if is_compared(new) => summary.added.push(new.clone()),
                Operation::Create => summary.not_compared.push(new.clone()),
                Operation::Delete => summary.removed.push(old.clone()),
                Operation::Update => summary.changed.extend(is_altered.then(|| new.clone())),
            }
            summary.restarts.extend((is_altered && restarts(old, new)).then(|| new.clone()));
        }
        summary.name_each_once();
        summary
    }

    /// For a fleet, whose clusters each have their own old state.
    pub fn append(&mut self, mut other: Self) {
        self.lists().into_iter().zip(other.lists()).for_each(|(own, other)| own.append(other));
        self.name_each_once();
    }

    fn lists(&mut self) -> [&mut Vec<Arc<Object>>; 5] {
        [&mut self.added, &mut self.removed, &mut self.changed, &mut self.restarts, &mut self.not_compared]
    }

    fn name_each_once(&mut self) {
        for list in self.lists() {
            let mut seen = FxHashSet::default();
            list.retain(|object| seen.insert((object.group().to_owned(), object.to_string())));
        }
    }
}

pub fn judge_changes(
    rules: &RuleSet,
    changes: &Changes,
    coverage: &Coverage,
    settings: &Settings,
) -> (Vec<Finding>, Vec<Problem>) {
    let [old, new] =
        changes.states().each_ref().map(|objects| Context::new(objects, coverage.clone(), *settings));
    let old = Environment { comparison: Some(Comparison { changes, old: None }), ..old.environment() };
    let new = Environment { comparison: Some(Comparison { changes, old: Some(&old) }), ..new.environment() };
    let mut evaluator = Evaluator::new(new);
    let about_changes: Vec<_> =
        rules.rules().iter().filter(|rule| rule.program.target == Target::Change).collect();

    let mut results = Results::default();
    for change in changes.iter().filter(|change| change.is_judged) {
        let mut rules = about_changes.clone();
        rules.retain(|it| {
            it.program.applies_to(change.object()) && it.program.operations.contains(&change.operation)
        });
        let earlier = results.findings.len();
        judge(&mut evaluator, &rules, Case::Change(change), &mut results);
        for finding in &mut results.findings[earlier..] {
            finding.judged = Some(change.object().clone());
            finding.fingerprint = Identity::of(finding).fingerprint();
        }
    }
    let Results { mut findings, mut failures } = results;
    // An object has several partners where one build becomes one for each cluster.
    let mut seen = FxHashSet::default();
    findings.retain(|it| {
        seen.insert((it.judged.as_ref().map(Arc::as_ptr), it.fingerprint.clone(), it.message.clone()))
    });
    foreign_secrets::mask(&mut findings, &mut failures, changes.states().iter().flatten());
    make_fingerprints_unique(&mut findings);
    (findings, as_problems(&failures))
}

/// Where a rule about changes and one that it `supersedes` report the same field, or fields side by side, one finding
/// stays: that about the change, or else that about the new state.
pub fn drop_duplicates(findings: &mut Vec<Finding>, keeps_change: bool) {
    let key = |id: &str, finding: &Finding| (id.to_owned(), finding.object().map(Arc::as_ptr));
    let each = || findings.iter().enumerate().flat_map(|(at, it)| it.with_repeats().map(move |it| (at, it)));
    let mut superseding = FxHashMap::<_, Vec<_>>::default();
    for (position, finding) in each() {
        for id in &finding.rule.program.supersedes {
            superseding.entry(key(id, finding)).or_default().push((position, finding));
        }
    }
    let mut is_kept = vec![true; findings.len()];
    for (position, finding) in each().filter(|_| !superseding.is_empty()) {
        for (other, change) in superseding.get(&key(&finding.rule.id, finding)).into_iter().flatten() {
            is_kept[if keeps_change { position } else { *other }] &= !are_near(finding, change);
        }
    }
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}

fn are_near(a: &Finding, b: &Finding) -> bool {
    let [a, b] = [a, b].map(|finding| finding.site.as_ref().and_then(Site::node));
    a.zip(b).is_some_and(|(a, b)| {
        a.holds(b.id()) || b.holds(a.id()) || a.parent().map(Node::id) == b.parent().map(Node::id)
    })
}
