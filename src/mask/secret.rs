//! Where a Secret keeps its values.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use memchr::memmem;

use super::names::can_be_secret;
use super::patterns;
use super::values::{Values, is_distinctive};
use crate::document::{Node, NodeId, Text, parse_leniently};

/// The parts of a longer value, such as a certificate or an archive, are not looked for one by one.
const LONGEST_SPLIT: usize = 4096;

fn entries<'a>(map: Node<'a>, key: &'static str) -> impl Iterator<Item = Node<'a>> {
    map.written_children().filter(move |entry| entry.has_key(key))
}

/// The fields of a Secret that rules must not see. Overwritten duplicates count too: a finding points at them.
pub fn concealed_fields(secret: Node<'_>) -> Vec<NodeId> {
    let last_applied = entries(secret, "metadata")
        .flat_map(|metadata| entries(metadata, "annotations"))
        .flat_map(|annotations| entries(annotations, "kubectl.kubernetes.io/last-applied-configuration"));
    entries(secret, "data").chain(entries(secret, "stringData")).chain(last_applied).map(Node::id).collect()
}

/// The `data` and `stringData` of each Secret in or below the node: also of one nested in another object, or merged
/// with one by a missing `---`.
pub(super) fn secret_data_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_secret = |map: Node<'_>| {
        let is_kind = |map, kind| entries(map, "kind").any(|entry| entry.scalar() == kind);
        is_kind(map, "Secret") || map.ancestors().nth(2).is_some_and(|list| is_kind(list, "SecretList"))
    };
    let data =
        node.written_descendants().filter(|entry| entry.has_key("data") || entry.has_key("stringData"));
    data.filter(move |data| data.parent().is_some_and(is_secret))
}

/// Whether the object has the data of a Secret in it. No line of such an object is drawn.
pub fn holds_secret(object: Node<'_>) -> bool {
    secret_data_in(object).next().is_some()
}

/// Whether a template or unparsed text may hold a Secret: it has the word `Secret` or `SecretList`, but not only
/// `imagePullSecrets`.
pub fn mentions_secret(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "Secret")
        .any(|at| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
}

/// Where the text has a `kind: Secret` or `kind: SecretList`, in YAML or JSON.
fn declared_secrets(text: &str) -> impl Iterator<Item = usize> {
    memmem::find_iter(text.as_bytes(), "Secret").filter(|&at| {
        let before = text[..at].trim_end_matches([' ', '\t', '\r', '\n', '"', '\'']).strip_suffix(':');
        before.is_some_and(|before| before.trim_end_matches([' ', '"', '\'']).ends_with("kind"))
    })
}

fn documents_that_declare_secrets(stream: &str) -> impl Iterator<Item = &str> {
    const SEPARATOR: &str = "\n---";
    let (bytes, mut end) = (stream.as_bytes(), 0);
    declared_secrets(stream).filter_map(move |at| {
        let before = bytes.get(end..at)?;
        let start = end + memmem::rfind(before, SEPARATOR.as_bytes()).map_or(0, |at| at + SEPARATOR.len());
        end = memmem::find(&bytes[at..], SEPARATOR.as_bytes()).map_or(bytes.len(), |length| at + length);
        Some(&stream[start..end])
    })
}

/// Text that gave no object may hold a Secret's value anywhere. Only the `---` lines around it are safe to show.
pub(super) fn unparsed_secret(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let part = text.get(range.clone()).filter(|part| declared_secrets(part).next().is_some())?;
    let is_marker = |c: char| c.is_whitespace() || c == '-' || c == '.';
    Some(
        range.end - part.trim_start_matches(is_marker).len()
            ..range.start + part.trim_end_matches(is_marker).len(),
    )
}

/// Every form in which the Secrets of these YAML or JSON streams may have been copied to another field.
pub fn secret_values_in<'a>(streams: impl IntoIterator<Item = &'a str>) -> Values {
    let mut values = Vec::new();
    for document in streams.into_iter().flat_map(documents_that_declare_secrets) {
        for tree in parse_leniently(Text::new(document.to_owned())) {
            for data in secret_data_in(tree.root()) {
                for value in data.written_descendants().map(Node::scalar).filter(|value| can_be_secret(value))
                {
                    add_forms(value, data.has_key("data"), &mut values);
                }
            }
        }
    }
    values.into_iter().collect()
}

/// Adds the value in plain text and in base64, and the parts of it that a template or a replacement may use alone.
fn add_forms(written: &str, is_base64: bool, values: &mut Vec<String>) {
    let joined: String = written.split_whitespace().collect();
    let decoded = is_base64.then(|| String::from_utf8(BASE64_STANDARD.decode(&joined).ok()?).ok()).flatten();
    let plain = decoded.as_deref().unwrap_or(written);
    if can_be_secret(plain) {
        values.extend([written.to_owned(), plain.to_owned(), BASE64_STANDARD.encode(plain)]);
    }
    if plain.len() <= LONGEST_SPLIT {
        let named = patterns::find(plain).into_iter().map(|range| &plain[range]);
        let words = plain.split(|c: char| c.is_whitespace() || ":@/;,=&?\"'".contains(c));
        values.extend(named.chain(words).filter(|part| is_distinctive(part)).map(str::to_owned));
    }
}
