//! The answer on one screen.

use std::io::{self, Write};

use textwrap::core::display_width;

use super::sentences;
use crate::report::grouping::group_by;
use crate::report::style::{Role, Style};
use crate::report::wording::{count, list};
use crate::report::{Options, escape};
use crate::rule::Severity;
use crate::scan::{Finding, Readiness, Report};

const MAX_LINES: usize = 50;
/// Of a sentence that quotes a program's error.
const MAX_CHARACTERS: usize = 300;
const ALL: usize = usize::MAX;

/// How much is shown. The rest is counted.
#[derive(Clone, Copy)]
struct Detail {
    /// Lines for each rule that blocks, and for each that only advises. With none, advice is a list of rules.
    blockers: usize,
    advice: usize,
    shows_help: bool,
    /// Lines each for node groups, problems and skipped input.
    others: usize,
}

const WHOLE: Detail = Detail { blockers: ALL, advice: ALL, shows_help: true, others: ALL };
/// Tried in turn, until the text fits. A blocker is the last to be folded.
const DETAILS: [Detail; 7] = [
    WHOLE,
    Detail { advice: 1, others: 4, ..WHOLE },
    Detail { advice: 1, others: 4, shows_help: false, ..WHOLE },
    Detail { blockers: ALL, advice: 0, shows_help: false, others: 2 },
    Detail { blockers: 5, advice: 0, shows_help: false, others: 2 },
    Detail { blockers: 2, advice: 0, shows_help: false, others: 2 },
    Detail { blockers: 1, advice: 0, shows_help: false, others: 1 },
];

pub fn write_text(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    // A line is counted once, however the terminal wraps it, so that a narrow one hides no blocker.
    let fits = |detail: &&Detail| {
        draw(report, **detail, Style::new(&Options::default())).lines().count() <= MAX_LINES
    };
    let detail = if options.unfold {
        &WHOLE
    } else {
        DETAILS.iter().find(fits).unwrap_or(&DETAILS[DETAILS.len() - 1])
    };
    out.write_all(draw(report, *detail, Style::new(options)).as_bytes())
}

fn draw(report: &Report, detail: Detail, style: Style) -> String {
    let mut screen = Screen { text: String::new(), report, detail, style };
    let (word, line) = sentences::verdict(report);
    let role = match report.readiness() {
        Some(Readiness::Ready) => Role::Good,
        Some(Readiness::Blocked) => Role::Severity(Severity::Error),
        _ => Role::Severity(Severity::Warning),
    };
    screen.line(&format!("{}: ", style.paint(role, word)), Role::Strong, &line);
    sentences::overview(report).iter().for_each(|line| screen.line("", Role::Plain, line));

    screen.text.extend((!report.findings.is_empty()).then_some('\n'));
    for (title, findings) in sentences::groups(report) {
        screen.line("", Role::Strong, &title);
        screen.add_findings(findings);
    }
    screen.add_nodes();

    screen.text.push('\n');
    if let passed @ [_, ..] = &sentences::passed(report)[..] {
        screen.line(&format!("{} ", style.paint(Role::Good, "Passed:")), Role::Plain, &passed.join(", "));
    }
    screen.line("", Role::Strong, "Not checked");
    screen.add_first(sentences::problems(report).collect());
    screen.add_first(sentences::skipped(report, detail.others == ALL).collect());
    sentences::unseen(report).for_each(|gap| screen.line("  ", Role::Plain, &gap));
    screen.text
}

struct Screen<'a> {
    text: String,
    report: &'a Report,
    detail: Detail,
    style: Style,
}

impl Screen<'_> {
    fn line(&mut self, lead: &str, role: Role, text: &str) {
        self.style.paragraph(&mut self.text, (lead, 4), role, text);
    }

    fn add_findings(&mut self, findings: &[Finding]) {
        let is_blocking = findings[0].is_blocker();
        let limit = if is_blocking { self.detail.blockers } else { self.detail.advice };
        if limit == 0 {
            let rules = group_by(findings, |&it| &it.rule.id).into_iter();
            let rules: Vec<_> = rules.map(|(id, all)| format!("{id} ({})", all.len())).collect();
            return self.line("  ", Role::Faint, &format!("{}; --all shows them", list(&rules)));
        }
        let width = self.report.findings.iter().map(|finding| finding.rule.id.len()).max().unwrap_or(0);
        for ((step, id), same) in group_by(findings, |&it| (it.step, &it.rule.id)) {
            let step = step.map(|step| format!("{}  ", step.release())).unwrap_or_default();
            let role = Role::Severity(if is_blocking { Severity::Error } else { Severity::Info });
            let lead = format!("  {step}{}  ", self.style.paint(role, &format!("{id:width$}")));
            // A narrow terminal has no room for a second column.
            let hang = Some(display_width(&lead)).filter(|hang| hang + 60 <= self.style.width).unwrap_or(6);
            for (number, finding) in (1..).zip(same.iter().take(limit)) {
                let subject = sentences::subject(finding, self.report);
                let mut line =
                    [subject.as_str(), &finding.message].join(if subject.is_empty() { "" } else { ": " });
                if number == limit && same.len() > limit {
                    line += &format!(" (and {} more; --all shows them)", same.len() - limit);
                }
                self.style.paragraph(&mut self.text, (&lead, hang), Role::Plain, &line);
            }
            if self.detail.shows_help && is_blocking && !same[0].help.is_empty() {
                let which = if same.iter().all(|it| it.help == same[0].help) { "" } else { " for the first" };
                let help = format!("help{which}: {}", same[0].help);
                self.style.paragraph(&mut self.text, (&" ".repeat(hang), hang), Role::Faint, &help);
            }
        }
    }

    fn add_nodes(&mut self) {
        let groups = self.report.preflight.as_ref().map_or(&[][..], |it| &it.nodes);
        let (shown, rest) = groups.split_at(groups.len().min(self.detail.others));
        let rows = shown
            .iter()
            .map(|it| [it.count.to_string(), it.kubelet.clone(), it.runtime.clone(), it.image.clone()]);
        let rows: Vec<_> =
            [["Nodes", "kubelet", "runtime", "image"].map(str::to_owned)].into_iter().chain(rows).collect();
        if rows.len() == 1 {
            return;
        }
        self.text.push('\n');
        let [a, b, c] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        for (number, [nodes, kubelet, runtime, image]) in rows.iter().enumerate() {
            let role = if number == 0 { Role::Strong } else { Role::Plain };
            self.line("", role, &format!("{nodes:a$}  {kubelet:b$}  {runtime:c$}  {image}"));
        }
        if !rest.is_empty() {
            self.line(
                "",
                Role::Faint,
                &format!("… and {}", count(rest.iter().map(|it| it.count).sum(), "other node")),
            );
        }
    }

    fn add_first(&mut self, sentences: Vec<String>) {
        let limit = self.detail.others;
        let characters = if limit == ALL { ALL } else { MAX_CHARACTERS };
        sentences
            .iter()
            .take(limit)
            .for_each(|it| self.line("  ", Role::Plain, &escape::clip(it, characters)));
        if sentences.len() > limit {
            self.line(
                "  ",
                Role::Faint,
                &format!("… and {} more; --all shows them", sentences.len() - limit),
            );
        }
    }
}
