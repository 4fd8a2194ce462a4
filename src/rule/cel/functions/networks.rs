//! Kubernetes' IP address and CIDR functions.

use std::net::IpAddr;

use ipnet::IpNet;

use super::function::{Function, global, method};
use crate::rule::cel::extension::Extension;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("isIP", 1, |of| Ok(Value::Bool(parse_ip(of[0].str()?).is_some()))),
    global("ip", 1, |of| Ok(Value::extension(Extension::Ip(ip(&of[0])?)))),
    global("ip.isCanonical", 1, |of| Ok(Value::Bool(ip(&of[0])?.to_string() == of[0].str()?))),
    method("family", 0, |of| Ok(Value::Int(if ip(&of[0])?.is_ipv4() { 4 } else { 6 }))),
    method("isUnspecified", 0, |of| Ok(Value::Bool(ip(&of[0])?.is_unspecified()))),
    method("isLoopback", 0, |of| Ok(Value::Bool(ip(&of[0])?.is_loopback()))),
    method("isLinkLocalUnicast", 0, |of| Ok(Value::Bool(is_link_local_unicast(ip(&of[0])?)))),
    method("isLinkLocalMulticast", 0, |of| Ok(Value::Bool(is_link_local_multicast(ip(&of[0])?)))),
    method("isGlobalUnicast", 0, |of| Ok(Value::Bool(is_global_unicast(ip(&of[0])?)))),
    global("isCIDR", 1, |of| Ok(Value::Bool(parse_cidr(of[0].str()?).is_some()))),
    global("cidr", 1, |of| Ok(Value::extension(Extension::Cidr(cidr(&of[0])?)))),
    method("containsIP", 1, |of| Ok(Value::Bool(cidr(&of[0])?.contains(&ip(&of[1])?)))),
    method("containsCIDR", 1, |of| Ok(Value::Bool(cidr(&of[0])?.contains(&cidr(&of[1])?)))),
    method("ip", 0, |of| Ok(Value::extension(Extension::Ip(cidr(&of[0])?.addr())))),
    method("masked", 0, |of| Ok(Value::extension(Extension::Cidr(cidr(&of[0])?.trunc())))),
    method("prefixLength", 0, |of| Ok(Value::Int(cidr(&of[0])?.prefix_len().into()))),
    global("strictSpellings", 1, |of| {
        Ok(Value::list(strict_spellings(of[0].str()?).into_iter().map(Value::text)))
    })
    .ours(),
];

/// What may be meant by an address or a range that only the old, lenient validation accepts. Empty for any other text.
fn strict_spellings(text: &str) -> Vec<String> {
    let (written, length) =
        text.split_once('/').map_or((text, None), |(address, length)| (address, Some(length)));
    let Some(lenient) = parse_ip_leniently(written) else { return Vec::new() };
    let (address, is_strict) = (lenient.to_canonical(), parse_ip(written).is_some());
    let Some(length) = length else { return Vec::from_iter((!is_strict).then(|| address.to_string())) };
    // The length of a mapped address counts the 96 bits before its IPv4 part.
    let bits = decimal(length).and_then(|bits| bits.checked_sub(if address == lenient { 0 } else { 96 }));
    match bits.and_then(|bits| IpNet::new(address, bits).ok()) {
        Some(range) if range != range.trunc() => {
            vec![range.trunc().to_string(), IpNet::from(address).to_string()]
        }
        Some(range) if parse_cidr(text).is_none() => vec![range.to_string()],
        _ => Vec::new(),
    }
}

/// A leading zero in an IPv4 number is dropped, as Go did before 1.17.
fn parse_ip_leniently(text: &str) -> Option<IpAddr> {
    let (start, last) = text.split_at(text.rfind(':').map_or(0, |at| at + 1));
    let numbers: Option<Vec<u8>> = last.split('.').map(decimal).collect();
    match numbers.as_deref() {
        Some(&[a, b, c, d]) => format!("{start}{a}.{b}.{c}.{d}").parse().ok(),
        _ => text.parse().ok(),
    }
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Kubernetes refuses an IPv4 address that is written as an IPv6 one.
fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| *address == address.to_canonical())
}

/// It also refuses a sign or a leading zero.
fn parse_cidr(text: &str) -> Option<IpNet> {
    let (address, written) = text.split_once('/')?;
    let length = written.parse().ok().filter(|length: &u8| length.to_string() == written)?;
    IpNet::new(parse_ip(address)?, length).ok()
}

fn ip(value: &Value<'_>) -> EvalResult<IpAddr> {
    match value.as_extension() {
        Some(Extension::Ip(address)) => Ok(*address),
        _ => value.as_str().and_then(parse_ip).ok_or_else(|| value.type_error("an IP address")),
    }
}

fn cidr(value: &Value<'_>) -> EvalResult<IpNet> {
    match value.as_extension() {
        Some(Extension::Cidr(network)) => Ok(*network),
        _ => value.as_str().and_then(parse_cidr).ok_or_else(|| value.type_error("a CIDR range")),
    }
}

fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

/// As in Go, private addresses count.
fn is_global_unicast(address: IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(address) if address.is_broadcast());
    let is_local = address.is_unspecified() || address.is_loopback() || is_link_local_unicast(address);
    !(is_broadcast || is_local || address.is_multicast())
}
