//! The text of docs/field-notes.md.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use crate::report::{escape, markdown};
use crate::rule::{FieldNote, Rule};

const GENERATED: &str =
    "<!-- Generated from rules/. After a change there, run: UPDATE=1 cargo test --test cli reference -->";

/// Every entry of the field notes that became a rule, by date.
pub fn field_notes_page(rules: &[Arc<Rule>]) -> String {
    let mut entries = BTreeMap::<_, Vec<String>>::new();
    for rule in rules {
        for FieldNote { date, heading, url, .. } in &rule.note().field_notes {
            entries.entry((date, heading, url)).or_default().push(format!("[{0}](rules.md#{0})", rule.id));
        }
    }
    let (mut diary, mut articles) = (String::new(), String::new());
    for ((date, heading, url), rules) in entries {
        let rules = rules.join(", ");
        let _ = match date {
            Some(date) => writeln!(diary, "| {date} | {} | {rules} |", escape::markdown(heading)),
            None => writeln!(articles, "| {} | {rules} |", markdown::link(heading, url.as_deref())),
        };
    }
    let (author, page, scrap) = (FieldNote::AUTHOR, FieldNote::AUTHOR_PAGE, FieldNote::DIARY);
    format!(
        "{GENERATED}

# The field notes

These are the notes of [{author}]({page}) that became [rules](rules.md). They are in Japanese.
Each heading is as he wrote it, so that you can search his page for it. An entry with no heading goes by its first words.

## The diary

On his page it is the scrap \"{scrap}\".

| Date | Heading | Rules |
|---|---|---|
{diary}
## Articles

| Title | Rules |
|---|---|
{articles}"
    )
}
