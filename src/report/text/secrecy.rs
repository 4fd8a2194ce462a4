//! Decides which source text may be drawn, so that no value of a Secret ever is.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use crate::document::{Span, Text};
use crate::mask::secret_data_in;
use crate::model::{Object, Site};

pub fn holds_secret(object: &Object) -> bool {
    object.is_secret() || secret_data_in(object.node()).next().is_some()
}

/// The part of `text` around `mark` that is sure to hold no Secret. The site's own object must hold none.
pub fn drawable(site: &Site, text: &Arc<Text>, mark: Span) -> Option<Span> {
    let own =
        site.object.as_ref().filter(|object| object.tree.text().is_some_and(|own| Arc::ptr_eq(own, text)));
    match own.map(|object| object.node().span()) {
        Some(object) if object.start <= mark.start && mark.end <= object.end => Some(object),
        _ if !names_a_secret(&text.content) => Some(Span::new(0, text.content.len())),
        // A field of a rendered object, found in its template or base.
        None if site.node.is_some() => Some(mark),
        _ => None,
    }
}

/// The word `Secret` or `SecretList`, but not `imagePullSecrets`.
fn names_a_secret(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "Secret")
        .any(|at| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
}

/// `scheme://user:PASSWORD@host`, `user:PASSWORD@tcp(host)` and `password=PASSWORD`
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r#"://[^ "'/:]*:([^ "']+)@"#,
        r#"://([^ "'/:]+)@"#,
        r#":([^ "':]+)@tcp\("#,
        r#"(?i-u:password|passwd|pwd)=([^ "'&;]+)"#,
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});

/// Rules point at connection strings, and reports end up in CI logs. Each byte becomes one `*`, so offsets hold.
pub fn without_passwords(line: &str) -> Cow<'_, str> {
    if !line.contains(['@', '=']) {
        return line.into();
    }
    PASSWORD.replace_all(line, |found: &Captures<'_>| {
        let whole = found.get_match();
        let password = found.iter().skip(1).flatten().next().unwrap_or(whole);
        let (before, after) = (&line[whole.start()..password.start()], &line[password.end()..whole.end()]);
        format!("{before}{}{after}", "*".repeat(password.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passwords_in_connection_strings_are_masked() {
        for (line, masked) in [
            ("value: postgres://app:p@s/é@db.example.com/x", "value: postgres://app:******@db.example.com/x"),
            ("value: https://token@git.example.com", "value: https://*****@git.example.com"),
            ("value: app:abc@tcp(db.example.com:3306)/x", "value: app:***@tcp(db.example.com:3306)/x"),
            ("value: Host=db;Password=abc;Port=1", "value: Host=db;Password=***;Port=1"),
            ("image: example.com:5000/app:1.0@sha256:ab", "image: example.com:5000/app:1.0@sha256:ab"),
        ] {
            assert_eq!(without_passwords(line), masked);
        }
    }
}
