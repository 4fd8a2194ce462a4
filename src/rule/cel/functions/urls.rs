//! Kubernetes' URL functions and `isIP`.
//!
//! Kubernetes parses with Go's `net/url`, which the `url` crate does not match: that one drops default ports, folds
//! the host's case and refuses a bare path.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;

use super::function::{Function, global, method};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("isURL", 1, |of| Ok(Value::Bool(Url::parse_request(of[0].str()?).is_some()))),
    global("url", 1, url),
    method("getScheme", 0, |of| part(&of[0], "scheme")),
    method("getHost", 0, |of| part(&of[0], "host")),
    method("getHostname", 0, |of| part(&of[0], "hostname")),
    method("getPort", 0, |of| part(&of[0], "port")),
    // Policies have it from 1.31.
    global("isIP", 1, |of| Ok(Value::Bool(is_ip(of[0].str()?)))).ours(),
];

fn url<'a>(of: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let text = of[0].str()?;
    let url = Url::parse_request(text).and(Url::parse(text)).ok_or_else(|| of[0].type_error("a URL"))?;
    let host = percent_decode_str(url.host).decode_utf8_lossy();
    let (hostname, port) = split_port(&host);
    Ok(Value::record([
        ("text", of[0].plain()),
        ("scheme", Value::text(url.scheme.to_ascii_lowercase())),
        ("host", Value::text(&host)),
        ("hostname", Value::text(hostname.trim_start_matches('[').trim_end_matches(']'))),
        ("port", Value::text(port)),
    ]))
}

fn part<'a>(url: &Value<'a>, name: &str) -> EvalResult<Value<'a>> {
    url.entry(name, true)?.ok_or_else(|| url.type_error("the result of `url`"))
}

/// Kubernetes refuses an IPv4 address that is written as an IPv6 one.
fn is_ip(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok_and(|address| address == address.to_canonical())
}

struct Url<'t> {
    scheme: &'t str,
    /// With the port.
    host: &'t str,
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
        let rest = rest.split_once('?').map_or(rest, |(before, _)| before);
        let is_opaque = !rest.starts_with('/');
        let authority = rest.strip_prefix("//").filter(|_| may_have_authority).unwrap_or_default();
        let authority = authority.split_once('/').map_or(authority, |(before, _)| before);
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_valid = is_opaque || has_valid_escapes(rest) && is_valid_user(user) && is_valid_host(host);
        is_valid.then_some(Self { scheme, host })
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
