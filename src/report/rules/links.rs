//! Where a whole note sends its reader: the field notes that it credits and, apart from them, upstream.

use crate::report::{markdown, wording};
use crate::rule::Rule;

pub struct Link<'a> {
    pub label: &'static str,
    /// None for a bare link.
    pub title: Option<String>,
    pub url: Option<&'a str>,
}

impl Link<'_> {
    pub fn to_text(&self) -> String {
        let parts: Vec<&str> = [self.title.as_deref(), self.url].into_iter().flatten().collect();
        format!("{}: {}", self.label, parts.join(" "))
    }

    pub fn to_markdown(&self) -> String {
        let title = self.title.as_deref().or(self.url).unwrap_or_default();
        format!("{}: {}", self.label, markdown::link(title, self.url))
    }
}

pub fn links(rule: &Rule) -> Vec<Link<'_>> {
    let note = rule.note();
    let Some(first) = note.field_notes.first() else {
        return vec![Link { label: "Note", title: Some(wording::citation(rule)), url: note.url.as_deref() }];
    };
    let entries = note.field_notes.iter().map(|entry| Link {
        label: "Field note",
        title: Some(entry.credit().to_string()),
        url: Some(entry.link()),
    });
    // Otherwise the title is the entry's, in English.
    let title = first.other_subject.then(|| wording::note_title(rule).to_owned());
    let upstream = note.url.as_deref().map(|url| Link { label: "Upstream", title, url: Some(url) });
    entries.chain(upstream).collect()
}

/// The note's `sources`, without the link that [`links`] gives already.
pub(super) fn further_sources(rule: &Rule) -> Vec<&str> {
    let sources = rule.note().sources.iter().map(String::as_str);
    sources.filter(|source| Some(*source) != wording::upstream(rule)).collect()
}
