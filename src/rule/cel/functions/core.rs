//! Sizes, conversions and optionals.

use serde_json::Value as Json;

use super::function::{Function, global, method};
use crate::rule::cel::value::{EvalError, EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("size", 1, size).in_constant_time(),
    method("size", 0, size).in_constant_time(),
    global("int", 1, int),
    global("double", 1, double),
    global("string", 1, string).in_constant_time(),
    global("bytes", 1, |args| args[0].str().map(|_| Value::Bytes(args[0].plain().into()))),
    global("dyn", 1, |args| Ok(args[0].clone())).in_constant_time(),
    global("type", 1, |args| {
        if args[0].is_placeholder() { Err(EvalError::Unknown) } else { Ok(Value::Type(args[0].type_name())) }
    })
    .in_constant_time(),
    method("hasValue", 0, |args| Ok(Value::Bool(!matches!(args[0], Value::Absent))))
        .in_constant_time()
        .taking_optional(),
    method("value", 0, value).in_constant_time().taking_optional(),
    global("optional.of", 1, |args| Ok(args[0].clone())).in_constant_time().giving_optional(),
    global("optional.none", 0, |_| Ok(Value::Absent)).giving_optional(),
];

/// Unary minus.
pub static NEGATE: Function = global("-", 1, |args| match args[0].plain() {
    Value::Int(value) if value != i64::MIN => Ok(Value::Int(-value)),
    Value::Double(value) => Ok(Value::Double(-value)),
    _ => Err(args[0].type_error("a number")),
});

fn size<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let size = match (&args[0], args[0].as_str()) {
        (Value::List(items), _) => items.len(),
        (Value::Json(Json::Array(items)), _) => items.len(),
        (Value::Json(Json::Object(entries)), _) => entries.len(),
        (Value::Field(object, id), None) if !object.tree.node(*id).is_scalar() => {
            object.tree.node(*id).children().count()
        }
        (Value::Bytes(text), _) => text.str()?.len(),
        (_, Some(text)) => text.chars().count(),
        (other, None) => other.items_or_keys()?.count(),
    };
    Ok(Value::Int(size as i64))
}

fn int<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    match args[0].plain() {
        Value::Int(value) => Some(value),
        Value::Double(value) => (value.abs() < i64::MAX as f64).then_some(value as i64),
        other => other.as_str().and_then(|text| text.parse().ok()),
    }
    .map(Value::Int)
    .ok_or_else(|| args[0].type_error("something that reads as a whole number"))
}

fn double<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    match args[0].plain() {
        Value::Int(value) => Some(value as f64),
        Value::Double(value) => Some(value),
        other => other.as_str().and_then(|text| text.parse().ok()),
    }
    .map(Value::Double)
    .ok_or_else(|| args[0].type_error("something that reads as a number"))
}

fn string<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    match args[0].plain() {
        Value::Str(_) | Value::Text(_) => Ok(args[0].clone()),
        Value::Double(value) => Ok(Value::text(as_go_prints(value))),
        Value::Bool(_) | Value::Int(_) | Value::Duration(_) | Value::Version(_) | Value::Extension(_) => {
            Ok(Value::text(args[0].to_string()))
        }
        _ => Err(args[0].type_error("a scalar")),
    }
}

/// Go's `%g` has an exponent for very large and very small numbers.
fn as_go_prints(value: f64) -> String {
    let scientific = format!("{value:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => value.to_string(),
    }
}

fn value<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    match &args[0] {
        Value::Absent => Err(EvalError::failed("`value()` of an absent optional")),
        value => Ok(value.clone()),
    }
}
