//! A rule, compiled.

mod compile;
mod deferred;
mod parts;
mod reachability;
mod version_bounds;

pub(super) use compile::Part;
pub use parts::{Arm, Arms, Change, Condition, Description, Each, Fix, FixAction, Label, Logic, Program};
