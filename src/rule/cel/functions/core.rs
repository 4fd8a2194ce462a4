//! Sizes, conversions and optionals.

use super::{Function, global, method};
use crate::rule::cel::{Fault, Outcome, Value};

pub static FUNCTIONS: &[Function] = &[
    global("size", 1, size),
    method("size", 0, size),
    global("int", 1, int),
    global("double", 1, double),
    global("string", 1, string),
    global("bytes", 1, |of| of[0].str().map(|_| Value::Bytes(of[0].plain().into()))),
    global("dyn", 1, |of| Ok(of[0].clone())),
    global("type", 1, |of| {
        if of[0].is_placeholder() { Err(Fault::Unknown) } else { Ok(Value::Type(of[0].type_name())) }
    }),
    method("hasValue", 0, |of| Ok(Value::Bool(!matches!(of[0], Value::Absent)))).taking_optional(),
    method("value", 0, value).taking_optional(),
    global("optional.of", 1, |of| Ok(of[0].clone())).giving_optional(),
    global("optional.none", 0, |_| Ok(Value::Absent)).giving_optional(),
];

fn size<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let size = match (&of[0], of[0].as_str()) {
        (Value::List(items), _) => items.len(),
        (Value::Bytes(text), _) => text.str()?.len(),
        (_, Some(text)) => text.chars().count(),
        (other, None) => other.items_or_keys()?.count(),
    };
    Ok(Value::Int(size as i64))
}

fn int<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    match of[0].plain() {
        Value::Int(value) => Some(value),
        Value::Double(value) => (value.abs() < i64::MAX as f64).then_some(value as i64),
        other => other.as_str().and_then(|text| text.parse().ok()),
    }
    .map(Value::Int)
    .ok_or_else(|| of[0].is_not("something that reads as a whole number"))
}

fn double<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    match of[0].plain() {
        Value::Int(value) => Some(value as f64),
        Value::Double(value) => Some(value),
        other => other.as_str().and_then(|text| text.parse().ok()),
    }
    .map(Value::Double)
    .ok_or_else(|| of[0].is_not("something that reads as a number"))
}

fn string<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    match of[0].plain() {
        Value::Str(_) | Value::Text(_) => Ok(of[0].clone()),
        Value::Bool(_) | Value::Int(_) | Value::Double(_) | Value::Duration(_) | Value::Version(_) => {
            Ok(Value::text(of[0].to_string()))
        }
        _ => Err(of[0].is_not("a scalar")),
    }
}

fn value<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    match &of[0] {
        Value::Absent => Err(Fault::error("`value()` of an absent optional")),
        value => Ok(value.clone()),
    }
}
