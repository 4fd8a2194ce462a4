//! A file's text, whatever its format.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::sync::Arc;

use super::error::FileError;
use crate::disk::InputPath;
use crate::document::{Span, Text, limits};

#[derive(Clone, Debug)]
pub struct DataFile {
    path: InputPath,
    text: Arc<Text>,
}

impl DataFile {
    /// `what` names the file in an error: `config`, `baseline`.
    pub fn read(path: &InputPath, what: &str) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        path.absolute()
            .ok_or(ErrorKind::NotFound.into())
            .and_then(File::open)
            .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| FileError::new(path, None, format!("cannot read the {what}: {error}")))?;
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the {what} is larger than {}", limits::in_mib(limits::FILE_BYTES));
            return Err(FileError::new(path, None, message));
        }
        let file = Self::new(path, &bytes);
        file.check_is_text().and_then(|()| file.check_is_merged()).map(|()| file)
    }

    pub fn new(path: &InputPath, bytes: &[u8]) -> Self {
        let mut text = Text::decode(bytes);
        if text.content.contains('\r') {
            text.content = text.content.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { path: path.clone(), text: Arc::new(text) }
    }

    pub fn path(&self) -> &InputPath {
        &self.path
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    /// Every line ends in `\n`, however it was saved.
    pub fn content(&self) -> &str {
        &self.text.content
    }

    /// An error about the whole file, which shows none of its text.
    pub fn error(&self, message: impl Into<String>) -> FileError {
        FileError::new(&self.path, None, message)
    }

    pub fn error_at(&self, span: Span, message: impl Into<String>) -> FileError {
        FileError::new(&self.path, Some((self.text.clone(), span)), message)
    }

    /// Both count from 1, and the column in bytes, as serde_json's errors do. Column 0 marks the whole line.
    pub fn error_at_line(&self, line: usize, column: usize, message: impl Into<String>) -> FileError {
        match (self.text.line(line), column.checked_sub(1)) {
            (None, _) => self.error(message),
            (Some(line), None) => self.error_at(line, message),
            (Some(line), Some(before)) => {
                let offset = (line.start as usize + before).min(line.end as usize);
                self.error_at(self.character_at(offset), message)
            }
        }
    }

    /// Empty at the end of a line.
    pub(super) fn character_at(&self, offset: usize) -> Span {
        let start = self.content().floor_char_boundary(offset);
        let character = self.content()[start..].chars().next().filter(|character| *character != '\n');
        Span::new(start, start + character.map_or(0, char::len_utf8))
    }

    fn check_is_text(&self) -> Result<(), FileError> {
        if !self.content().contains('\0') {
            return Ok(());
        }
        Err(self
            .error("the file holds NUL characters")
            .with_help("save it as UTF-8, or as UTF-16 with a byte order mark"))
    }

    /// Git's markers can pass for a table's rows or a list's items, so a parser does not always notice them.
    fn check_is_merged(&self) -> Result<(), FileError> {
        let mut lines = self.content().lines().zip(1..);
        match lines.find(|(line, _)| line.starts_with("<<<<<<<")) {
            Some((_, number)) if lines.any(|(line, _)| line.starts_with(">>>>>>>")) => {
                Err(self.error_at_line(number, 0, "the file holds an unresolved merge conflict").with_help(
                    "keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
                ))
            }
            _ => Ok(()),
        }
    }
}
