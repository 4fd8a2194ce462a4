//! What `preflight` says beside its findings: what passed, what the nodes run, and what could not be seen.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::known_release::newest_known_release;
use super::{Context, Settings, steps};
use crate::model::{Input, KindPattern, Object, Version};
use crate::rule::cel::Compiler;
use crate::rule::{Rule, RuleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Readiness {
    Ready,
    Blocked,
    Unknown,
}

#[derive(Debug, Default)]
pub struct Preflight {
    /// The versions that the control plane goes through, the target last.
    pub steps: Vec<Version>,
    /// The checks that had something to judge: the rule's id, and the check's name.
    pub passed: Vec<(String, String)>,
    pub nodes: Vec<NodeGroup>,
    /// Sentences on what no rule could see, each with what would close the gap.
    pub not_checked: IndexSet<String>,
    /// Phrases on the gaps that rule out the verdict "ready".
    pub unknown_because: IndexSet<String>,
}

/// Nodes that run the same.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeGroup {
    pub count: usize,
    pub kubelet: String,
    pub runtime: String,
    pub image: String,
}

impl Preflight {
    pub fn new(rules: &RuleSet, input: &Input, settings: &Settings) -> Self {
        let context = Context::new(&input.objects, input.coverage.clone(), *settings);
        let passed = rules.rules().iter().filter_map(|rule| {
            let name = &rule.program.passed.as_ref()?.name;
            has_judged(rule, input, &context).then(|| (rule.id.clone(), name.clone()))
        });
        let mut preflight = Self {
            steps: steps::of(rules, settings),
            passed: passed.collect(),
            nodes: node_groups(input),
            ..Self::default()
        };
        if let Some((target, newest)) =
            settings.upgrade_to.map(Version::release).zip(newest_known_release(rules))
            && target > newest
        {
            preflight
                .unknown_because
                .insert(format!("{target} is past {newest}, where the rules' data ends"));
            preflight
                .not_checked
                .insert(format!("All that changes after {newest}: update kubectl-pitfalls."));
        }
        let not_checked = preflight.texts_of("_preflightNotChecked", rules, &context);
        preflight.not_checked.extend(not_checked);
        if !input.coverage.listings.is_empty() {
            preflight.add_gaps_of_cluster(rules, input, &context);
        }
        preflight
    }

    fn add_gaps_of_cluster(&mut self, rules: &RuleSet, input: &Input, context: &Context<'_>) {
        let needed = self.texts_of("_preflightNeeds", rules, context);
        let needed = needed.iter().filter_map(|kind| KindPattern::parse(kind).ok());
        let refused = needed.flat_map(|kind| Vec::from_iter(input.coverage.refusals(&kind, None)));
        let refused: IndexSet<&str> = refused.map(|listing| listing.kind.as_str()).collect();
        if !refused.is_empty() {
            let kinds = Vec::from_iter(refused.iter().copied()).join(", ");
            self.unknown_because.insert(format!("these kinds could not be listed: {kinds}"));
        }
        if self.nodes.is_empty() && !refused.contains("Node") {
            self.unknown_because.insert("the cluster shows no Node".to_owned());
        }
        if context.settings.kube_version.is_none() {
            self.unknown_because
                .insert("the cluster's version cannot be read; give it with --kube-version".to_owned());
        }
    }

    /// The value of a built-in term that gives a list of texts.
    fn texts_of(&mut self, term: &str, rules: &RuleSet, context: &Context<'_>) -> Vec<String> {
        let compiled = Compiler::new(rules.built_in_terms()).expression(term).ok();
        let items = compiled.as_ref().and_then(|it| context.evaluator().eval(&it.expr).ok()?.as_list());
        if items.is_none() {
            self.unknown_because.insert(format!("the term {term} cannot be evaluated on this input"));
        }
        items.into_iter().flatten().map(|item| item.to_string()).collect()
    }
}

fn has_judged<'a>(rule: &'a Rule, input: &Input, context: &'a Context<'a>) -> bool {
    let program = &rule.program;
    let is_listed = program.kinds.iter().all(|kind| input.coverage.refusals(kind, None).next().is_none());
    is_listed
        && match program.passed.as_ref().and_then(|passed| passed.when.as_ref()) {
            Some(condition) => context.evaluator().test(condition).unwrap_or(false),
            None => input.objects.iter().any(|object| object.is_reported && program.runs_on(object)),
        }
}

/// The largest first.
fn node_groups(input: &Input) -> Vec<NodeGroup> {
    let (nodes, mut counts) = (KindPattern::BuiltIn("Node".to_owned()), BTreeMap::new());
    let info =
        |node: &Object, key| node.node().str_at(&["status", "nodeInfo", key]).unwrap_or_default().to_owned();
    for node in input.objects.iter().filter(|object| nodes.matches(object)) {
        let runs = ["kubeletVersion", "containerRuntimeVersion", "osImage"].map(|key| info(node, key));
        *counts.entry(runs).or_default() += 1;
    }
    let group = |([kubelet, runtime, image], count): ([String; 3], _)| NodeGroup {
        count,
        kubelet: kubelet.trim_start_matches('v').to_owned(),
        runtime: runtime.replace("://", " "),
        image,
    };
    let mut groups: Vec<_> = counts.into_iter().map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups
}
