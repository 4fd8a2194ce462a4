//! Folds a report's findings into groups, in the order in which they are shown.

use std::cmp::Reverse;

use crate::report::{Options, grouping, wording};
use crate::rule::Severity;
use crate::scan::{Finding, Report};

/// A part of the report, in the order shown. A report with only the last has no headings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Section {
    Failing,
    Upgrade,
    Today,
}

impl Section {
    fn of(finding: &Finding) -> Self {
        match finding.upgrade.breaks_it() {
            _ if finding.is_urgent() => Self::Failing,
            true => Self::Upgrade,
            false => Self::Today,
        }
    }
}

/// The findings of one rule that share a section and a severity, in the report's order. It is never empty.
pub struct Group<'a> {
    pub section: Section,
    pub severity: Severity,
    pub findings: Vec<&'a Finding>,
}

impl<'a> Group<'a> {
    pub fn rule_id(&self) -> &'a str {
        &self.findings[0].rule.id
    }

    /// The findings, with equal ones on Nodes as one.
    pub fn items(&self) -> impl Iterator<Item = Item<'a>> {
        items(&self.findings)
    }
}

/// By section, and in each the worst first.
pub fn groups<'a>(report: &'a Report, options: &Options) -> Vec<Group<'a>> {
    let shown = report.findings.iter().filter(|finding| options.shows(finding));
    let by_rule = grouping::group_by(shown, |&finding| {
        (Section::of(finding), finding.severity, &finding.rule.id, finding.upgrade)
    });
    let mut groups: Vec<_> = by_rule
        .into_iter()
        .map(|((section, severity, ..), findings)| Group { section, severity, findings })
        .collect();
    groups.sort_by_key(|group| (group.section, Reverse(group.severity)));
    groups
}

/// A finding, with the names of all the Nodes that have an equal one.
#[derive(Clone)]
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
