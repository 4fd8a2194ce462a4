//! The real binary, on a real API server. `scripts/test` installs the programs that these tests need.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "shared with the other test binary")]
#[path = "../cli/support.rs"]
mod support;

#[allow(dead_code)]
mod control_plane;
mod process;
