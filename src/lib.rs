//! Finds the Kubernetes pitfalls that pass validation and bite later.
//!
//! The command line is the product. The modules are public only for the project's own tests, benchmark and fuzz
//! target, and may change in any release.

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod data_file;
mod digest;
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod fix;
#[doc(hidden)]
pub mod gate;
#[doc(hidden)]
pub mod mask;
#[doc(hidden)]
pub mod memo;
#[doc(hidden)]
pub mod model;
mod panics;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod policy;
mod program;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rule;
#[doc(hidden)]
pub mod scan;
#[doc(hidden)]
pub mod source;
