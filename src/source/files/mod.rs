//! Files, folders and stdin, read as they lie.
//!
//! `plan` and `walk` turn paths into tasks, and `read` carries them out. `manifest` takes one text, and `objects` one
//! document of it.

pub(super) mod charts;
mod embedded;
pub(super) mod entries;
mod generators;
mod hidden_pods;
mod kustomizations;
pub(super) mod layout;
pub(super) mod listed;
pub(super) mod load;
pub(super) mod manifest;
mod objects;
mod options;
mod piped;
mod plan;
pub(super) mod read;
pub(super) mod reading;
mod remarks;
pub(super) mod sections;
mod shape;
mod stored;
pub(super) mod task;
pub(super) mod templates;
mod text_fields;
mod type_check;
mod walk;

pub use embedded::{embedded_configs, mentions_a_config};
pub use kustomizations::kustomizations_around;
pub use layout::may_feed_a_build;
pub use options::{ChartValues, Edits, Exclude, HelmSet, Options, Request, UsageError};
pub use read::{read_text, reread};
pub use stored::malformed_workload;
