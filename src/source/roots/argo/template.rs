//! Fills an ApplicationSet's parameters into JSON, string by string.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use crate::source::build::Tools;
use crate::source::build::helm::evaluate_templates;
use crate::source::build::unbuilt::Unbuilt;

/// Nested for a Go template, and flat with dotted keys for the plain syntax.
pub(super) type Parameters = Map<String, Value>;

#[derive(Clone, Copy)]
pub(super) struct Templates<'a> {
    pub is_go: bool,
    pub tools: &'a Tools,
}

impl Templates<'_> {
    /// One result for each set of parameters.
    pub fn fill(self, template: &Value, all: &[Parameters]) -> Result<Vec<Value>, Unbuilt> {
        if !self.is_go {
            return Ok(all
                .iter()
                .map(|parameters| map_strings(template, &mut |text| fill_plain(text, parameters)))
                .collect());
        }
        let mut strings = IndexSet::new();
        map_strings(template, &mut |text| {
            strings.extend(text.contains("{{").then(|| text.to_owned()));
            String::new()
        });
        let parameters: Vec<Value> = all.iter().cloned().map(Value::Object).collect();
        let results = evaluate_templates(
            &strings.iter().map(String::as_str).collect::<Vec<_>>(),
            &parameters,
            self.tools,
        )?;
        let filled = |results: &Vec<String>| {
            map_strings(template, &mut |text| {
                strings.get_index_of(text).map_or(text, |at| &results[at]).to_owned()
            })
        };
        Ok(results.iter().map(filled).collect())
    }

    /// Adds what a list's element or a file holds.
    pub fn add(self, parameters: &mut Parameters, key: &str, value: Value) {
        let below = |inner: &str| if key.is_empty() { inner.to_owned() } else { format!("{key}.{inner}") };
        match value {
            Value::Object(map) if key.is_empty() || !self.is_go => {
                map.into_iter().for_each(|(inner, value)| self.add(parameters, &below(&inner), value))
            }
            Value::Array(items) if !self.is_go => items
                .into_iter()
                .enumerate()
                .for_each(|(at, value)| self.add(parameters, &below(&at.to_string()), value)),
            Value::Bool(_) | Value::Number(_) if !self.is_go => {
                drop(parameters.insert(key.to_owned(), value.to_string().into()))
            }
            value => drop(parameters.insert(key.to_owned(), value)),
        }
    }
}

/// Keys are templates too.
fn map_strings(value: &Value, each: &mut dyn FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => each(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, each)).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (each(key), map_strings(value, each))).collect(),
        other => other.clone(),
    }
}

/// An unknown name stays as it is.
fn fill_plain(text: &str, parameters: &Parameters) -> String {
    let mut parts = text.split("{{");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once("}}")
            .and_then(|(name, rest)| Some((parameters.get(name.trim())?.as_str()?, rest)))
        {
            Some((value, rest)) => filled.extend([value, rest]),
            None => filled.extend(["{{", part]),
        }
    }
    filled
}
