//! Colour and wrapping for terminals. All text passes through here, and is escaped on its way.

use colored::{Color, ColoredString, Colorize};
use textwrap::core::{Word, display_width};
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::{Options, escape};
use crate::rule::Severity;

/// What a piece of text is for, which decides its colour. Only the terminal's own sixteen colours are used, so that
/// they suit its background.
#[derive(Clone, Copy)]
pub enum Role {
    Plain,
    Strong,
    Faint,
    Place,
    /// A further place that explains a finding.
    Related,
    Good,
    Severity(Severity),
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

    pub fn paint(self, role: Role, text: &str) -> String {
        let text = escape::plain(text);
        let painted: ColoredString = match role {
            _ if !self.color || text.is_empty() => return text.into_owned(),
            Role::Plain => return text.into_owned(),
            Role::Strong => text.bold(),
            Role::Faint => text.dimmed(),
            Role::Place => text.color(Color::Cyan),
            Role::Related => text.color(Color::Magenta),
            Role::Good => text.color(Color::Green).bold(),
            Role::Severity(Severity::Error) => text.color(Color::Red).bold(),
            Role::Severity(Severity::Warning) => text.color(Color::Yellow).bold(),
            Role::Severity(Severity::Info) => text.color(Color::Blue).bold(),
        };
        painted.to_string()
    }

    /// Appends `lead`, which is painted already, and `text` wrapped with a hanging indent. Words and URLs stay whole.
    pub fn paragraph(self, out: &mut String, (lead, hang): (&str, usize), role: Role, text: &str) {
        let (first, rest) = (" ".repeat(display_width(lead)), " ".repeat(hang));
        let options = textwrap::Options::new(self.width)
            .initial_indent(&first)
            .subsequent_indent(&rest)
            .break_words(false)
            .word_separator(WordSeparator::Custom(words))
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        for (number, line) in textwrap::wrap(&escape::plain(text), options).iter().enumerate() {
            let (lead, indent) = if number == 0 { (lead, first.len()) } else { (rest.as_str(), hang) };
            let line = line.get(indent..).unwrap_or_default();
            let line = if lead.trim().is_empty() { escape::line_start(line) } else { line.into() };
            out.extend([format!("{lead}{}", self.paint(role, &line)).trim_end(), "\n"]);
        }
    }

    /// Appends `  help: text`. An empty tag continues the entry above.
    pub fn tagged(self, out: &mut String, (tag_role, tag): (Role, &str), role: Role, text: &str) {
        const INDENT: usize = 8;
        let padding = " ".repeat((INDENT - 1).saturating_sub(tag.len()));
        self.paragraph(out, (&format!("{padding}{} ", self.paint(tag_role, tag)), INDENT), role, text);
    }
}

/// Japanese has no spaces, so a line may also end inside a long run of wide characters.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    const LONGEST_RUN: usize = 20;
    let words = WordSeparator::AsciiSpace.find_words(line);
    if line.is_ascii() {
        return words;
    }
    Box::new(words.flat_map(|word| {
        let is_wide = display_width(&word) > word.chars().count() && !word.contains("://");
        if is_wide { word.break_apart(LONGEST_RUN).collect() } else { vec![word] }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_starts_no_line_with_a_workflow_command() {
        let mut out = String::new();
        let text = format!("{} ::error::x https://example.com/{}", "a".repeat(30), "a-b/".repeat(10));
        Style { color: false, width: 40 }.tagged(&mut out, (Role::Plain, "help:"), Role::Plain, &text);
        let lines: Vec<&str> = out.lines().map(str::trim_start).collect();
        assert_eq!(lines[1], r"\::error::x");
        assert!(text.ends_with(lines[2]) && lines[2].starts_with("https://"));
    }
}
