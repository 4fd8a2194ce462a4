//! .pitfalls.yaml: found, read and checked.

mod check;
mod format;
mod load;
mod pod_defaults;
mod settings;

pub use format::{ConfigFile, FailOn, Level};
pub(super) use settings::IgnoreEntry;
pub use settings::{AllowSkipped, Config};
