//! A TSV file that rules look things up in.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::Value;

#[derive(Debug)]
pub struct Table {
    text: Cow<'static, str>,
    content: OnceLock<Content>,
}

#[derive(Debug)]
struct Content {
    rows: Vec<Json>,
    by_column: Vec<FxHashMap<String, Vec<usize>>>,
}

impl Table {
    pub fn new(text: Cow<'static, str>) -> Self {
        Self { text, content: OnceLock::new() }
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.text.lines().next().unwrap_or_default().split('\t')
    }

    pub fn rows(&self) -> Value<'_> {
        Value::list(self.content().rows.iter().map(Value::Json))
    }

    pub fn rows_with(&self, column: &str, value: &str) -> Value<'_> {
        let content = self.content();
        let found = self
            .columns()
            .zip(&content.by_column)
            .find(|(name, _)| *name == column)
            .and_then(|(_, rows)| rows.get(value));
        Value::list(found.into_iter().flatten().map(|&row| Value::Json(&content.rows[row])))
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| {
            let mut content = Content {
                rows: Vec::new(),
                by_column: self.columns().map(|_| FxHashMap::default()).collect(),
            };
            for (row, line) in self.text.lines().skip(1).filter(|line| !line.is_empty()).enumerate() {
                content.rows.push(self.columns().zip(line.split('\t')).collect());
                for (rows, cell) in content.by_column.iter_mut().zip(line.split('\t')) {
                    rows.entry(cell.to_owned()).or_default().push(row);
                }
            }
            content
        })
    }
}
