//! What the server's type checker knows of an expression. It refuses a policy in which two types disagree, whereas a
//! scan looks only at values. All that comes from the object is `dyn`.

use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Dyn,
    Bool,
    Int,
    Double,
    String,
    Duration,
    Quantity,
    Semver,
    /// The map that stands for the result of `image`.
    Image,
    /// A type that needs no special care, such as `url` or `null`.
    Other(&'static str),
    List(Box<Type>),
    /// The type of its values.
    Map(Box<Type>),
    Optional(Box<Type>),
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn optional(value: Self) -> Self {
        Self::Optional(Box::new(value))
    }

    pub fn of_scalar(value: &Json) -> Self {
        match value {
            Json::Bool(_) => Self::Bool,
            Json::String(_) => Self::String,
            Json::Number(number) if number.is_f64() => Self::Double,
            Json::Number(_) => Self::Int,
            _ => Self::Other("null"),
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// Without the optional around it.
    pub fn present(&self) -> &Self {
        if let Self::Optional(value) = self { value } else { self }
    }

    /// Of a field, or of what an index gives.
    pub fn member(&self) -> Self {
        match self.present() {
            Self::List(member) | Self::Map(member) => (**member).clone(),
            Self::Image => Self::String,
            _ => Self::Dyn,
        }
    }

    /// Of the variable of a loop over it.
    pub fn item(&self) -> Self {
        if let Self::List(item) = self { (**item).clone() } else { Self::Dyn }
    }

    /// Only a function's result has such a type, so the server never takes it for `dyn`.
    pub fn is_from_a_library(&self) -> bool {
        matches!(self, Self::Duration | Self::Quantity | Self::Semver | Self::Other("url" | "ip" | "cidr"))
    }

    /// The type of a value that is one or the other. None if the server would not let them meet.
    pub fn common(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Dyn, _) | (_, Self::Dyn) => Self::Dyn,
            (Self::List(a), Self::List(b)) => Self::list(a.common(b)?),
            (Self::Map(a), Self::Map(b)) => Self::Map(Box::new(a.common(b)?)),
            (Self::Optional(a), Self::Optional(b)) => Self::optional(a.common(b)?),
            (a, b) => (a == b).then(|| a.clone())?,
        })
    }
}
