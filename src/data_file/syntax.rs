//! Names the cause of a YAML syntax error, where the parser would only say what it expected.

use super::error::FileError;
use super::file::DataFile;
use crate::document::Span;

/// `offset` is where the parser stopped, and `reason` is what it said.
pub(super) fn error(file: &DataFile, offset: usize, reason: &str) -> FileError {
    // What is never closed is noticed at the end of the file, where there is nothing to show.
    let offset = file.content().floor_char_boundary(offset.min(file.content().trim_end().len()));
    let line = file.text().line(file.text().position(offset as u32).line).unwrap_or_default();
    let (text, start) = (file.text().slice(line), line.start as usize);
    let (before, after) = text.split_at(offset.clamp(start, line.end as usize) - start);

    let indentation = &text[..text.len() - text.trim_start().len()];
    if let Some(tab) = indentation.find('\t') {
        return file
            .error_at(file.character_at(start + tab), "the line is indented with a tab, which YAML forbids")
            .with_help("indent with spaces");
    }
    // It makes a key plain text, so the parser may stop only on the next line.
    let previous = file.content()[..start].trim_end().rfind('\n').map_or(0, |end| end + 1);
    if let Some(colon) = file.content()[previous..line.end as usize].find(":\u{a0}") {
        return file
            .error_at(file.character_at(previous + colon + 1), "a no-break space follows this colon")
            .with_help("replace it with an ordinary space");
    }
    if reason.contains("escape") || reason.contains("hexadecimal") {
        let backslash = if after.starts_with('\\') { None } else { before.rfind('\\') };
        let span = file.character_at(backslash.map_or(offset, |at| start + at));
        return file
            .error_at(span, "in double quotes, `\\` starts an escape")
            .with_help("use `/` in a path, and single quotes around a regular expression");
    }
    if reason.contains("alias") || reason.contains("anchor") {
        let star = match before.ends_with('*') || !after.starts_with('*') {
            true => before.rfind('*'),
            false => Some(before.len()),
        };
        if let Some(star) = star {
            let word = text[star..].split([' ', ',', ']', '}']).next().unwrap_or_default();
            let message = "YAML reads a value that starts with `*` as an alias";
            return file
                .error_at(Span::new(start + star, start + star + word.len()), message)
                .with_help(format!("quote the pattern: '{word}'"));
        }
    }
    let error = file.error_at(file.character_at(offset), format!("this is not valid YAML: {reason}"));
    if may_need_quotes(text) {
        error.with_help(
            "quote a value that starts with `{`, `[`, `!`, `&`, `@` or a quote, or that holds `: `",
        )
    } else {
        error
    }
}

fn may_need_quotes(line: &str) -> bool {
    let entry = line.trim_start_matches([' ', '-']);
    let value = entry.split_once(": ").map_or(entry, |(_, value)| value.trim_start());
    value.starts_with(['{', '[', '!', '&', '@', '`', '\'', '"']) || value.contains(": ")
}
