//! Kubernetes' URL functions.
//!
//! Kubernetes parses with Go's `net/url`, which the `url` crate does not match: that one drops default ports, folds
//! the host's case and refuses a bare path.

use std::rc::Rc;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::function::{Function, global, method};
use crate::rule::cel::extension::{Extension, UrlParts};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("isURL", 1, |of| Ok(Value::Bool(Url::parse_request(of[0].str()?).is_some()))),
    global("url", 1, url),
    method("getScheme", 0, |of| Ok(Value::text(&parts(&of[0])?.scheme))),
    method("getHost", 0, |of| Ok(Value::text(&parts(&of[0])?.host))),
    method("getHostname", 0, |of| {
        Ok(Value::text(split_port(&parts(&of[0])?.host).0.trim_matches(['[', ']'])))
    }),
    method("getPort", 0, |of| Ok(Value::text(split_port(&parts(&of[0])?.host).1))),
    method("getEscapedPath", 0, |of| Ok(Value::text(escaped_path(&parts(&of[0])?.path)))),
    method("getQuery", 0, |of| Ok(query(&parts(&of[0])?.query))),
];

fn url<'a>(of: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let text = of[0].str()?;
    let url = Url::parse_request(text).and(Url::parse(text)).ok_or_else(|| of[0].type_error("a URL"))?;
    let scheme = url.scheme.to_ascii_lowercase();
    Ok(Value::extension(Extension::Url(UrlParts {
        text: format!("{scheme}{}", &text[scheme.len()..]),
        scheme,
        host: percent_decode_str(url.host).decode_utf8_lossy().into_owned(),
        path: url.path.to_owned(),
        query: url.query.to_owned(),
    })))
}

fn parts<'v>(value: &'v Value<'_>) -> EvalResult<&'v UrlParts> {
    match value.as_extension() {
        Some(Extension::Url(parts)) => Ok(parts),
        _ => Err(value.type_error("the result of `url`")),
    }
}

/// Go keeps a path that is validly escaped, and escapes any other anew.
fn escaped_path(path: &str) -> String {
    const KEPT: &[u8] = b"-._~$&+,/:;=@";
    const ESCAPED: &AsciiSet = &{
        let (mut set, mut index) = (NON_ALPHANUMERIC.add(b' '), 0);
        while index < KEPT.len() {
            (set, index) = (set.remove(KEPT[index]), index + 1);
        }
        set
    };
    if path
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || KEPT.contains(&byte) || b"!'()*[]%".contains(&byte))
    {
        return path.to_owned();
    }
    percent_encode(&percent_decode_str(path).collect::<Vec<_>>(), ESCAPED).to_string()
}

/// Go drops a pair that has a semicolon or a bad escape.
fn query<'a>(text: &str) -> Value<'a> {
    let mut values: IndexMap<_, Vec<_>> = IndexMap::new();
    let pairs = text.split('&').filter(|pair| !pair.contains(';') && has_valid_escapes(pair));
    for (key, value) in pairs.flat_map(|pair| form_urlencoded::parse(pair.as_bytes())) {
        values.entry(key).or_default().push(Value::text(value));
    }
    Value::Map(Rc::new(
        values.into_iter().map(|(key, values)| (Value::text(key), Value::list(values))).collect(),
    ))
}

struct Url<'t> {
    scheme: &'t str,
    /// With the port.
    host: &'t str,
    path: &'t str,
    query: &'t str,
}

impl<'t> Url<'t> {
    /// As `url.ParseRequestURI`: an absolute URL or an absolute path, in which `#` has no special meaning.
    fn parse_request(text: &'t str) -> Option<Self> {
        let (scheme, rest) = split_scheme(text);
        match scheme {
            _ if text.contains(|c: char| c.is_ascii_control()) => None,
            "" if !rest.starts_with('/') && rest != "*" => None,
            _ => Self::read(scheme, rest, !scheme.is_empty()),
        }
    }

    /// As `url.Parse`, for a text that `parse_request` accepts.
    fn parse(text: &'t str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        let (scheme, rest) = split_scheme(text);
        Self::read(scheme, rest, !scheme.is_empty() || !rest.starts_with("///"))
            .filter(|_| has_valid_escapes(fragment))
    }

    fn read(scheme: &'t str, rest: &'t str, may_have_authority: bool) -> Option<Self> {
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let is_opaque = !rest.starts_with('/');
        let (authority, path) = match rest.strip_prefix("//").filter(|_| may_have_authority) {
            Some(both) => both.split_at(both.find('/').unwrap_or(both.len())),
            None => ("", if is_opaque { "" } else { rest }),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_valid = is_opaque || has_valid_escapes(rest) && is_valid_user(user) && is_valid_host(host);
        is_valid.then_some(Self { scheme, host, path, query })
    }
}

fn split_scheme(text: &str) -> (&str, &str) {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    text.split_once(':').filter(|(name, _)| is_scheme(name)).unwrap_or(("", text))
}

/// The colons of `[::1]` start no port.
fn split_port(host: &str) -> (&str, &str) {
    host.rsplit_once(':').filter(|_| !(host.starts_with('[') && host.ends_with(']'))).unwrap_or((host, ""))
}

fn has_valid_escapes(text: &str) -> bool {
    let starts_with_hex = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(starts_with_hex)
}

fn is_valid_user(user: &str) -> bool {
    user.chars().all(|c| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c))
}

fn is_valid_host(host: &str) -> bool {
    let (name, port) = split_port(host);
    let is_allowed = |c: char| !c.is_ascii() || c.is_alphanumeric() || "-._~!$&'()*+,;=:[]<>\"%".contains(c);
    // Only `%` itself and bytes outside ASCII may be escaped.
    let may_be_escaped = |rest: &str| rest.starts_with("25") || rest.starts_with(|c: char| c >= '8');
    port.bytes().all(|byte| byte.is_ascii_digit())
        && (!name.starts_with('[') || name.ends_with(']'))
        && name.chars().all(is_allowed)
        && name.split('%').skip(1).all(may_be_escaped)
}
