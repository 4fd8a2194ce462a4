//! Versions of Kubernetes and its components, as vendors spell them.

use std::cmp::Ordering;
use std::fmt;

/// Suffixes are ignored on purpose: semver would rank a fixed `v1.32.3-eks-1` below 1.32.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    /// None stands for the newest patch of the minor.
    pub patch: Option<u32>,
}

impl Version {
    /// Reads `1.33`, `v1.32.3-eks-4096722`, `containerd://1.7.27` and the like.
    pub fn parse(text: &str) -> Option<Self> {
        let after_scheme = text.contains(':').then(|| text.split_once("://")).flatten();
        let text = after_scheme.map_or(text, |(_, version)| version);
        let (major, rest) = leading_number(text.strip_prefix('v').unwrap_or(text))?;
        let (minor, rest) = leading_number(rest.strip_prefix('.')?)?;
        let patch = rest.strip_prefix('.').and_then(leading_number).map(|(patch, _)| patch);
        Some(Self { major, minor, patch })
    }

    /// As a lower or upper bound, `1.33` means 1.33.0.
    pub fn first_patch(self) -> Self {
        Self { patch: self.patch.or(Some(0)), ..self }
    }

    pub fn release(self) -> Self {
        Self { patch: None, ..self }
    }
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |v: &Self| (v.major, v.minor, v.patch.is_none(), v.patch);
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text)
            .filter(|version| version.major == 1)
            .ok_or_else(|| format!("`{text}` is no Kubernetes version such as 1.33 or v1.33.4"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_vendor_spellings() {
        for (text, read) in [
            ("v1.32.3-eks-4096722", Some("1.32.3")),
            ("v1.31.5-gke.1023000", Some("1.31.5")),
            ("v1.30.4+k3s1", Some("1.30.4")),
            ("v1.28.7_vmware.1", Some("1.28.7")),
            ("containerd://1.6.20~ds1", Some("1.6.20")),
            ("6.12.25-32.101.amzn2023.x86_64", Some("6.12.25")),
            ("v1.32", Some("1.32")),
            ("latest", None),
            ("${VERSION}", None),
            ("1", None),
            ("", None),
        ] {
            assert_eq!(Version::parse(text).map(|v| v.to_string()).as_deref(), read, "{text}");
        }
    }

    #[test]
    fn a_bare_minor_is_its_newest_patch() {
        let version = |text| Version::parse(text).unwrap();
        assert!(version("1.32") > version("1.32.99"));
        assert!(version("1.32") < version("1.33").first_patch());
        assert!(version("1.9") < version("1.16"));
    }
}
