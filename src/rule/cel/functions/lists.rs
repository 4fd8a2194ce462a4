//! Kubernetes' list functions.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{Function, global, method};
use crate::rule::cel::operators::{any, apply, compare, equals};
use crate::rule::cel::{Fault, Operator, Outcome, Value};

const LONGEST: usize = 10_000_000;

pub static FUNCTIONS: &[Function] = &[
    method("sum", 0, sum),
    method("min", 0, |of| extreme(&of[0], Ordering::Less)),
    method("max", 0, |of| extreme(&of[0], Ordering::Greater)),
    method("flatten", 0, flatten).ours(),
    method("distinct", 0, distinct).ours(),
    method("sort", 0, sort).ours(),
    method("slice", 2, slice).ours(),
    global("lists.range", 1, range).ours(),
];

fn sum<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let mut items = of[0].items()?;
    let first = items.next().unwrap_or(Value::Int(0));
    items.try_fold(first, |sum, item| apply(Operator::Add, &sum, &item))
}

fn extreme<'a>(list: &Value<'a>, wanted: Ordering) -> Outcome<Value<'a>> {
    let mut items = list.items()?;
    let first = items.next().ok_or_else(|| Fault::error("an empty list has no `min` or `max`"))?;
    items.try_fold(first, |best, item| Ok(if compare(&item, &best)? == wanted { item } else { best }))
}

fn flatten<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let mut flat = Vec::new();
    for item in of[0].items()? {
        match item.as_list() {
            Some(inner) => flat.extend(inner),
            None => flat.push(item),
        }
        fits(flat.len())?;
    }
    Ok(Value::list(flat))
}

fn distinct<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let items: Vec<Value<'a>> = of[0].items()?.collect();
    let (mut texts, mut kept) = (FxHashSet::default(), Vec::new());
    for item in &items {
        let is_new = match item.as_str() {
            Some(text) => texts.insert(text),
            None => !any(kept.iter().map(|earlier| equals(earlier, item)))?,
        };
        kept.extend(is_new.then(|| item.clone()));
    }
    Ok(Value::list(kept))
}

fn sort<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let mut items: Vec<Value<'a>> = of[0].items()?.collect();
    // Once all compare with the first, the order is total.
    items.iter().try_for_each(|item| compare(item, &items[0]).map(drop))?;
    items.sort_by(|a, b| compare(a, b).unwrap_or(Ordering::Equal));
    Ok(Value::list(items))
}

fn slice<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let items: Vec<Value<'a>> = of[0].items()?.collect();
    let (start, end) = (usize::try_from(of[1].int()?).ok(), usize::try_from(of[2].int()?).ok());
    let part = start.zip(end).and_then(|(start, end)| items.get(start..end));
    Ok(Value::list(part.ok_or_else(|| Fault::error("`slice` is out of range"))?.iter().cloned()))
}

fn range<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let end = of[0].int()?;
    fits(end.max(0) as usize)?;
    Ok(Value::list((0..end).map(Value::Int)))
}

fn fits(length: usize) -> Outcome<()> {
    if length > LONGEST {
        Err(Fault::error(format!("it builds a list of more than {LONGEST} items")))
    } else {
        Ok(())
    }
}
