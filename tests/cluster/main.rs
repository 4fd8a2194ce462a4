//! The real binary, on a real API server. `scripts/test` installs the programs that these tests need.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "shared with the other test binary")]
#[path = "../cli/support.rs"]
mod support;

mod client;
mod control_plane;
mod credentials;
mod deploy;
mod dry_run;
mod examples;
mod fix;
mod gate;
mod live;
mod mock;
mod objects;
mod owners;
mod policy;
mod process;
mod scope;
mod strain;
