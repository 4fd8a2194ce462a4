//! What `fix` needs from the pipeline.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::model::{Input, Source};
use crate::scan::{Finding, Report};

/// How the input is read and judged.
pub trait Scanner: Sync {
    /// The findings to fix: those of the selected rules, after exceptions.
    fn selected(&self, input: &Input) -> Report;
    /// The findings of every rule, with no exception.
    fn unfiltered(&self, input: &Input) -> Vec<Finding>;
    /// An error if the user did not ask for this file to be written.
    fn check_writable(&self, source: &Source) -> std::io::Result<()>;
    /// Whether the user named the file, or a folder above it.
    fn is_named(&self, source: &Source) -> bool;
    /// Reads and builds the whole input, with these contents in place of some files'.
    fn read(&self, contents: &FxHashMap<PathBuf, Vec<u8>>) -> Input;
    /// Reads these bytes as if they were the content of the source's file.
    fn reread(&self, source: &Source, bytes: &[u8]) -> Input;
}
