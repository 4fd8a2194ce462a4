//! The secrets of one object: in its fields, in its source text, and in whatever a rule computes from it.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::names::{can_be_secret, is_secret_field, is_secret_setting};
use super::patterns::{self, attached_password, is_secret_flag};
use super::ranges::{MASK, Masked, merged, replace};
use super::secret::{secret_data_in, unparsed_secret};
use super::values::{SHORTEST, Values, is_distinctive};
use crate::document::{Flags, Kind, Node, NodeId, resolve_plain};

/// How many bytes around a piece of source text are read for the name that makes it a secret.
const CONTEXT: usize = 512;

#[derive(Default)]
pub struct Mask {
    /// The secret bytes of each scalar that has any, in document order.
    fields: Vec<(NodeId, Vec<Range<usize>>)>,
    /// The same as bytes of the tree's source text, in order.
    spans: Vec<Range<usize>>,
    secrets: FxHashSet<String>,
    /// The secrets to look for in other text. `postgres` is left out if it is also the image's name.
    copies: Values,
    /// In lower case and one a line: the scalars that are secret as a whole, the secret parts of others, and all
    /// that is not secret.
    whole_text: String,
    partial_text: String,
    public_text: String,
}

impl Mask {
    /// `secret_values` are those of the Secrets that were built, or are written, together with the object.
    pub fn new(object: Node<'_>, secret_values: &Values) -> Self {
        let secret_data: Vec<Node<'_>> = secret_data_in(object).collect();
        let is_in_secret = |node: Node<'_>| {
            let before = &secret_data[..secret_data.partition_point(|data| data.id() <= node.id())];
            node.flags().has(Flags::CONCEALED) || before.last().is_some_and(|data| data.holds(node.id()))
        };
        let mut mask = Self::default();
        let mut previous = None;
        for node in object.written_descendants() {
            let value = node.scalar();
            let flag = previous
                .replace(node)
                .filter(|flag: &Node<'_>| flag.parent().map(Node::id) == node.parent().map(Node::id));
            if value.is_empty() {
                continue;
            }
            let ranges = if is_in_secret(node) || is_named_secret(node, flag) && can_be_secret(value) {
                std::iter::once(0..value.len()).collect()
            } else {
                let mut ranges = patterns::find(value);
                if !secret_values.is_empty() {
                    ranges.extend(secret_values.find(value, is_setting(node)));
                }
                if value.starts_with("-p") && attached_password(value, program_of(node)).is_some() {
                    ranges.push(2..value.len());
                }
                merged(ranges)
            };
            if !ranges.is_empty() {
                mask.add(node, ranges);
            }
        }
        if !mask.fields.is_empty() {
            mask.finish(object);
        }
        mask
    }

    fn add(&mut self, node: Node<'_>, ranges: Vec<Range<usize>>) {
        let value = node.scalar();
        for secret in ranges.iter().map(|range| &value[range.clone()]) {
            let lines =
                if secret.len() == value.len() { &mut self.whole_text } else { &mut self.partial_text };
            lines.extend([&secret.to_ascii_lowercase(), "\n"]);
            // A message may also say what YAML makes of `0123456`.
            self.secrets.extend([secret.to_owned(), resolve_plain(secret).1.into_owned()]);
        }
        self.spans.extend(source_spans(node, &ranges));
        self.fields.push((node.id(), ranges));
    }

    fn finish(&mut self, object: Node<'_>) {
        self.spans = merged(std::mem::take(&mut self.spans));
        self.copies = self.secrets.iter().collect();
        let mut public = String::new();
        for node in object.written_descendants() {
            public.extend([node.key(), "\n", &self.scalar(node), "\n"]);
        }
        public.make_ascii_lowercase();
        let public_words: FxHashSet<&str> =
            self.copies.find(&public, true).into_iter().map(|range| &public[range]).collect();
        let is_private = |secret: &&String| {
            is_distinctive(secret) || !public_words.contains(&*secret.trim().to_ascii_lowercase())
        };
        self.copies = self.secrets.iter().filter(is_private).collect();
        self.public_text = public;
    }

    fn ranges_of(&self, node: Node<'_>) -> &[Range<usize>] {
        self.fields.binary_search_by_key(&node.id(), |(id, _)| *id).map_or(&[], |at| &self.fields[at].1)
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
        ranges.extend_from_slice(self.ranges_of(node));
        replace(node.scalar(), ranges)
    }

    /// Text that was computed from the object, and so may hold a secret of it, or a piece of one.
    pub fn computed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.secrets.is_empty() || text.is_empty() {
            return text.into();
        }
        let is_public = |word: &str| self.public_text.contains(&word.to_ascii_lowercase());
        // A URL's path, such as `v1`, may also be an ordinary value of the object.
        if self.secrets.contains(text)
            && (self.whole_text.contains(&text.to_ascii_lowercase()) || !is_public(text))
        {
            return MASK.into();
        }
        let (mut ranges, mut start) = (self.copies.find(text, true), 0);
        for word in text.split([' ', ',', '\n', '"', '\'', '`']) {
            let lower = word.to_ascii_lowercase();
            let is_piece = match word.len() {
                ..SHORTEST => self.secrets.contains(word) && self.whole_text.contains(&lower),
                _ => {
                    self.whole_text.contains(&lower)
                        || is_distinctive(word) && self.partial_text.contains(&lower)
                }
            };
            ranges.extend(
                (is_piece && (word.starts_with('*') || !is_public(word)))
                    .then_some(start..start + word.len()),
            );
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
            None => is_named_secret(node, None),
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
        let found = patterns::find(around).into_iter().chain(self.copies.find(around, !is_own));
        let own = if is_own {
            &self.spans[self.spans.partition_point(|span| span.end <= part.start)..]
        } else {
            &[]
        };
        let own = own.iter().take_while(|span| span.start < part.end).cloned();
        let all = found.map(|range| start + range.start..start + range.end).chain(own);
        let within = |at: usize| at.clamp(part.start, part.end) - part.start;
        let ranges = all.map(|range| within(range.start)..within(range.end)).collect();
        Masked::new(source.get(part.clone()).unwrap_or_default(), ranges)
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

/// Shows no value.
impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Mask")
    }
}

/// Whether the scalar's name says that it is a secret. `flag` is the item before it, if it is in a list.
fn is_named_secret(node: Node<'_>, flag: Option<Node<'_>>) -> bool {
    let Some(parent) = node.parent() else { return false };
    if parent.kind() == Kind::List {
        let follows_flag = || flag.is_some_and(|flag| is_secret_flag(flag.scalar(), program_of(node)));
        return is_secret_field(parent.key()) || !node.scalar().starts_with('-') && follows_flag();
    }
    if node.has_key("value") {
        return parent
            .written_children()
            .any(|entry| entry.has_key("name") && is_secret_setting(entry.scalar()));
    }
    is_secret_setting(node.key())
        && match parent.key() {
            "labels" | "matchLabels" | "selector" | "nodeSelector" => false,
            "data" | "binaryData" | "annotations" | "env" => true,
            _ => is_secret_field(node.key()),
        }
}

/// The first word of the command that this argument belongs to.
fn program_of(argument: Node<'_>) -> &str {
    let list = argument.parent();
    let command = list.and_then(|list| list.parent()?.get("command")).or(list);
    command.and_then(|command| command.children().next()).map_or("", Node::scalar)
}

/// Whether the scalar is free text for a program, where Kubernetes' own fields hold names, numbers and keywords.
fn is_setting(node: Node<'_>) -> bool {
    node.has_key("value")
        || node.parent().is_some_and(|parent| {
            matches!(parent.key(), "args" | "command" | "data" | "binaryData" | "annotations")
        })
}

/// Where these ranges of a scalar's value are written. If escapes or folding hide that, it is the whole scalar.
fn source_spans(node: Node<'_>, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let Some(text) = node.tree().text() else { return Vec::new() };
    let (span, value) = (node.spelled_at().range(), node.scalar());
    let written = text.content.get(span.clone()).unwrap_or_default();
    let mut cursor = match written.as_bytes().first() {
        Some(b'|' | b'>') => written.find('\n').unwrap_or(0),
        Some(b'"' | b'\'') => 1,
        _ => 0,
    };
    let (mut spans, mut line_start, mut ranges) = (Vec::new(), 0, ranges);
    for line in value.split('\n') {
        let Some(offset) = written[cursor..].find(line).filter(|_| !node.flags().has(Flags::CONCEALED))
        else {
            return vec![span];
        };
        let (start, line_end) = (span.start + cursor + offset, line_start + line.len());
        ranges = &ranges[ranges.partition_point(|range| range.end <= line_start)..];
        let on_line = ranges.iter().take_while(|range| range.start < line_end);
        spans.extend(on_line.map(|range| {
            start + range.start.saturating_sub(line_start)..start + range.end.min(line_end) - line_start
        }));
        (cursor, line_start) = (cursor + offset + line.len(), line_end + 1);
    }
    spans
}
