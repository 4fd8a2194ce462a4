//! Naming and replacing files. Knows nothing of what is in them.

mod input_path;
pub mod paths;
mod replacement;
mod revision;

pub use input_path::{InputPath, WorkingFolder};
pub use replacement::Replacement;
pub use revision::{Revision, short_commit};
