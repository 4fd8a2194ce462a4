//! Turns findings into edits of files. Knows nothing of flags, or of how the result is shown.
//!
//! [`plan`] works in memory, in passes. Each pass turns the findings' edits into splices (`edit`), takes those that do
//! not collide (`batch`), reads and builds it all again (`proof`, `verify`), scans it for new findings (`guard`), and drops the edits that
//! caused any (`blame`).

mod batch;
mod blame;
mod edit;
mod file;
mod guard;
mod obstacle;
mod passes;
mod patch;
mod proof;
mod scanner;
mod trial;
mod verify;
mod write;
mod written;

pub use file::EditedFile;
pub use obstacle::count;
pub use passes::{Plan, plan};
pub use patch::{patch, patch_folder};
pub use scanner::Scanner;
pub use write::write;
