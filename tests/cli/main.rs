//! The real binary, on files.

#![allow(clippy::unwrap_used)]

mod fix;
mod support;
