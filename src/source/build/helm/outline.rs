//! The keys and list items that a template spells out, nested by their indentation. A template is no YAML, so it is read by lines.

use std::sync::Arc;

use crate::document::{Span, Text};

#[derive(Debug)]
pub(super) struct Outline {
    pub text: Arc<Text>,
    /// The first holds the documents as its items.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Default)]
pub(super) struct Entry {
    pub role: Role,
    pub key: Span,
    /// What follows the key or the dash on its line.
    pub value: Span,
    /// How many `if`, `with` and `range` blocks hold it.
    pub blocks: usize,
    pub children: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    Key,
    #[default]
    Item,
    /// An action, such as `toYaml` or `include`, that may print any keys or items here.
    Printer,
}

impl Outline {
    pub fn new(text: Arc<Text>) -> Self {
        let mut reader =
            Reader { source: &text.content, entries: vec![Entry::default()], open: Vec::new(), blocks: 0 };
        let mut start = 0;
        while start < text.content.len() {
            let length = line_length(&text.content[start..]);
            reader.line(&text.content[start..start + length]);
            start += length + 1;
        }
        Self { entries: reader.entries, text }
    }
}

/// An action may run over several lines.
fn line_length(rest: &str) -> usize {
    let mut from = 0;
    loop {
        let end = rest[from..].find('\n').map_or(rest.len(), |length| from + length);
        match rest[from..end].rfind("{{").filter(|&open| !rest[from + open..end].contains("}}")) {
            Some(_) => from = rest[end..].find("}}").map_or(rest.len(), |length| end + length),
            None => return end,
        }
    }
}

struct Reader<'a> {
    source: &'a str,
    entries: Vec<Entry>,
    /// The document, then each entry that can still take children, with its rank.
    open: Vec<(usize, usize)>,
    blocks: usize,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) {
        let content = line.trim();
        if line.starts_with("---") {
            self.open.clear();
        } else if content.starts_with("{{") {
            if actions(content).any(prints) || !content.ends_with("}}") {
                let stated = content
                    .rsplit_once("indent ")
                    .and_then(|(_, after)| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
                let column = stated.unwrap_or(line.len() - line.trim_start().len());
                self.add_printer(column);
            }
        } else if !content.is_empty() && !content.starts_with('#') {
            self.entries_of(line, content);
        }
        for action in actions(content) {
            match action.split_whitespace().next() {
                Some("if" | "with" | "range" | "define" | "block") => self.blocks += 1,
                Some("end") => self.blocks = self.blocks.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn entries_of(&mut self, line: &str, mut content: &str) {
        let column = |part: &str| part.as_ptr() as usize - line.as_ptr() as usize;
        while let Some(after) =
            content.strip_prefix('-').filter(|after| after.is_empty() || after.starts_with(' '))
        {
            let value = after.trim_start();
            self.add(2 * column(content) + 1, Role::Item, &content[..0], value);
            content = value;
        }
        let colon = content.find(": ").or_else(|| content.strip_suffix(':').map(str::len));
        let colon = colon.or_else(|| content.find(":{{"));
        match colon.map(|colon| (&content[..colon], content[colon + 1..].trim_start())) {
            Some((key, _)) if key.contains("{{") => self.add_printer(column(content)),
            Some((key, value)) => self.add(2 * column(content), Role::Key, key, value),
            None => {}
        }
    }

    /// The rank is twice the column, and one more for an item: a list may stand at the column of its key.
    fn add(&mut self, rank: usize, role: Role, key: &str, value: &str) {
        if self.open.is_empty() {
            let document = self.push(0, Role::Item, Span::default(), Span::default());
            self.open.push((document, 0));
        }
        while self.open.len() > 1 && self.open.last().is_some_and(|&(_, open)| open >= rank) {
            self.open.pop();
        }
        let parent = self.open.last().map_or(0, |&(parent, _)| parent);
        let value =
            if value.starts_with('#') { &value[..0] } else { value.split(" #").next().unwrap_or(value) };
        let id = self.push(parent, role, self.span(key), self.span(value.trim_end()));
        self.open.push((id, rank));
    }

    /// The action may print keys or list items at its column, so it goes under the parent of each.
    fn add_printer(&mut self, column: usize) {
        let holder = |rank: usize| {
            let inner = self.open.iter().skip(1).rfind(|&&(_, open)| open < rank);
            inner.or(self.open.first()).map_or(0, |&(holder, _)| holder)
        };
        for parent in [holder(2 * column), holder(2 * column + 1)] {
            self.push(parent, Role::Printer, Span::default(), Span::default());
        }
    }

    fn push(&mut self, parent: usize, role: Role, key: Span, value: Span) -> usize {
        let id = self.entries.len();
        self.entries.push(Entry { role, key, value, blocks: self.blocks, children: Vec::new() });
        self.entries[parent].children.push(id);
        id
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.source.as_ptr() as usize;
        Span::new(start, start + part.len())
    }
}

fn actions(line: &str) -> impl Iterator<Item = &str> {
    line.split("{{").skip(1).map(|after| after.split("}}").next().unwrap_or(after).trim_matches(['-', ' ']))
}

fn prints(action: &str) -> bool {
    let mut words = action.split_whitespace();
    let is_control =
        matches!(words.next(), Some("if" | "else" | "with" | "range" | "define" | "end" | "fail"));
    !is_control && !action.starts_with("/*") && !matches!(words.next(), Some(":=" | "="))
}
