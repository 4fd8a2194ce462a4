//! The age of a timestamp, and the dates on which certificates expire.

use std::sync::LazyLock;

use base64::Engine;
use der::asn1::{AnyRef, GeneralizedTime, UtcTime};
use der::{Decode, Reader, SliceReader, Tag, Tagged};
use k8s_openapi::jiff::Timestamp;

use super::function::{Function, global};
use crate::rule::cel::value::{EvalError, EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("age", 1, age).ours().giving_optional(),
    global("certificateExpiries", 1, certificate_expiries).ours(),
];

/// Stands in for the clock: for tests, and to judge a dump as of the time when it was taken.
const NOW_VARIABLE: &str = "KUBECTL_PITFALLS_NOW";

/// Read once, so that all objects of a scan are judged at the same time. None if the variable is no timestamp.
static NOW: LazyLock<Option<Timestamp>> = LazyLock::new(|| match std::env::var(NOW_VARIABLE) {
    Ok(text) if !text.is_empty() => text.parse().ok(),
    _ => Some(Timestamp::now()),
});

fn age<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let Some(then) = args[0].as_str().and_then(|text| text.parse::<Timestamp>().ok()) else {
        return Ok(Value::Absent);
    };
    let now = NOW.ok_or_else(|| {
        EvalError::failed(format!("{NOW_VARIABLE} must be a timestamp such as 2026-01-31T12:00:00Z"))
    })?;
    Ok(Value::Duration(now.duration_since(then).as_secs_f64()))
}

/// Empty unless every certificate can be read, since one that cannot may still be valid.
fn certificate_expiries<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let encoded = args[0].str()?.replace(['\r', '\n'], "");
    let bundle = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap_or_default();
    let blocks = pem::parse_many(bundle).unwrap_or_default();
    let certificates = blocks.iter().filter(|block| block.tag() == "CERTIFICATE");
    let expiries: Option<Vec<_>> = certificates.map(|block| not_after(block.contents())).collect();
    Ok(Value::list(expiries.into_iter().flatten().map(|expiry| Value::text(expiry.to_string()))))
}

/// RFC 5280, section 4.1: the signed part holds the algorithm, the issuer and then the validity as sequences.
fn not_after(certificate: &[u8]) -> Option<Timestamp> {
    let signed = elements(AnyRef::from_der(certificate).ok()?).next()?;
    let validity = elements(signed).filter(|element| element.tag() == Tag::Sequence).nth(2)?;
    let end = elements(validity).nth(1)?;
    let since_1970 = match end.tag() {
        Tag::UtcTime => end.decode_as::<UtcTime>().ok()?.to_unix_duration(),
        _ => end.decode_as::<GeneralizedTime>().ok()?.to_unix_duration(),
    };
    Timestamp::from_second(since_1970.as_secs().try_into().ok()?).ok()
}

fn elements(sequence: AnyRef<'_>) -> impl Iterator<Item = AnyRef<'_>> {
    let mut reader = SliceReader::new(sequence.value()).ok();
    std::iter::from_fn(move || reader.as_mut()?.decode().ok())
}
