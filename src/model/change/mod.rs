//! Two states of what is deployed, with each object paired with its counterpart. docs/changes.md is the guide.

mod changes;
mod defaults;
mod difference;
mod exempt;
mod pairing;
mod place;
mod restart;
mod secret_values;
mod snapshot;
mod written;

pub use changes::{Change, Changes, Operation};
pub use difference::{differences, is_rewritten};
pub use place::{path_of, root_identity};
pub use restart::restarts;
pub use snapshot::Snapshot;
pub use written::wrote;
