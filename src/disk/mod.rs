//! Naming and replacing files. Knows nothing of what is in them.

pub mod paths;
mod replacement;

pub use replacement::Replacement;
