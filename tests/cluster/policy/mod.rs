//! Exported policies on a real API server, whose CEL is the independent check of ours.

mod built_in;
mod expressions;
mod own_rules;
pub mod server;
