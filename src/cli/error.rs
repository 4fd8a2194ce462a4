//! Why a command could not run.

use miette::{Diagnostic, MietteDiagnostic};

use crate::pipeline;

#[derive(Debug)]
pub struct Error(Box<dyn Diagnostic + Send + Sync>);

impl Error {
    pub fn diagnostic(&self) -> &dyn Diagnostic {
        &*self.0
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(Box::new(MietteDiagnostic::new(message)))
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<pipeline::Error> for Error {
    fn from(error: pipeline::Error) -> Self {
        Self(Box::new(error))
    }
}
