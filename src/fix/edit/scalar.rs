//! Scalars as text that kubectl reads back with the same type and value.

use std::fmt::Write;

use serde_json::Value;

/// How a string is written, as far as its content allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    None,
    Single,
    Double,
}

impl Quotes {
    pub fn of(spelling: &str) -> Self {
        match spelling.as_bytes().first() {
            Some(b'"') => Self::Double,
            Some(b'\'') => Self::Single,
            _ => Self::None,
        }
    }

    pub fn string(self, text: &str) -> String {
        match self {
            Self::None if is_plain(text) => text.to_owned(),
            Self::Single if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")),
            _ => double_quoted(text),
        }
    }

    /// A scalar, or an empty collection.
    pub fn value(self, value: &Value) -> String {
        value.as_str().map_or_else(|| value.to_string(), |text| self.string(text))
    }
}

/// Errs towards quotes: this holds in block and in flow style, for YAML 1.1 and 1.2.
fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    const IN_NUMBERS_AND_DATES: &str = "abcdefoxtz";
    let starts_well = match text.strip_prefix("--").unwrap_or(text).chars().next() {
        Some('0'..='9') => text
            .chars()
            .any(|c| c.is_ascii_alphabetic() && !IN_NUMBERS_AND_DATES.contains(c.to_ascii_lowercase())),
        first => first.is_some_and(|c| c.is_ascii_alphabetic() || c == '/'),
    };
    starts_well
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./@:=+-".contains(c))
        && !text.ends_with(':')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// YAML forbids these, or takes them for line breaks.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Valid as JSON and as YAML.
fn double_quoted(text: &str) -> String {
    let mut quoted = String::new();
    for c in Value::from(text).to_string().chars() {
        if needs_escape(c) {
            let _ = write!(quoted, "\\u{:04x}", c as u32);
        } else {
            quoted.push(c);
        }
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_that_yaml_would_retype_or_misread_are_quoted() {
        let retyped = ["2", "0644", "1e3", "0x1F", "1_000", ".5", "-1", "No", "on", "Y", "null", "~", ""];
        let misread = ["1:30", "2025-01-02T10:00:00Z", "a: b", "a #b", "a,b", "*a", "---", "a:", "<<", "="];
        for text in retyped.into_iter().chain(misread) {
            assert_eq!(Quotes::None.string(text), format!("\"{text}\""));
        }
        for text in ["ndots", "512Mi", "registry.k8s.io/pause:3.9", "--v=2", "/bin/sh"] {
            assert_eq!(Quotes::None.string(text), text);
        }
    }

    #[test]
    fn quotes_give_way_to_what_the_text_needs() {
        assert_eq!(Quotes::Single.string("it's"), "'it''s'");
        assert_eq!(Quotes::Single.string("a\nb\u{7f}\u{2028}"), r#""a\nb\u007f\u2028""#);
    }
}
