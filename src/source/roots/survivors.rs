//! Drops a kustomization or chart that a later root turned out to use, and tells which builds exclude each other.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::attempt::{Attempt, Outcome, Subject};
use crate::model::{Deployment, Object, Root, SyncPolicy, WorkloadNames};

pub(super) struct Survivor {
    pub attempt: Attempt,
    /// Every way to it leads through a chart whose real values are unknown.
    pub is_below_chart: bool,
}

pub(super) fn survivors(attempts: Vec<Attempt>) -> Vec<Survivor> {
    let mut children = vec![Vec::new(); attempts.len()];
    let mut users = FxHashMap::<&Path, Vec<usize>>::default();
    for (position, attempt) in attempts.iter().enumerate() {
        attempt.parents.iter().for_each(|parent| children[*parent].push(position));
        let is_user = attempt.subject.declaration().is_some() && !attempt.has_failed();
        attempt
            .inputs
            .used
            .iter()
            .filter(|_| is_user)
            .for_each(|file| users.entry(file).or_default().push(position));
    }
    let users_of = |attempt: &Attempt| {
        let may_be_dropped = match &attempt.subject {
            Subject::Kustomization { is_named, .. } => !is_named,
            Subject::Chart(chart) => !chart.is_stated,
            _ => false,
        };
        attempt
            .root
            .file
            .absolute()
            .filter(|_| may_be_dropped)
            .and_then(|file| users.get(file))
            .map_or(&[][..], Vec::as_slice)
    };
    // For each attempt, the outermost roots that lead to it.
    let mut starts = vec![BTreeSet::new(); attempts.len()];
    let reach_from = |start: usize, starts: &mut Vec<BTreeSet<usize>>| {
        let mut open = vec![start];
        while let Some(position) = open.pop() {
            open.extend(starts[position].insert(start).then_some(&children[position]).into_iter().flatten());
        }
    };
    let (plain, used): (Vec<usize>, Vec<usize>) = (0..attempts.len())
        .filter(|at| attempts[*at].starts.contains(at))
        .partition(|at| users_of(&attempts[*at]).is_empty());
    plain.iter().for_each(|start| reach_from(*start, &mut starts));
    let has_live_user = |at: usize, starts: &[BTreeSet<usize>]| {
        users_of(&attempts[at]).iter().any(|user| !starts[*user].is_empty())
    };
    for &start in &used {
        // Its user may be one that it declares itself.
        if !has_live_user(start, &starts) {
            reach_from(start, &mut starts);
        }
    }
    let dropped: FxHashSet<usize> = used.into_iter().filter(|start| has_live_user(*start, &starts)).collect();
    let is_chart: Vec<bool> = attempts.iter().map(|it| matches!(it.subject, Subject::Chart(_))).collect();
    let roots: Vec<Root> = attempts.iter().map(|it| it.root.clone()).collect();
    let policies = sync_policies(&attempts);
    let remaining = attempts
        .into_iter()
        .zip(starts)
        .enumerate()
        .filter(|(at, (_, starts))| !starts.is_empty() && !dropped.contains(at));
    let (kept, policies): (Vec<_>, Vec<_>) =
        remaining.map(|(at, (attempt, starts))| (Attempt { starts, ..attempt }, policies[at])).unzip();
    describe_deployments(&kept, &policies, &roots);
    let survivor = |attempt: Attempt| Survivor {
        is_below_chart: attempt.subject.declaration().is_some()
            && attempt.starts.iter().all(|start| is_chart[*start]),
        attempt,
    };
    kept.into_iter().map(survivor).collect()
}

/// One for each attempt. A declaration comes after the root that has printed it.
fn sync_policies(attempts: &[Attempt]) -> Vec<SyncPolicy> {
    let mut policies = Vec::new();
    for attempt in attempts {
        let parent = attempt.parents.first().and_then(|parent| policies.get(*parent));
        policies.push(match (&attempt.subject, attempt.subject.declaration()) {
            (_, Some(declaration)) => SyncPolicy::declared_by(declaration.object.node(), parent),
            (Subject::Chart(_), None) => SyncPolicy::of_chart(),
            (_, None) => SyncPolicy::default(),
        });
    }
    policies
}

/// `policies` has one for each attempt, and `roots` one for each position in their `starts`.
fn describe_deployments(attempts: &[Attempt], policies: &[SyncPolicy], roots: &[Root]) {
    fn objects(attempt: &Attempt) -> &[Arc<Object>] {
        if let Outcome::Built(built) = &attempt.outcome { &built.input.objects } else { &[] }
    }
    // A hook's Job or a test's Pod often has the same name in every release.
    let is_lasting =
        |object: &&Arc<Object>| object.is_workload() && !matches!(object.kind.as_str(), "Job" | "Pod");
    let names = |objects: &[Arc<Object>]| -> FxHashSet<u64> {
        objects
            .iter()
            .filter(is_lasting)
            .map(|it| FxBuildHasher.hash_one((&it.kind, &it.namespace, &it.name)))
            .collect()
    };
    let mut by_start = FxHashMap::<usize, FxHashSet<u64>>::default();
    for attempt in attempts {
        attempt
            .starts
            .iter()
            .for_each(|start| by_start.entry(*start).or_default().extend(names(objects(attempt))));
    }
    let by_start: FxHashMap<usize, WorkloadNames> =
        by_start.into_iter().map(|(start, names)| (start, Arc::new(names))).collect();
    for (attempt, &sync_policy) in attempts.iter().zip(policies) {
        let same_build = |a: &Arc<Object>, b: &Arc<Object>| {
            a.source.build.as_ref().map(Arc::as_ptr) == b.source.build.as_ref().map(Arc::as_ptr)
        };
        for objects in objects(attempt).chunk_by(same_build) {
            let deployed_with = attempt.starts.iter().map(|start| by_start[start].clone()).collect();
            let deployers = attempt.starts.iter().map(|start| roots[*start].clone()).collect();
            let deployment =
                Deployment { deployers, sync_policy, own: Arc::new(names(objects)), deployed_with };
            objects[0].source.build.as_ref().and_then(|build| build.deployment.set(deployment).ok());
        }
    }
}
