//! A rule, compiled.

mod compile;
mod parts;
mod reachability;
mod version_bounds;

pub use parts::{Arm, Change, Condition, Each, Fix, FixAction, Label, Program};
