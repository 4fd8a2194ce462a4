//! The types of the fields of Kubernetes' own kinds. tests/type_table.rs generates the table from k8s-openapi.
//!
//! A line of the table is a record's name, then `field=type` in order, with `=!` for a required field. Each is parsed
//! when it is first needed.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

#[derive(Debug)]
pub enum Type {
    /// Free-form, or left out of the table, as a CRD's schema is.
    Any,
    Bool,
    Int32,
    Int64,
    Number,
    String,
    IntOrString,
    Quantity,
    List(Box<Type>),
    /// With keys of the user's choice.
    Map(Box<Type>),
    /// With fixed fields; a line of the table.
    Record(usize),
}

struct Line {
    name: &'static str,
    text: &'static str,
    record: Type,
    fields: OnceLock<FxHashMap<&'static str, Type>>,
}

impl Line {
    fn fields(&self) -> &FxHashMap<&'static str, Type> {
        let fields = self.text.split(' ').filter_map(|field| field.split_once('='));
        self.fields.get_or_init(|| {
            fields.map(|(name, text)| (name, Type::parse(text.trim_start_matches('!')))).collect()
        })
    }
}

static TABLE: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let lines = include_str!("types.txt").lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
    let line = |(at, (name, text))| Line { name, text, record: Type::Record(at), fields: OnceLock::new() };
    lines.enumerate().map(line).collect()
});

impl Type {
    /// None for a custom resource, and for an API version that has been removed.
    pub fn of_kind(api_version: &str, kind: &str) -> Option<&'static Self> {
        Self::named(&[api_version, "/", kind].concat())
    }

    /// Every known API version and kind, with its type.
    pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str, &'static Self)> {
        static KINDS: LazyLock<Vec<(&str, &str, &Type)>> = LazyLock::new(|| {
            let kind = |line: &'static Line| {
                line.name.rsplit_once('/').map(|(version, kind)| (version, kind, &line.record))
            };
            TABLE.iter().filter_map(kind).collect()
        });
        KINDS.iter().copied()
    }

    pub fn pod_spec() -> &'static Self {
        Self::named("core.v1.PodSpec").unwrap_or(&Self::Any)
    }

    pub fn pod_template() -> &'static Self {
        Self::named("core.v1.PodTemplateSpec").unwrap_or(&Self::Any)
    }

    /// A record's, such as `core.v1.Probe`.
    pub fn name(&self) -> Option<&'static str> {
        if let Self::Record(at) = self { Some(TABLE[*at].name) } else { None }
    }

    pub fn metadata() -> &'static Self {
        Self::named("meta.v1.ObjectMeta").unwrap_or(&Self::Any)
    }

    /// The type under a key; None if there can be no such key.
    pub fn field(&'static self, key: &str) -> Option<&'static Self> {
        match self {
            Self::Any => Some(self),
            Self::Map(value) => Some(value),
            Self::Record(at) => TABLE[*at].fields().get(key),
            _ => None,
        }
    }

    /// A record's fields, in no fixed order.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &'static Self)> {
        let fields = if let Self::Record(at) = self { Some(TABLE[*at].fields()) } else { None };
        fields.into_iter().flatten().map(|(name, field)| (*name, field))
    }

    /// Whether the API server refuses a record without this field.
    pub fn requires(&self, key: &str) -> bool {
        matches!(self, Self::Record(at) if TABLE[*at].text.split(' ').any(|field| field.starts_with(&format!("{key}=!"))))
    }

    /// The type of a list's items.
    pub fn item(&'static self) -> Option<&'static Self> {
        match self {
            Self::Any => Some(self),
            Self::List(item) => Some(item),
            _ => None,
        }
    }

    fn named(name: &str) -> Option<&'static Self> {
        Some(&TABLE[line_of(name)?].record)
    }

    fn parse(text: &str) -> Self {
        match text {
            "bool" => Self::Bool,
            "int32" => Self::Int32,
            "int64" => Self::Int64,
            "number" => Self::Number,
            "string" => Self::String,
            "IntOrString" => Self::IntOrString,
            "Quantity" => Self::Quantity,
            _ if text.starts_with("[]") => Self::List(Box::new(Self::parse(&text[2..]))),
            _ if text.starts_with("{}") => Self::Map(Box::new(Self::parse(&text[2..]))),
            _ => line_of(text).map_or(Self::Any, Self::Record),
        }
    }
}

fn line_of(name: &str) -> Option<usize> {
    TABLE.binary_search_by_key(&name, |line| line.name).ok()
}

/// `a whole number`
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "anything",
            Self::Bool => "true or false",
            Self::Int32 | Self::Int64 => "a whole number",
            Self::Number => "a number",
            Self::String => "text",
            Self::IntOrString => "text or a whole number",
            Self::Quantity => "a quantity such as 500m, 2 or 1Gi",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Record(_) => "a map",
        })
    }
}
