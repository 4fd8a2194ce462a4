//! The values of an expression. A field of an object stays a handle, and so keeps its place.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use super::extension::Extension;
use crate::document::{Kind, Node, NodeId};
use crate::model::{Object, Quantity, Site, Version, address};

/// Passing over an item or a byte is far quicker than a step of evaluation.
pub(super) const ITEMS_PER_STEP: usize = 16;
const BYTES_PER_STEP: usize = 256;
/// From this many items on, a list that is searched often pays for an index.
pub(super) const LONG_LIST: usize = 64;

static NO_ITEMS: Json = Json::Array(Vec::new());

/// Why an expression has no value.
#[derive(Clone, Debug)]
pub enum EvalError {
    /// It depends on a placeholder.
    Unknown,
    Failed(Rc<String>),
}

impl EvalError {
    #[cold]
    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed(Rc::new(message.into()))
    }

    #[cold]
    pub fn too_many_steps() -> Self {
        Self::failed("it takes more steps than the limit allows")
    }
}

pub type EvalResult<T> = Result<T, EvalError>;

/// With a tag of a whole word, a value is copied as three words and not piece by piece.
#[derive(Clone, Debug)]
#[repr(u64)]
pub enum Value<'a> {
    /// An optional without a value.
    Absent,
    /// A map's entry whose value depends on a placeholder.
    Unknown,
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    Str(&'a str),
    /// A constant list or map.
    Json(&'a Json),
    Field(&'a Arc<Object>, NodeId),
    Place(&'a Site),
    Version(Option<Version>),
    /// In seconds.
    Duration(f64),
    Type(&'static str),
    // Those that own memory come last, so that dropping any other takes one comparison.
    Text(Rc<str>),
    /// A string whose `size` is in bytes.
    Bytes(Rc<Value<'a>>),
    List(Rc<Vec<Value<'a>>>),
    Map(Rc<Vec<(Value<'a>, Value<'a>)>>),
    Quantity(Rc<Quantity>),
    Extension(Rc<Extension>),
}

/// The items of a list, or the keys of a map.
pub enum Items<'a> {
    Computed(Rc<Vec<Value<'a>>>, usize),
    Json(std::slice::Iter<'a, Json>),
    Fields(&'a Arc<Object>, Option<Node<'a>>),
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        match self {
            Self::Computed(items, next) => items.get(std::mem::replace(next, *next + 1)).cloned(),
            Self::Json(items) => items.next().map(Value::constant),
            Self::Fields(object, next) => {
                let node = (*next)?;
                *next = node.next_sibling();
                Some(Value::Field(object, node.id()))
            }
        }
    }
}

impl<'a> From<Vec<Value<'a>>> for Value<'a> {
    #[inline]
    fn from(items: Vec<Self>) -> Self {
        if items.is_empty() { Self::EMPTY_LIST } else { Self::List(Rc::new(items)) }
    }
}

impl<'a> Value<'a> {
    pub(super) const EMPTY_LIST: Self = Self::Json(&NO_ITEMS);

    pub fn object(object: &'a Arc<Object>) -> Self {
        Self::Field(object, object.root)
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::from(Vec::from_iter(items))
    }

    pub fn record(entries: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().map(|(key, value)| (Self::Str(key), value)).collect()))
    }

    /// Rounded to Go's nanoseconds, so that equal durations are equal numbers.
    pub(super) fn duration(seconds: f64) -> Self {
        Self::Duration((seconds * 1e9).round() / 1e9)
    }

    pub(super) fn extension(value: Extension) -> Self {
        Self::Extension(Rc::new(value))
    }

    pub(super) fn as_extension(&self) -> Option<&Extension> {
        if let Self::Extension(value) = self { Some(value) } else { None }
    }

    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    #[inline]
    pub fn constant(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Self::Double(number.as_f64().unwrap_or(0.0)), Self::Int)
            }
            Json::String(text) => Self::Str(text),
            Json::Array(_) | Json::Object(_) => Self::Json(json),
        }
    }

    #[inline]
    pub fn node(&self) -> Option<Node<'a>> {
        match self {
            Self::Field(object, id) => Some(object.tree.node(*id)),
            _ => None,
        }
    }

    pub fn site(&self) -> Option<Site> {
        match self {
            Self::Field(object, id) => Some(Site::of(object, *id)),
            Self::Place(site) => Some((*site).clone()),
            _ => None,
        }
    }

    /// A scalar field as its value, without its place.
    #[inline]
    pub fn plain(&self) -> Self {
        let Some(node) = self.node() else { return self.clone() };
        match node.kind() {
            Kind::String => Self::Str(node.scalar()),
            Kind::Bool => Self::Bool(node.scalar() == "true"),
            Kind::Int | Kind::Float => node
                .as_int()
                .map_or_else(|| Self::Double(node.scalar().parse().unwrap_or(f64::NAN)), Self::Int),
            Kind::Null => Self::Null,
            Kind::List | Kind::Map => self.clone(),
        }
    }

    #[inline]
    pub fn is_placeholder(&self) -> bool {
        self.node().is_some_and(Node::is_placeholder)
    }

    pub fn type_name(&self) -> &'static str {
        match self.plain() {
            Self::Absent => "absent optional",
            Self::Unknown | Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Double(_) => "double",
            Self::Str(_) | Self::Text(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Place(_) => "place",
            Self::Version(_) => "version",
            Self::Quantity(_) => "quantity",
            Self::Duration(_) => "duration",
            Self::Type(_) => "type",
            Self::Extension(value) => value.type_name(),
            _ if self.is_map() => "map",
            _ => "list",
        }
    }

    /// A placeholder is never of the wrong type: its type is unknown.
    #[cold]
    pub fn type_error(&self, wanted: &str) -> EvalError {
        match self.node() {
            Some(node) if node.is_placeholder() => EvalError::Unknown,
            Some(node) => EvalError::failed(format!(
                "expected {wanted}, but `{}` is of type {}",
                node.path_from(0),
                self.type_name()
            )),
            None => {
                EvalError::failed(format!("expected {wanted}, found a value of type {}", self.type_name()))
            }
        }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            Self::Text(text) => Some(text),
            _ => self.node()?.as_str(),
        }
    }

    /// A string that is no placeholder, and so equals only itself.
    #[inline]
    pub(super) fn as_known_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            Self::Text(text) => Some(text),
            _ => self.node().filter(|node| !node.is_placeholder())?.as_str(),
        }
    }

    /// The very same field or computed list, and not merely an equal one.
    #[inline]
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Field(..), Self::Field(..)) | (Self::List(_), Self::List(_)))
            && self.address() == other.address()
    }

    /// Tells fields and computed lists apart, for as long as they are held.
    #[inline]
    pub(super) fn address(&self) -> (usize, usize) {
        match self {
            Self::Field(object, id) => (address(object), *id as usize),
            Self::List(items) => (Rc::as_ptr(items).addr(), 0),
            _ => (0, 0),
        }
    }

    #[inline]
    pub(super) fn is_long_list(&self) -> bool {
        match self {
            Self::List(items) => items.len() >= LONG_LIST,
            _ => self.node().is_some_and(|node| {
                node.holds(node.id() + LONG_LIST as NodeId)
                    && node.kind() == Kind::List
                    && node.written_children().nth(LONG_LIST - 1).is_some()
            }),
        }
    }

    #[inline]
    pub fn str(&self) -> EvalResult<&str> {
        self.as_str().ok_or_else(|| self.type_error("a string"))
    }

    #[inline]
    pub fn bool(&self) -> EvalResult<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => self.node().and_then(Node::as_bool).ok_or_else(|| self.type_error("true or false")),
        }
    }

    pub fn int(&self) -> EvalResult<i64> {
        match self.plain() {
            Self::Int(value) => Ok(value),
            _ => Err(self.type_error("a whole number")),
        }
    }

    /// `part` is a slice of this string; it is copied only if this one was computed.
    pub fn slice(&self, part: &str) -> Self {
        let whole: Option<&'a str> = match self {
            Self::Str(text) => Some(text),
            _ => self.node().and_then(Node::as_str),
        };
        let start = whole.map(|whole| (part.as_ptr() as usize).wrapping_sub(whole.as_ptr() as usize));
        let borrowed =
            whole.zip(start).and_then(|(whole, start)| whole.get(start..start.checked_add(part.len())?));
        borrowed.map_or_else(|| Self::text(part), Self::Str)
    }

    /// What a function is charged for one pass over this string or list.
    #[inline]
    pub(super) fn steps_to_read(&self) -> usize {
        match self {
            Self::Str(text) => text.len() / BYTES_PER_STEP,
            Self::Text(text) => text.len() / BYTES_PER_STEP,
            Self::List(items) => items.len() / ITEMS_PER_STEP,
            Self::Json(Json::Array(items)) => items.len() / ITEMS_PER_STEP,
            Self::Field(object, id) => match object.tree.node(*id) {
                list if list.kind() == Kind::List => list.written_children().count() / ITEMS_PER_STEP,
                node => node.scalar().len() / BYTES_PER_STEP,
            },
            _ => 0,
        }
    }

    #[inline]
    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Json(Json::Object(_)))
            || self.node().is_some_and(|node| node.kind() == Kind::Map)
    }

    #[inline]
    pub fn as_list(&self) -> Option<Items<'a>> {
        match self {
            Self::List(items) => Some(Items::Computed(items.clone(), 0)),
            Self::Json(Json::Array(items)) => Some(Items::Json(items.iter())),
            Self::Field(object, id) => {
                let node = object.tree.node(*id);
                (node.kind() == Kind::List).then(|| Items::Fields(object, node.children().next()))
            }
            _ => None,
        }
    }

    pub fn items(&self) -> EvalResult<Items<'a>> {
        self.as_list().ok_or_else(|| self.type_error("a list"))
    }

    /// What a loop with one variable runs over.
    #[inline]
    pub fn items_or_keys(&self) -> EvalResult<Items<'a>> {
        match self.as_list() {
            Some(items) => Ok(items),
            None => {
                Ok(Items::Computed(Rc::new(self.entries()?.into_iter().map(|(key, _)| key).collect()), 0))
            }
        }
    }

    pub fn entries(&self) -> EvalResult<Vec<(Self, Self)>> {
        match self {
            Self::Map(entries) => Ok(entries.to_vec()),
            Self::Json(Json::Object(map)) => {
                Ok(map.iter().map(|(key, value)| (Self::Str(key), Self::constant(value))).collect())
            }
            Self::Field(object, id) if self.is_map() => {
                let children = object.tree.node(*id).children();
                Ok(children.map(|child| (Self::Str(child.key()), Self::Field(object, child.id()))).collect())
            }
            _ => Err(self.type_error("a list or a map")),
        }
    }

    #[inline]
    pub fn get(&self, key: &str) -> EvalResult<Option<Self>> {
        match self {
            Self::Field(object, id) => {
                let node = object.tree.node(*id);
                match node.get(key) {
                    Some(child) => Ok(Some(Self::Field(object, child.id()))),
                    None if node.kind() != Kind::Map => Err(self.type_error("a map")),
                    // An item of a PodList or the like has no `kind` or `apiVersion` of its own.
                    None if *id == object.root && key == "kind" => Ok(Some(Self::Str(&object.kind))),
                    None if *id == object.root && key == "apiVersion" => {
                        Ok(Some(Self::Str(&object.api_version)))
                    }
                    None => Ok(None),
                }
            }
            Self::Json(Json::Object(map)) => {
                // The map's hash is slower than passing over a table's few columns.
                let is_small = map.len() <= 8;
                let value = if is_small {
                    map.iter().find(|(own, _)| *own == key).map(|it| it.1)
                } else {
                    map.get(key)
                };
                Ok(value.filter(|value| !value.is_null()).map(Self::constant))
            }
            Self::Map(entries) => match entries.iter().find(|(own, _)| own.as_str() == Some(key)) {
                Some((_, Self::Unknown)) => Err(EvalError::Unknown),
                entry => Ok(entry.map(|(_, value)| value.clone())),
            },
            Self::Absent => Ok(None),
            _ => Err(self.type_error("a map")),
        }
    }

    /// As in Kubernetes, `.?` and `has` find no field in a scalar, whereas a plain read of one fails.
    #[inline]
    pub fn entry(&self, key: &str, is_optional: bool) -> EvalResult<Option<Self>> {
        match self.get(key) {
            Err(EvalError::Failed(_)) if is_optional => Ok(None),
            other => other,
        }
    }
}
