//! Kubernetes' string functions. Positions count characters.

use super::{Function, method};
use crate::rule::cel::operators::equals;
use crate::rule::cel::{Fault, Outcome, Value};

const MOST_BYTES: usize = 64 << 20;

pub static FUNCTIONS: &[Function] = &[
    method("contains", 1, |of| Ok(Value::Bool(of[0].str()?.contains(of[1].str()?)))),
    method("startsWith", 1, |of| Ok(Value::Bool(of[0].str()?.starts_with(of[1].str()?)))),
    method("endsWith", 1, |of| Ok(Value::Bool(of[0].str()?.ends_with(of[1].str()?)))),
    method("trim", 0, |of| Ok(of[0].slice(of[0].str()?.trim()))),
    method("lowerAscii", 0, |of| recase(&of[0], u8::is_ascii_uppercase, str::to_ascii_lowercase)),
    method("upperAscii", 0, |of| recase(&of[0], u8::is_ascii_lowercase, str::to_ascii_uppercase)),
    method("split", 1, split).up_to(2),
    method("join", 0, join).up_to(1),
    method("replace", 2, replace).up_to(3),
    method("substring", 1, substring).up_to(2),
    method("indexOf", 1, |of| position(of, false)),
    method("lastIndexOf", 1, |of| position(of, true)),
];

fn recase<'a>(value: &Value<'a>, changes: fn(&u8) -> bool, change: fn(&str) -> String) -> Outcome<Value<'a>> {
    let text = value.str()?;
    Ok(if text.as_bytes().iter().any(changes) { Value::text(change(text)) } else { value.plain() })
}

/// A missing or negative count means no limit.
fn limit(count: Option<&Value<'_>>) -> Outcome<usize> {
    Ok(count.map(Value::int).transpose()?.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
}

fn split<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let (text, separator, most) = (of[0].str()?, of[1].str()?, limit(of.get(2))?);
    let piece = |piece| of[0].slice(piece);
    Ok(match separator.as_bytes() {
        [] => Value::list(text.split_inclusive(|_| true).map(piece)),
        [byte] => Value::list(text.splitn(most, char::from(*byte)).map(piece)),
        _ => Value::list(text.splitn(most, separator).map(piece)),
    })
}

fn join<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let separator = of.get(1).map_or(Ok(""), Value::str)?;
    let mut joined = String::new();
    for (position, item) in of[0].items()?.enumerate() {
        joined.extend([if position > 0 { separator } else { "" }, item.str()?]);
        fits(joined.len())?;
    }
    Ok(Value::text(joined))
}

fn replace<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let (text, old, new) = (of[0].str()?, of[1].str()?, of[2].str()?);
    match text.matches(old).count() {
        0 => Ok(of[0].plain()),
        count => {
            fits(count.saturating_mul(new.len()))?;
            Ok(Value::text(text.replacen(old, new, limit(of.get(3))?)))
        }
    }
}

fn fits(bytes: usize) -> Outcome<()> {
    if bytes > MOST_BYTES { Err(Fault::error("it builds a string of more than 64 MB")) } else { Ok(()) }
}

fn substring<'a>(of: &[Value<'a>]) -> Outcome<Value<'a>> {
    let text = of[0].str()?;
    let offset = |position: &Value<'_>| {
        let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        Ok(usize::try_from(position.int()?).ok().and_then(|position| offsets.nth(position)))
    };
    let (start, end) = (offset(&of[1])?, of.get(2).map_or(Ok(Some(text.len())), offset)?);
    let part = start.zip(end).and_then(|(start, end)| text.get(start..end));
    part.map(|part| of[0].slice(part)).ok_or_else(|| Fault::error("`substring` is out of range"))
}

/// In a string or a list; -1 if it is not there.
fn position<'a>(of: &[Value<'a>], last: bool) -> Outcome<Value<'a>> {
    if let Some(text) = of[0].as_str() {
        let offset = if last { text.rfind(of[1].str()?) } else { text.find(of[1].str()?) };
        return Ok(Value::Int(offset.map_or(-1, |offset| text[..offset].chars().count() as i64)));
    }
    let mut found = -1;
    for (position, item) in (0..).zip(of[0].items()?) {
        if equals(&item, &of[1])? {
            found = position;
            if !last {
                break;
            }
        }
    }
    Ok(Value::Int(found))
}
