//! Decides what is drawn in full, what takes a line, and what is only counted.

use crate::report::{grouping, wording};
use crate::rule::Severity;
use crate::scan::Finding;

/// How many findings of an error or warning rule are drawn.
const DRAWN: usize = 2;

/// A finding, with the names of all the Nodes that have an equal one.
pub struct Item<'a> {
    pub finding: &'a Finding,
    pub nodes: Vec<&'a str>,
}

impl Item<'_> {
    pub fn others(&self) -> usize {
        self.nodes.len().saturating_sub(1)
    }

    /// `Node a and 211 more nodes, context prod`
    pub fn describe(&self, subject: &str) -> String {
        let subject = match self.others() {
            0 => subject.to_owned(),
            others => format!("{subject} and {}", wording::count(others, "more node")),
        };
        wording::in_context(subject, self.finding)
    }
}

pub enum Entry<'a> {
    Section { upgrade: bool },
    Drawn { item: Item<'a>, with_note: bool },
    Listed { item: Item<'a>, is_first: bool, repeats_message: bool },
    Counted { rest: usize },
    Gap,
}

impl Entry<'_> {
    pub fn is_folded(&self) -> bool {
        match self {
            Self::Drawn { item, .. } => item.others() > 0,
            Self::Listed { .. } | Self::Counted { .. } => true,
            Self::Section { .. } | Self::Gap => false,
        }
    }
}

pub fn arrange(findings: &[Finding], unfold: bool) -> Vec<Entry<'_>> {
    let mut groups = grouping::by_rule(findings);
    let is_for_upgrade = |group: &Vec<&Finding>| group[0].upgrade.breaks_it();
    groups.sort_by_key(|group| (is_for_upgrade(group), group[0].severity));
    let has_sections = groups.last().is_some_and(is_for_upgrade);
    let mut entries = Vec::new();
    for section in groups.chunk_by(|a, b| is_for_upgrade(a) == is_for_upgrade(b)) {
        entries.extend(has_sections.then_some(Entry::Section { upgrade: is_for_upgrade(&section[0]) }));
        for group in section {
            if unfold {
                let items = group.iter().map(|finding| Item { finding, nodes: Vec::new() });
                entries.extend(items.flat_map(|item| [Entry::Drawn { item, with_note: true }, Entry::Gap]));
            } else {
                fold(&mut entries, group);
            }
        }
    }
    entries
}

fn fold<'a>(entries: &mut Vec<Entry<'a>>, group: &[&'a Finding]) {
    let mut items = items(group).enumerate();
    if group[0].severity == Severity::Info {
        if let Some((_, item)) = items.next() {
            let rest = group.len() - 1 - item.others();
            entries.push(Entry::Drawn { item, with_note: true });
            entries.extend((rest > 0).then_some(Entry::Counted { rest }));
        }
    } else {
        let repeats_message = group.iter().all(|finding| finding.message == group[0].message);
        for (number, item) in items {
            if number < DRAWN {
                entries.extend((number > 0).then_some(Entry::Gap));
                entries.push(Entry::Drawn { item, with_note: number == 0 });
            } else {
                entries.push(Entry::Listed { item, is_first: number == DRAWN, repeats_message });
            }
        }
    }
    entries.push(Entry::Gap);
}

#[derive(PartialEq, Eq, Hash)]
enum GroupKey<'a> {
    /// The context, and the message without the Node's own name.
    OnNode(Option<&'a str>, Vec<&'a str>),
    Unique(usize),
}

fn items<'a>(group: &[&'a Finding]) -> impl Iterator<Item = Item<'a>> {
    let alike = grouping::group_by(group.iter().copied().enumerate(), |&(number, finding)| {
        match node_name(finding) {
            Some(name) => {
                let words =
                    finding.message.split(' ').filter(|word| word.trim_matches(['`', ',', ':']) != name);
                GroupKey::OnNode(finding.context.as_deref(), words.collect())
            }
            None => GroupKey::Unique(number),
        }
    });
    alike.into_values().map(|alike| Item {
        finding: alike[0].1,
        nodes: alike.iter().filter_map(|(_, finding)| node_name(finding)).collect(),
    })
}

fn node_name(finding: &Finding) -> Option<&str> {
    finding
        .object()
        .filter(|object| object.kind == "Node" && object.group().is_empty())
        .map(|node| node.name.as_str())
}
