//! The files that configure this program: the config, rules, terms, tables and the baseline.
//!
//! All are decoded alike, and an error in any of them is a [`FileError`] that points at its line.

mod error;
mod file;
mod key_path;
mod suggestion;
mod syntax;
mod yaml;

pub use error::{FileError, FileErrors};
pub use file::DataFile;
pub use key_path::KeyPath;
pub use suggestion::nearest;
pub use yaml::{YamlFile, null_as_default};
