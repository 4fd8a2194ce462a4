//! An upgrade check that saw no Node must not pass for a clean one.

use super::Settings;
use crate::model::{Input, KindPattern};
use crate::rule::RuleSet;

pub(super) fn notice(rules: &RuleSet, input: &Input, settings: &Settings) -> Option<String> {
    let nodes = KindPattern::BuiltIn("Node".to_owned());
    let is_missing = settings.upgrade_to.is_some()
        && !settings.is_preflight
        && !input.coverage.listings.is_empty()
        && rules.rules().iter().any(|rule| rule.program.kinds.contains(&nodes))
        && !input.objects.iter().any(|object| nodes.matches(object));
    is_missing.then(|| {
        "the scan saw no Node, so kubelets, container runtimes and kernels were not checked for the upgrade".to_owned()
    })
}
