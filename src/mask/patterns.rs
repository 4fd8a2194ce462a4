//! Finds secrets in free text by their form: in command lines, config files, connection strings and unparsed YAML.

use std::borrow::Cow;
use std::ops::Range;

use super::names::{can_be_secret, is_secret_field, is_secret_setting, may_be_secret};
use super::ranges::{Masked, replace};
use super::url::{self, UrlPaths};

/// Short flags that take a password, with the program that reads them so.
const PASSWORD_FLAGS: [(&str, &str); 8] = [
    ("-p", "mysql"),
    ("-p", "mariadb"),
    ("-p", "mongo"),
    ("-p", "sshpass"),
    ("-p", "login"),
    ("-a", "redis-cli"),
    ("-u", "curl"),
    ("--user", "curl"),
];
/// How far before such a flag its program is looked for.
const COMMAND_LENGTH: usize = 200;

/// Text from a manifest, with the secrets masked that its form gives away.
pub fn text(text: &str) -> Cow<'_, str> {
    replace(text, find(text))
}

/// The same for a line that has marks on it.
pub fn line(line: &str) -> Masked<'_> {
    Masked::new(line, find(line))
}

/// A library's or a program's error, with the credentials in its URLs and `password=` pairs masked.
pub fn error(message: &str) -> Cow<'_, str> {
    let mut found = Vec::new();
    url::find(message, UrlPaths::Shown, &mut found);
    for name in names(message).filter(|name| message[name.end..].starts_with('=')) {
        found.extend(
            is_secret_setting(&message[name.clone()]).then(|| value(message, name.end + 1, true)).flatten(),
        );
    }
    // As in "expected key=value".
    found.retain(|range| !message[range.clone()].eq_ignore_ascii_case("value"));
    replace(message, found)
}

/// In no order; they may overlap.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !text.bytes().any(|byte| matches!(byte, b':' | b'=' | b' ' | b'>' | b'\t')) && !text.starts_with("-p")
    {
        return found;
    }
    url::find(text, UrlPaths::Masked, &mut found);
    find_private_keys(text, &mut found);
    // Each secret below follows a secret's name or one of `PASSWORD_FLAGS`.
    if !may_be_secret(text) && !["-p", "-a", "-u"].iter().any(|flag| text.contains(flag)) {
        return found;
    }
    let (mut masked_until, mut last_value) = (0, None);
    for name in names(text) {
        if name.start < masked_until {
            continue;
        }
        let secret = match &text[name.clone()] {
            "name" => value_of_variable(text, &name, last_value.take()),
            "value" => {
                last_value = after_colon(text, name.end);
                None
            }
            word if word.starts_with('-') || may_be_secret(word) => value_of_setting(text, &name),
            _ => None,
        };
        masked_until = secret.as_ref().map_or(masked_until, |secret| secret.end);
        found.extend(secret);
    }
    found
}

/// Whether the argument after this one is a secret. `command` is what stands before the flag.
pub(super) fn is_secret_flag(flag: &str, command: &str) -> bool {
    flag.starts_with('-')
        && !flag.contains(['=', ' '])
        && (is_secret_setting(flag)
            || PASSWORD_FLAGS.iter().any(|(short, program)| *short == flag && command.contains(program)))
}

/// The password in `-pPASSWORD`.
pub(super) fn attached_password<'a>(argument: &'a str, command: &str) -> Option<&'a str> {
    let is_mysql = command.contains("mysql") || command.contains("mariadb");
    argument
        .strip_prefix("-p")
        .filter(|password| is_mysql && !password.starts_with(' ') && can_be_secret(password))
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_in_name(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| is_in_name(byte)).count();
        Some(start..at)
    })
}

fn skip(text: &str, at: usize, characters: &[char]) -> usize {
    text.len() - text[at..].trim_start_matches(characters).len()
}

/// Where the value starts, if the name that ends here is a key of YAML or JSON.
fn after_colon(text: &str, name_end: usize) -> Option<usize> {
    let colon = skip(text, name_end, &['"', '\'', '\\']);
    let rest = text[colon..].strip_prefix(':')?;
    (colon > name_end || rest.starts_with([' ', '\t', '"'])).then_some(colon + 1)
}

fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The secret in `NAME=value`, `name: value`, `--name value`, `<name>value</name>`, or a line `name value`.
fn value_of_setting(text: &str, name: &Range<usize>) -> Option<Range<usize>> {
    let (word, next) = (&text[name.clone()], skip(text, name.end, &[' ', '\t']));
    let command = || &text[text.floor_char_boundary(name.start.saturating_sub(COMMAND_LENGTH))..name.start];
    if word.starts_with("-p") && word.len() > 2 && attached_password(word, command()).is_some() {
        return value(text, name.start + 2, true);
    }
    if text[next..].starts_with('=') && !text[next..].starts_with("== ") {
        let is_one_word = next == name.end && !starts_line(text, name.start);
        return is_secret_setting(word).then(|| value(text, next + 1, is_one_word))?;
    }
    if let Some(start) = after_colon(text, name.end) {
        return is_secret_field(word).then(|| yaml_value(text, name.start, start))?;
    }
    if text[..name.start].ends_with('<') && text[name.end..].starts_with('>') && is_secret_field(word) {
        let content = name.end + 1..name.end + text[name.end..].find(['<', '\n'])?;
        return can_be_secret(&text[content.clone()]).then_some(content);
    }
    if word == "Bearer" && next > name.end {
        return value(text, next, true);
    }
    if word.starts_with('-') && is_secret_flag(word, command()) {
        // The arguments may be the items of a list.
        let start = skip(text, skip(text, name.end, &['"', '\'']), &[',', ' ', '\t', '\r', '\n', '\\']);
        let start = if text[start..].starts_with("- ") { start + 2 } else { start };
        let is_argument = |value: &Range<usize>| {
            !text[value.clone()].starts_with('-') && !text[value.clone()].ends_with(':')
        };
        return value(text, start, true)
            .filter(|value| start > name.end + usize::from(next == name.end) && is_argument(value));
    }
    if next > name.end && starts_line(text, name.start) && is_secret_field(word) {
        let ends_line = |value: &Range<usize>| {
            matches!(text[skip(text, value.end, &['"', '\'', ' ', '\r'])..].chars().next(), None | Some('\n'))
        };
        return value(text, next, true).filter(ends_line);
    }
    None
}

/// The `value` beside a `name: DB_PASSWORD`. `earlier` is where the value of the latest `value:` starts.
fn value_of_variable(text: &str, key: &Range<usize>, earlier: Option<usize>) -> Option<Range<usize>> {
    const BETWEEN_ENTRIES: [char; 8] = ['"', '\'', '\\', ',', ' ', '\t', '\r', '\n'];
    let start = skip(text, after_colon(text, key.end)?, &[' ', '"', '\'', '\\']);
    let end = start + text[start..].bytes().take_while(|&byte| is_in_name(byte)).count();
    if !is_secret_setting(&text[start..end]) {
        return None;
    }
    let mut next = skip(text, end, &BETWEEN_ENTRIES);
    while text[next..].starts_with('#') {
        next = skip(text, line_end(text, next), &BETWEEN_ENTRIES);
    }
    if text[next..].starts_with("value") {
        return yaml_value(text, next, after_colon(text, next + "value".len())?);
    }
    value(text, earlier?, false).filter(|value| skip(text, value.end, &BETWEEN_ENTRIES) == key.start)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// A block scalar takes the lines that are indented below its key. A map or a list is no secret as a whole.
fn yaml_value(text: &str, key: usize, start: usize) -> Option<Range<usize>> {
    let start = skip(text, start, &[' ', '\t']);
    let rest = &text[start..];
    if rest.starts_with(['{', '[', '#', '*']) && !rest.starts_with("{{") {
        return None;
    }
    let header = rest.trim_start_matches(['|', '>', '+', '-', ' ']);
    if !rest.starts_with(['|', '>']) || !header.starts_with(['\r', '\n', '#']) {
        return value(text, start, false);
    }
    let column = key - text[..key].rfind('\n').map_or(0, |end| end + 1);
    let body = (line_end(text, start) + 1).min(text.len());
    let is_inside = |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > column;
    let length: usize = text[body..].split_inclusive('\n').take_while(is_inside).map(str::len).sum();
    Some(body..body + text[body..body + length].trim_end().len())
}

/// A quoted string; else up to the next setting or the end of the line, or with `is_one_word` up to a blank.
fn value(text: &str, start: usize, is_one_word: bool) -> Option<Range<usize>> {
    let start = skip(text, start, &[' ', '\t']);
    let rest = &text[start..];
    let range = if let Some(quote) = ["\"", "'", "\\\""].into_iter().find(|quote| rest.starts_with(quote)) {
        let inside = &rest[quote.len()..];
        let is_closing = |&(at, _): &(usize, &str)| {
            !inside[..at].ends_with(['\\', '\'']) && !inside[at + 1..].starts_with('\'')
        };
        let length =
            inside.match_indices(quote).find(is_closing).map_or_else(|| line_end(inside, 0), |(at, _)| at);
        start + quote.len()..start + quote.len() + length
    } else {
        // A reference to a value may hold blanks.
        let closer = [("{{", "}}"), ("$(", ")")].into_iter().find(|(open, _)| rest.starts_with(open));
        let reference = closer
            .and_then(|(_, close)| rest[..rest.floor_char_boundary(COMMAND_LENGTH)].find(close))
            .unwrap_or(0);
        let is_end = |&(at, c): &(usize, char)| match c {
            '\r' | '\n' => true,
            ' ' | '\t' if is_one_word => at > reference,
            ' ' | ';' | '&' | ',' => at > reference && starts_setting(&rest[at + 1..]),
            _ => false,
        };
        let word = &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)];
        let bare = word.trim_end_matches([' ', '"', '\'', ',', ']', '}']);
        start..start + if can_be_secret(word.trim_end_matches([' ', '"', '\''])) { bare.len() } else { 0 }
    };
    can_be_secret(&text[range.clone()]).then_some(range)
}

/// `name=`, `name: ` or `--flag`
fn starts_setting(text: &str) -> bool {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let text = text.strip_prefix('"').unwrap_or(text);
    let length = text.bytes().take_while(|&byte| is_in_name(byte)).count();
    length > 1
        && (text.starts_with("--") || text[length..].starts_with('=') || after_colon(text, length).is_some())
}

fn find_private_keys(text: &str, found: &mut Vec<Range<usize>>) {
    const MARK: &str = "PRIVATE KEY-----";
    if !text.contains(MARK) {
        return;
    }
    let mut marks = text.match_indices(MARK).map(|(at, _)| at + MARK.len());
    while let Some(start) = marks.next() {
        found.push(start..marks.next().unwrap_or(text.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `«secret»` must become the mask, and nothing else may change.
    #[track_caller]
    fn check(mask: fn(&str) -> Cow<'_, str>, cases: &[&str]) {
        for case in cases {
            let parts: Vec<&str> = case.split(['«', '»']).collect();
            let masked: String =
                parts.iter().enumerate().map(|(at, part)| if at % 2 == 1 { "***" } else { part }).collect();
            assert_eq!(mask(&parts.concat()), masked);
        }
    }

    #[test]
    fn a_url_is_shown_up_to_its_host() {
        check(
            text,
            &[
                "value: postgres://«app:p@s/é»@db.example.com/«shop»",
                "'https://example.com/«it's»'",
                "https://«token»@git.example.com",
                "\"https://hooks.example.com/«services/T0/B0/x»\" # hook",
                "--feed=https://api.example.com:8443?«sig=x&a=b» --v=2",
                "http://a:2379,http://«u:p»@b:2379/",
                "app:«abc»@tcp(db.example.com:3306)/x",
                "postgres://$(USER):$(PASSWORD)@db:5432/$(NAME)",
                "unix:///run/containerd.sock",
                "image: example.com:5000/app:1.0@sha256:ab",
            ],
        );
    }

    #[test]
    fn a_setting_is_masked_by_its_name() {
        check(
            text,
            &[
                "Host=db;Password=«abc»;Port=1",
                "--db-password=«two words»",
                "-Dapi.token=«abc» -Dhost=db.example.com",
                "run --password «abc» --host db",
                "run --token '«a b»' x",
                "[\"--password\", \"«abc»\", \"--v\"]",
                "- --password\n- «abc»\n- --host",
                "mysql -h db -p«abc» shop",
                "redis-cli -a «abc» ping",
                "curl -H 'X: Bearer «abc»' -u «a:b» x",
                "[db]\npassword = «a b»\nhost = db",
                "requirepass «abc»\nport 6379",
                "<password>«abc»</password>",
                "{\"apiKey\":\"«a\\\"b»\",\"host\":\"db\"}",
                "{password: «abc», host: db}",
                "token: |\n«  a\n  b»\nhost: db",
                "- name: DB_PASS # c\n  value: «abc»\n- name: MODE\n  value: fast",
                "- value: fast\n- value: «abc»\n  name: DB_PASS",
                "[{\"name\":\"TOKEN\",\"value\":\"«abc»\"}]",
                "-----BEGIN PRIVATE KEY-----«\nabc\n-----END PRIVATE KEY-----»",
            ],
        );
    }

    #[test]
    fn ordinary_manifests_stay_whole() {
        check(
            text,
            &[
                "topologyKey: kubernetes.io/hostname",
                "- {key: dedicated, operator: Exists}",
                "secret: {secretName: tls}",
                "- name: TOKEN\n  valueFrom:\n    secretKeyRef: {name: db, key: password}",
                "- name: TOKEN\n  value: {{ .Values.token | quote }}",
                "automountServiceAccountToken: false",
                "mkdir -p /data && run --password-file /run/pw --password=$(cat /run/pw) -port 1",
                "token expires after an hour",
            ],
        );
    }

    #[test]
    fn an_error_keeps_its_paths_and_sentences() {
        check(
            error,
            &[
                "unsupported proxy ftp://«u:p»@proxy:21/",
                "cannot fetch 'https://example.com/a/b?«token=x&ref=v1»': password: is required",
                "https://example.com/a//b?ref=v1 and password=«abc» too",
            ],
        );
    }
}
