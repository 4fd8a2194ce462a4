//! A scalar of the config that remembers where it was written.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{Deserialize, Deserializer, Error, Visitor};

use crate::document::Span;

/// Always the text as written, so that an unquoted `1.30` does not become 1.3.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub text: String,
    /// serde_yaml gives no spans, but it lends a scalar without escapes as a slice of its input.
    address: Option<usize>,
}

impl Word {
    /// `source` is the very string that was parsed.
    pub fn span(&self, source: &str) -> Option<Span> {
        let start = self.address?.checked_sub(source.as_ptr().addr())?;
        Some(Span::new(start, start + self.text.len())).filter(|span| source.get(span.range()).is_some())
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(WordVisitor)
    }
}

struct WordVisitor;

impl<'de> Visitor<'de> for WordVisitor {
    type Value = Word;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Word, E> {
        Ok(Word { text: text.to_owned(), address: Some(text.as_ptr().addr()) })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Word, E> {
        Ok(Word { text: text.to_owned(), address: None })
    }
}

impl JsonSchema for Word {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
