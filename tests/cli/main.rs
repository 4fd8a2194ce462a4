//! The real binary, on files.

#![allow(clippy::unwrap_used)]

mod baseline;
mod built_in;
mod config;
mod engine;
mod exceptions;
mod expressions;
mod field_names;
mod fix;
mod flags;
mod masking;
mod own_rules;
mod policy;
mod reading;
mod readme;
mod reports;
#[path = "../support/mod.rs"]
mod support;
