//! The real binary, on a real API server. `scripts/test` installs the programs that these tests need.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod admission;
mod client;
mod connection;
mod credentials;
mod deploy;
mod examples;
mod fix;
mod gate;
mod kinds;
mod live;
mod missing_nodes;
mod overload;
mod owners;
mod policy;
mod relations;
mod scope;
