//! The text of docs/rules.md.

use std::fmt::Write;
use std::sync::Arc;

use super::links::{further_sources, links};
use super::parts::{flags, manifest, prose, sections, shown_examples, split_mark};
use crate::report::grouping;
use crate::rule::{Example, Rule};

const INTRODUCTION: &str = "\
<!-- Generated from rules/. After a change there, run: UPDATE=1 cargo test --test cli reference -->

# Rules

`kubectl pitfalls explain RULE` prints the same notes offline. The severity is the highest that a rule gives; some give
a lower one on weaker evidence. \"Fix\" marks the rules for which [`kubectl pitfalls fix`](fix.md) has an edit.
";

pub fn reference(rules: &[Arc<Rule>]) -> String {
    let mut rules: Vec<&Rule> = rules.iter().map(Arc::as_ref).collect();
    rules.sort_by_key(|rule| (&rule.topic, &rule.id));
    let mut page =
        format!("{INTRODUCTION}\n| Topic | Rule | Severity | Fix | Summary |\n|---|---|---|---|---|\n");
    for rule in &rules {
        let (Rule { topic, id, .. }, severity) = (rule, rule.severity());
        let (fix, summary) =
            (if rule.is_fixable() { "yes" } else { "" }, prose(&rule.summary).replace('|', "\\|"));
        let _ = writeln!(page, "| {topic} | [{id}](#{id}) | {severity} | {fix} | {summary} |");
    }
    for (topic, rules) in grouping::group_by(rules, |&rule| &rule.topic) {
        let _ = writeln!(page, "\n## Topic: {topic}");
        rules.into_iter().for_each(|rule| add_rule(&mut page, rule));
    }
    page
}

fn add_rule(page: &mut String, rule: &Rule) {
    let note = rule.note();
    let _ = writeln!(page, "\n### {}\n\n{} ({}).", rule.id, prose(&rule.summary), rule.severity());
    for (heading, body) in sections(note) {
        let _ = writeln!(page, "\n**{heading}.** {}", prose(body));
    }
    for (heading, example) in shown_examples(rule) {
        add_example(page, heading, example);
    }
    page.extend(links(rule).iter().map(|link| format!("\n{}\n", link.to_markdown())));
    let sources = further_sources(rule);
    if !sources.is_empty() {
        *page += "\nSources:\n\n";
        page.extend(sources.iter().map(|source| format!("- {source}\n")));
    }
}

fn add_example(page: &mut String, heading: &str, example: &Example) {
    let (setting, yaml) = match (&example.container, &example.pod_spec) {
        _ if example.manifest.is_some() || example.repeat.is_some() || example.old.is_some() => {
            ("", manifest(example))
        }
        (Some(container), None) => (" in a container", container.clone()),
        (None, Some(pod_spec)) => (" in a pod spec", pod_spec.clone()),
        _ => ("", manifest(example)),
    };
    let flags = Some(flags(example)).filter(|flags| !flags.is_empty());
    let flags = flags.map(|flags| format!(" with `{}`", flags.trim_start())).unwrap_or_default();
    let name = example.name.as_deref().map(|name| format!(" ({})", prose(name))).unwrap_or_default();
    if yaml.trim().is_empty() {
        let _ = writeln!(page, "\n{heading}{flags}{name}.");
        return;
    }
    let _ = writeln!(page, "\n{heading}{setting}{flags}{name}:\n\n```yaml");
    page.extend(yaml.lines().map(split_mark).flat_map(|(code, mark)| [code, mark, "\n"]));
    *page += "```\n";
}
