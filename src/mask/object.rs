//! The secrets of one object: in its fields, in its source text, and in whatever a rule computes from it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::fields::{is_named_secret, secret_fields, source_spans};
use super::names::{can_be_secret, is_secret_field, is_secret_setting};
use super::patterns;
use super::ranges::{MASK, Masked, merged, replace};
use super::secret::unparsed_secret;
use super::values::{SHORTEST, Values, is_distinctive};
use crate::document::{Node, NodeId, Tree, resolve_plain};

/// How many bytes around a piece of source text are read for the name that makes it a secret.
const CONTEXT: usize = 512;

/// The default is for text that belongs to no object.
#[derive(Default)]
pub struct Mask {
    object: Option<(Arc<Tree>, NodeId)>,
    /// The secret bytes of each scalar that has any, in document order.
    fields: Vec<(NodeId, Vec<Range<usize>>)>,
    /// The same as bytes of the tree's source text, in order.
    spans: Vec<Range<usize>>,
    secrets: FxHashSet<String>,
    /// The same secrets, for finding them inside other text.
    copies: Values,
    /// In lower case and one a line: the scalars that are secret as a whole.
    whole_text: String,
    /// Likewise the secret parts of other scalars, such as the path of a URL.
    partial_text: String,
    /// Likewise every key and all that is not secret.
    public_text: OnceLock<String>,
}

impl Mask {
    /// `secret_values` are those of the Secrets that were built, or are written, together with the object.
    pub fn new(tree: &Arc<Tree>, root: NodeId, secret_values: &Values) -> Self {
        let mut mask = Self { object: Some((tree.clone(), root)), ..Self::default() };
        mask.fields = secret_fields(tree.node(root), secret_values);
        for (id, ranges) in &mask.fields {
            let value = tree.node(*id).scalar();
            for secret in ranges.iter().map(|range| &value[range.clone()]) {
                let lines =
                    if secret.len() == value.len() { &mut mask.whole_text } else { &mut mask.partial_text };
                lines.extend([&secret.to_ascii_lowercase(), "\n"]);
                // A message may also say what YAML makes of `0123456`.
                mask.secrets.extend([secret.to_owned(), resolve_plain(secret).1.into_owned()]);
            }
            mask.spans.extend(source_spans(tree.node(*id), ranges));
        }
        Self { spans: merged(mask.spans), copies: mask.secrets.iter().collect(), ..mask }
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.secrets.iter().map(String::as_str)
    }

    /// The value of one of the object's scalars, as it may be printed or stored.
    pub fn scalar<'a>(&self, node: Node<'a>) -> Cow<'a, str> {
        let mut ranges = self.copies.find(node.scalar(), false);
        if let Ok(at) = self.fields.binary_search_by_key(&node.id(), |(id, _)| *id) {
            ranges.extend_from_slice(&self.fields[at].1);
        }
        replace(node.scalar(), ranges)
    }

    /// Text that was computed from the object, and so may hold a secret of it, or a piece of one.
    pub fn computed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_empty() || text.is_empty() {
            return text.into();
        }
        let is_public =
            |word: &str| !word.starts_with('*') && self.public_text().contains(&word.to_ascii_lowercase());
        // A URL's path, such as `v1`, may also be an ordinary value of the object.
        if self.secrets.contains(text)
            && (self.whole_text.contains(&text.to_ascii_lowercase()) || !is_public(text))
        {
            return MASK.into();
        }
        let (mut ranges, mut start) = (self.private_copies(text), 0);
        for word in text.split([' ', ',', '\n', '"', '\'', '`']) {
            let lower = word.to_ascii_lowercase();
            let is_piece = match word.len() {
                ..SHORTEST => self.secrets.contains(word) && self.whole_text.contains(&lower),
                _ => {
                    self.whole_text.contains(&lower)
                        || is_distinctive(word) && self.partial_text.contains(&lower)
                }
            };
            ranges.extend((is_piece && !is_public(word)).then_some(start..start + word.len()));
            start += word.len() + 1;
        }
        replace(text, ranges)
    }

    /// A value that an edit gives to a field of the object. `keys` lead from `node` to a field that is yet to be made.
    pub fn new_value(&self, node: Node<'_>, keys: &[String], value: &str) -> String {
        let is_secret = match keys.last() {
            Some(key) => {
                is_secret_field(key)
                    || key == "value" && node.str_at(&["name"]).is_some_and(is_secret_setting)
            }
            None => is_named_secret(node),
        };
        if is_secret && can_be_secret(value) {
            MASK.to_owned()
        } else {
            self.computed(&patterns::text(value)).into_owned()
        }
    }

    /// A part of the object's own source text if `is_own`, or else of the template, base or patch that it was built from.
    pub fn source<'a>(&self, source: &'a str, part: Range<usize>, is_own: bool) -> Masked<'a> {
        let start = source.floor_char_boundary(part.start.saturating_sub(CONTEXT));
        let around = &source[start..source.ceil_char_boundary(part.end + CONTEXT)];
        let (copies, spans) = match is_own {
            true => (
                self.copies.find(around, false),
                &self.spans[self.spans.partition_point(|span| span.end <= part.start)..],
            ),
            false => (self.private_copies(around), &[][..]),
        };
        let found = patterns::find(around)
            .into_iter()
            .chain(copies)
            .map(|range| start + range.start..start + range.end);
        let all = found.chain(spans.iter().take_while(|span| span.start < part.end).cloned());
        let within = |at: usize| at.clamp(part.start, part.end) - part.start;
        let ranges = all.map(|range| within(range.start)..within(range.end)).collect();
        Masked::new(source.get(part.clone()).unwrap_or_default(), ranges)
    }

    /// The secrets in `text`. The password `postgres` is left out if the image has that name too: masking the image
    /// would spoil the finding, and give the password away.
    fn private_copies(&self, text: &str) -> Vec<Range<usize>> {
        let is_public = |word: &str| !Values::from_iter([word]).find(self.public_text(), true).is_empty();
        let mut copies = self.copies.find(text, true);
        copies.retain(|copy| is_distinctive(&text[copy.clone()]) || !is_public(&text[copy.clone()]));
        copies
    }

    fn public_text(&self) -> &str {
        self.public_text.get_or_init(|| {
            let mut text = String::new();
            for node in self.object.iter().flat_map(|(tree, root)| tree.node(*root).written_descendants()) {
                text.extend([node.key(), "\n", &self.scalar(node), "\n"]);
            }
            text.to_ascii_lowercase()
        })
    }
}

/// Shows no value.
impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Mask")
    }
}

/// The secret bytes of a whole file, in order. `objects` are those that were read from it, in order.
pub fn secrets_in_file<'a>(
    text: &str,
    objects: impl Iterator<Item = (Node<'a>, &'a Mask)>,
) -> Vec<Range<usize>> {
    let (mut ranges, mut read_until) = (patterns::find(text), 0);
    for (object, mask) in objects {
        let span = object.span().range();
        let copies = mask.copies.find(text.get(span.clone()).unwrap_or_default(), false);
        ranges.extend(copies.into_iter().map(|copy| span.start + copy.start..span.start + copy.end));
        ranges.extend(mask.spans.iter().cloned().chain(unparsed_secret(text, read_until..span.start)));
        read_until = span.end;
    }
    ranges.extend(unparsed_secret(text, read_until..text.len()));
    merged(ranges)
}
