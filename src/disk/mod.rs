//! Naming and replacing files. Knows nothing of what is in them.

mod input_path;
pub mod paths;
mod replacement;

pub use input_path::{InputPath, WorkingFolder};
pub use replacement::Replacement;
