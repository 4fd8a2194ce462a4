//! Kubernetes' list functions.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::function::{Function, counting_method, global, method};
use crate::rule::cel::operators::{Operator, any, calculate, compare, equals};
use crate::rule::cel::steps::Steps;
use crate::rule::cel::value::{EvalError, EvalResult, Value};

const MAX_ITEMS: usize = 10_000_000;

pub static FUNCTIONS: &[Function] = &[
    counting_method("sum", 0, sum),
    method("min", 0, |args| extreme(&args[0], Ordering::Less)),
    method("max", 0, |args| extreme(&args[0], Ordering::Greater)),
    method("flatten", 0, flatten).ours(),
    counting_method("distinct", 0, distinct).ours(),
    counting_method("sort", 0, sort).ours(),
    method("slice", 2, slice).ours(),
    global("lists.range", 1, range).ours(),
];

fn sum<'a>(args: &[Value<'a>], steps: &Steps) -> EvalResult<Value<'a>> {
    let mut items = args[0].items()?;
    let first = items.next().unwrap_or(Value::Int(0));
    items.try_fold(first, |sum, item| {
        // Adding strings or lists copies the sum so far.
        steps.spend(1 + sum.steps_to_read())?;
        calculate(Operator::Add, &sum, &item)
    })
}

fn extreme<'a>(list: &Value<'a>, wanted: Ordering) -> EvalResult<Value<'a>> {
    let mut items = list.items()?;
    let first = items.next().ok_or_else(|| EvalError::failed("an empty list has no `min` or `max`"))?;
    items.try_fold(first, |best, item| Ok(if compare(&item, &best)? == wanted { item } else { best }))
}

fn flatten<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    match &args[0] {
        Value::Json(Json::Array(items)) if items.is_empty() => return Ok(Value::EMPTY_LIST),
        // Most pods have one container.
        Value::List(lists) if matches!(lists[..], [Value::List(_)]) => return Ok(lists[0].clone()),
        _ => {}
    }
    let mut flat = Vec::new();
    for item in args[0].items()? {
        match item.as_list() {
            Some(inner) => flat.extend(inner),
            None => flat.push(item),
        }
        fits(flat.len())?;
    }
    Ok(Value::from(flat))
}

fn distinct<'a>(args: &[Value<'a>], steps: &Steps) -> EvalResult<Value<'a>> {
    let items: Vec<Value<'a>> = args[0].items()?.collect();
    if items.len() < 2 {
        return Ok(Value::from(items));
    }
    steps.spend(items.len())?;
    let (mut texts, mut kept) = (FxHashSet::default(), Vec::new());
    for item in &items {
        let is_new = match item.as_str() {
            Some(text) => texts.insert(text),
            None => !any(kept.iter().map(|earlier| equals(earlier, item, steps)))?,
        };
        kept.extend(is_new.then(|| item.clone()));
    }
    Ok(Value::list(kept))
}

fn sort<'a>(args: &[Value<'a>], steps: &Steps) -> EvalResult<Value<'a>> {
    let mut items: Vec<Value<'a>> = args[0].items()?.collect();
    steps.spend(items.len())?;
    // If every item can be compared with the first, all can be compared with each other.
    items.iter().try_for_each(|item| compare(item, &items[0]).map(drop))?;
    items.sort_by(|a, b| compare(a, b).unwrap_or(Ordering::Equal));
    Ok(Value::list(items))
}

fn slice<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let items: Vec<Value<'a>> = args[0].items()?.collect();
    let (start, end) = (usize::try_from(args[1].int()?).ok(), usize::try_from(args[2].int()?).ok());
    let part = start.zip(end).and_then(|(start, end)| items.get(start..end));
    Ok(Value::list(part.ok_or_else(|| EvalError::failed("`slice` is out of range"))?.iter().cloned()))
}

fn range<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let end = args[0].int()?;
    fits(end.max(0) as usize)?;
    Ok(Value::list((0..end).map(Value::Int)))
}

fn fits(length: usize) -> EvalResult<()> {
    if length > MAX_ITEMS {
        Err(EvalError::failed(format!("it builds a list of more than {MAX_ITEMS} items")))
    } else {
        Ok(())
    }
}
