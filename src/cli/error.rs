//! Why a command could not run.

use std::io::Write;

use clap::builder::styling::AnsiColor;

use super::output::Output;
use crate::data_file::FileErrors;
use crate::model::Problem;
use crate::pipeline;
use crate::report::{self, plain};

/// One sentence for each fault.
#[derive(Debug)]
pub struct Error(Vec<String>, Option<FileErrors>);

impl Error {
    pub fn print(&self, output: Output) {
        let (mut stderr, red) = (output.stderr(), AnsiColor::Red.on_default().bold());
        if let Some(errors) = &self.1 {
            let options = report::Options { color: true, ..report::Options::default() };
            let _ = write!(stderr, "{}", report::draw_error(errors, &options));
        }
        for message in &self.0 {
            let lines: Vec<_> = message.lines().map(plain).collect();
            // With stderr gone, the exit code is all that is left to tell.
            let _ = writeln!(stderr, "{red}error:{red:#} {}", lines.join("\n     | "));
        }
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(vec![message], None)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<pipeline::Error> for Error {
    fn from(error: pipeline::Error) -> Self {
        match error {
            pipeline::Error::Usage(message) | pipeline::Error::Kubeconfig(message) => message.into(),
            pipeline::Error::Config(problems) => problems.into(),
            pipeline::Error::Rules(errors) => errors.into(),
        }
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self(problems.iter().map(report::problem).collect(), None)
    }
}

impl From<FileErrors> for Error {
    fn from(errors: FileErrors) -> Self {
        Self(Vec::new(), Some(errors))
    }
}
