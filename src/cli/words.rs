//! The command line before clap parses it.

use std::ffi::OsString;

use clap::{Arg, Command};

/// kubectl takes its flags on either side of a command, so `-n shop scan` is read as `scan -n shop`.
pub fn scan_first(mut words: Vec<OsString>, root: fn() -> Command) -> Vec<OsString> {
    let flag_at = |at: usize| words.get(at)?.to_str().filter(|word| word.starts_with('-'));
    if flag_at(1).is_none() {
        return words;
    }
    let mut root = root();
    root.build();
    let scan = root.find_subcommand("scan").unwrap_or(&root);
    let mut at = 1;
    while let Some(word) = flag_at(at) {
        at += if awaiting_value(scan, word).is_some() { 2 } else { 1 };
    }
    if words.get(at).is_some_and(|word| word == "scan" || word == "preflight") {
        words[1..=at].rotate_right(1);
    }
    words
}

/// The flag that `word` names, if its value follows. The command must be built.
pub fn awaiting_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let is_named = |arg: &&Arg| {
        arg.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long))
            || arg.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    let arg = command.get_arguments().find(is_named)?;
    (arg.get_action().takes_values() && !arg.is_require_equals_set()).then_some(arg)
}
