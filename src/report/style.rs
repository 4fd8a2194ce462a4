//! Colour and wrapping for terminals. All text passes through here, and is escaped on its way.

use colored::{Color, ColoredString, Colorize};
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::{Options, escape};
use crate::rule::Severity;

/// Only the terminal's own sixteen colours are used, so that they suit its background.
#[derive(Clone, Copy)]
pub enum Ink {
    Plain,
    Strong,
    Faint,
    Place,
    /// A further place that explains a finding.
    Related,
    Good,
    Of(Severity),
}

#[derive(Clone, Copy)]
pub struct Style {
    pub color: bool,
    pub width: usize,
}

impl Style {
    pub fn new(options: &Options) -> Self {
        if options.color {
            // The caller has decided; `colored` would look at stdout and the environment again.
            colored::control::set_override(true);
        }
        Self { color: options.color, width: options.width.max(40) }
    }

    pub fn paint(self, ink: Ink, text: &str) -> String {
        let text = escape::plain(text);
        let painted: ColoredString = match ink {
            _ if !self.color || text.is_empty() => return text.into_owned(),
            Ink::Plain => return text.into_owned(),
            Ink::Strong => text.bold(),
            Ink::Faint => text.dimmed(),
            Ink::Place => text.color(Color::Cyan),
            Ink::Related => text.color(Color::Magenta),
            Ink::Good => text.color(Color::Green).bold(),
            Ink::Of(Severity::Error) => text.color(Color::Red).bold(),
            Ink::Of(Severity::Warning) => text.color(Color::Yellow).bold(),
            Ink::Of(Severity::Info) => text.color(Color::Blue).bold(),
        };
        painted.to_string()
    }

    /// Appends `lead`, which is painted already, and `text` wrapped with a hanging indent. Words and URLs stay whole.
    pub fn paragraph(self, out: &mut String, (lead, hang): (&str, usize), ink: Ink, text: &str) {
        let (first, rest) = (" ".repeat(textwrap::core::display_width(lead)), " ".repeat(hang));
        let options = textwrap::Options::new(self.width)
            .initial_indent(&first)
            .subsequent_indent(&rest)
            .break_words(false)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        for (number, line) in textwrap::wrap(&escape::plain(text), options).iter().enumerate() {
            let (lead, indent) = if number == 0 { (lead, first.len()) } else { (rest.as_str(), hang) };
            let line = line.get(indent..).unwrap_or_default();
            let line = if lead.trim().is_empty() { escape::line_start(line) } else { line.into() };
            out.extend([format!("{lead}{}", self.paint(ink, &line)).trim_end(), "\n"]);
        }
    }

    /// Appends `  help: text`. An empty tag goes on with the entry above.
    pub fn tagged(self, out: &mut String, (tag_ink, tag): (Ink, &str), ink: Ink, text: &str) {
        const INDENT: usize = 8;
        let padding = " ".repeat((INDENT - 1).saturating_sub(tag.len()));
        self.paragraph(out, (&format!("{padding}{} ", self.paint(tag_ink, tag)), INDENT), ink, text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_starts_no_line_with_a_workflow_command() {
        let mut out = String::new();
        let text = format!("{} ::error::x https://example.com/{}", "a".repeat(30), "a-b/".repeat(10));
        Style { color: false, width: 40 }.tagged(&mut out, (Ink::Plain, "help:"), Ink::Plain, &text);
        let lines: Vec<&str> = out.lines().map(str::trim_start).collect();
        assert_eq!(lines[1], r"\::error::x");
        assert!(text.ends_with(lines[2]) && lines[2].starts_with("https://"));
    }
}
