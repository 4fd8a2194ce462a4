//! The real binary, on files.

#![allow(clippy::unwrap_used)]

mod baseline;
mod config;
mod exceptions;
mod fix;
mod flags;
mod own_rules;
mod pods;
mod reading;
mod reports;
mod support;
