//! The smallest change to a text.

use std::ops::Range;

pub const UNKNOWN_LAYOUT: &str = "the place is written in a way that cannot be edited safely";

/// Bytes of the decoded text, and what takes their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub(super) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub(super) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}
