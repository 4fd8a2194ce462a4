//! What an unquoted scalar means to kubectl, which reads YAML 1.1.

use std::borrow::Cow;

use super::Kind;

/// The kind, and the value as JSON has it.
#[inline]
pub fn resolve(text: &str) -> (Kind, Cow<'_, str>) {
    let resolved = match text.as_bytes() {
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => number(text),
        bytes if bytes.len() <= 5 => word(text).map(|(kind, value)| (kind, value.into())),
        _ => None,
    };
    resolved.unwrap_or((Kind::String, text.into()))
}

fn word(text: &str) -> Option<(Kind, &str)> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => (Kind::Null, ""),
        "true" | "false" => (Kind::Bool, text),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "True" | "TRUE" => (Kind::Bool, "true"),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "False" | "FALSE" => (Kind::Bool, "false"),
        _ => return None,
    })
}

pub(super) fn number(text: &str) -> Option<(Kind, Cow<'_, str>)> {
    let is_canonical = text == "0" || !text.starts_with('0') && text.len() < 19;
    if is_canonical && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some((Kind::Int, text.into()));
    }
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some((Kind::Float, "NaN".into())),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some((Kind::Float, "+Inf".into())),
        "-.inf" | "-.Inf" | "-.INF" => return Some((Kind::Float, "-Inf".into())),
        _ => {}
    }
    let bare = without_underscores(text);
    if let Some(value) = integer(&bare) {
        let kind = if i64::try_from(value).is_ok() { Kind::Int } else { Kind::Float };
        return Some((kind, value.to_string().into()));
    }
    let value = decimal(&bare)?;
    Some(if value.fract() == 0.0 && value.abs() < i64::MAX as f64 {
        (Kind::Int, (value as i64).to_string().into())
    } else if (1e-6..1e21).contains(&value.abs()) {
        (Kind::Float, value.to_string().into())
    } else {
        (Kind::Float, with_exponent(&format!("{value:e}"), 1).into())
    })
}

/// A boolean or number as a key. kubectl prints a decimal one with the precision of 32 bits.
pub(super) fn printed_key<'a>(text: &str, kind: Kind, value: Cow<'a, str>) -> Cow<'a, str> {
    let bare = without_underscores(text);
    let is_decimal = matches!(kind, Kind::Int | Kind::Float) && integer(&bare).is_none();
    match decimal(&bare).filter(|_| is_decimal).map(|value| value as f32) {
        Some(short) if short == 0.0 || (1e-4..1e6).contains(&short.abs()) => short.to_string().into(),
        Some(short) => with_exponent(&format!("{short:e}"), 2).into(),
        None if is_decimal => text.trim_start_matches('+').to_ascii_lowercase().into(),
        None => value,
    }
}

fn without_underscores(text: &str) -> Cow<'_, str> {
    if text.contains('_') && !text.starts_with('.') { text.replace('_', "").into() } else { text.into() }
}

/// Whatever fits 64 bits, signed or not.
fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -size } else { size }).filter(|&value| value >= i64::MIN.into())
}

fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Go writes the exponent with its sign: `1e21` becomes `1e+21`.
fn with_exponent(rust: &str, digits: usize) -> String {
    let (mantissa, exponent) = rust.split_once('e').unwrap_or((rust, "0"));
    format!("{mantissa}e{:+0width$}", exponent.parse::<i32>().unwrap_or_default(), width = digits + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_follow_yaml_1_1() {
        let cases = [
            (Kind::Bool, "y=true On=true NO=false off=false"),
            (Kind::Null, "~= NULL="),
            (Kind::Int, "010=8 0o10=8 0x1F=31 0b11=3 1_0=10 +5=5 -0=0 09=9 5.0=5 5.=5 1e1=10 -0x10=-16"),
            (Kind::Float, "1.10=1.1 .5=0.5 1234e56=1.234e+59 1e-7=1e-7 -.inf=-Inf"),
            (Kind::Float, "18446744073709551615=18446744073709551615"),
        ];
        for (kind, pairs) in cases {
            for (text, value) in pairs.split(' ').filter_map(|pair| pair.split_once('=')) {
                assert_eq!(resolve(text), (kind, value.into()), "{text}");
            }
        }
        for text in
            "yEs nO 1.2.3 12:30 2025-01-02 1,000 _1 1e 12e03456 = - + . 0x ++1 +inf -nan 0x+1".split(' ')
        {
            assert_eq!(resolve(text), (Kind::String, text.into()), "{text}");
        }
    }

    #[test]
    fn keys_are_printed_as_go_prints_them() {
        for (text, printed) in [
            ("on", "true"),
            ("0777", "511"),
            ("1.10", "1.1"),
            ("1.0", "1"),
            ("1e6", "1e+06"),
            (".INF", ".inf"),
        ] {
            let (kind, value) = resolve(text);
            assert_eq!(printed_key(text, kind, value), printed);
        }
    }
}
