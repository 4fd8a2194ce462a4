//! Finds what a repository deploys, and builds each root as its controller would. docs/deployments.md is the guide.
//!
//! `discovery` decides what is a root and in which order. `flux`, `argo` and `standalone` each turn one kind into a
//! `plan`, which `execute` carries out. `assemble` then decides which files are still judged as they lie.

mod applied_folders;
mod argo;
mod assemble;
mod attempt;
mod catalog;
mod context;
mod discovery;
mod execute;
mod flux;
mod plan;
mod prepare;
mod read;
mod repository;
mod scope;
mod standalone;
mod substitute;
mod survivors;
mod unclaimed;
mod usage;

pub use read::Reader;
