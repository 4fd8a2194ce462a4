//! What a report must say about the limits of its own scan.

use super::{RulesLacking, Settings, newest_known_release};
use crate::model::{Input, KindPattern, Version};
use crate::rule::cel::LookupKind;
use crate::rule::{Program, Rule, RuleSet, Target};

pub(super) fn of_scan(rules: &RuleSet, input: &Input, settings: &Settings) -> Vec<String> {
    let (mut notices, coverage) = (Vec::from_iter(rules.replacement_notices()), &input.coverage);
    if let Some(newest) = settings.kube_version.max(settings.upgrade_to).map(Version::release)
        && !settings.is_preflight
        && let Some(known) = newest_known_release(rules).filter(|known| newest > *known)
    {
        notices.push(format!("Kubernetes {newest} is newer than {known}, up to which the rules' data is good: later pitfalls may be missed"));
    }
    let ids = |is_held: &dyn Fn(&Rule) -> bool| {
        Some(
            rules
                .rules()
                .iter()
                .filter(|rule| is_held(rule))
                .map(|rule| rule.id.as_str())
                .collect::<Vec<_>>()
                .join(", "),
        )
        .filter(|ids| !ids.is_empty())
    };
    if coverage.has_any_gap() && (settings.complete || !coverage.listings.is_empty()) {
        let held = ids(&|rule| rule.program.firing.lookups_of(LookupKind::Complete).next().is_some());
        notices.extend(held.map(|ids| {
            let namespaces =
                Vec::from_iter(coverage.namespaces_with_gaps.iter().map(String::as_str)).join(", ");
            let place = if coverage.has_gaps { String::new() } else { format!(" in {namespaces}") };
            format!(
                "some input was not read, so rules that conclude from absence were held back{place}: {ids}"
            )
        }));
    }
    // Returning here also spares a scan of files compiling the rules that it did not run.
    if coverage.listings.is_empty() {
        return notices;
    }
    let held = ids(&|rule| {
        let asked = [LookupKind::Complete, LookupKind::Listable]
            .into_iter()
            .flat_map(|how| rule.program.firing.lookups_of(how));
        let refused = asked.flat_map(|lookup| coverage.refusals(&lookup.kind, None));
        refused.map(|listing| listing.namespace.as_deref()).any(|namespace| bears_on(rule, namespace, input))
    });
    notices.extend(
        held.map(|ids| format!("rules that need a kind which could not be listed were held back: {ids}")),
    );
    notices
}

/// Whether the rule applies to any object in the namespace where a list was refused.
fn bears_on(rule: &Rule, refused_in: Option<&str>, input: &Input) -> bool {
    let mut judged =
        input.objects.iter().filter(|object| object.is_reported && rule.program.applies_to(object));
    refused_in.is_none()
        || rule.program.target == Target::Cluster
        || judged.any(|object| object.namespace.is_none() || object.namespace.as_deref() == refused_in)
}

pub(super) fn rules_lacking(rules: &RuleSet, input: &Input, settings: &Settings) -> RulesLacking {
    let count =
        |lacks: &dyn Fn(&Program) -> bool| rules.rules().iter().filter(|rule| lacks(&rule.program)).count();
    let has_patch = settings.kube_version.is_some_and(|version| version.patch.is_some());
    let nodes = KindPattern::BuiltIn("Node".to_owned());
    let has_cluster =
        !input.coverage.listings.is_empty() || input.objects.iter().any(|object| nodes.matches(object));
    RulesLacking {
        patch_version: count(&|rule| !has_patch && rule.needs_a_patch_version()),
        cluster: count(&|rule| !has_cluster && rule.kinds.contains(&nodes)),
    }
}
