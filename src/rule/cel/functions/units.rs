//! Quantities, durations and versions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::function::{Function, global, method};
use super::semantic_versions::as_semver;
use crate::model::{Quantity, Version};
use crate::rule::cel::value::{EvalError, EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("isQuantity", 1, |args| Ok(Value::Bool(Quantity::parse(args[0].str()?).is_some()))),
    global("quantity", 1, |args| {
        Ok(Value::Quantity(Rc::new(
            Quantity::parse(args[0].str()?).ok_or_else(|| args[0].type_error("a quantity"))?,
        )))
    }),
    method("compareTo", 1, |args| Ok(Value::Int(order(args)? as i64))),
    method("isLessThan", 1, |args| Ok(Value::Bool(order(args)?.is_lt()))),
    method("isGreaterThan", 1, |args| Ok(Value::Bool(order(args)?.is_gt()))),
    method("sign", 0, |args| Ok(Value::Int(quantity(&args[0])?.sign())))
        .in_a_policy(r#"$0.compareTo(quantity("0"))"#),
    method("add", 1, |args| sum(args, 1)),
    method("sub", 1, |args| sum(args, -1)),
    method("asApproximateFloat", 0, |args| Ok(Value::Double(quantity(&args[0])?.approximate()))),
    global("duration", 1, |args| {
        seconds(args[0].str()?).map(Value::duration).ok_or_else(|| args[0].type_error("a duration"))
    }),
    method("getHours", 0, |args| in_units(&args[0], 3_600_000)),
    method("getMinutes", 0, |args| in_units(&args[0], 60_000)),
    method("getSeconds", 0, |args| in_units(&args[0], 1000)),
    method("getMilliseconds", 0, |args| in_units(&args[0], 1)),
    global("isDuration", 1, |args| Ok(Value::Bool(args[0].as_str().and_then(seconds).is_some()))).ours(),
    global("version", 1, |args| Ok(Value::Version(read_version(&args[0])))).ours(),
    method("known", 0, |args| Ok(Value::Bool(version(&args[0])?.is_some()))).ours(),
    method("below", 1, |args| Ok(Value::Bool(against_bound(args)?.is_some_and(Ordering::is_lt)))).ours(),
    method("atLeast", 1, |args| Ok(Value::Bool(against_bound(args)?.is_some_and(Ordering::is_ge)))).ours(),
    method("major", 0, |args| match as_semver(&args[0]) {
        Some(version) => Ok(Value::Int(version.major as i64)),
        None => Ok(Value::Int(known(&args[0])?.major.into())),
    }),
    method("minor", 0, |args| match as_semver(&args[0]) {
        Some(version) => Ok(Value::Int(version.minor as i64)),
        None => Ok(Value::Int(known(&args[0])?.minor.into())),
    }),
    method("release", 0, |args| Ok(Value::text(known(&args[0])?.release().to_string()))).ours(),
];

fn quantity(value: &Value<'_>) -> EvalResult<Quantity> {
    match value {
        Value::Quantity(quantity) => Ok(**quantity),
        other => Err(other.type_error("the result of `quantity`")),
    }
}

fn order(args: &[Value<'_>]) -> EvalResult<Ordering> {
    match as_semver(&args[0]).zip(as_semver(&args[1])) {
        Some((left, right)) => Ok(left.cmp(right)),
        None => Ok(quantity(&args[0])?.cmp(&quantity(&args[1])?)),
    }
}

/// The second operand is a quantity or a whole number.
fn sum<'a>(args: &[Value<'a>], factor: i128) -> EvalResult<Value<'a>> {
    let other = quantity(&args[1]).or_else(|_| args[1].int().map(Quantity::whole))?;
    Ok(Value::Quantity(Rc::new(quantity(&args[0])?.plus(other, factor))))
}

fn in_units<'a>(value: &Value<'a>, milliseconds_per_unit: i64) -> EvalResult<Value<'a>> {
    match value {
        Value::Duration(seconds) => {
            Ok(Value::Int((seconds * 1e9).round() as i64 / 1_000_000 / milliseconds_per_unit))
        }
        other => Err(other.type_error("the result of `duration`")),
    }
}

/// A Go duration, such as `1m30s` or `1.5h`.
fn seconds(text: &str) -> Option<f64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0.0;
    while rest != "0" {
        let (number, after) = rest.split_at(rest.find(|c| !is_number(c))?);
        let (unit, after) = after.split_at(after.find(is_number).unwrap_or(after.len()));
        let units =
            [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
        total += number.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1;
        if after.is_empty() {
            break;
        }
        rest = after;
    }
    Some(if text.starts_with('-') { -total } else { total })
}

fn read_version(value: &Value<'_>) -> Option<Version> {
    match value {
        Value::Version(version) => *version,
        _ => Version::parse(value.as_str().filter(|_| !value.is_placeholder())?),
    }
}

fn version(value: &Value<'_>) -> EvalResult<Option<Version>> {
    match value {
        Value::Version(version) => Ok(*version),
        other => Err(other.type_error("the result of `version`")),
    }
}

fn known(value: &Value<'_>) -> EvalResult<Version> {
    version(value)?.ok_or(EvalError::Unknown)
}

fn against_bound(args: &[Value<'_>]) -> EvalResult<Option<Ordering>> {
    let Some(own) = version(&args[0])? else { return Ok(None) };
    let bound = match &args[1] {
        Value::Version(bound) => *bound,
        text => Some(
            text.as_str()
                .and_then(Version::parse)
                .ok_or_else(|| text.type_error("a version in quotes, such as '1.30'"))?,
        ),
    };
    Ok(bound.map(|bound| own.cmp(&bound.first_patch())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_go_durations() {
        let read = ["1m30s", "1.5h", "250ms", "0", "10", "", "5 s"].map(super::seconds);
        assert_eq!(read, [Some(90.0), Some(5400.0), Some(0.25), Some(0.0), None, None, None]);
    }
}
