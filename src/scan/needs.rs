//! What a live scan must list and keep, worked out from the rules.

use std::sync::Arc;

use super::{Context, Settings};
use crate::model::{Coverage, KindPattern, Needs, Object};
use crate::rule::cel::{EvalError, Evaluator, Level, LookupKind, Subject, Variable};
use crate::rule::{Rule, RuleSet, Target};

/// `has_files` says that manifests are judged beside the cluster's objects.
pub fn needs(rules: &RuleSet, settings: &Settings, has_files: bool) -> Needs {
    let context = Context::empty(*settings);
    let (mut evaluator, mut needs) = (context.evaluator(), Needs::default());
    let is_listable =
        |kind: &KindPattern| !matches!(kind, KindPattern::Group(_) | KindPattern::Custom | KindPattern::Any);
    let runs = |target| target != Target::Source && (has_files || target != Target::Change);
    for rule in rules.rules().iter().filter(|rule| runs(rule.program.target)) {
        let program = &rule.program;
        let subjects = match program.target {
            _ if !program.kinds.is_empty() => program.kinds.clone(),
            Target::PodSpec | Target::Container => vec![KindPattern::Workload],
            Target::Object => vec![KindPattern::Any],
            Target::Cluster | Target::Source | Target::Change => Vec::new(),
        };
        needs.subjects.extend(subjects.iter().filter(|kind| is_listable(kind)).cloned());
        let further = program.live_kinds.as_ref().and_then(|kinds| evaluator.eval(kinds).ok()?.as_list());
        needs
            .subjects
            .extend(further.into_iter().flatten().filter_map(|kind| KindPattern::parse(kind.as_str()?).ok()));
        let uses = program.reachable_uses(context.evaluator(), !has_files);
        needs.metrics |= uses.variable(Variable::RequestedApis);
        for lookup in uses.lookups.iter().filter(|lookup| is_listable(&lookup.kind)) {
            let set =
                if lookup.how == LookupKind::Everywhere { &mut needs.everywhere } else { &mut needs.related };
            set.insert(lookup.kind.clone());
        }
        if !rule.is_built_in {
            needs.whole.extend(
                subjects.into_iter().chain(program.uses().lookups.iter().map(|lookup| lookup.kind.clone())),
            );
        }
    }
    // A workload at 0 replicas is idle only if no autoscaler can wake it.
    if needs.subjects.contains(&KindPattern::Workload) {
        needs.related.insert(KindPattern::BuiltIn("HorizontalPodAutoscaler".to_owned()));
    }
    needs
}

/// Tells which objects a rule wants to see although their controller was read.
pub struct OwnedConditions<'a> {
    rules: Vec<&'a Arc<Rule>>,
    context: Context<'a>,
}

impl<'a> OwnedConditions<'a> {
    /// `objects` are those read so far, which the rules' conditions may look up.
    pub fn new(rules: &'a RuleSet, objects: &'a [Arc<Object>], settings: &Settings) -> Self {
        let rules = rules.rules().iter().filter(|rule| rule.program.owned.is_some()).collect();
        Self { rules, context: Context::new(objects, Coverage::default(), *settings) }
    }

    pub fn hold_for(&self, object: &Arc<Object>) -> bool {
        let mut evaluator = self.context.evaluator();
        self.rules
            .iter()
            .any(|rule| rule.program.applies_to(object) && asks_for_owned(&mut evaluator, rule, object))
    }
}

pub(super) fn asks_for_owned<'a>(
    evaluator: &mut Evaluator<'a>,
    rule: &'a Rule,
    object: &'a Arc<Object>,
) -> bool {
    rule.program.owned.as_ref().is_some_and(|condition| {
        evaluator.look_at(Subject { object: Some(object), ..Subject::default() }, Level::NAMESPACE);
        evaluator.start_rule();
        // After an error the object is judged, rather than passed over in silence.
        evaluator.test(condition).unwrap_or_else(|fault| matches!(fault, EvalError::Failed(_)))
    })
}
