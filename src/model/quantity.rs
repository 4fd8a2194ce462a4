//! Kubernetes quantities, such as `100m`, `0.5` and `1Gi`.

/// In billionths, the finest unit that the API keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(i128);

impl Quantity {
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, suffix) =
            unsigned.split_at(unsigned.bytes().take_while(|b| matches!(b, b'0'..=b'9' | b'.')).count());
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.len() + fraction.len() == 0 || fraction.contains('.') {
            return None;
        }
        let (power_of_1024, exponent) = scale(suffix)?;
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole.bytes().chain(fraction.bytes());
        let digits =
            digits.fold(0i128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        let mantissa = digits.saturating_mul(1024i128.pow(power_of_1024));
        let shift = i64::from(exponent) + 9 - fraction.len() as i64;
        let factor = 10i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
        // The API rounds up what is finer than a billionth.
        let size = if shift < 0 {
            mantissa / factor + i128::from(mantissa % factor > 0)
        } else {
            mantissa.saturating_mul(factor)
        };
        Some(Self(if text.starts_with('-') { -size } else { size }))
    }

    pub fn whole(number: i64) -> Self {
        Self(i128::from(number) * 1_000_000_000)
    }

    /// Adds `other`, or with a `factor` of -1 subtracts it.
    pub fn plus(self, other: Self, factor: i128) -> Self {
        Self(self.0.saturating_add(other.0.saturating_mul(factor)))
    }

    pub fn sign(self) -> i64 {
        self.0.signum() as i64
    }

    pub fn approximate(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl std::fmt::Display for Quantity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (unit, suffix) = [(1_000_000_000, ""), (1_000_000, "m")]
            .into_iter()
            .find(|(unit, _)| self.0 % unit == 0)
            .unwrap_or((1, "n"));
        write!(f, "{}{suffix}", self.0 / unit)
    }
}

/// A suffix as a power of 1024 and a power of ten.
fn scale(suffix: &str) -> Option<(u32, i32)> {
    let rank = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
    if let Some(rank) = rank(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        Some((0, 3 * rank as i32 - 9))
    } else if let Some(rank) = rank(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        Some((rank as u32 + 1, 0))
    } else {
        Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notations_of_one_amount_are_equal() {
        for (a, b) in [
            ("1", "1000m"),
            ("0.05", "50m"),
            (".5Gi", "512Mi"),
            ("1e3", "1k"),
            ("5e-2", "50m"),
            ("0.1n", "1n"),
        ] {
            assert_eq!(Quantity::parse(a).unwrap(), Quantity::parse(b).unwrap(), "{a} = {b}");
        }
        assert!(Quantity::parse("1G") < Quantity::parse("1Gi"));
        assert!(Quantity::parse("9e999") > Quantity::parse("8Ei"));
    }

    #[test]
    fn other_text_is_no_quantity() {
        for text in ["", "1GB", "1K", "m", "1.2.3", "1 Gi", "1e", "--1"] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }
}
