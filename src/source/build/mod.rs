//! Runs Helm and Kustomize on copies of their input, and traces each field of the result back to a file.
//!
//! It knows nothing of Flux or Argo CD: `roots` turns their declarations into the same few jobs.

mod cache;
pub mod checkout;
pub mod derived;
pub mod field;
pub mod helm;
pub mod kustomize;
pub mod output;
mod runner;
mod tools;
pub mod unbuilt;
mod version;
pub mod workspace;

pub use runner::Runner;
pub use tools::Tools;
