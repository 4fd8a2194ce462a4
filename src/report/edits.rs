//! What `fix` prints.

use std::collections::BTreeMap;

use super::Options;
use super::style::{Role, Style};
use super::wording::{FEW, count, no_objects};
use crate::rule::Severity;
use crate::scan::{EditRecord, FixReport};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FixMode {
    Write,
    Diff,
}

/// The edits that were made, refused and held back, then a summary and the notices.
pub fn edits(report: &FixReport, mode: FixMode, options: &Options) -> String {
    Writer { style: Style::new(options), unfold: options.unfold, text: String::new() }.write(report, mode)
}

struct Writer {
    style: Style,
    unfold: bool,
    text: String,
}

impl Writer {
    fn write(mut self, report: &FixReport, mode: FixMode) -> String {
        let verb = if mode == FixMode::Diff { "would fix" } else { "fixed" };
        self.section((Role::Good, verb), "risk:", &report.made, mode == FixMode::Write || self.unfold);
        self.section((Role::Severity(Severity::Warning), "not fixed"), "why:", &report.refused, true);
        self.section((Role::Severity(Severity::Info), "needs --unsafe"), "risk:", &report.risky, self.unfold);
        let skipped =
            report.skipped.iter().map(|skipped| format!("{}: {}", skipped.input, skipped.description()));
        for line in self.folded(skipped.collect()) {
            self.style.tagged(&mut self.text, (Role::Faint, "skipped"), Role::Plain, &line);
        }
        if !report.skipped.is_empty() {
            self.text.push('\n');
        }
        for line in [summary(report, mode)].iter().chain(&report.notices) {
            self.style.paragraph(&mut self.text, ("", 0), Role::Plain, line);
        }
        self.text
    }

    /// For each rule its risks or reasons, each with the edits that it holds for.
    fn section(&mut self, (role, verb): (Role, &str), tag: &str, entries: &[EditRecord], has_places: bool) {
        let mut rules = BTreeMap::<&str, BTreeMap<Option<&str>, Vec<&EditRecord>>>::new();
        for entry in entries {
            rules.entry(&entry.rule).or_default().entry(entry.remark.as_deref()).or_default().push(entry);
        }
        for (rule, remarks) in rules {
            let heading = self.style.paint(role, &format!("{verb}[{rule}]"));
            self.text += &format!("{heading}: {}\n", count(remarks.values().map(Vec::len).sum(), "place"));
            for (remark, entries) in remarks {
                if let Some(remark) = remark {
                    self.style.tagged(&mut self.text, (Role::Strong, tag), Role::Plain, remark);
                }
                for line in self.folded(entries.into_iter().filter(|_| has_places).map(place).collect()) {
                    self.style.tagged(&mut self.text, (Role::Plain, ""), Role::Plain, &line);
                }
            }
        }
        if !entries.is_empty() {
            self.text.push('\n');
        }
    }

    fn folded(&self, mut lines: Vec<String>) -> Vec<String> {
        if !self.unfold && lines.len() > FEW {
            let rest = lines.split_off(FEW - 1);
            lines.push(format!("and {} more (--all lists them)", rest.len()));
        }
        lines
    }
}

/// `k8s/shop.yaml: Deployment demo/shop: remove spec.replicas`
fn place(entry: &EditRecord) -> String {
    let file = entry.file.as_ref().map(ToString::to_string).unwrap_or_default();
    let parts = [file.as_str(), entry.object.as_deref().unwrap_or_default(), &entry.what];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

fn summary(report: &FixReport, mode: FixMode) -> String {
    let edits = format!("{} in {}", count(report.made.len(), "edit"), count(report.files, "file"));
    let done = match mode {
        _ if report.objects == 0 && report.made.is_empty() => {
            no_objects(&report.problems, &report.skipped).replacen("no", "No", 1)
        }
        _ if report.made.is_empty() => {
            format!("Checked {} and changed nothing", count(report.objects, "object"))
        }
        FixMode::Write => format!("Made {edits}"),
        FixMode::Diff => format!("Would make {edits}"),
    };
    match (report.findings_left, report.risky.len()) {
        (0, _) => format!("{done}."),
        (left, 0) => format!("{done}. {} left for `scan` to show.", count(left, "finding")),
        (left, risky) => {
            format!("{done}. {} left, of which --unsafe can fix {risky}.", count(left, "finding"))
        }
    }
}
