//! Kubernetes' semver functions. `major`, `minor` and the comparisons are in `units`, since other types share them.

use semver::{BuildMetadata, Version};

use super::function::{Function, global, method};
use crate::rule::cel::extension::Extension;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("isSemver", 1, |of| Ok(Value::Bool(parse(of)?.is_some()))).up_to(2),
    global("semver", 1, |of| {
        let version = parse(of)?.ok_or_else(|| of[0].type_error("a semantic version"))?;
        Ok(Value::extension(Extension::Semver(version)))
    })
    .up_to(2),
    method("patch", 0, |of| {
        let version = as_semver(&of[0]).ok_or_else(|| of[0].type_error("the result of `semver`"))?;
        Ok(Value::Int(version.patch as i64))
    }),
];

pub(super) fn as_semver<'v>(value: &'v Value<'_>) -> Option<&'v Version> {
    if let Extension::Semver(version) = value.as_extension()? { Some(version) } else { None }
}

/// The operands are the text, and whether to normalise it.
fn parse(of: &[Value<'_>]) -> EvalResult<Option<Version>> {
    let text = of[0].str()?;
    let text = if of.get(1).map_or(Ok(false), Value::bool)? { normalized(text) } else { text.to_owned() };
    Ok(Version::parse(&text).ok().map(|version| Version { build: BuildMetadata::EMPTY, ..version }))
}

/// Without a leading `v` or leading zeros, and with a 0 for a missing minor or patch number.
fn normalized(text: &str) -> String {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if rest.len() == part.len() || rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> =
        text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    parts.resize(3, "0".to_owned());
    parts.join(".")
}
