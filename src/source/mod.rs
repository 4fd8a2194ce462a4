//! Where objects come from: files and stdin, the roots that they declare, and clusters.

mod build;
pub mod cluster;
pub mod files;
mod roots;

pub use roots::Reader;
