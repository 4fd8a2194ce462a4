//! The one place that starts other programs. They end when we do, and their temporary files go with them.

mod cleanup;
mod message;
mod run;

pub use cleanup::TempFolder;
pub use message::error_message;
pub use run::{Failure, GIT_REPOSITORY_VARIABLES, Program};
