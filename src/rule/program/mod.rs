//! A rule, compiled.

mod compile;
mod parts;
mod reachability;

pub use parts::{Arm, Change, Condition, Each, Fix, FixAction, Label, Program};
