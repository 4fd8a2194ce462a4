//! Turns an arm that fired into a finding: its place, words and edit.

use std::sync::Arc;

use super::finding::{Action, Edit, Finding, Fix, Objection, Related, Upgrade};
use crate::model::Site;
use crate::rule::cel::{EvalError, EvalResult, Evaluator, Expr, Value};
use crate::rule::program::{self, Arm, Change, FixAction};
use crate::rule::{PreflightGroup, Rule, Severity, Target};

/// None if a placeholder decides where it would point.
pub fn describe<'a>(
    evaluator: &mut Evaluator<'a>,
    rule: &'a Arc<Rule>,
    position: usize,
) -> EvalResult<Option<Finding>> {
    let arm = &rule.program.arms[position];
    let field = existing(evaluator, &arm.at);
    let site = match field.as_ref().and_then(Value::site) {
        None if rule.program.target != Target::Cluster => {
            match unless_unknown(deepest(evaluator, &arm.at).map(Some), None)? {
                None => return Ok(None),
                site => site,
            }
        }
        site => site,
    };
    let mut related = Vec::new();
    for label in &arm.labels {
        if holds(evaluator, label.when.as_ref())?
            && let Some(site) = existing(evaluator, &label.at).and_then(|field| field.site())
        {
            related.push(Related { message: label.text.render(evaluator)?, site });
        }
    }
    Ok(Some(Finding {
        rule: Arc::clone(rule),
        arm: position,
        severity: severity(evaluator, arm)?,
        message: arm.message.render(evaluator)?,
        help: arm.help.render(evaluator)?,
        label: arm.label.as_ref().map(|label| label.render(evaluator)).transpose()?,
        fix: unless_unknown(
            fix(evaluator, arm),
            Some(Fix::Refused("the edit depends on a placeholder".to_owned())),
        )?,
        site,
        related,
        value: field.as_ref().and_then(objection),
        objects_to: unless_unknown(objects_to(evaluator, arm), None)?,
        upgrade: Upgrade::Unrelated,
        declared_group: preflight_group(evaluator, arm)?,
        step: None,
        context: None,
        fingerprint: String::new(),
        repeats: Vec::new(),
        judged: None,
        is_only_in_pods: false,
        state: None,
        manager: None,
        cause: None,
    }))
}

fn holds<'a>(evaluator: &mut Evaluator<'a>, condition: Option<&'a Expr>) -> EvalResult<bool> {
    condition.map_or(Ok(true), |condition| unless_unknown(evaluator.test(condition), false))
}

fn severity<'a>(evaluator: &mut Evaluator<'a>, arm: &'a Arm) -> EvalResult<Severity> {
    for (severity, condition) in &arm.severities {
        if holds(evaluator, Some(condition))? {
            return Ok(*severity);
        }
    }
    Ok(arm.severity)
}

fn preflight_group<'a>(evaluator: &mut Evaluator<'a>, arm: &'a Arm) -> EvalResult<Option<PreflightGroup>> {
    for (group, condition) in &arm.preflight {
        if holds(evaluator, condition.as_ref())? {
            return Ok(Some(*group));
        }
    }
    Ok(None)
}

fn existing<'a>(evaluator: &mut Evaluator<'a>, places: &'a [Expr]) -> Option<Value<'a>> {
    places.iter().find_map(|place| evaluator.place_of(place))
}

fn objects_to<'a>(evaluator: &mut Evaluator<'a>, arm: &'a Arm) -> EvalResult<Option<Vec<Objection>>> {
    let Some(declared) = &arm.objects_to else { return Ok(None) };
    let declared = evaluator.eval(declared)?;
    Ok(Some(match declared.as_list() {
        Some(items) => items.filter_map(|item| objection(&item)).collect(),
        None => objection(&declared).into_iter().collect(),
    }))
}

fn objection(value: &Value<'_>) -> Option<Objection> {
    match value {
        Value::Field(object, node) => Some(Objection::Field(Arc::clone(object), *node)),
        Value::Place(site) => Some(Objection::Field(site.object.clone()?, site.node?)),
        Value::Absent | Value::Null => None,
        computed => Some(Objection::Computed(computed.to_string())),
    }
}

fn deepest<'a>(evaluator: &mut Evaluator<'a>, places: &'a [Expr]) -> EvalResult<Site> {
    let mut cause = None;
    for place in places.iter().rev() {
        match evaluator.locate(place)?.and_then(|located| located.value.site()) {
            Some(site) => return Ok(site),
            None => cause = cause.or(evaluator.eval(place).err()),
        }
    }
    Err(cause
        .unwrap_or_else(|| EvalError::failed("`at` is a computed value, which has no place; name a field")))
}

fn fix<'a>(evaluator: &mut Evaluator<'a>, arm: &'a Arm) -> EvalResult<Option<Fix>> {
    for entry in &arm.fixes {
        if entry.when.as_ref().map_or(Ok(true), |when| evaluator.test(when))? {
            return edit_or_refusal(evaluator, entry);
        }
    }
    Ok(None)
}

fn edit_or_refusal<'a>(evaluator: &mut Evaluator<'a>, entry: &'a program::Fix) -> EvalResult<Option<Fix>> {
    let (path, change) = match &entry.action {
        FixAction::Refuse(reason) => return Ok(Some(Fix::Refused(reason.render(evaluator)?))),
        FixAction::Edit(path, change) => (path, change),
    };
    let may_create = matches!(change, Change::Set(_) | Change::Append(_));
    let Some(located) = evaluator.locate(path)?.filter(|located| may_create || located.missing.is_empty())
    else {
        return Ok(None);
    };
    let action = match change {
        Change::Set(value) | Change::Replace(value) => Action::Set(evaluator.eval(value)?.to_json()?),
        Change::Append(value) => Action::Append(evaluator.eval(value)?.to_json()?),
        Change::ReplaceText(text) => Action::ReplaceText(text.render_unmasked(evaluator)?),
        Change::Prepend(text) => Action::Prepend(text.render_unmasked(evaluator)?),
        Change::Remove => Action::Remove,
        Change::Quote => Action::Quote,
    };
    // An edit needs the very node, also in a config that a finding reports through its ConfigMap.
    let site = match located.value {
        Value::Field(object, node) => Some(Site {
            source: object.source.clone(),
            object: Some(object.clone()),
            node: Some(node),
            span: None,
        }),
        other => other.site(),
    };
    let risk = entry.risk.as_ref().map(|risk| risk.render(evaluator)).transpose()?;
    Ok(site.map(|site| Fix::Edit(Box::new(Edit { site, missing: located.missing, action, risk }))))
}

/// The fallback stands in for a result that depends on a placeholder.
pub(super) fn unless_unknown<T>(outcome: EvalResult<T>, fallback: T) -> EvalResult<T> {
    match outcome {
        Err(EvalError::Unknown) => Ok(fallback),
        other => other,
    }
}
