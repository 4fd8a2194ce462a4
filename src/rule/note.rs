//! A rule's note, and whom it credits. The comments on the fields become the JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::data_file::null_as_default;

/// What `explain` prints.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Note {
    /// The rule's subject, in a few words.
    pub title: String,
    /// The entries of Tsubasa Nagasawa's field notes that the rule comes from. A finding credits the first.
    #[serde(deserialize_with = "null_as_default")]
    pub field_notes: Vec<FieldNote>,
    /// For any other source: who wrote the page at `url`, and when.
    pub credit: Option<String>,
    /// The issue, proposal or source that proves the claim.
    #[serde(deserialize_with = "trimmed")]
    pub url: Option<String>,
    /// What happens.
    pub what: String,
    pub why: String,
    pub versions: String,
    pub fix: String,
    #[serde(deserialize_with = "null_as_default")]
    pub sources: Vec<String>,
}

/// An entry of the diary, or an article.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a map with heading and date")]
pub struct FieldNote {
    /// Exactly as the author wrote it, so that it can be searched for.
    pub heading: String,
    /// As in 2025-01-17. An article has none.
    pub date: Option<String>,
    /// The article's own page, where it is known.
    #[serde(default, deserialize_with = "trimmed")]
    pub url: Option<String>,
    /// The heading does not name the rule's subject, so a finding shows the note's title in its place.
    #[serde(default)]
    pub other_subject: bool,
}

/// YAML's `>` and `|` end a text with a line break.
fn trimmed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.map(|text| text.trim().to_owned()))
}

impl FieldNote {
    pub const AUTHOR: &str = "Tsubasa Nagasawa";
    pub const AUTHOR_PAGE: &str = "https://zenn.dev/toversus";
    /// The name of the diary on that page.
    pub const DIARY: &str = "Kubernetes - 2025";

    pub fn link(&self) -> &str {
        self.url.as_deref().unwrap_or(Self::AUTHOR_PAGE)
    }

    pub fn credit(&self) -> Credit<'_> {
        let Self { heading, date, .. } = self;
        Credit { author: Self::AUTHOR, date: date.as_deref(), heading, url: Some(self.link()) }
    }
}

/// The text that a rule comes from.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Credit<'a> {
    pub author: &'a str,
    pub date: Option<&'a str>,
    pub heading: &'a str,
    pub url: Option<&'a str>,
}

impl Credit<'_> {
    /// `Author, 2025-01-17`
    pub fn byline(&self) -> String {
        [Some(self.author), self.date].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// `"Heading" (Author, 2025-01-17)`
impl std::fmt::Display for Credit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\" ({})", self.heading, self.byline())
    }
}
