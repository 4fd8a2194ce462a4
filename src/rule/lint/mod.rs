//! Mistakes that compile and may pass every example: a misspelt field or kind is silent for ever.
//!
//! Only `test` looks for them, so that a scan still runs a rule about a field that is newer than our tables.

mod check;
mod fields;
mod kinds;
mod shape;

pub use check::lint;
pub use fields::{FieldUse, Names, names};
