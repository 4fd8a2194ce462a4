//! Every rule, one a line.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;

use crate::report::json::JsonNote;
use crate::report::style::{Role, Style};
use crate::report::{Options, stream, wording};
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

/// `is_exportable` tells whether `policy` prints a rule.
pub fn list_rules(
    rules: &[Arc<Rule>],
    format: ListFormat,
    options: &Options,
    is_exportable: impl Fn(&Rule) -> bool + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        ListFormat::Text => out.write_all(table(rules, Style::new(options), is_exportable).as_bytes())?,
        ListFormat::Json => {
            stream::json_array(out, rules, |rule| {
                json!({
                    "id": rule.id,
                    "severity": rule.severity(),
                    "summary": rule.summary,
                    "note": JsonNote::new(rule),
                    "fixable": rule.is_fixable(),
                    "policy": is_exportable(rule),
                    "topic": rule.topic,
                })
            })?;
            writeln!(out)?;
        }
    }
    out.flush()
}

fn table(rules: &[Arc<Rule>], style: Style, is_exportable: impl Fn(&Rule) -> bool) -> String {
    let mut rules: Vec<&Arc<Rule>> = rules.iter().collect();
    rules.sort_by_key(|rule| &rule.id);
    let id_width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    let topic_width = rules.iter().map(|rule| rule.topic.chars().count()).max().unwrap_or(0);
    let head = format!("{:id_width$}  {:topic_width$}  SEVERITY  FIX  POLICY  SUMMARY", "RULE", "TOPIC");
    let mut text = style.paint(Role::Strong, &head) + "\n";
    for rule in rules {
        let answer = |yes: bool| if yes { "yes" } else { "-" };
        let topic = if rule.topic.is_empty() { "-" } else { &rule.topic };
        let cells = [
            style.paint(Role::Place, &format!("{:id_width$}", rule.id)),
            style.paint(Role::Plain, &format!("{topic:topic_width$}")),
            style.paint(Role::Severity(rule.severity()), &format!("{:8}", rule.severity())),
            format!("{:3}  {:6}", answer(rule.is_fixable()), answer(is_exportable(rule))),
            style.paint(Role::Plain, &rule.summary),
        ];
        text.extend([&cells.join("  "), "\n"]);
    }
    text
}

/// The rules that mention a word, in the order given.
pub fn list_mentions(word: &str, rules: &[&Rule], options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let (style, mut text) = (Style::new(options), String::new());
    let verb = if rules.len() == 1 { "mentions" } else { "mention" };
    let head = format!("{} {verb} `{word}`:", wording::count(rules.len(), "rule"));
    style.paragraph(&mut text, ("", 0), Role::Strong, &head);
    let id_width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    for rule in rules {
        let id = style.paint(Role::Place, &format!("{:id_width$}", rule.id));
        style.paragraph(&mut text, (&format!("  {id}  "), id_width + 4), Role::Plain, &rule.summary);
    }
    if let Some(best) = rules.first() {
        text.push('\n');
        let hint = format!("`{}` prints its note.", wording::explain_command(best));
        style.paragraph(&mut text, ("", 0), Role::Faint, &hint);
    }
    out.write_all(text.as_bytes())?;
    out.flush()
}
