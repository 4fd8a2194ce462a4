//! A program's error, as it may be shown.

use crate::mask;

const LONGEST: usize = 600;

/// The error on one line and with no secret, without the warnings before it and the advice on `--debug` after it.
/// `mask_more` sees the whole line, before it is cut.
pub fn error_message(stderr: &str, mask_more: impl FnOnce(String) -> String) -> String {
    let stderr = mask::program_error(stderr);
    let error = stderr.lines().position(|line| line.starts_with("Error: ") || line.starts_with("error: "));
    let lines = stderr.lines().skip(error.unwrap_or(0)).filter(|line| !line.starts_with("Use --debug"));
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).skip(usize::from(error.is_some())).collect();
    let mut message = mask_more(words.join(" "));
    message.truncate(message.floor_char_boundary(LONGEST));
    message
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_message_is_the_error_alone() {
        let stderr =
            "WARNING: old\nError: no value\n  for x\n\nUse --debug flag to render out invalid YAML\n";
        assert_eq!(super::error_message(stderr, |message| message), "no value for x");
    }
}
