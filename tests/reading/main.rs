//! The reader alone: exact spans, remarks, and seeded properties.

#![allow(clippy::unwrap_used)]

mod invariants;
mod properties;
mod remarks;
mod spans;
mod spelling;
