//! A literal, or a value under `data`.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value as Json;

use super::value::Value;

/// A third of the size of a JSON value, which would otherwise set the size of every node of an expression.
#[derive(Clone, Debug)]
pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    String(Cow<'static, str>),
    /// A list or a map.
    Collection(Arc<Json>),
}

impl Constant {
    #[inline]
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Int(value) => Value::Int(*value),
            Self::Double(value) => Value::Double(*value),
            Self::String(text) => Value::Str(text),
            Self::Collection(json) => Value::Json(json),
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Double(value) => (*value).into(),
            Self::String(text) => (**text).into(),
            Self::Collection(json) => (**json).clone(),
        }
    }
}

impl From<Json> for Constant {
    fn from(json: Json) -> Self {
        match Value::constant(&json) {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Double(value) => Self::Double(value),
            Value::Str(text) => Self::String(text.to_owned().into()),
            _ => Self::Collection(Arc::new(json)),
        }
    }
}
