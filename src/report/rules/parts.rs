//! The parts of a rule's note and examples that `explain` and the reference page both show.

use crate::rule::{Example, Note, Rule};

/// The parts of a note that it has, under their headings.
pub fn sections(note: &Note) -> impl Iterator<Item = (&'static str, &str)> {
    [("What happens", &note.what), ("Why", &note.why), ("Versions", &note.versions), ("Fix", &note.fix)]
        .into_iter()
        .map(|(heading, body)| (heading, body.trim()))
        .filter(|(_, body)| !body.is_empty())
}

/// A note's text as Markdown: its backticks make code, and nothing else in it is markup.
pub fn prose(text: &str) -> String {
    let outside =
        |part: &str| part.replace('\\', "\\\\").replace('<', "\\<").replace('*', "\\*").replace('$', "\\$");
    let parts = text
        .split('`')
        .enumerate()
        .map(|(at, part)| if at % 2 == 0 { outside(part) } else { part.to_owned() });
    parts.collect::<Vec<_>>().join("`")
}

/// The first example that fires and the first that is silent, under their headings.
pub(super) fn shown_examples(rule: &Rule) -> impl Iterator<Item = (&'static str, &Example)> {
    [("Reported", true), ("Not reported", false)].into_iter().filter_map(|(heading, fires)| {
        Some((heading, rule.examples().iter().find(|example| example.fires() == fires)?))
    })
}

/// An example's manifest, with what it repeats written once.
pub(super) fn manifest(example: &Example) -> String {
    let written = Example {
        container: example.container.clone(),
        pod_spec: example.pod_spec.clone(),
        manifest: example.manifest.clone(),
        ..Example::default()
    };
    let repeated = example.repeat.iter().map(|repeat| {
        format!("# {0} of these, with {{n}} from 1 to {0}\n{1}", repeat.count, repeat.manifest)
    });
    let documents = [written.to_manifest()].into_iter().chain(repeated).filter(|text| !text.is_empty());
    let new = documents.map(|text| format!("{}\n", text.trim_end())).collect::<Vec<_>>().join("---\n");
    match example.old {
        Some(_) => {
            format!("# Before the change\n{}\n---\n# After it\n{new}", example.old_manifest().trim_end())
        }
        None => new,
    }
}

/// The flags of `scan` that an example needs, each with a space before it.
pub(super) fn flags(example: &Example) -> String {
    let version = example.kube_version.iter().map(|version| format!(" --kube-version {version}"));
    let target = example.upgrade_to.iter().map(|target| format!(" --upgrade-to {target}"));
    let switches = [(example.complete, " --complete"), (example.old.is_some(), " --since REV")];
    version
        .chain(target)
        .chain(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| it.to_string()))
        .collect()
}

/// A line of an example and its mark, without the part of the message that only the test needs.
pub(super) fn split_mark(line: &str) -> (&str, &str) {
    let Some(at) = line.find("# <- ") else { return (line, "") };
    let (code, mark) = line.split_at(at);
    (code, mark.split(':').next().unwrap_or(mark))
}
