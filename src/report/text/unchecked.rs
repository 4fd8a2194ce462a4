//! What was not checked: skipped input, notices and problems.

use serde::Serialize;

use super::budget::Part;
use crate::model::{Problem, ProblemReason, Skipped};
use crate::report::style::{Role, Style};
use crate::report::{escape, grouping, wording};
use crate::rule::Severity;
use crate::scan::Report;

/// How much is shown for each reason. The rest is counted.
#[derive(Clone, Copy)]
struct Limits {
    problems: usize,
    skipped: usize,
    /// Of one message, since a program's error may be long.
    lines: usize,
}

/// Tried in turn, until the text fits.
const LIMITS: [Limits; 4] = [
    Limits { problems: 20, skipped: 3, lines: 8 },
    Limits { problems: 5, skipped: 3, lines: 3 },
    Limits { problems: 2, skipped: 2, lines: 1 },
    Limits { problems: 1, skipped: 1, lines: 1 },
];
/// Of one line of a folded message.
const MAX_CHARACTERS: usize = 400;

const SKIPPED: (Role, &str) = (Role::Severity(Severity::Warning), "skipped:");
const NOTICE: (Role, &str) = (Role::Severity(Severity::Info), "notice:");
const PROBLEM: (Role, &str) = (Role::Severity(Severity::Error), "problem:");

pub fn all(report: &Report, style: Style) -> String {
    let mut writer = Writer { part: Part::whole(String::new()), style };
    if !report.other_files.is_empty() {
        let files: Vec<_> = report.other_files.iter().map(ToString::to_string).collect();
        writer.add((Role::Faint, "ignored:"), &with_inputs("no Kubernetes object", &files));
    }
    for (message, inputs) in grouping::by_reason(&report.skipped) {
        writer.add(SKIPPED, &with_inputs(&message, &inputs));
    }
    wording::notices(report).iter().for_each(|notice| writer.add(NOTICE, notice));
    report.problems.iter().for_each(|problem| writer.add(PROBLEM, &placed(problem)));
    writer.finish().text
}

pub fn within(room: usize, report: &Report, style: Style) -> Part {
    let mut part = Part::whole(String::new());
    for limits in LIMITS {
        part = folded(limits, report, style);
        if part.lines() <= room {
            break;
        }
    }
    part.cut_to(room)
}

fn folded(limits: Limits, report: &Report, style: Style) -> Part {
    let mut writer = Writer { part: Part::whole(String::new()), style };
    for skipped in grouping::group_by(report.skipped.iter().cloned(), |skipped| skipped.reason).values() {
        writer.add_skipped(skipped, limits);
    }
    let notices = wording::notices(report);
    for notice in notices.iter().take(limits.problems) {
        let notice = writer.shorten(notice, limits);
        writer.add(NOTICE, &notice);
    }
    writer.count_rest(notices.len().saturating_sub(limits.problems), "notices");
    for (reason, problems) in grouping::group_by(&report.problems, |problem| problem.reason) {
        for problem in problems.iter().take(limits.problems) {
            // That problem is a summary already, and ends with how to accept the gap.
            let lines = if reason == ProblemReason::NotJudged { usize::MAX } else { limits.lines };
            let message = writer.shorten(&placed(problem), Limits { lines, ..limits });
            writer.add(PROBLEM, &message);
        }
        writer.count_rest(problems.len().saturating_sub(limits.problems), &like(reason));
    }
    writer.finish()
}

fn placed(problem: &Problem) -> String {
    wording::placed(problem.location.as_ref(), &problem.message)
}

fn with_inputs(message: &str, inputs: &[String]) -> String {
    match inputs {
        [input] => format!("{input}: {message}"),
        _ => format!("{message}\n{}", inputs.join("\n")),
    }
}

/// With the reason's `code`, as JSON has it.
fn like(reason: impl Serialize) -> String {
    let code = serde_json::to_value(reason).unwrap_or_default();
    format!("like this ({})", code.as_str().unwrap_or_default())
}

struct Writer {
    part: Part,
    style: Style,
}

impl Writer {
    fn add(&mut self, (role, tag): (Role, &str), entry: &str) {
        for (number, line) in entry.lines().filter(|line| !line.trim().is_empty()).enumerate() {
            let tag = if number == 0 { tag } else { "" };
            let lead = self.style.paint(role, tag) + &" ".repeat(9 - tag.len());
            self.style.paragraph(&mut self.part.text, (&lead, 9), Role::Plain, line);
        }
    }

    /// All of one reason. If they share their message too, it is said once.
    fn add_skipped(&mut self, skipped: &[Skipped], limits: Limits) {
        let by_message: Vec<_> = grouping::by_reason(skipped).collect();
        if let [(message, inputs)] = &by_message[..]
            && limits.skipped >= wording::FEW - 1
        {
            let message = self.shorten(message, limits);
            self.add(SKIPPED, &with_inputs(&message, &wording::first_few(inputs)));
            self.part.is_folded |= inputs.len() > wording::FEW;
            return;
        }
        let mut rest = by_message.iter().map(|(_, inputs)| inputs.len()).sum::<usize>();
        for (message, inputs) in by_message.iter().take(limits.skipped) {
            let others =
                if inputs.len() > 1 { format!(" and {} more", inputs.len() - 1) } else { String::new() };
            let message = self.shorten(message, limits);
            self.add(SKIPPED, &format!("{}{others}: {message}", inputs[0]));
            self.part.is_folded |= inputs.len() > 1;
            rest -= inputs.len();
        }
        self.count_rest(rest, &like(skipped[0].reason));
    }

    fn shorten(&mut self, message: &str, limits: Limits) -> String {
        let lines: Vec<&str> = message.lines().filter(|line| !line.trim().is_empty()).collect();
        let kept: Vec<_> =
            lines.iter().take(limits.lines).map(|line| escape::clip(line, MAX_CHARACTERS)).collect();
        self.part.is_folded |= kept != lines;
        kept.join("\n") + if kept.len() < lines.len() { " …" } else { "" }
    }

    fn count_rest(&mut self, rest: usize, what: &str) {
        if rest > 0 {
            self.add((Role::Plain, ""), &format!("… and {rest} more {what}"));
            self.part.is_folded = true;
        }
    }

    fn finish(mut self) -> Part {
        self.part.text.extend((!self.part.text.is_empty()).then_some('\n'));
        self.part
    }
}
