//! Where objects come from: files and stdin, the roots that they declare, older revisions, and clusters.

mod build;
pub mod cluster;
pub mod files;
pub mod revision;
mod roots;

pub use roots::Reader;
