//! Kubernetes' string functions. Positions count characters.

use super::function::{Function, counting_method, method};
use crate::rule::cel::operators::equals;
use crate::rule::cel::pattern::{Pattern, PatternUse};
use crate::rule::cel::steps::Steps;
use crate::rule::cel::value::{EvalError, EvalResult, Value};

const MAX_BYTES: usize = 64 << 20;

pub static FUNCTIONS: &[Function] = &[
    method("contains", 1, |args| Ok(Value::Bool(args[0].str()?.contains(args[1].str()?)))),
    method("startsWith", 1, |args| Ok(Value::Bool(args[0].str()?.starts_with(args[1].str()?))))
        .in_constant_time(),
    method("endsWith", 1, |args| Ok(Value::Bool(args[0].str()?.ends_with(args[1].str()?))))
        .in_constant_time(),
    method("trim", 0, |args| Ok(args[0].slice(args[0].str()?.trim()))),
    method("lowerAscii", 0, |args| recase(&args[0], u8::is_ascii_uppercase, str::to_ascii_lowercase)),
    method("upperAscii", 0, |args| recase(&args[0], u8::is_ascii_lowercase, str::to_ascii_uppercase)),
    method("split", 1, split).up_to(2),
    method("join", 0, join).up_to(1),
    method("replace", 2, replace).up_to(3),
    method("substring", 1, substring).up_to(2),
    counting_method("indexOf", 1, |args, steps| position(args, false, steps)).up_to(2),
    counting_method("lastIndexOf", 1, |args, steps| position(args, true, steps)).up_to(2),
    method("charAt", 1, char_at),
    // With one argument it is a `PatternUse`.
    counting_method("findAll", 2, find_all),
];

fn recase<'a>(
    value: &Value<'a>,
    changes: fn(&u8) -> bool,
    change: fn(&str) -> String,
) -> EvalResult<Value<'a>> {
    let text = value.str()?;
    Ok(if text.as_bytes().iter().any(changes) { Value::text(change(text)) } else { value.plain() })
}

/// A missing or negative count means no limit.
fn limit(count: Option<&Value<'_>>) -> EvalResult<usize> {
    Ok(count.map(Value::int).transpose()?.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
}

fn split<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (text, separator, max_parts) = (args[0].str()?, args[1].str()?, limit(args.get(2))?);
    let piece = |piece| args[0].slice(piece);
    Ok(match separator.as_bytes() {
        [] => {
            let starts: Vec<usize> = text.char_indices().map(|(start, _)| start).take(max_parts).collect();
            let ends = starts.iter().skip(1).copied().chain([text.len()]);
            Value::list(starts.iter().zip(ends).map(|(start, end)| piece(&text[*start..end])))
        }
        [byte] => Value::list(text.splitn(max_parts, char::from(*byte)).map(piece)),
        _ => Value::list(text.splitn(max_parts, separator).map(piece)),
    })
}

fn join<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let separator = args.get(1).map_or(Ok(""), Value::str)?;
    let mut joined = String::new();
    for (position, item) in args[0].items()?.enumerate() {
        joined.extend([if position > 0 { separator } else { "" }, item.str()?]);
        fits(joined.len())?;
    }
    Ok(Value::text(joined))
}

fn replace<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (text, old, new) = (args[0].str()?, args[1].str()?, args[2].str()?);
    match text.matches(old).count() {
        0 => Ok(args[0].plain()),
        count => {
            fits(count.saturating_mul(new.len()))?;
            Ok(Value::text(text.replacen(old, new, limit(args.get(3))?)))
        }
    }
}

fn fits(bytes: usize) -> EvalResult<()> {
    if bytes > MAX_BYTES { Err(EvalError::failed("it builds a string of more than 64 MiB")) } else { Ok(()) }
}

fn substring<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let text = args[0].str()?;
    let offset = |position: &Value<'_>| {
        let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        Ok(usize::try_from(position.int()?).ok().and_then(|position| offsets.nth(position)))
    };
    let (start, end) = (offset(&args[1])?, args.get(2).map_or(Ok(Some(text.len())), offset)?);
    let part = start.zip(end).and_then(|(start, end)| text.get(start..end));
    part.map(|part| args[0].slice(part)).ok_or_else(|| EvalError::failed("`substring` is out of range"))
}

fn char_at<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let mut characters = args[0].str()?.split_inclusive(|_| true).chain([""]);
    let found = usize::try_from(args[1].int()?).ok().and_then(|position| characters.nth(position));
    found.map(Value::text).ok_or_else(|| EvalError::failed("`charAt` is out of range"))
}

fn find_all<'a>(args: &[Value<'a>], steps: &Steps) -> EvalResult<Value<'a>> {
    let found = Pattern::Computed.run(PatternUse::FindAll, &args[0], args[1].str()?, steps)?;
    Ok(Value::list(found.items()?.take(limit(args.get(2))?)))
}

/// The first match that starts at `from` or later, or the last that starts at `from` or earlier.
fn position_from(text: &str, wanted: &str, from: i64, last: bool) -> EvalResult<i64> {
    if wanted.is_empty() {
        return Ok(from);
    }
    let from = usize::try_from(from).map_err(|_| EvalError::failed("a position cannot be negative"))?;
    let offset = text.char_indices().nth(from).and_then(|(start, _)| match last {
        true => text[..text.floor_char_boundary(start + wanted.len())].rfind(wanted),
        false => Some(start + text[start..].find(wanted)?),
    });
    Ok(offset.map_or(-1, |offset| text[..offset].chars().count() as i64))
}

/// In a string or a list; -1 if it is not there.
fn position<'a>(args: &[Value<'a>], last: bool, steps: &Steps) -> EvalResult<Value<'a>> {
    if let [text, wanted, from] = args {
        steps.spend(text.steps_to_read())?;
        return position_from(text.str()?, wanted.str()?, from.int()?, last).map(Value::Int);
    }
    if let Some(text) = args[0].as_str() {
        steps.spend(args[0].steps_to_read())?;
        let offset = if last { text.rfind(args[1].str()?) } else { text.find(args[1].str()?) };
        return Ok(Value::Int(offset.map_or(-1, |offset| text[..offset].chars().count() as i64)));
    }
    let mut found = -1;
    for (position, item) in (0..).zip(args[0].items()?) {
        if equals(&item, &args[1], steps)? {
            found = position;
            if !last {
                break;
            }
        }
    }
    Ok(Value::Int(found))
}
