//! Rules as ValidatingAdmissionPolicies. Which rules export is worked out from their own expressions.

mod calls;
mod code;
mod error;
mod exceptions;
mod export;
mod manifest;
mod options;
mod query;
mod resources;
mod translate;
mod types;
mod wording;

pub use error::NotExportable;
pub use export::{OLDEST_SERVER, export, is_exportable};
pub use manifest::Policy;
pub use options::{Action, Exception, Name, Options};
