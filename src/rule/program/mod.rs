//! A rule, compiled.

mod compile;
mod parts;

pub use parts::{Arm, Change, Condition, Each, Fix, FixAction, Label, Program};
