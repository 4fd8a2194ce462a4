//! The helpers of every test target.

#![allow(dead_code, unused_imports, reason = "no target uses all of them")]
#![allow(clippy::unwrap_used)]

#[cfg(unix)]
pub mod control_plane;
mod http;
pub mod layouts;
pub mod mock;
pub mod objects;
pub mod pods;
#[cfg(unix)]
pub mod process;
mod programs;
mod project;
mod repository;

pub use programs::{find_program, have_programs};
pub use project::{Project, Run, assert_has, assert_has_all};
pub use repository::{assert_fresh, read, repository};
