//! A TSV file that rules look things up in. It is read, a column indexed and a row parsed when first asked for.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::value::Value;
use crate::data_file::{DataFile, FileError};
use crate::document::Span;

#[derive(Debug)]
pub struct Table(LazyLock<Contents, Box<dyn FnOnce() -> Contents + Send>>);

#[derive(Debug)]
struct Contents {
    file: DataFile,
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
    line: Span,
    record: OnceLock<Json>,
}

impl Table {
    pub fn new(read: impl FnOnce() -> DataFile + Send + 'static) -> Self {
        Self(LazyLock::new(Box::new(|| Contents::new(read()))))
    }

    /// An editor that turns tabs into spaces makes a row that matches nothing.
    pub fn check(&self) -> Result<(), FileError> {
        let has_spaces_for_tabs = |row: &&Row| {
            let line = self.0.line(row).trim();
            self.0.columns.len() > 1 && !self.0.line(row).contains('\t') && line.contains("  ")
        };
        self.0.rows.iter().find(has_spaces_for_tabs).map_or(Ok(()), |row| {
            let message = format!("the row has no tab, and the table has {} columns", self.0.columns.len());
            Err(self.0.file.error_at(row.line, message).with_help("separate the cells with tabs"))
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.columns.iter().map(|column| column.name.as_str())
    }

    pub fn rows(&self) -> Value<'_> {
        Value::list(self.0.rows.iter().map(|row| self.0.record(row)))
    }

    pub fn rows_with(&self, column: &str, value: &str) -> Value<'_> {
        let position = self.columns().position(|name| name == column);
        let found = position.and_then(|position| self.0.index(position).get(value));
        Value::list(found.into_iter().flatten().map(|&row| self.0.record(&self.0.rows[row])))
    }
}

impl Contents {
    fn new(file: DataFile) -> Self {
        let lines = file.content().split('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len() + 1);
            Some(Span::new(start, start + line.len()))
        });
        let mut lines = lines.filter(|line| !file.text().slice(*line).trim().is_empty());
        let names = cells(file.text().slice(lines.next().unwrap_or_default()));
        let columns = names.map(|name| Column { name: name.into(), rows_by_cell: OnceLock::new() }).collect();
        let rows = lines.map(|line| Row { line, record: OnceLock::new() }).collect();
        Self { file, columns, rows }
    }

    fn line(&self, row: &Row) -> &str {
        self.file.text().slice(row.line)
    }

    fn record<'t>(&'t self, row: &'t Row) -> Value<'t> {
        let names = self.columns.iter().map(|column| column.name.as_str());
        Value::Json(row.record.get_or_init(|| names.zip(cells(self.line(row))).collect()))
    }

    fn index(&self, column: usize) -> &FxHashMap<String, Vec<usize>> {
        self.columns[column].rows_by_cell.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for (number, row) in self.rows.iter().enumerate() {
                if let Some(cell) = cells(self.line(row)).nth(column) {
                    index.entry(cell.into_owned()).or_default().push(number);
                }
            }
            index
        })
    }
}

/// Without the spaces around each, and without the double quotes that a spreadsheet adds.
fn cells(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    line.split('\t').map(str::trim).map(|cell| {
        match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if inner.split("\"\"").all(|part| !part.contains('"')) => {
                inner.replace("\"\"", "\"").into()
            }
            _ => cell.into(),
        }
    })
}
