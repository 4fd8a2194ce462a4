//! The real binary, on files.

#![allow(clippy::unwrap_used)]

mod baseline;
mod built_in;
mod clock;
mod config;
mod credits;
mod data_files;
mod deployments;
mod engine;
mod exceptions;
mod expressions;
mod field_names;
mod fix;
mod flags;
mod gaps;
mod headline;
mod large_input;
mod manual;
mod masking;
mod own_rules;
mod pod_defaults;
mod policy;
mod preflight;
mod programs;
mod public_names;
mod reading;
mod relations;
mod report_files;
mod reports;
mod rule_authors;
mod selection;
mod since;
#[path = "../support/mod.rs"]
mod support;
