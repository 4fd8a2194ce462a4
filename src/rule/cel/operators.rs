//! Comparison, membership and arithmetic.

use std::cmp::Ordering;

use super::{Fault, Operator, Outcome, Value};
use crate::model::could_become;

#[inline]
pub fn apply<'a>(operator: Operator, left: &Value<'a>, right: &Value<'a>) -> Outcome<Value<'a>> {
    Ok(Value::Bool(match operator {
        Operator::Equal => equals(left, right)?,
        Operator::NotEqual => !equals(left, right)?,
        Operator::Less => compare(left, right)?.is_lt(),
        Operator::LessOrEqual => compare(left, right)?.is_le(),
        Operator::Greater => compare(left, right)?.is_gt(),
        Operator::GreaterOrEqual => compare(left, right)?.is_ge(),
        Operator::In if right.is_map() => match left.as_str() {
            Some(key) => right.get(key)?.is_some(),
            None => any(right.items_or_keys()?.map(|key| equals(left, &key)))?,
        },
        Operator::In => any(right.items()?.map(|item| equals(left, &item)))?,
        _ => return calculate(operator, left, right),
    }))
}

/// CEL's `||`: one true decides, whatever faults the others have.
#[inline]
pub fn any(outcomes: impl Iterator<Item = Outcome<bool>>) -> Outcome<bool> {
    decide(outcomes, true)
}

#[inline]
pub fn all(outcomes: impl Iterator<Item = Outcome<bool>>) -> Outcome<bool> {
    decide(outcomes, false)
}

/// The first fault stands, so that a guard which is unknown hides the error that it guards against.
#[inline]
fn decide(outcomes: impl Iterator<Item = Outcome<bool>>, decisive: bool) -> Outcome<bool> {
    let mut undecided = Ok(!decisive);
    for outcome in outcomes {
        match outcome {
            Ok(value) if value == decisive => return Ok(decisive),
            Err(fault) if undecided.is_ok() => undecided = Err(fault),
            _ => {}
        }
    }
    undecided
}

pub fn equals(left: &Value<'_>, right: &Value<'_>) -> Outcome<bool> {
    if let (Some(a), Some(b)) = (left.as_str(), right.as_str()) {
        let could_be = |value: &Value<'_>, text| value.node().is_some_and(|node| could_become(node, text));
        return if a != b && (could_be(left, b) || could_be(right, a)) {
            Err(Fault::Unknown)
        } else {
            Ok(a == b)
        };
    }
    match (left.plain(), right.plain()) {
        (Value::Bool(a), Value::Bool(b)) => Ok(a == b),
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Value::Null, Value::Null) | (Value::Absent, Value::Absent) => Ok(true),
        (Value::Type(a), Value::Type(b)) => Ok(a == b),
        (Value::Version(a), Value::Version(b)) => Ok(a == b),
        _ if left.is_placeholder() || right.is_placeholder() => Err(Fault::Unknown),
        _ if left.is_map() && right.is_map() => {
            let (ours, theirs) = (left.entries()?, right.entries()?);
            let has_equal = |(key, value): &(Value<'_>, Value<'_>)| {
                right.get(key.str()?)?.map_or(Ok(false), |other| equals(value, &other))
            };
            Ok(ours.len() == theirs.len() && all(ours.iter().map(has_equal))?)
        }
        (a, b) => match (left.as_list(), right.as_list()) {
            (Some(ours), Some(theirs)) => Ok(left.items()?.count() == right.items()?.count()
                && all(ours.zip(theirs).map(|(a, b)| equals(&a, &b)))?),
            _ => Ok(order(&a, &b) == Some(Ordering::Equal)),
        },
    }
}

pub fn compare(left: &Value<'_>, right: &Value<'_>) -> Outcome<Ordering> {
    match (left.plain(), right.plain()) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(&b)),
        (Value::Version(None), _) | (_, Value::Version(None)) => Err(Fault::Unknown),
        _ if left.is_placeholder() || right.is_placeholder() => Err(Fault::Unknown),
        (a, b) => order(&a, &b).ok_or_else(|| mismatch("compare", left, right)),
    }
}

fn order(left: &Value<'_>, right: &Value<'_>) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(a), Value::Double(b)) => (*a as f64).partial_cmp(b),
        (Value::Double(a), Value::Int(b)) => a.partial_cmp(&(*b as f64)),
        (Value::Double(a), Value::Double(b)) | (Value::Duration(a), Value::Duration(b)) => a.partial_cmp(b),
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        (Value::Version(Some(a)), Value::Version(Some(b))) => Some(a.cmp(b)),
        (Value::Quantity(a), Value::Quantity(b)) => Some(a.cmp(b)),
        (Value::Bytes(a), Value::Bytes(b)) => order(a, b),
        _ => Some(left.as_str()?.cmp(right.as_str()?)),
    }
}

fn calculate<'a>(operator: Operator, left: &Value<'a>, right: &Value<'a>) -> Outcome<Value<'a>> {
    match (left.plain(), right.plain()) {
        (Value::Int(a), Value::Int(b)) => {
            let result = match operator {
                Operator::Add => a.checked_add(b),
                Operator::Subtract => a.checked_sub(b),
                Operator::Multiply => a.checked_mul(b),
                Operator::Divide => a.checked_div(b),
                _ => a.checked_rem(b),
            };
            result.map(Value::Int).ok_or_else(|| {
                Fault::error(format!("{a} {} {b} is no whole number in range", operator.symbol()))
            })
        }
        (Value::Double(a), Value::Double(b)) if operator != Operator::Remainder => {
            Ok(Value::Double(match operator {
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                _ => a / b,
            }))
        }
        _ => (operator == Operator::Add)
            .then(|| concatenate(left, right))
            .flatten()
            .ok_or_else(|| mismatch(&format!("apply {} to", operator.symbol()), left, right)),
    }
}

fn concatenate<'a>(left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    if let (Some(a), Some(b)) = (left.as_str(), right.as_str()) {
        return Some(Value::text([a, b].concat()));
    }
    let mut more = right.as_list()?.peekable();
    let first = left.as_list()?;
    Some(if more.peek().is_none() { left.clone() } else { Value::list(first.chain(more)) })
}

#[cold]
fn mismatch(verb: &str, left: &Value<'_>, right: &Value<'_>) -> Fault {
    if left.is_placeholder() || right.is_placeholder() {
        return Fault::Unknown;
    }
    Fault::error(format!("cannot {verb} {} and {}", left.type_name(), right.type_name()))
}
