//! Facts about the fields of an object, whatever its kind.

use rustc_hash::FxHashMap;

use super::function::{Function, global};
use super::objects::{field, object_of};
use crate::document::{Flags, Kind, Node};
use crate::model::unknown_fields;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("mentions", 2, mentions).ours(),
    global("isNull", 2, is_null).ours(),
    global("repeatsIn", 2, repeats_in).ours(),
    global("unknownFields", 1, unknown).ours().in_constant_time(),
    global("endsInNewline", 1, |args| Ok(Value::Bool(field(&args[0])?.flags().has(Flags::ENDS_IN_NEWLINE))))
        .ours()
        .in_constant_time(),
];

fn mentions<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let wanted = args[1].str()?.to_ascii_lowercase();
    let holds = |text: &str| text.len() >= wanted.len() && text.to_ascii_lowercase().contains(&wanted);
    let mut nodes = field(&args[0])?.written_descendants();
    Ok(Value::Bool(nodes.any(|node| holds(node.key()) || holds(node.scalar()))))
}

fn is_null<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (mut entries, key) = (field(&args[0])?.written_children(), args[1].str()?);
    Ok(Value::Bool(entries.any(|entry| entry.has_key(key) && entry.kind() == Kind::Null)))
}

fn repeats_in<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (key, mut firsts, mut repeats) = (args[1].str()?, FxHashMap::default(), Vec::new());
    for item in args[0].items()? {
        let Some(value) = item.entry(key, true)? else { continue };
        let Some(text) = value.node().and_then(Node::as_str).filter(|text| !text.is_empty()) else {
            continue;
        };
        match firsts.get(text) {
            Some(first) => repeats.push(Value::record([("first", Value::clone(first)), ("later", value)])),
            None => drop(firsts.insert(text, value)),
        }
    }
    Ok(Value::list(repeats))
}

fn unknown<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let object = object_of(&args[0])?;
    Ok(Value::list(unknown_fields(object).map(|unknown| {
        let (node, places) = (unknown.node, unknown.places.iter());
        let is_empty =
            if node.is_scalar() { node.scalar().is_empty() } else { node.children().next().is_none() };
        let fields = [
            ("value", Value::Field(object, node.id())),
            ("key", Value::Str(node.key())),
            ("parent", Value::text(node.parent().map(|map| map.path_from(object.root)).unwrap_or_default())),
            ("isEmpty", Value::Bool(is_empty)),
            ("places", Value::list(places.clone().map(|place| Value::text(&place.path)))),
            ("isAlsoInPlace", Value::Bool(places.clone().any(|place| place.has_same_value))),
        ];
        Value::record(fields.into_iter().chain(unknown.spelling.map(|name| ("spelling", Value::Str(name)))))
    })))
}
