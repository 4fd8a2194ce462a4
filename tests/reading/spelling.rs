//! Writes one value in a randomly chosen one of the many ways that kubectl reads alike.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use serde_json::Value;

pub struct Speller {
    rng: TestRng,
    /// Without anchors, tags and line breaks in flow style, so that the quick parser takes it.
    is_simple: bool,
    anchors: Vec<Value>,
}

impl Speller {
    pub fn new(rng: TestRng) -> Self {
        Self { rng, is_simple: false, anchors: Vec::new() }
    }

    pub fn file(&mut self, value: &Value) -> Vec<u8> {
        self.is_simple = self.one_in(2);
        let text = match self.below(8) {
            0 => value.to_string(),
            1 => format!("{value:#}\n"),
            2 => format!("---\n{}\n", self.flow(value)),
            _ => {
                let head = self.pick(&["", "---\n", "# c\n--- # d\n", "---\n---\n\n"]);
                let indent = self.below(2);
                format!("{head}{}{}", self.block(value, indent), self.pick(&["", "...\n", "---\n", "# c"]))
            }
        };
        let text = if self.one_in(6) { text.replace('\n', "\r\n") } else { text };
        let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.below(8) {
            0 => utf16().flat_map(u16::to_le_bytes).collect(),
            1 => utf16().flat_map(u16::to_be_bytes).collect(),
            2 => format!("\u{feff}{text}").into(),
            _ => text.into(),
        }
    }

    /// The lines of a map or list that is not empty.
    fn block(&mut self, value: &Value, indent: usize) -> String {
        let mut lines = String::new();
        for (key, child) in entries(value) {
            lines += self.pick(&["", "", "", "", "\n", "# c\n"]);
            let lead = key.map_or("-".to_owned(), |key| format!("{}:", self.string(key)));
            lines += &format!("{:indent$}{lead}{}", "", self.after_indicator(child, indent, key.is_some()));
        }
        lines
    }

    fn after_indicator(&mut self, value: &Value, indent: usize, is_in_map: bool) -> String {
        let end = self.pick(&["\n", "\n", "  \n", " # c\n"]);
        if let Some(anchor) = self.anchors.iter().position(|anchor| anchor == value) {
            return format!(" *a{anchor}{end}");
        }
        let inner = indent + 1 + self.below(3);
        let is_anchored = !self.is_simple && self.one_in(3);
        let text = match value {
            Value::Null if self.one_in(2) => end.to_owned(),
            Value::String(text) if text.starts_with(char::is_alphabetic) && self.one_in(3) => {
                let header = if text.ends_with('\n') {
                    "|"
                } else if text.contains('\n') {
                    "|-"
                } else {
                    self.pick(&["|-", ">-"])
                };
                let lines: String = text.lines().map(|line| format!("{:inner$}{line}\n", "")).collect();
                format!(" {header}{end}{lines}")
            }
            Value::String(text) if is_prose(text) && self.one_in(2) => {
                let quote = self.pick(&["", "'", "\""]);
                format!(" {quote}{}{quote}{end}", text.replace(' ', &format!("\n{:inner$}", "")))
            }
            _ if entries(value).is_empty() || self.one_in(6) => format!(" {}{end}", self.flow(value)),
            _ if !is_in_map && !is_anchored && self.one_in(2) => {
                let lines = self.block(value, indent + 2);
                if lines.starts_with(' ') { lines[indent + 1..].to_owned() } else { format!("\n{lines}") }
            }
            Value::Array(_) if is_in_map && self.one_in(2) => format!("{end}{}", self.block(value, indent)),
            _ => format!("{end}{}", self.block(value, inner)),
        };
        if !is_anchored {
            return text;
        }
        self.anchors.push(value.clone());
        format!(" &a{}{text}", self.anchors.len() - 1)
    }

    fn flow(&mut self, value: &Value) -> String {
        let brackets = match value {
            Value::Null => return self.pick(&["~", "null", "NULL"]).to_owned(),
            Value::Bool(true) => return self.pick(&["true", "yes", "On", "Y"]).to_owned(),
            Value::Bool(false) => return self.pick(&["false", "NO", "off", "n"]).to_owned(),
            Value::Number(number) => {
                let n = number.as_u64().unwrap();
                let forms =
                    [format!("{n}"), format!("0{n:o}"), format!("{n:#x}"), format!("+{n}"), format!("{n}.0")];
                return forms[self.below(forms.len())].clone();
            }
            Value::String(text) => return self.string(text),
            Value::Array(_) => ["[", "]"],
            Value::Object(_) => ["{", "}"],
        };
        let separator = if self.is_simple { ", " } else { self.pick(&[", ", ", # c\n ", "\n , "]) };
        let entry = |(key, child): (Option<&str>, &Value)| {
            let key = key.map_or(String::new(), |key| format!("{}: ", self.string(key)));
            key + &self.flow(child)
        };
        brackets.join(&entries(value).into_iter().map(entry).collect::<Vec<_>>().join(separator))
    }

    fn string(&mut self, text: &str) -> String {
        let is_word = text.len() > 5 && text.chars().all(char::is_alphabetic);
        match self.below(5) {
            0 if is_word && !self.is_simple => format!("!!str {text}"),
            0..=2 if is_word || is_prose(text) => text.to_owned(),
            3 if !text.contains('\n') => format!("'{}'", text.replace('\'', "''")),
            _ => Value::from(text).to_string(),
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }
}

fn entries(value: &Value) -> Vec<(Option<&str>, &Value)> {
    match value {
        Value::Object(map) => map.iter().map(|(key, child)| (Some(key.as_str()), child)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    }
}

/// Several words, each of letters alone.
fn is_prose(text: &str) -> bool {
    text.contains(' ')
        && text.split(' ').all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
}
