//! Decides which rules fire on one object, change or remark, or on the cluster.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Finding;
use super::describe::{describe, unless_unknown};
use crate::model::change::Change;
use crate::model::{Object, Problem, ProblemReason, Remark, Site, containers_of};
use crate::panics;
use crate::rule::cel::{EvalError, EvalResult, Evaluator, Expr, Level, Subject, Value};
use crate::rule::program::{Condition, Each};
use crate::rule::{Rule, Target};

#[derive(Clone, Copy)]
pub enum Case<'a> {
    Cluster,
    Object(&'a Arc<Object>),
    Remark(&'a Remark),
    Change(&'a Change),
}

/// A rule that could not be evaluated.
pub struct Failure {
    pub rule: Arc<Rule>,
    pub reason: ProblemReason,
    pub message: String,
    pub site: Option<Site>,
}

#[derive(Default)]
pub struct Results {
    pub findings: Vec<Finding>,
    pub failures: Vec<Failure>,
}

/// One for each rule: a broken rule would otherwise give one for each object.
pub fn as_problems(failures: &[Failure]) -> Vec<Problem> {
    let mut by_rule: indexmap::IndexMap<&str, (&Failure, usize)> = indexmap::IndexMap::new();
    failures.iter().for_each(|failure| by_rule.entry(&failure.rule.id).or_insert((failure, 0)).1 += 1);
    let problem = |(first, count): (&Failure, usize)| {
        let object =
            first.site.as_ref().and_then(|site| site.object.as_ref()).map(|object| format!(" on {object}"));
        let more = if count > 1 { format!(" ({count} times in all)") } else { String::new() };
        let (id, path) = (&first.rule.id, &first.rule.path);
        let message =
            format!("the rule {id} ({path}) failed{}{more}: {}", object.unwrap_or_default(), first.message);
        Problem::new(first.reason, message).at(first.site.as_ref().and_then(Site::location))
    };
    by_rule.into_values().map(problem).collect()
}

/// `rules` are those that apply to the case.
pub fn judge<'a>(
    evaluator: &mut Evaluator<'a>,
    rules: &[&'a Arc<Rule>],
    case: Case<'a>,
    results: &mut Results,
) {
    let mut run = |target: Target, subject: Subject<'a>, changed: Level| {
        evaluator.look_at(subject, changed);
        for rule in rules.iter().filter(|rule| rule.program.target == target) {
            let (reason, message) = match panics::catch(|| apply(evaluator, rule, &mut results.findings)) {
                Ok(Err(EvalError::Failed(message))) => (ProblemReason::RuleFailed, message.to_string()),
                Ok(_) => continue,
                Err(message) => {
                    evaluator.reset();
                    (ProblemReason::Panic, message.to_owned())
                }
            };
            let field = subject.container.or(subject.pod_spec);
            let site = subject.object.map(|object| Site::of(object, field.unwrap_or(object.root)));
            let message = subject.object.map_or(message.as_str().into(), |it| it.mask().computed(&message));
            results.failures.push(Failure {
                rule: Arc::clone(rule),
                reason,
                message: message.into_owned(),
                site,
            });
        }
    };
    let object = match case {
        Case::Cluster => return run(Target::Cluster, Subject::default(), Level::NAMESPACE),
        Case::Change(change) => return run(Target::Change, Subject::after(change), Level::NAMESPACE),
        Case::Remark(remark) => {
            let subject =
                Subject { object: remark.site.object.as_ref(), remark: Some(remark), ..Subject::default() };
            return run(Target::Source, subject, Level::NAMESPACE);
        }
        Case::Object(object) => object,
    };
    let subject = Subject { object: Some(object), ..Subject::default() };
    run(Target::Object, subject, Level::NAMESPACE);
    for pod in &object.pods {
        let subject = Subject { pod_spec: Some(pod.spec), ..subject };
        run(Target::PodSpec, subject, Level::POD_SPEC);
        for container in containers_of(object.tree.node(pod.spec)) {
            run(Target::Container, Subject { container: Some(container.id()), ..subject }, Level::CONTAINER);
        }
    }
}

/// False if the rule fires on no object of the class that the evaluator looks at.
pub fn may_fire<'a>(evaluator: &mut Evaluator<'a>, rule: &'a Rule) -> bool {
    let analyse = || {
        evaluator.start_rule();
        may_hold(evaluator, &rule.program.condition, 0, &mut |evaluator| {
            rule.program.arms.iter().any(|arm| may_hold(evaluator, &arm.condition, 0, &mut |_| true))
        })
    };
    // Judging an object then reports the panic.
    panics::catch(analyse).inspect_err(|_| evaluator.reset()).unwrap_or(true)
}

/// Like [`for_each_match`], but whatever is unknown or fails counts as a match.
fn may_hold<'a>(
    evaluator: &mut Evaluator<'a>,
    condition: &'a Condition,
    bound: usize,
    rest_may_hold: &mut dyn FnMut(&mut Evaluator<'a>) -> bool,
) -> bool {
    match when_to_test(condition, bound).map(|when| evaluator.test(when)) {
        Some(Ok(false)) => return false,
        Some(Err(_)) => return true,
        Some(Ok(true)) | None => {}
    }
    let Some(Each { depth, range, .. }) = condition.each.get(bound) else { return rest_may_hold(evaluator) };
    let Ok(mut items) = evaluator.eval(range).and_then(|range| range.items_or_keys()) else { return true };
    items.any(|item| {
        evaluator.bind_each(*depth, item).is_err() || may_hold(evaluator, condition, bound + 1, rest_may_hold)
    })
}

/// `when` is tested as soon as the variables that it uses are bound.
#[inline]
fn when_to_test(condition: &Condition, bound: usize) -> Option<&Expr> {
    let when = condition.when.as_ref()?;
    let is_ready =
        |bound: usize| condition.each.get(bound).is_none_or(|each| when.level < Level::each(each.depth));
    (is_ready(bound) && (bound == 0 || !is_ready(bound - 1))).then_some(&when.expr)
}

fn apply<'a>(
    evaluator: &mut Evaluator<'a>,
    rule: &'a Arc<Rule>,
    findings: &mut Vec<Finding>,
) -> EvalResult<()> {
    evaluator.start_rule();
    let (program, earlier) = (&rule.program, findings.len());
    let mut on_match = |evaluator: &mut Evaluator<'a>| {
        for (position, arm) in program.arms.iter().enumerate() {
            let flow = for_each_match(evaluator, &arm.condition, 0, &mut |evaluator| {
                findings.extend(describe(evaluator, rule, position)?);
                Ok(if program.once && findings.len() > earlier {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    for_each_match(evaluator, &program.condition, 0, &mut on_match).map(drop)
}

/// Binds the variables of `each` from `bound` on, and calls back wherever `when` holds.
fn for_each_match<'a>(
    evaluator: &mut Evaluator<'a>,
    condition: &'a Condition,
    bound: usize,
    on_match: &mut dyn FnMut(&mut Evaluator<'a>) -> EvalResult<ControlFlow<()>>,
) -> EvalResult<ControlFlow<()>> {
    if let Some(when) = when_to_test(condition, bound)
        && !unless_unknown(evaluator.test(when), false)?
    {
        return Ok(ControlFlow::Continue(()));
    }
    let Some(Each { depth, range, .. }) = condition.each.get(bound) else { return on_match(evaluator) };
    let items = evaluator.eval(range).and_then(|range| match range {
        Value::Absent => Ok(None),
        range => range.items_or_keys().map(Some),
    });
    for item in unless_unknown(items, None)?.into_iter().flatten() {
        evaluator.bind_each(*depth, item)?;
        if for_each_match(evaluator, condition, bound + 1, on_match)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
