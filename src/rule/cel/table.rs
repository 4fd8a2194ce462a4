//! A TSV file that rules look things up in. A column is indexed, and a row parsed, when first asked for.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::Value;

#[derive(Debug)]
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Column {
    name: String,
    rows_by_cell: OnceLock<FxHashMap<String, Vec<usize>>>,
}

#[derive(Debug)]
struct Row {
    line: String,
    record: OnceLock<Json>,
}

impl Table {
    pub fn new(text: &str) -> Self {
        let mut lines = text.lines();
        let names = lines.next().unwrap_or_default().split('\t');
        let columns = names.map(|name| Column { name: name.to_owned(), rows_by_cell: OnceLock::new() });
        let rows = lines
            .filter(|line| !line.is_empty())
            .map(|line| Row { line: line.to_owned(), record: OnceLock::new() });
        Self { columns: columns.collect(), rows: rows.collect() }
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn rows(&self) -> Value<'_> {
        Value::list(self.rows.iter().map(|row| self.record(row)))
    }

    pub fn rows_with(&self, column: &str, value: &str) -> Value<'_> {
        let position = self.columns().position(|name| name == column);
        let found = position.and_then(|position| self.index(position).get(value));
        Value::list(found.into_iter().flatten().map(|&row| self.record(&self.rows[row])))
    }

    fn record<'t>(&'t self, row: &'t Row) -> Value<'t> {
        Value::Json(row.record.get_or_init(|| self.columns().zip(row.line.split('\t')).collect()))
    }

    fn index(&self, column: usize) -> &FxHashMap<String, Vec<usize>> {
        self.columns[column].rows_by_cell.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for (number, row) in self.rows.iter().enumerate() {
                if let Some(cell) = row.line.split('\t').nth(column) {
                    index.entry(cell.to_owned()).or_default().push(number);
                }
            }
            index
        })
    }
}
