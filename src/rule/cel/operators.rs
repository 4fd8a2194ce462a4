//! Comparison, membership and arithmetic.

use std::cmp::Ordering;

use serde_json::Value as Json;

use super::steps::Steps;
use super::value::{EvalError, EvalResult, ITEMS_PER_STEP, Value};
use crate::model::could_become;

/// What comparing two lists or maps costs, beside the comparisons of their items.
const STEPS_PER_COLLECTION: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub const ALL: [(&str, Self); 12] = [
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::LessOrEqual),
        (">", Self::Greater),
        (">=", Self::GreaterOrEqual),
        ("in", Self::In),
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("*", Self::Multiply),
        ("/", Self::Divide),
        ("%", Self::Remainder),
    ];

    #[inline]
    pub fn gives_bool(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.iter().find(|(own, _)| *own == symbol).map(|(_, operator)| *operator)
    }

    pub fn symbol(self) -> &'static str {
        Self::ALL.iter().find(|(_, operator)| *operator == self).map_or("", |(symbol, _)| symbol)
    }
}

/// For the operators that give a boolean.
#[inline]
pub fn holds<'a>(operator: Operator, left: &Value<'a>, right: &Value<'a>, steps: &Steps) -> EvalResult<bool> {
    let order = || match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        _ => compare(left, right),
    };
    Ok(match operator {
        Operator::Equal => equals(left, right, steps)?,
        Operator::NotEqual => !equals(left, right, steps)?,
        Operator::Less => order()?.is_lt(),
        Operator::LessOrEqual => order()?.is_le(),
        Operator::Greater => order()?.is_gt(),
        Operator::GreaterOrEqual => order()?.is_ge(),
        _ => contains(right, left, steps)?,
    })
}

#[inline(never)]
fn contains<'a>(holder: &Value<'a>, wanted: &Value<'a>, steps: &Steps) -> EvalResult<bool> {
    if let (Value::Json(Json::Array(items)), Some(text)) = (holder, wanted.as_known_str()) {
        steps.spend(items.len())?;
        return Ok(items.iter().any(|item| item.as_str() == Some(text)));
    }
    match (holder.is_map(), wanted.as_str()) {
        (true, Some(key)) => Ok(holder.get(key)?.is_some()),
        (true, None) => any(holder.items_or_keys()?.map(|key| equals(wanted, &key, steps))),
        (false, _) => any(holder.items()?.map(|item| equals(wanted, &item, steps))),
    }
}

/// CEL's `||`: one true operand decides, even if others fail.
#[inline]
pub fn any(results: impl Iterator<Item = EvalResult<bool>>) -> EvalResult<bool> {
    decide(results, true)
}

#[inline]
pub fn all(results: impl Iterator<Item = EvalResult<bool>>) -> EvalResult<bool> {
    decide(results, false)
}

/// If nothing decides, the first error wins. So an unknown guard hides the failure that it guards against.
#[inline]
fn decide(results: impl Iterator<Item = EvalResult<bool>>, decisive: bool) -> EvalResult<bool> {
    let mut undecided = Ok(!decisive);
    for result in results {
        match result {
            Ok(value) if value == decisive => return Ok(decisive),
            Err(error) if undecided.is_ok() => undecided = Err(error),
            _ => {}
        }
    }
    undecided
}

#[inline]
pub fn equals(left: &Value<'_>, right: &Value<'_>, steps: &Steps) -> EvalResult<bool> {
    steps.spend(1)?;
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Value::Str(a), Value::Str(b)) => Ok(a == b),
        _ => equals_in_general(left, right, steps),
    }
}

fn equals_in_general(left: &Value<'_>, right: &Value<'_>, steps: &Steps) -> EvalResult<bool> {
    if let (Some(a), Some(b)) = (left.as_str(), right.as_str()) {
        let could_be = |value: &Value<'_>, text| value.node().is_some_and(|node| could_become(node, text));
        return if a != b && (could_be(left, b) || could_be(right, a)) {
            Err(EvalError::Unknown)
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
        (Value::Extension(a), Value::Extension(b)) => Ok(a == b),
        _ if left.is_placeholder() || right.is_placeholder() => Err(EvalError::Unknown),
        _ if left.is_map() && right.is_map() => {
            let (ours, theirs) = (left.entries()?, right.entries()?);
            // Each key is searched for among all the other's.
            steps.spend(STEPS_PER_COLLECTION + ours.len() * theirs.len() / ITEMS_PER_STEP)?;
            let has_equal = |(key, value): &(Value<'_>, Value<'_>)| {
                right.get(key.str()?)?.map_or(Ok(false), |other| equals(value, &other, steps))
            };
            Ok(ours.len() == theirs.len() && all(ours.iter().map(has_equal))?)
        }
        (a, b) => match (left.as_list(), right.as_list()) {
            (Some(ours), Some(theirs)) => {
                steps.spend(STEPS_PER_COLLECTION + left.steps_to_read() + right.steps_to_read())?;
                Ok(left.items()?.count() == right.items()?.count()
                    && all(ours.zip(theirs).map(|(a, b)| equals(&a, &b, steps)))?)
            }
            _ => Ok(order(&a, &b) == Some(Ordering::Equal)),
        },
    }
}

pub fn compare(left: &Value<'_>, right: &Value<'_>) -> EvalResult<Ordering> {
    match (left.plain(), right.plain()) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(&b)),
        (Value::Version(None), _) | (_, Value::Version(None)) => Err(EvalError::Unknown),
        _ if left.is_placeholder() || right.is_placeholder() => Err(EvalError::Unknown),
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

/// For the operators of arithmetic.
pub fn calculate<'a>(operator: Operator, left: &Value<'a>, right: &Value<'a>) -> EvalResult<Value<'a>> {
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
                EvalError::failed(format!("{a} {} {b} is no whole number in range", operator.symbol()))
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
        (Value::Duration(a), Value::Duration(b))
            if matches!(operator, Operator::Add | Operator::Subtract) =>
        {
            Ok(Value::duration(if operator == Operator::Add { a + b } else { a - b }))
        }
        _ => (operator == Operator::Add)
            .then(|| concatenate(left, right))
            .flatten()
            .ok_or_else(|| mismatch(&format!("apply {} to", operator.symbol()), left, right)),
    }
}

fn concatenate<'a>(left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    if let (Some(a), Some(b)) = (left.as_str(), right.as_str()) {
        // A rule's own words stay its own, so that a message need not search the object for secrets.
        return Some(match (left, right) {
            (Value::Str(""), words @ Value::Str(_)) | (words @ Value::Str(_), Value::Str("")) => {
                words.clone()
            }
            _ => Value::text([a, b].concat()),
        });
    }
    let mut more = right.as_list()?.peekable();
    let first = left.as_list()?;
    Some(if more.peek().is_none() { left.clone() } else { Value::list(first.chain(more)) })
}

#[cold]
fn mismatch(verb: &str, left: &Value<'_>, right: &Value<'_>) -> EvalError {
    if left.is_placeholder() || right.is_placeholder() {
        return EvalError::Unknown;
    }
    EvalError::failed(format!("cannot {verb} {} and {}", left.type_name(), right.type_name()))
}
