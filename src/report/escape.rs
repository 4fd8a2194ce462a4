//! Keeps text from a manifest from acting on a terminal or a CI runner.

use std::borrow::Cow;
use std::fmt::Write;

/// GitHub's runner and Azure's agent obey these anywhere in a line.
const COMMAND_MARKS: [&str; 2] = ["##[", "##vso["];

/// Control characters, line separators, the characters that reorder text, and the two that XML forbids.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// Makes the text one inert line: `ESC` becomes `\u{1b}`, and `##[` becomes `##\[`.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |harmless, byte| harmless & matches!(byte, b' '..=b'~') & (byte != b'#')) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '[' if opens_command(&escaped) => escaped.push_str("\\["),
            c if is_active(c) => escaped.extend(c.escape_default()),
            c => escaped.push(c),
        }
    }
    escaped.into()
}

fn opens_command(before_bracket: &str) -> bool {
    COMMAND_MARKS.iter().any(|mark| before_bracket.ends_with(mark.trim_end_matches('[')))
}

/// GitHub's runner obeys a line that starts with `::`, also after blanks.
pub fn line_start(line: &str) -> Cow<'_, str> {
    if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1).into() } else { line.into() }
}

/// Text that Markdown shows as it is: no HTML, table cell, link or mention, and no markup but simple code spans.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let parts: Vec<&str> = text.split('`').collect();
    let is_simple = |code: &&str| !code.is_empty() && !code.contains(['|', '\\', '<']);
    if parts.len().is_multiple_of(2) || !parts.iter().skip(1).step_by(2).all(is_simple) {
        return without_markup(&text);
    }
    let pair = |pair: &[&str]| {
        without_markup(pair[0]) + &pair.get(1).map_or_else(String::new, |code| format!("`{code}`"))
    };
    parts.chunks(2).map(pair).collect()
}

fn without_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub and GitLab link mentions and issue numbers even after a backslash, so a word joiner breaks them.
            '@' | '#' => escaped.extend([c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            ':' if text[at..].starts_with("://") || text[at..].starts_with("::") => escaped.push_str("\\:"),
            '.' if text[..at].ends_with("www") => escaped.push_str("\\."),
            c => escaped.push(c),
        }
    }
    escaped
}

/// At most `limit` characters, of which the last is `…` if any were cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(at, _)| at).skip(limit.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(last), Some(_)) => format!("{}…", &text[..last]).into(),
        _ => text.into(),
    }
}

/// Serialised JSON, with `\u` escapes for what serialisers leave raw. The values stay the same.
pub fn json(serialised: String) -> String {
    let is_harmless = serialised.is_ascii() && !serialised.contains('\x7f') && !serialised.contains("##");
    if is_harmless {
        return serialised;
    }
    let mut escaped = String::with_capacity(serialised.len());
    for c in serialised.chars() {
        if (c >= '\x7f' && is_active(c)) || (c == '[' && opens_command(&escaped)) {
            let _ = write!(escaped, "\\u{:04x}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\x1b[2J\r\n\u{9b}\u{202e}\x7f ###[error] ##vso[task] 日本";

    #[test]
    fn plain_text_shows_what_would_act() {
        assert_eq!(plain(HOSTILE), r"a\u{1b}[2J\r\n\u{9b}\u{202e}\u{7f} ###\[error] ##vso\[task] 日本");
        assert_eq!(plain("spec.ports[0] # web"), "spec.ports[0] # web");
        assert_eq!(line_start("  ::error::x"), r"  \::error::x");
        assert_eq!(line_start("listens on ::1"), "listens on ::1");
    }

    #[test]
    fn markdown_makes_no_markup() {
        assert_eq!(markdown("<b>|[a](http://x) `*_"), r"&lt;b&gt;\|\[a\](http\://x) \`\*\_");
        assert_eq!(markdown("set_ `a_b: [c]`"), r"set\_ `a_b: [c]`");
        assert_eq!(markdown("`a|b`"), r"\`a\|b\`");
        assert_eq!(markdown("@team #1 www.x"), "@\u{2060}team #\u{2060}1 www\\.x");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("日本語", 3), "日本語");
        assert_eq!(clip("日本語で", 3), "日本…");
    }

    #[test]
    fn json_keeps_its_values() {
        let escaped = json(serde_json::to_string(&[HOSTILE]).unwrap());
        assert!(!escaped.chars().any(is_active) && !COMMAND_MARKS.iter().any(|mark| escaped.contains(mark)));
        assert_eq!(serde_json::from_str::<[String; 1]>(&escaped).unwrap(), [HOSTILE]);
    }
}
