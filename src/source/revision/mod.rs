//! An older revision of the repository, in a scratch folder. Helm and Kustomize read only the disk.
//!
//! The user's work tree, index and refs are only read.

mod checkout;
mod error;
mod export;
mod git;
mod ignored;
mod request;

pub use checkout::OldCheckout;
pub use error::RevisionError;
