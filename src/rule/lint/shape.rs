//! What is known of a value's type before a rule runs.

use std::rc::Rc;

use crate::model::Type;

/// Beyond this many alternatives a value counts as unknown, which keeps the check quick on any rule.
const MAX_ALTERNATIVES: usize = 256;

#[derive(Clone)]
pub enum Alternative {
    Api(&'static Type),
    /// A list that the rule builds, with the shape of its items.
    List(Shape),
    /// A map that the rule builds, with constant keys.
    Record(Rc<[(String, Shape)]>),
    /// A custom resource: only its `metadata` has a known type.
    CustomObject,
    Unknown,
}

/// The types that a value may have. It has none if it is only ever a default, such as `{}`.
#[derive(Clone, Default)]
pub struct Shape(Rc<[Alternative]>);

impl Alternative {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Api(a), Self::Api(b)) => {
                std::ptr::eq(*a, *b) || matches!((a, b), (Type::Record(a), Type::Record(b)) if a == b)
            }
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(&a.0, &b.0),
            (Self::Record(a), Self::Record(b)) => Rc::ptr_eq(a, b),
            (Self::CustomObject, Self::CustomObject) | (Self::Unknown, Self::Unknown) => true,
            _ => false,
        }
    }

    /// None if it cannot have this field.
    fn field(&self, name: &str) -> Option<Shape> {
        match self {
            Self::Api(record) => record.field(name).map(Shape::api),
            Self::Record(fields) => {
                fields.iter().find(|(own, _)| own == name).map(|(_, shape)| shape.clone())
            }
            Self::CustomObject if name == "metadata" => Some(Shape::api(Type::metadata())),
            Self::CustomObject if name == "kind" || name == "apiVersion" => Some(Shape::unknown()),
            Self::List(_) | Self::CustomObject | Self::Unknown => None,
        }
    }
}

impl Shape {
    pub fn api(known: &'static Type) -> Self {
        Alternative::Api(known).into()
    }

    pub fn list_of(items: Self) -> Self {
        Alternative::List(items).into()
    }

    pub fn unknown() -> Self {
        Alternative::Unknown.into()
    }

    pub fn union(shapes: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Alternative> = Vec::new();
        for shape in shapes {
            for alternative in shape.0.iter() {
                if !all.iter().any(|known| known.is_same(alternative)) {
                    all.push(alternative.clone());
                }
            }
            if all.len() > MAX_ALTERNATIVES {
                return Self::unknown();
            }
        }
        Self(all.into())
    }

    /// Some alternative may have any field.
    pub fn is_open(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Alternative::CustomObject | Alternative::Unknown))
    }

    /// Some alternative has a type to check a field against.
    pub fn is_checkable(&self) -> bool {
        self.0.iter().any(|it| !matches!(it, Alternative::Unknown))
    }

    /// The field's shape, and whether an alternative of known type has it.
    pub fn field(&self, name: &str) -> (Self, bool) {
        let found: Vec<Self> = self.0.iter().filter_map(|it| it.field(name)).collect();
        let may_be_anything = |it: &Alternative| {
            matches!(it, Alternative::CustomObject | Alternative::Unknown) && it.field(name).is_none()
        };
        let is_found = !found.is_empty();
        let unknown = self.0.iter().any(may_be_anything).then(Self::unknown);
        (Self::union(found.into_iter().chain(unknown)), is_found)
    }

    pub fn field_names(&self) -> Vec<String> {
        let names = |alternative: &Alternative| match alternative {
            Alternative::Api(record) => record.fields().map(|(name, _)| name.to_owned()).collect(),
            Alternative::Record(fields) => fields.iter().map(|(name, _)| name.clone()).collect(),
            Alternative::CustomObject => vec!["metadata".to_owned()],
            Alternative::List(_) | Alternative::Unknown => Vec::new(),
        };
        self.0.iter().flat_map(names).collect()
    }

    /// What a loop with one variable binds: a list's items, or a map's keys.
    pub fn items(&self) -> Self {
        Self::union(self.0.iter().map(|alternative| match alternative {
            Alternative::Api(known) => known.item().map(Self::api).unwrap_or_default(),
            Alternative::List(items) => items.clone(),
            Alternative::Record(_) => Self::default(),
            Alternative::CustomObject | Alternative::Unknown => Self::unknown(),
        }))
    }

    /// What a computed key or index may give.
    pub fn values(&self) -> Self {
        let values = self.0.iter().map(|alternative| match alternative {
            Alternative::Api(Type::Map(value)) => Self::api(value),
            Alternative::Api(record) => Self::union(record.fields().map(|(_, field)| Self::api(field))),
            Alternative::Record(fields) => Self::union(fields.iter().map(|(_, shape)| shape.clone())),
            _ => Self::default(),
        });
        Self::union(values.chain([self.items()]))
    }
}

impl From<Alternative> for Shape {
    fn from(alternative: Alternative) -> Self {
        Self([alternative].into())
    }
}
