//! Facts about objects, their images and their source text.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use super::function::{Function, global};
use crate::document::{Flags, Kind, Node, has_placeholder};
use crate::model::{Image, Object, Origin, Version};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("image", 1, image).in_a_policy(IMAGE_IN_A_POLICY),
    global("isPlaceholder", 1, is_placeholder).ours().in_constant_time(),
    global("spelling", 1, |args| Ok(Value::Str(field(&args[0])?.spelling()))).ours(),
    global("isJson", 1, |args| Ok(Value::Bool(field(&args[0])?.tree().is_json))).ours(),
    global("jsonSize", 1, |args| Ok(Value::Int(json_size(field(&args[0])?) as i64))).ours(),
    global("parseJson", 1, parse_json).ours().giving_optional(),
    global("podSpecs", 1, pod_specs).ours(),
    global("podLabels", 1, pod_labels).ours(),
    global("isFragment", 1, |args| Ok(Value::Bool(object_of(&args[0])?.is_fragment))).ours(),
    global("isReported", 1, |args| Ok(Value::Bool(object_of(&args[0])?.is_reported))).ours(),
    global("podMetadata", 1, pod_metadata).ours(),
    global("isPatch", 1, |args| Ok(Value::Bool(is_patch(object_of(&args[0])?)))).ours(),
    global("isRendered", 1, |args| {
        Ok(Value::Bool(matches!(object_of(&args[0])?.source.origin, Origin::Rendered(_))))
    })
    .ours(),
    global("sameUnit", 2, |args| {
        Ok(Value::Bool(object_of(&args[0])?.source.unit == object_of(&args[1])?.source.unit))
    })
    .ours(),
    global("isStored", 1, is_stored).in_a_policy("false").in_constant_time(),
    global("holder", 1, holder).ours(),
];

/// All fields but `version`.
const IMAGE_IN_A_POLICY: &str = concat!(
    r#"[$0.split("@", 2)].map(parts, [parts[0].find("^([^/]*[.:][^/]*|localhost)/")].map(host, "#,
    r#"[parts[0].substring(size(host)).split(":", 2)].map(rest, {"registry": "#,
    r#"host in ["", "index.docker.io/", "registry-1.docker.io/"] ? "docker.io" : host.replace("/", ""), "#,
    r#""path": rest[0], "name": rest[0].find("[^/]*$"), "tag": rest[?1].orValue(""), "#,
    r#""digest": parts[?1].orValue("")})[0])[0])[0]"#,
);

/// The object that a field belongs to.
pub fn object_of<'a>(value: &Value<'a>) -> EvalResult<&'a Arc<Object>> {
    match value {
        Value::Field(object, _) => Ok(object),
        other => Err(other.type_error("an object")),
    }
}

pub(super) fn field<'a>(value: &Value<'a>) -> EvalResult<Node<'a>> {
    value.node().ok_or_else(|| value.type_error("a field of an object"))
}

fn image<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let image = Image::parse(args[0].str()?);
    let is_unknown = |text: &str| args[0].is_placeholder() && crate::model::name_has_placeholder(text);
    // A placeholder that ends the reference may bring a tag and a digest with it.
    let may_continue = is_unknown(image.name()) && image.tag.is_empty();
    let part = |text: &str| {
        if is_unknown(text) || text.is_empty() && may_continue { Value::Unknown } else { args[0].slice(text) }
    };
    Ok(Value::record([
        ("path", part(image.path)),
        ("name", part(image.name())),
        (
            "registry",
            if is_unknown(image.path) && !args[0].str()?.contains('/') {
                Value::Unknown
            } else {
                part(image.registry)
            },
        ),
        ("tag", part(image.tag)),
        ("digest", part(image.digest)),
        ("version", Value::Version(Version::parse(image.tag).filter(|_| !is_unknown(image.tag)))),
    ]))
}

fn is_placeholder<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(Value::Bool(
        args[0].node().map_or_else(|| args[0].as_str().is_some_and(has_placeholder), Node::is_placeholder),
    ))
}

fn is_stored<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(Value::Bool(object_of(&args[0]).is_ok_and(|object| object.uid().is_some())))
}

fn json_size(node: Node<'_>) -> usize {
    match node.kind() {
        Kind::String => quoted_size(node.scalar()),
        Kind::Null => "null".len(),
        Kind::Bool | Kind::Int | Kind::Float => node.scalar().len(),
        Kind::List | Kind::Map => {
            let key =
                |child: Node<'_>| if node.kind() == Kind::Map { quoted_size(child.key()) + 1 } else { 0 };
            let children = node.written_children().filter(|child| !child.flags().has(Flags::SHADOWED));
            1 + children.map(|child| key(child) + json_size(child) + 1).sum::<usize>().max(1)
        }
    }
}

/// As Go's encoder escapes it.
fn quoted_size(text: &str) -> usize {
    const SIZES: [u8; 256] = {
        let (mut sizes, mut byte) = ([0; 256], 0);
        while byte < sizes.len() {
            sizes[byte] = match byte as u8 {
                b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
                b'<' | b'>' | b'&' | ..b' ' => 6,
                _ => 1,
            };
            byte += 1;
        }
        sizes
    };
    2 + text.bytes().map(|byte| usize::from(SIZES[usize::from(byte)])).sum::<usize>()
}

fn parse_json<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    fn to_value<'a>(json: &Json) -> Value<'a> {
        match json {
            Json::Array(items) => Value::list(items.iter().filter(|item| !item.is_null()).map(to_value)),
            Json::Object(map) => {
                let entries = map.iter().filter(|(_, value)| !value.is_null());
                Value::Map(Rc::new(entries.map(|(key, value)| (Value::text(key), to_value(value))).collect()))
            }
            Json::String(text) => Value::text(text),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Value::Double(number.as_f64().unwrap_or(0.0)), Value::Int)
            }
            Json::Bool(value) => Value::Bool(*value),
            Json::Null => Value::Absent,
        }
    }
    let text = Some(args[0].str()?).filter(|text| !text.is_empty());
    Ok(text.and_then(|text| serde_json::from_str(text).ok()).map_or(Value::Absent, |json| to_value(&json)))
}

fn pod_specs<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let object = object_of(&args[0])?;
    Ok(Value::list(object.pods.iter().map(|pod| Value::Field(object, pod.spec))))
}

fn pod_labels<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let object = object_of(&args[0])?;
    Ok(object
        .pod_labels()
        .flatten()
        .next()
        .map_or_else(|| Value::record([]), |labels| Value::Field(object, labels.id())))
}

fn pod_metadata<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let object = object_of(&args[0])?;
    let metadata = object.pods.iter().find_map(|pod| pod.metadata);
    Ok(metadata.map_or_else(|| Value::record([]), |metadata| Value::Field(object, metadata)))
}

fn is_patch(object: &Object) -> bool {
    object.source.context.is_patch || object.node().written_descendants().any(|node| node.has_key("$patch"))
}

fn holder<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let object = object_of(&args[0])?;
    Ok(Value::object(object.holder.as_ref().map_or(object, |(holder, _)| holder)))
}
