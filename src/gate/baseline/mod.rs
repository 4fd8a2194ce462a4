//! The findings and gaps that a team has accepted for now. docs/baseline.md has the rules and the format.

mod assign;
mod clusters;
mod entry;
mod file;
mod found;
mod matching;
mod names;
mod reach;
mod stored;
mod value;

pub use reach::{Files, Scan};
pub use stored::{Baseline, Written};
