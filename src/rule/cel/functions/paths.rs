//! Paths inside a container. They have `/` on every host, so `std::path` does not fit.

use super::function::{Function, global};
use crate::rule::cel::value::{EvalError, EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("cleanPath", 1, |args| Ok(Value::text(clean(known_text(&args[0])?)))).ours(),
    global("isWithin", 2, |args| Ok(Value::Bool(is_within(known_text(&args[0])?, known_text(&args[1])?))))
        .ours(),
];

fn known_text<'v>(value: &'v Value<'_>) -> EvalResult<&'v str> {
    if value.is_placeholder() { Err(EvalError::Unknown) } else { value.str() }
}

fn segments(path: &str) -> Vec<&str> {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            ".." if path.starts_with('/') => {}
            _ => segments.push(segment),
        }
    }
    segments
}

/// As Go's `path.Clean`.
fn clean(path: &str) -> String {
    match segments(path).join("/") {
        joined if path.starts_with('/') => format!("/{joined}"),
        joined if joined.is_empty() => ".".to_owned(),
        joined => joined,
    }
}

/// A relative path counts from the root, as the kubelet takes a relative `mountPath`.
fn is_within(path: &str, folder: &str) -> bool {
    segments(path).starts_with(&segments(folder))
}

#[cfg(test)]
mod tests {
    use super::{clean, is_within};

    #[test]
    fn cleans_as_go_does() {
        let paths = ["/a//b/", "/a/./b/../c", "/../a", "./a", "a/../..", "", "/"];
        assert_eq!(paths.map(clean), ["/a/b", "/a/c", "/a", "a", "..", ".", "/"]);
    }

    #[test]
    fn compares_whole_segments() {
        assert!(is_within("/var/lib", "/var/lib/") && is_within("/var/lib/x", "/var") && is_within("a", "."));
        assert!(!is_within("/var/library", "/var/lib") && !is_within("/var", "/var/lib"));
    }
}
