//! The values that the command line gives to the charts that are named.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::model::{Problem, ProblemReason};
use crate::program::TempFolder;
use crate::source::files::{Request, load};

#[derive(Default)]
pub(in crate::source::files) struct Values {
    /// Absolute, since Helm would fetch what looks like a URL.
    pub(super) files: Vec<PathBuf>,
    /// Holds what came from stdin and pipes: they can be read only once, and Helm runs once for each chart.
    copies: Option<TempFolder>,
}

impl Values {
    pub fn read(request: &Request) -> Result<Self, Problem> {
        let mut values = Self::default();
        for given in &request.values {
            let path = request.working_folder.path().join(given);
            let is_stdin = given.as_os_str() == "-" || given.as_os_str() == "/dev/stdin";
            // Another process has other files under these names.
            let is_our_descriptor = path.starts_with("/dev") || path.starts_with("/proc");
            let file = if path.is_file() && !is_stdin && !is_our_descriptor {
                Ok(path)
            } else {
                values.copy(Some(path.as_path()).filter(|_| !is_stdin))
            };
            values.files.push(file.map_err(|error| {
                Problem::in_file(
                    ProblemReason::Unreadable,
                    &request.working_folder.input(given),
                    load::explain(&error),
                )
            })?);
        }
        Ok(values)
    }

    /// None stands for stdin.
    fn copy(&mut self, path: Option<&Path>) -> io::Result<PathBuf> {
        let text = load::stream(path)?;
        let folder = self.copies.take().map_or_else(TempFolder::new, Ok)?;
        let copy = self.copies.insert(folder).path().join(format!("values-{}.yaml", self.files.len() + 1));
        std::fs::write(&copy, text.content)?;
        Ok(copy)
    }
}

/// Helm reads the flag as a line of CSV, so a path with a comma needs quotes.
pub(super) fn flag(file: &Path) -> OsString {
    let mut flag = OsString::from("--values=");
    match file.to_str().filter(|path| path.contains([',', '"'])) {
        Some(path) => flag.push(format!("\"{}\"", path.replace('"', "\"\""))),
        None => flag.push(file),
    }
    flag
}
