//! Replaces ranges of a text with the mask.

use std::borrow::Cow;
use std::ops::Range;

/// The same for every secret, so that it does not tell the length.
pub const MASK: &str = "***";

/// Sorted, with those that overlap or touch joined.
pub(super) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    ranges
}

pub(super) fn replace(text: &str, ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    Masked::new(text, ranges).text
}

/// A text with its secrets replaced, which can still tell where a byte of the original is now.
pub struct Masked<'a> {
    pub text: Cow<'a, str>,
    ranges: Vec<Range<usize>>,
}

impl<'a> Masked<'a> {
    pub fn new(text: &'a str, ranges: Vec<Range<usize>>) -> Self {
        let ranges = merged(ranges);
        if ranges.is_empty() {
            return Self { text: text.into(), ranges };
        }
        let (mut masked, mut at) = (String::new(), 0);
        for range in &ranges {
            masked.extend([text.get(at..range.start).unwrap_or_default(), MASK]);
            at = range.end;
        }
        masked.push_str(text.get(at..).unwrap_or_default());
        Self { text: masked.into(), ranges }
    }

    /// An offset inside a secret moves to the end of its mask.
    pub fn offset(&self, original: usize) -> usize {
        let before = self.ranges.iter().take_while(|range| range.start < original);
        before.fold(original, |offset, range| offset + MASK.len() - (range.end.min(original) - range.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_follow_the_masks() {
        let masked = Masked::new("a=12345 b=6 c", vec![10..11, 2..5, 4..7]);
        assert_eq!(masked.text, "a=*** b=*** c");
        assert_eq!([0, 2, 4, 7, 11, 13].map(|at| masked.offset(at)), [0, 2, 5, 5, 11, 13]);
    }
}
