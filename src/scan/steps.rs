//! An upgrade goes through each minor version, so each is judged as a target of its own.

use rustc_hash::FxHashMap;

use super::identity::make_fingerprints_unique;
use super::known_release::newest_known_release;
use super::pitfall::Pitfall;
use super::{Finding, Identity, Settings, Upgrade};
use crate::model::Version;
use crate::rule::RuleSet;
use crate::rule::cel::Variable;

/// The target, after the minor versions on the way that the rules' data covers.
pub(super) fn of(rules: &RuleSet, settings: &Settings) -> Vec<Version> {
    let Some(target) = settings.upgrade_to else { return Vec::new() };
    let first = settings.kube_version.map_or(target.minor, |current| current.minor.saturating_add(1));
    let end = newest_known_release(rules).map_or(first, |newest| target.minor.min(newest.minor + 1));
    (first..end).map(|minor| Version { minor, patch: None, ..target }).chain([target]).collect()
}

/// Gives each of the target's findings the step that brings it, and adds the blockers that only a step on the way has.
pub fn add_steps(
    findings: &mut Vec<Finding>,
    rules: &RuleSet,
    settings: &Settings,
    run: impl Fn(&RuleSet, &Settings) -> Vec<Finding>,
) {
    let steps = of(rules, settings);
    let [on_the_way @ .., target] = &steps[..] else { return };
    let Some(&first) = on_the_way.first() else { return };
    for finding in findings.iter_mut() {
        finding.step = Some(if finding.upgrade == Upgrade::Unrelated { first } else { *target });
    }
    // Findings about the whole cluster differ only in what they object to.
    let key = |it: &Finding| (Identity::as_built(it), it.site.is_none().then(|| Pitfall::of(it)));
    let mut positions = FxHashMap::<_, Vec<usize>>::default();
    (0..).zip(&*findings).for_each(|(position, it)| positions.entry(key(it)).or_default().push(position));

    let by_target = rules.only(|rule| rule.program.uses().variable(Variable::UpgradeTo));
    for &step in on_the_way.iter().rev() {
        for found in run(&by_target, &Settings { upgrade_to: Some(step), ..*settings }) {
            let same = positions.entry(key(&found)).or_default();
            if same.is_empty() && found.is_blocker() && found.upgrade.breaks_it() {
                same.push(findings.len());
                findings.push(Finding { step: Some(step), ..found });
                continue;
            }
            for &position in same.iter() {
                let known = &mut findings[position];
                if found.is_blocker() || !known.is_blocker() {
                    known.step = known.step.min(Some(step));
                }
            }
        }
    }
    make_fingerprints_unique(findings);
}
