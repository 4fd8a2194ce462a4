//! Rules as ValidatingAdmissionPolicies. Which rules export is worked out from their own expressions.

mod code;
mod error;
mod export;
mod manifest;
mod options;
mod query;
mod resources;
mod translate;

pub use error::NotExportable;
pub use export::{OLDEST_SERVER, export, is_exportable};
pub use options::{Action, Options};
