//! A value written out: as text in a message, or as JSON for an edit or a policy.

use std::fmt::{self, Write};

use serde_json::Value as Json;

use super::value::{EvalError, EvalResult, Value};

/// Lists can share their items, so a few steps can build a value that would fill any memory once it is written out.
const MAX_WRITTEN_ITEMS: usize = 1_000_000;

impl Value<'_> {
    /// Fails if the value is too large to print or to turn into JSON.
    pub fn check_size(&self) -> EvalResult<()> {
        fn fits(value: &Value<'_>, left: &mut usize) -> bool {
            let Some(rest) = left.checked_sub(1 + value.steps_to_read()) else { return false };
            *left = rest;
            match value {
                Value::List(items) => items.iter().all(|item| fits(item, left)),
                Value::Map(entries) => {
                    entries.iter().all(|(key, value)| fits(key, left) && fits(value, left))
                }
                _ => true,
            }
        }
        let mut left = MAX_WRITTEN_ITEMS;
        match fits(self, &mut left) {
            true => Ok(()),
            false => Err(EvalError::failed(format!(
                "it writes out a value of more than {MAX_WRITTEN_ITEMS} items"
            ))),
        }
    }

    pub fn to_json(&self) -> EvalResult<Json> {
        self.check_size().and_then(|()| self.to_json_unchecked())
    }

    fn to_json_unchecked(&self) -> EvalResult<Json> {
        Ok(match self.plain() {
            Self::Null => Json::Null,
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Double(value) => value.into(),
            Self::Str(_) | Self::Text(_) => self.str()?.into(),
            _ if self.is_map() => {
                let entries = self
                    .entries()?
                    .into_iter()
                    .map(|(key, value)| Ok((key.str()?.to_owned(), value.to_json_unchecked()?)));
                Json::Object(entries.collect::<EvalResult<_>>()?)
            }
            _ => Json::Array(self.items()?.map(|item| item.to_json_unchecked()).collect::<EvalResult<_>>()?),
        })
    }
}

/// As a message shows it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plain() {
            Self::List(_) | Self::Map(_) if self.check_size().is_err() => f.write_str("…"),
            Self::Absent | Self::Null | Self::Place(_) => Ok(()),
            Self::Unknown | Self::Version(None) => f.write_str("unknown"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
            Self::Str(text) | Self::Type(text) => f.write_str(text),
            Self::Text(text) => f.write_str(&text),
            Self::Bytes(text) => text.fmt(f),
            Self::Version(Some(version)) => version.fmt(f),
            Self::Quantity(quantity) => quantity.fmt(f),
            Self::Extension(value) => value.fmt(f),
            Self::Duration(seconds) => write!(f, "{seconds}s"),
            _ => {
                let mut parts: Vec<String> =
                    self.as_list().into_iter().flatten().map(|item| item.to_string()).collect();
                for (key, value) in self.entries().unwrap_or_default() {
                    let mut part = key.to_string();
                    write!(part, "={value}")?;
                    parts.push(part);
                }
                f.write_str(&parts.join(", "))
            }
        }
    }
}
