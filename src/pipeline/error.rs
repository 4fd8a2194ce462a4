//! Why a request could not be carried out at all.

use std::fmt::Display;

use miette::{Diagnostic, LabeledSpan, SourceCode};

use crate::data_file::{FileError, FileErrors};
use crate::source::files::UsageError;
use crate::source::revision::RevisionError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request contradicts itself or the input.
    #[error("{0}")]
    Usage(String),
    /// The kubeconfig names no cluster to scan. A cluster that cannot be read is a problem in the report instead.
    #[error("{0}")]
    Kubeconfig(String),
    #[error(transparent)]
    Revision(#[from] RevisionError),
    /// The config, a rule file or the baseline is not valid.
    #[error(transparent)]
    Files(#[from] FileErrors),
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Files(error.into())
    }
}

impl From<UsageError> for Error {
    fn from(UsageError(message): UsageError) -> Self {
        Self::Usage(message)
    }
}

impl Error {
    fn in_files(&self) -> Option<&FileErrors> {
        if let Self::Files(errors) = self { Some(errors) } else { None }
    }
}

impl Diagnostic for Error {
    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.in_files()?.help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.in_files()?.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.in_files()?.labels()
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn Diagnostic> + 'a>> {
        self.in_files()?.related()
    }
}
