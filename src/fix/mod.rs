//! Findings to byte edits. Knows nothing of flags, or of how the outcome is shown.
//!
//! [`plan`] works in memory, in passes. Each turns the findings' edits into splices (`edit`), takes those that do not
//! collide (`batch`), reads the result back (`verify`), scans it (`guard`) and drops the edits that do harm (`blame`).

mod batch;
mod blame;
mod draft;
mod edit;
mod guard;
mod obstacle;
mod passes;
mod patch;
mod trial;
mod verify;
mod write;

pub use draft::Draft;
pub use obstacle::count;
pub use passes::{Plan, Scanner, plan};
pub use patch::{patch, patch_folder};
pub use write::write;
