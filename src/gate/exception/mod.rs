//! Exceptions: the comments, annotations and entries of the config that silence a finding.

mod annotation;
mod comment;
mod entry;
mod index;
mod rule_list;
mod stale;
mod versions;

pub use annotation::ANNOTATION;
pub(super) use index::Exceptions;
pub(super) use stale::ScanExtent;
