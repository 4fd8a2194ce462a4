//! The errors of Helm and Kustomize, which quote the input that they failed on.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::Regex;

use super::names::{can_be_secret, is_secret_setting};
use super::patterns;
use super::ranges::replace;
use super::values::{Values, is_distinctive};
use crate::document::{Node, Text, parse_leniently};

/// Messages that hold a value without quotes, or in quotes that the value itself may contain. With what each becomes.
const MESSAGES: [(&str, &str); 14] = [
    (
        r"(?s)literal sources \[.*(, expected key=value)",
        "an item in the `literals` of a generator is invalid$1",
    ),
    (r"(?s)(literal sources) \[.*", "$1 ***"),
    (r"(?s)line \[[\d ]*\] (has invalid utf8 bytes).*", "a line $1"),
    (r"(?s)(file sources:) \[[^\]]*=.*(key name or file path contains '=')", "$1 $2"),
    (r"(?s)with config: `\n(?:paths?:[ \n]-? ?([\w./-]+)\n)?(?:.*\n)?`:", "$1:"),
    (
        r"(?s)evalsymlink failure on '[^\n]*\n.*",
        "an inline patch is not a valid object, and was taken for a file name",
    ),
    (
        r"(?s)\bopen [^\n{]*[\n{].*: (?:no such file or directory|file name too long|not a directory)",
        "an inline patch is not a valid object, and was taken for a file name",
    ),
    (
        r"(?s)(node contents:|Node: value:|out of bounds for value|range can't iterate over|--set-json data)\s.*",
        "$1 ***",
    ),
    (r"(?s)(decoding|unmarshal(?:l?ing)?) [\[{].*[\]}]:", "$1 ***:"),
    (r"(?s)(invalid map key:).*?( in File: [^\n]*)?$", "$1 *** (unquoted {{ }}?)$2"),
    (r"(?s)(!!\w+) `.*` (as a|into)", "$1 *** $2"),
    (r"(?s)(error parsing regexp: [^`]*)`.*", "$1***"),
    (r"(cannot unmarshal number) [-\d]\S*", "$1"),
    (r#"(gotpl:\d+: function) "[^"]*""#, "$1 ***"),
];

/// What stands before a quoted name of a file, field, template or kind. Any other quoted text may be a value.
const BEFORE_A_NAME: [&str; 28] = [
    "from",
    "path",
    "path:",
    "on",
    "at",
    "in",
    "file",
    "directory",
    "directory:",
    "root",
    "field",
    "property",
    "properties",
    "mapping key",
    "the key",
    "function",
    "executing",
    "include",
    "no template",
    "with template",
    "plugin",
    "merge patch",
    "pattern",
    "behavior:",
    "Kind:",
    "Name:",
    "Namespace:",
    "run",
];

/// What Helm or Kustomize wrote to stderr, with the cause, the file and the line, but without the values that it quotes.
pub fn program_error(stderr: &str) -> String {
    static COMPILED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        MESSAGES
            .iter()
            .map(|(pattern, _)| Regex::new(pattern).expect("the unit tests compile these"))
            .collect()
    });
    // After this comes a chart author's own sentence, from `fail` or `required`, whose quotes hold names of values.
    let own_words = stderr.find("execution error at (").unwrap_or(stderr.len());
    let mut message = stderr[..own_words].to_owned();
    for (pattern, (_, replacement)) in COMPILED.iter().zip(MESSAGES) {
        message = pattern.replace_all(&message, replacement).into_owned();
    }
    let message = replace(&message, quoted_values(&message)).into_owned() + &stderr[own_words..];
    patterns::error(&message).into_owned()
}

/// The contents of the quoted strings and of the maps that Go prints, unless they are names.
fn quoted_values(message: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(open) = message[at..].find(['"', '\'', '`', '[', '{']).map(|offset| at + offset) {
        let (before, rest) = (&message[..open], &message[open + 1..]);
        let (length, is_name) = match message.as_bytes()[open] {
            b'[' if before.ends_with("map")
                && !rest.starts_with("string]")
                && !rest.starts_with("interface {}]") =>
            {
                (rest.rfind(']').unwrap_or(rest.len()), rest.starts_with("] map[]") || rest.starts_with("]}"))
            }
            b'{' if rest.starts_with('"') => (rest.rfind('}').unwrap_or(rest.len()), false),
            // Not an apostrophe, nor the quote around one of Kustomize's nested errors.
            quote @ (b'"' | b'\'' | b'`') if before.ends_with([' ', '\n', '[', '(', ':']) => {
                let length = quoted_length(rest, quote.into());
                (length, is_name(before.trim_end(), &rest[..length]))
            }
            _ => (0, true),
        };
        let is_bracket = !message[open..].starts_with(['"', '\'', '`']);
        if !is_name {
            found.push(open + 1..open + 1 + length);
        }
        at = if is_name && (is_bracket || length == 0) {
            open + 1
        } else {
            (open + length + 2).min(message.len())
        };
    }
    found
}

fn quoted_length(rest: &str, quote: char) -> usize {
    let is_closing = |&(at, _): &(usize, &str)| {
        let backslashes = rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
        backslashes % 2 == 0 && !rest[at + 1..].starts_with(char::is_alphanumeric)
    };
    rest.match_indices(quote).find(is_closing).map_or(rest.len(), |(at, _)| at)
}

fn is_name(before: &str, quoted: &str) -> bool {
    let follows =
        |word: &&str| before.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    BEFORE_A_NAME.iter().any(follows) && !quoted.contains('\n')
        || ["Group:", "Version:"].iter().any(follows)
        || matches!(quoted, "literals" | "helm dependency build" | "helm dependency update")
        || quoted.len() == 1 && !quoted.starts_with(char::is_alphanumeric)
}

/// Masks a chart's values in its error, where `fail` can put any of them. Since the chart did not render, nothing tells
/// which would have landed in a Secret. So only plain words, names and numbers under a harmless key stay.
///
/// `files` holds the text of each values file, and `sets` each `KEY=VALUE` of `--set` and its like.
pub fn without_helm_values(
    message: &str,
    files: impl IntoIterator<Item = String>,
    sets: &[String],
) -> String {
    let mut values = Vec::new();
    let mut add = |value: &str, is_secret: bool| {
        let is_plain = |word: &str| {
            !is_distinctive(word) && !word.contains(|c: char| c.is_ascii_uppercase()) && word.len() < 16
        };
        if can_be_secret(value) && (is_secret || !is_plain(value)) {
            values.extend([value.to_owned(), BASE64_STANDARD.encode(value)]);
            values.extend(value.lines().filter(|line| is_secret && is_distinctive(line)).map(str::to_owned));
        }
    };
    for tree in files.into_iter().flat_map(|text| parse_leniently(Text::new(text))) {
        for node in tree.root().written_descendants().filter(|node| node.is_scalar()) {
            let name =
                node.parent().filter(|_| node.has_key("value")).and_then(|entry| entry.str_at(&["name"]));
            add(node.scalar(), node.ancestors().map(Node::key).chain(name).any(is_secret_setting));
        }
    }
    for pair in sets.iter().flat_map(|set| std::iter::once(set.as_str()).chain(set.split(','))) {
        let (key, value) = pair.split_once('=').unwrap_or(("", pair));
        value.split(['"', '{', '}']).for_each(|value| add(value, is_secret_setting(key)));
    }
    let is_in_place = |range: &Range<usize>| {
        message[range.end..].split([' ', ':']).next().is_some_and(|rest| rest.contains("/templates/"))
    };
    let mut copies = values.into_iter().collect::<Values>().find(message, true);
    copies.retain(|range| !is_in_place(range));
    replace(message, copies).into_owned()
}
