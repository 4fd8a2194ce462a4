//! An exception that is idle in this scan may be there for a scan with a version, or with `--upgrade-to`.

use crate::model::Version;
use crate::rule::cel::Variable;
use crate::rule::{Example, Rule};
use crate::scan::Settings;

const AFTER_EVERY_RELEASE: Version = Version { major: 1, minor: 999, patch: None };

fn lacks_a_version(rule: &Rule, settings: &Settings) -> bool {
    let reads = |variable| rule.program.firing.variable(variable);
    reads(Variable::KubeVersion) && settings.kube_version.is_none()
        || reads(Variable::UpgradeTo) && settings.upgrade_to.is_none()
}

fn firing_examples(rule: &Rule) -> impl Iterator<Item = &Example> {
    rule.examples().iter().filter(|example| example.fires())
}

/// Many rules read a version only to choose their words. Their examples show that they fire without one.
pub(super) fn can_fire(rule: &Rule, settings: &Settings) -> bool {
    !lacks_a_version(rule, settings)
        || firing_examples(rule).any(|example| {
            (example.kube_version.is_none() || settings.kube_version.is_some())
                && (example.upgrade_to.is_none() || settings.upgrade_to.is_some())
        })
}

/// This scan's settings, completed in each way in which the rule is known to fire.
pub(super) fn trials(rule: &Rule, settings: &Settings) -> Vec<Settings> {
    if !lacks_a_version(rule, settings) {
        return Vec::new();
    }
    let parse = |text: &Option<String>| text.as_deref().and_then(Version::parse);
    let known =
        firing_examples(rule).map(|example| (parse(&example.kube_version), parse(&example.upgrade_to)));
    let mut pairs: Vec<_> = (known.chain([(None, Some(AFTER_EVERY_RELEASE))]))
        .map(|(current, target)| (settings.kube_version.or(current), settings.upgrade_to.or(target)))
        .filter(|&pair| pair != (settings.kube_version, settings.upgrade_to))
        .collect();
    pairs.sort();
    pairs.dedup();
    pairs
        .into_iter()
        .map(|(kube_version, upgrade_to)| Settings { kube_version, upgrade_to, ..*settings })
        .collect()
}
