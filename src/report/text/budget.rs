//! Decides how much of each rule's findings fits in a number of lines. Lines are counted as drawn, wrapping included.

use std::cmp::Reverse;

use super::findings::{self, Detail};
use super::fold::{Group, Item, Section};
use crate::report::style::Style;
use crate::rule::Severity;
use crate::scan::Report;

/// So many of the worst rules are drawn in full before any other gets a line, in at most half the room.
const DRAWN_FIRST: usize = 3;
/// The most that an error or warning rule gets.
const MOST: Detail = Detail { drawn: 2, listed: 10 };
/// For the count of the rules that get no line, on the narrowest terminal.
const KEPT_FOR_OTHERS: usize = 8;

const TWO_LINES: Detail = Detail { drawn: 0, listed: 0 };
const FIRST_DRAWN: Detail = Detail { drawn: 1, listed: 0 };

/// How the lines are spent, in this order. Each step goes through the rules of those severities, the worst first.
const STEPS: [(&[Severity], Detail); 9] = {
    use Severity::{Error, Info, Warning};
    [
        (&[Error, Warning], TWO_LINES),
        (&[Error], FIRST_DRAWN),
        (&[Error], Detail { drawn: 1, listed: 3 }),
        (&[Info], TWO_LINES),
        (&[Warning], FIRST_DRAWN),
        (&[Warning], Detail { drawn: 1, listed: 3 }),
        (&[Error, Warning], Detail { drawn: 1, listed: MOST.listed }),
        (&[Info], FIRST_DRAWN),
        (&[Error, Warning], MOST),
    ]
};

/// A piece of the report, in whole lines.
pub struct Part {
    pub text: String,
    /// `--all` would show more.
    pub is_folded: bool,
}

impl Part {
    pub fn whole(text: String) -> Self {
        Self { text, is_folded: false }
    }

    pub fn lines(&self) -> usize {
        self.text.lines().count()
    }

    /// Cuts lines out of the middle.
    pub fn cut_to(self, limit: usize) -> Self {
        let lines: Vec<&str> = self.text.split_inclusive('\n').collect();
        if lines.len() <= limit {
            return self;
        }
        let kept = limit.saturating_sub(1);
        let (start, end) = (lines[..kept - kept / 2].concat(), lines[lines.len() - kept / 2..].concat());
        Self { text: format!("{start}… {} more lines\n{end}", lines.len() - kept), is_folded: true }
    }
}

/// A group that gets at least a line.
struct Shown<'a> {
    items: Vec<Item<'a>>,
    detail: Detail,
    text: String,
}

struct Layout<'a> {
    groups: &'a [Group<'a>],
    /// For each group.
    shown: Vec<Option<Shown<'a>>>,
    report: &'a Report,
    style: Style,
}

pub fn findings_within<'a>(room: usize, groups: &'a [Group<'a>], report: &'a Report, style: Style) -> Part {
    let mut layout = Layout { groups, shown: groups.iter().map(|_| None).collect(), report, style };
    let mut worst_first: Vec<usize> = (0..groups.len()).collect();
    worst_first
        .sort_by_key(|&group| (groups[group].section != Section::Failing, Reverse(groups[group].severity)));

    for &group in worst_first.iter().take(DRAWN_FIRST) {
        layout.try_detail(group, FIRST_DRAWN, room / 2);
    }
    'steps: for (severities, detail) in STEPS {
        for &group in worst_first.iter().filter(|&&group| severities.contains(&groups[group].severity)) {
            let has_it = layout.shown[group].as_ref().is_some_and(|shown| shown.detail >= detail);
            // If a rule gets no line at all, no lesser one may.
            if !has_it && !layout.try_detail(group, detail, room) && detail == TWO_LINES {
                break 'steps;
            }
        }
    }

    let mut text = layout.text();
    let left_out = worst_first.iter().filter(|&&group| layout.shown[group].is_none());
    let left_out: Vec<_> = left_out.map(|&group| &groups[group]).collect();
    if !left_out.is_empty() {
        text +=
            &(Part::whole(findings::count_others(&left_out, style)).cut_to(KEPT_FOR_OTHERS - 1).text + "\n");
    }
    let is_whole = |(group, shown): (&Group<'_>, &Option<Shown<'_>>)| {
        shown.as_ref().is_some_and(|shown| shown.detail.drawn.min(shown.items.len()) == group.findings.len())
    };
    Part { text, is_folded: !groups.iter().zip(&layout.shown).all(is_whole) }
}

impl Layout<'_> {
    /// Shows the group in that detail, unless all would then take more lines than there is room for.
    fn try_detail(&mut self, group: usize, detail: Detail, room: usize) -> bool {
        let previous = self.shown[group].take();
        let items = match &previous {
            Some(previous) => previous.items.clone(),
            None => self.groups[group].items().take(MOST.drawn + MOST.listed).collect(),
        };
        let text = findings::draw(&self.groups[group], &items, detail, self.style);
        self.shown[group] = Some(Shown { items, detail, text });
        let kept = if self.shown.iter().all(Option::is_some) { 0 } else { KEPT_FOR_OTHERS };
        let fits = self.text().lines().count() + kept <= room;
        if !fits {
            self.shown[group] = previous;
        }
        fits
    }

    /// Groups of two lines follow each other with no blank line.
    fn text(&self) -> String {
        let shown = self.groups.iter().zip(&self.shown);
        let shown: Vec<_> =
            shown.filter_map(|(group, shown)| Some((group.section, shown.as_ref()?))).collect();
        let mut text = String::new();
        for section in shown.chunk_by(|a, b| a.0 == b.0) {
            text += &findings::heading(section[0].0, self.groups, self.report, self.style);
            for block in section.chunk_by(|a, b| a.1.detail.drawn + b.1.detail.drawn == 0) {
                text.extend(block.iter().map(|(_, shown)| shown.text.as_str()).chain(["\n"]));
            }
        }
        text
    }
}
