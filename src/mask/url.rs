//! The parts of a URL that can be a credential.

use std::ops::Range;

use super::names::can_be_secret;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UrlPaths {
    /// A webhook's path is its password, and nothing in the URL says so.
    Masked,
    /// For errors, where the path tells which repository or page is meant.
    Shown,
}

/// Adds the user, the password, and what follows the host, for each URL in the text.
pub fn find(text: &str, paths: UrlPaths, found: &mut Vec<Range<usize>>) {
    let mut at = 0;
    let next_url = |from: usize| {
        let mut colons = memchr::memchr_iter(b':', &text.as_bytes()[from..]).map(|offset| from + offset);
        colons.find(|&colon| text[colon..].starts_with("://")).map(|colon| colon + 3)
    };
    while let Some(start) = next_url(at) {
        let url = &text[start..start + length(&text[start..])];
        let host = user_info_length(url).map_or(0, |length| length + 1);
        if host > 0 && url[..host - 1].split(':').any(can_be_secret) {
            found.push(start..start + host - 1);
        }
        let is_closing_quote =
            |&(at, _): &(usize, &str)| at >= host && !url[at + 1..].starts_with(char::is_alphanumeric);
        let end = url.match_indices('\'').find(is_closing_quote).map_or(url.len(), |(at, _)| at);
        let url = url[..end].trim_end_matches([',', ':']);
        let ends_visible_part =
            |c: char| matches!(c, '?' | '#' | ';') || c == '/' && paths == UrlPaths::Masked;
        // `file:///etc` and `unix:///run` have no host, and name a local file.
        if let Some(tail) = url.get(host..).and_then(|rest| rest.find(ends_visible_part)).filter(|&at| at > 0)
        {
            let tail = host + tail + 1;
            let is_git_ref = url[tail..].starts_with("ref=") && !url[tail..].contains('&');
            if can_be_secret(&url[tail..]) && !is_git_ref {
                found.push(start + tail..start + url.len());
            }
        }
        at = start + url.len();
    }
    find_without_scheme(text, found);
}

/// Up to a blank, a double quote, or the next URL of a list.
fn length(rest: &str) -> usize {
    let starts_url = |text: &str| {
        text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-=".contains(c)).starts_with("://")
    };
    let is_end = |&(at, c): &(usize, char)| {
        c.is_whitespace()
            || c == '"'
            || c == ',' && (starts_url(&rest[at + 1..]) || rest[at + 1..].starts_with('\''))
    };
    rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)
}

/// People do not escape a `/` or `@` in a password, so one may stand before the `@` that ends it.
fn user_info_length(url: &str) -> Option<usize> {
    let authority = &url[..url.find(['/', '?', '#']).unwrap_or(url.len())];
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()) || !can_be_secret(text);
    match authority.rsplit_once(':') {
        Some((_, last)) if !is_port(last) && !authority.ends_with(']') => url.rfind('@'),
        _ => authority.rfind('@'),
    }
}

/// `user:PASSWORD@host` and `user:PASSWORD@tcp(host)`, but not `image:tag@sha256:digest`.
fn find_without_scheme(text: &str, found: &mut Vec<Range<usize>>) {
    if !text.contains('@') {
        return;
    }
    let mut start = 0;
    for word in text.split_inclusive([' ', '\t', '\n', '"']) {
        if let Some((before, host)) = word.rsplit_once('@')
            && let Some((_, password)) = before.split_once(':')
            && !before.contains("://")
            && !host.starts_with("sha256:")
            && !host.starts_with("sha512:")
            && can_be_secret(password)
        {
            found.push(start + before.len() - password.len()..start + before.len());
        }
        start += word.len();
    }
}
