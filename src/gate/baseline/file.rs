//! The stored baseline: JSON with one finding on each line, sorted, so that a diff shows just what changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// How often each finding is known to occur.
pub(super) type Entries = BTreeMap<Key, usize>;

/// What tells findings apart. No line is part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The chart or kustomization that the file was rendered in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// Of a finding that has no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// `Deployment/shop`
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    pub rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub field: String,
    /// A digest of the list item, where it has no name to put in `field`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
}

impl Key {
    /// Without the parts that only tell which of several findings is the new one. An edited list item is not new,
    /// nor is a rendered object whose name has a random or hashed part.
    pub fn loosened(self) -> Self {
        let kind = self.via.as_ref().and(self.object.as_deref()).and_then(|object| object.split('/').next());
        Self { object: kind.map(str::to_owned).or(self.object), item: None, ..self }
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

pub(super) fn parse(text: &str) -> Result<Entries, String> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Body {
        known: Vec<Entry>,
    }
    let text = text.trim_start_matches('\u{feff}');
    let unreadable = |error| format!("this is no baseline that --write-baseline wrote: {error}");
    let Head { version } = serde_json::from_str(text).map_err(unreadable)?;
    if version > VERSION {
        return Err(format!(
            "the baseline has format {version}, and this release reads up to {VERSION}: upgrade kubectl-pitfalls"
        ));
    }
    let Body { known } = serde_json::from_str(text).map_err(unreadable)?;
    // A line that a merge repeated must not let a further finding pass, so repeats do not add up.
    Ok(known.into_iter().map(|entry| (entry.key, entry.count.unwrap_or(1))).collect())
}

pub(super) fn render(entries: &Entries) -> serde_json::Result<String> {
    let line = |(key, &count): (&Key, &usize)| {
        let entry = Entry { key: key.clone(), count: (count > 1).then_some(count) };
        serde_json::to_string(&entry).map(|json| format!("\n    {json}"))
    };
    let lines = entries.iter().map(line).collect::<Result<Vec<_>, _>>()?.join(",");
    Ok(format!("{{\n  \"version\": {VERSION},\n  \"known\": [{lines}\n  ]\n}}\n"))
}
