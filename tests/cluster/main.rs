//! The real binary, on a real API server. `scripts/test` installs the programs that these tests need.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod admission;
mod applied;
mod changes;
mod client;
mod connection;
mod credentials;
mod deploy;
mod examples;
mod faults;
mod fix;
mod gate;
mod immutable;
mod kinds;
mod live;
mod missing_nodes;
mod overload;
mod owners;
mod policy;
mod preflight;
mod relations;
mod running;
mod scope;
mod stored;
mod triage;
