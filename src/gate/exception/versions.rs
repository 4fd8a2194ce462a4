//! An exception that is unused in this scan may be meant for a scan with a version, or with `--upgrade-to`.

use std::collections::BTreeSet;

use crate::model::Version;
use crate::rule::cel::Variable;
use crate::rule::{NeededVersion, Rule};
use crate::scan::{Context, Settings};

const BEFORE_EVERY_RELEASE: Version = Version { major: 1, minor: 0, patch: Some(0) };
const AFTER_EVERY_RELEASE: Version = Version { major: 1, minor: 999, patch: None };
/// Each trial is a scan.
const MAX_BOUNDS: usize = 16;

/// False if the scan lacks a version that the rule `needs`, or without which its conditions cannot hold.
pub(super) fn has_needed_versions(rule: &Rule, settings: &Settings) -> bool {
    let program = &rule.program;
    let lacks_a_needed_one = program.needs.iter().any(|needed| match needed {
        NeededVersion::KubeVersion => settings.kube_version.is_none(),
        NeededVersion::UpgradeTo => settings.upgrade_to.is_none(),
    });
    let is_ruled_out = match lacking(rule, settings) {
        [true, _] => !can_fire(rule, settings) && !can_fire(rule, &Settings::default()),
        // This cluster may just be too new for the rule. It needs an upgrade only if it fires at no version without one.
        [false, true] => {
            let mut versions = rule
                .program
                .version_bounds()
                .into_iter()
                .chain([BEFORE_EVERY_RELEASE])
                .map(Some)
                .chain([settings.kube_version]);
            !versions.any(|kube_version| can_fire(rule, &Settings { kube_version, ..*settings }))
        }
        [false, false] => false,
    };
    !lacks_a_needed_one && !is_ruled_out
}

fn can_fire(rule: &Rule, settings: &Settings) -> bool {
    rule.program.can_fire(Context::empty(*settings).evaluator())
}

/// Whether the rule's conditions read `kubeVersion` and the scan lacks it, and the same for `upgradeTo`.
fn lacking(rule: &Rule, settings: &Settings) -> [bool; 2] {
    let reads = |variable| rule.program.firing.variable(variable);
    [
        settings.kube_version.is_none() && reads(Variable::KubeVersion),
        settings.upgrade_to.is_none() && reads(Variable::UpgradeTo),
    ]
}

/// This scan's current and target versions, with each that it lacks and the rule reads set on either side of the rule's bounds.
pub(super) fn trials(rule: &Rule, settings: &Settings) -> BTreeSet<(Option<Version>, Option<Version>)> {
    let Settings { kube_version, upgrade_to, .. } = *settings;
    let [lacks_current, lacks_target] = lacking(rule, settings);
    let bounds = rule.program.version_bounds().into_iter().take(MAX_BOUNDS);
    let mut pairs = BTreeSet::new();
    for version in bounds.chain([BEFORE_EVERY_RELEASE, AFTER_EVERY_RELEASE]).map(Some) {
        pairs.extend(lacks_current.then_some((version, upgrade_to)));
        pairs.extend(lacks_target.then_some((kube_version, version)));
        pairs.extend((lacks_current && lacks_target).then_some((version, Some(AFTER_EVERY_RELEASE))));
    }
    pairs.retain(|(current, target)| target.is_none() || current <= target);
    pairs
}
