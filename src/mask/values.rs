//! A set of known secrets, and the copies of them in other text.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ranges::replace;

/// A shorter secret cannot be told from chance.
pub(super) const SHORTEST: usize = 4;

#[derive(Default)]
pub struct Values {
    /// By their first four bytes, as [`start_of`] gives them.
    by_start: FxHashMap<u32, Vec<Box<str>>>,
    /// A bit for each of those keys, which spares most lookups.
    filter: u128,
}

/// Whether a text can equal this one only by being a copy. A word, a number, a name or a host can by chance.
pub(super) fn is_distinctive(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_word = value.bytes().all(|byte| byte.is_ascii_alphabetic()) && has(u8::is_ascii_lowercase);
    let is_name = value
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'_' | b':' | b'/'))
        && (value.contains(['.', '/']) || !has(u8::is_ascii_digit) || !has(u8::is_ascii_lowercase));
    value.len() >= 8 && !is_word && !is_name
}

/// Sets the bit in which ASCII letters differ by case.
fn start_of(text: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*text.first_chunk()?) | 0x2020_2020)
}

fn filter_bit(start: u32) -> u128 {
    1 << (start.wrapping_mul(0x9E37_79B1) >> 25)
}

impl Values {
    pub(super) fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    /// The copies in `text`, in any letter case. A secret that is not distinctive counts only as a whole word, and
    /// only with `words_too`.
    pub(super) fn find(&self, text: &str, words_too: bool) -> Vec<Range<usize>> {
        let (bytes, mut found) = (text.as_bytes(), Vec::new());
        let joins = |at: usize| {
            bytes.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
        };
        let joins_through_dot =
            |at: usize, beyond: usize| joins(at) || bytes.get(at) == Some(&b'.') && joins(beyond);
        for start in 0..if self.is_empty() { 0 } else { bytes.len() } {
            let Some(key) = start_of(&bytes[start..]) else { break };
            if self.filter & filter_bit(key) == 0 {
                continue;
            }
            for value in self.by_start.get(&key).into_iter().flatten() {
                let end = start + value.len();
                let is_word = || {
                    !joins_through_dot(start.wrapping_sub(1), start.wrapping_sub(2))
                        && !joins_through_dot(end, end + 1)
                };
                if text.get(start..end).is_some_and(|part| part.eq_ignore_ascii_case(value))
                    && (is_distinctive(value) || words_too && is_word())
                {
                    found.push(start..end);
                }
            }
        }
        found
    }

    /// The text with each copy of a distinctive secret masked.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        replace(text, self.find(text, false))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Values {
    fn from_iter<I: IntoIterator<Item = S>>(values: I) -> Self {
        let mut by_start = FxHashMap::<_, Vec<Box<str>>>::default();
        for value in values {
            let value = value.as_ref().trim();
            start_of(value.as_bytes())
                .into_iter()
                .for_each(|key| by_start.entry(key).or_default().push(value.into()));
        }
        for values in by_start.values_mut() {
            values.sort();
            values.dedup();
        }
        Self { filter: by_start.keys().fold(0, |filter, &key| filter | filter_bit(key)), by_start }
    }
}

/// Shows no value.
impl std::fmt::Debug for Values {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Values")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_word_is_a_copy_only_where_it_stands_alone() {
        let values: Values = ["postgres", "s3cr3t-Value", "db"].into_iter().collect();
        let text = "postgres postgresql postgres.data.svc -pS3CR3T-VALUE db";
        assert_eq!(replace(text, values.find(text, true)), "*** postgresql postgres.data.svc -p*** db");
        assert_eq!(values.mask(text), "postgres postgresql postgres.data.svc -p*** db");
    }
}
