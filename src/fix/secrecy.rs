//! The text that a patch must not show, because it is or may be a value of a Secret.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::document::{Flags, Text};
use crate::mask::secret_data_in;
use crate::model::Object;

static NAMES_A_SECRET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"kind["']?\s*:\s*["']?Secret(List)?\b"#).expect("a test prints a patch"));

/// In order and apart.
pub fn secret_ranges(text: &Text, objects: &[Arc<Object>]) -> Vec<Range<usize>> {
    if !text.content.contains("Secret") {
        return Vec::new();
    }
    let (mut ranges, mut read_until) = (Vec::new(), 0);
    for object in objects.iter().filter(|object| object.holder.is_none()) {
        let span = object.node().span().range();
        ranges.extend(unread(text, read_until..span.start));
        read_until = span.end;
        let concealed = object.node().written_descendants().filter(|node| node.flags().has(Flags::CONCEALED));
        for node in concealed.chain(secret_data_in(object.node())) {
            // An alias is spelt at its anchor.
            let spelling = node.spelling();
            let start = (spelling.as_ptr() as usize).wrapping_sub(text.content.as_ptr() as usize);
            ranges.extend((start < text.content.len()).then(|| start..start + spelling.len()));
        }
    }
    ranges.extend(unread(text, read_until..text.content.len()));
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    ranges
}

/// Text that gave no object may hold a Secret anywhere. Only its first and last lines, as markers, are spared.
fn unread(text: &Text, range: Range<usize>) -> Option<Range<usize>> {
    let gap = text.content.get(range.clone()).filter(|gap| NAMES_A_SECRET.is_match(gap))?;
    let is_marker = |c: char| c.is_whitespace() || c == '-' || c == '.';
    Some(
        range.end - gap.trim_start_matches(is_marker).len()
            ..range.start + gap.trim_end_matches(is_marker).len(),
    )
}
