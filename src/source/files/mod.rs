//! Files, folders, stdin, charts and kustomizations, read into an `Input`.
//!
//! `plan` and `walk` turn paths into tasks, and `read` carries them out. `manifest` takes one text, and `objects` one
//! document of it.

mod embedded;
mod generators;
mod helm;
mod hidden_pods;
mod kustomize;
mod layout;
mod load;
mod manifest;
mod objects;
mod options;
mod plan;
mod read;
mod reading;
mod remarks;
mod shape;
mod task;
mod templates;
mod text_fields;
mod type_check;
mod walk;

pub use embedded::embedded_configs;
pub use layout::may_feed_a_build;
pub use options::{ChartValues, Exclude, HelmSet, Options, Request, UsageError};
pub use read::{read, read_text, reread};
