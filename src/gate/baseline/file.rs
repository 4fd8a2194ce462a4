//! The stored baseline: JSON with one entry on each line, sorted, so that a diff shows just what changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entry::{Conditions, Contents, Entry, Gap, Place, join_equal, one};
use super::names::{UNNAMED_STREAM, is_file_descriptor, without_hash_suffix};
use crate::data_file::{DataFile, FileError};

const VERSION: u64 = 2;

pub(super) fn parse(file: &DataFile) -> Result<Contents, FileError> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Version1 {
        known: Vec<Version1Entry>,
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Version2 {
        #[serde(rename = "version")]
        _version: u64,
        known: Vec<Entry>,
        #[serde(default)]
        skipped: Vec<Gap>,
        #[serde(default)]
        clusters: BTreeMap<String, String>,
    }
    if file.content().trim().is_empty() {
        return Err(file.error("the baseline is empty").with_help("--write-baseline fills it"));
    }
    let mut contents = match from_json::<Head>(file)?.version {
        ..=1 => {
            let entries = from_json::<Version1>(file)?.known.into_iter().map(Version1Entry::migrate);
            Contents { entries: entries.collect(), ..Contents::default() }
        }
        VERSION => {
            let Version2 { known, skipped, clusters, .. } = from_json(file)?;
            Contents { entries: known, gaps: skipped, clusters }
        }
        newer => {
            let message = format!("the baseline has format {newer}, and this release reads up to {VERSION}");
            return Err(file.error(message).with_help("upgrade kubectl-pitfalls"));
        }
    };
    // A line that a merge repeated must not let a further finding pass, so repeats do not add up.
    join_equal(&mut contents.entries, u32::max);
    contents.gaps.sort_unstable();
    contents.gaps.dedup();
    Ok(contents)
}

fn from_json<'a, T: Deserialize<'a>>(file: &'a DataFile) -> Result<T, FileError> {
    serde_json::from_str(file.content()).map_err(|error| {
        // Another file, named by mistake, may hold a secret, so none of it is quoted.
        if !file.content().contains("\"known\"") {
            return file.error("this is no baseline that --write-baseline wrote");
        }
        let (line, column, cause) = (error.line(), error.column(), error.to_string());
        let cause = cause.trim_end_matches(&format!(" at line {line} column {column}"));
        file.error_at_line(line, column, format!("the baseline is damaged: {cause}"))
            .with_help("correct this line, or delete the file and run --write-baseline again")
    })
}

#[derive(Deserialize)]
struct Version1Entry {
    #[serde(flatten)]
    place: Place,
    rule: String,
    #[serde(default)]
    field: String,
    item: Option<String>,
    #[serde(default = "one")]
    count: u32,
}

impl Version1Entry {
    fn migrate(self) -> Entry {
        let Self { place, rule, field, item, count } = self;
        let source = |name: String| if is_file_descriptor(&name) { UNNAMED_STREAM.to_owned() } else { name };
        let (file, via) = (place.file.map(source), place.via.map(source));
        Entry {
            place: Place { file, via, object: place.object.map(without_hash_suffix), ..place },
            rule,
            field,
            severity: None,
            value: Default::default(),
            objects_to: None,
            item,
            under: Conditions::default(),
            alone: false,
            count,
        }
    }
}

pub(super) fn render(Contents { entries, gaps, clusters }: &Contents) -> serde_json::Result<String> {
    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"known\": {}", list(entries)?);
    if !gaps.is_empty() {
        text += &format!(",\n  \"skipped\": {}", list(gaps)?);
    }
    if !clusters.is_empty() {
        text +=
            &format!(",\n  \"clusters\": {}", serde_json::to_string_pretty(clusters)?.replace('\n', "\n  "));
    }
    Ok(text + "\n}\n")
}

fn list(items: &[impl Serialize]) -> serde_json::Result<String> {
    let lines = items.iter().map(|item| serde_json::to_string(item).map(|json| format!("\n    {json}")));
    Ok(format!("[{}\n  ]", lines.collect::<Result<Vec<_>, _>>()?.join(",")))
}
