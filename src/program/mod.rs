//! The one place that starts other programs. They end when we do, and their temporary files go with them.

mod cleanup;
pub mod git;
mod message;
mod plugin;
mod run;

pub use cleanup::{TempFolder, uninterrupted};
pub use message::error_message;
pub use plugin::run_plugin;
pub use run::{Failure, Program};
