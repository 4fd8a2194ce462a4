//! Tells the findings that a change brings in from those that the old revision has too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pitfall::text;
use super::{Finding, Identity};
use crate::model::address;
use crate::model::change::{Changes, Operation};
use crate::rule::Target;

/// What a finding is known by in its object. Each way is tried in turn, for the findings that are left.
const WAYS: [fn(&Finding) -> String; 2] = [field_or_container, |finding| finding.message.clone()];

/// What a finding is about, in a form that is the same in both revisions.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    /// The address of the old object of a pair.
    Paired(usize),
    /// An object that is in no pair, by its kind and name; empty for a text or the cluster.
    Named(String),
}

/// Returns how many it has dropped. A finding stays if it is new or more severe in any of the builds that show it.
pub fn drop_unchanged(findings: &mut Vec<Finding>, old: &[Finding], changes: &Changes) -> usize {
    let old: Vec<&Finding> = old.iter().flat_map(Finding::with_repeats).collect();
    let mut by_identity = FxHashMap::<_, Vec<_>>::default();
    old.iter().for_each(|finding| by_identity.entry(Identity::of(finding)).or_default().push(*finding));
    // A new overlay brings in none of the findings that its base had already.
    let has_old_cause = |finding: &Finding| {
        let is_added = |object| changes.of(object).all(|change| change.operation == Operation::Create);
        finding.subject().is_some_and(|object| object.source.build.is_some() && is_added(object))
            && by_identity
                .get(&Identity::of(finding))
                .is_some_and(|all| all.iter().any(|old| covers(old, finding)))
    };
    let each = findings.iter().enumerate().flat_map(|(at, it)| it.with_repeats().map(move |it| (at, it)));
    let mut new: Vec<(usize, &Finding)> = each.filter(|(_, finding)| !has_old_cause(finding)).collect();

    // An old finding stands for one new one in each partner of its object.
    let mut is_taken = FxHashSet::default();
    for way in WAYS {
        let key = |finding: &Finding, subject| {
            (finding.rule.id.clone(), finding.context.clone(), subject, way(finding))
        };
        let mut known = FxHashMap::<_, Vec<usize>>::default();
        for (position, finding) in old.iter().enumerate() {
            for subject in subjects(finding, changes) {
                known.entry(key(finding, subject)).or_default().push(position);
            }
        }
        new.retain(|(_, finding)| {
            let candidates = subjects(finding, changes).into_iter().flat_map(|subject| {
                let partner =
                    finding.subject().filter(|_| matches!(subject, Subject::Paired(_))).map(address);
                known.get(&key(finding, subject)).into_iter().flatten().map(move |at| (*at, partner))
            });
            let mut covering = candidates.filter(|(at, _)| covers(old[*at], finding));
            !covering.any(|candidate| is_taken.insert(candidate))
        });
    }
    let mut stays = vec![false; findings.len()];
    new.iter().for_each(|(position, _)| stays[*position] = true);
    let (before, mut stays) = (findings.len(), stays.into_iter());
    findings.retain(|finding| stays.next() == Some(true) || finding.rule.program.target == Target::Change);
    before - findings.len()
}

fn subjects(finding: &Finding, changes: &Changes) -> Vec<Subject> {
    let object = finding.subject();
    let own: Vec<_> = object.into_iter().flat_map(|object| changes.of(object)).collect();
    if own.is_empty() {
        return vec![Subject::Named(object.map(ToString::to_string).unwrap_or_default())];
    }
    let pairs = own.into_iter().filter(|change| change.operation == Operation::Update);
    pairs.map(|change| Subject::Paired(address(&change.old))).collect()
}

/// A rule that declares what it objects to may point elsewhere after an edit.
fn field_or_container(finding: &Finding) -> String {
    match finding.objects_to {
        Some(_) => finding.site.as_ref().and_then(|site| site.container()).unwrap_or_default().to_owned(),
        None if finding.object().is_none() => finding.message.clone(),
        None => Identity::as_built(finding).field,
    }
}

/// Whether the old finding is as severe, and objects to all that the new one does.
fn covers(old: &Finding, new: &Finding) -> bool {
    let known: FxHashSet<String> = old.objects_to.iter().flatten().map(text).collect();
    old.severity >= new.severity && new.objects_to.iter().flatten().all(|it| known.contains(&text(it)))
}
