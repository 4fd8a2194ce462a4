//! A value as a message may show it.

use std::borrow::Cow;
use std::rc::Rc;

use super::value::Value;
use crate::document::resolve_plain;
use crate::mask::MASK;
use crate::model::Object;

impl Value<'_> {
    /// A field is masked as its own object says. A computed text may hold a secret of `subject`, the object being judged.
    pub fn masked(&self, subject: Option<&Object>) -> Self {
        let or_self = |text: Cow<'_, str>| match text {
            Cow::Owned(text) => Self::text(text),
            Cow::Borrowed(text) if text == MASK => Self::Str(MASK),
            Cow::Borrowed(_) => self.clone(),
        };
        match self {
            Self::Field(object, id) if object.tree.node(*id).is_scalar() => {
                or_self(object.mask().scalar(object.tree.node(*id)))
            }
            Self::Field(..) | Self::List(_) | Self::Map(_) => match self.as_list() {
                Some(items) => Self::list(items.map(|item| item.masked(subject))),
                None => {
                    let entries = self.entries().unwrap_or_default().into_iter();
                    Self::Map(Rc::new(
                        entries.map(|(key, value)| (key.masked(subject), value.masked(subject))).collect(),
                    ))
                }
            },
            // Most are a rule's own words, for which the object need not be searched.
            Self::Str(text) if !subject.is_some_and(|object| object.tree.owns(text)) => self.clone(),
            // A count or a size, for which a large object need not be searched for secrets either.
            Self::Int(number @ 1000..) if !subject.is_some_and(|object| holds_number(object, *number)) => {
                self.clone()
            }
            // A small number may equal a secret by chance.
            Self::Str(_) | Self::Text(_) | Self::Bytes(_) | Self::Extension(_) | Self::Int(1000..) => {
                match subject.map(Object::mask) {
                    Some(mask) if !mask.is_empty() => or_self(mask.computed(&self.to_string())),
                    _ => self.clone(),
                }
            }
            _ => self.clone(),
        }
    }
}

fn holds_number(object: &Object, number: i64) -> bool {
    let digits = number.to_string();
    let finder = memchr::memmem::Finder::new(&digits);
    let holds = |text: &str| {
        finder.find(text.as_bytes()).is_some()
            || text.len() >= 4 && text.len() < digits.len() && digits.contains(text)
            || text.starts_with(|c: char| c.is_ascii_digit() || c == '+') && resolve_plain(text).1 == digits
    };
    object.node().written_descendants().any(|node| holds(node.scalar()))
}
