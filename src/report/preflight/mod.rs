//! The answer of `preflight`: the verdict first, then the blockers, and last what was not checked.

mod json;
mod markdown;
mod sentences;
mod text;

pub use json::{json_fields, json_of};
pub use markdown::write_markdown;
pub use text::write_text;
