//! Errors that point into a file.

use std::fmt;
use std::sync::Arc;

use miette::{
    Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use crate::disk::InputPath;
use crate::document::{Span, Text};

/// Its message may quote the file, so whoever prints it must escape it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct FileError {
    pub message: String,
    pub help: Option<String>,
    pub place: Box<Place>,
    /// It is worth telling, and stops nothing.
    pub is_warning: bool,
}

/// A file and, unless the error is about all of it, a span in its text.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: InputPath,
    pub span: Option<(Arc<Text>, Span)>,
}

impl FileError {
    pub fn new(file: &InputPath, span: Option<(Arc<Text>, Span)>, message: impl Into<String>) -> Self {
        let place = Box::new(Place { file: file.clone(), span });
        Self { message: message.into(), help: None, place, is_warning: false }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }
}

impl Diagnostic for FileError {
    fn severity(&self) -> Option<miette::Severity> {
        self.is_warning.then_some(miette::Severity::Warning)
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&*self.place)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (_, span) = self.place.span.as_ref()?;
        Some(Box::new(std::iter::once(LabeledSpan::underline(span.range()))))
    }
}

/// Always gives whole lines. Without a span there is no text, only the name.
impl SourceCode for Place {
    fn read_span<'a>(
        &'a self,
        wanted: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let name = self.file.to_string();
        let Some((text, _)) = &self.span else {
            return Ok(Box::new(MietteSpanContents::new_named(name, &[], (0..0).into(), 0, 0, 0)));
        };
        let line_at = |offset: usize| text.position(offset as u32).line;
        let first = line_at(wanted.offset()).saturating_sub(lines_before).max(1);
        let last = (line_at(wanted.offset() + wanted.len()) + lines_after).min(line_at(text.content.len()));
        let (start, end) = text.line(first).zip(text.line(last)).ok_or(MietteError::OutOfBounds)?;
        let lines = Span { start: start.start, end: end.end };
        let (data, count) = (text.slice(lines).as_bytes(), last - first + 1);
        Ok(Box::new(MietteSpanContents::new_named(name, data, lines.range().into(), first - 1, 0, count)))
    }
}

/// Every error that was found, so that one run shows them all. Never empty.
#[derive(Clone, Debug)]
pub struct FileErrors(Vec<FileError>);

impl FileErrors {
    pub fn check(errors: Vec<FileError>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &FileError> {
        self.0.iter()
    }
}

impl From<FileError> for FileErrors {
    fn from(error: FileError) -> Self {
        Self(vec![error])
    }
}

/// The first error. [`Diagnostic::related`] gives the others.
impl fmt::Display for FileErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[0].fmt(f)
    }
}

impl std::error::Error for FileErrors {}

impl Diagnostic for FileErrors {
    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        self.0[0].help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0[0].source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0[0].labels()
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn Diagnostic> + 'a>> {
        Some(Box::new(self.0[1..].iter().map(|error| error as &dyn Diagnostic)))
    }
}
