//! Ranges of chart versions, as Helm and Flux read them with github.com/Masterminds/semver.

use semver::{Comparator, Op, Version, VersionReq};

/// Also `v1.2`.
pub fn version(text: &str) -> Option<Version> {
    let text = text.trim().trim_start_matches('v');
    let (numbers, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let numbers: Vec<u64> = numbers.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let number = |position: usize| numbers.get(position).copied().unwrap_or(0);
    Version::parse(&format!("{}.{}.{}{rest}", number(0), number(1), number(2)))
        .ok()
        .filter(|_| numbers.len() <= 3)
}

/// Any of the alternatives must hold, and of each, all the bounds.
#[derive(Debug)]
pub struct Range(Vec<Vec<Bound>>);

#[derive(Debug)]
struct Bound {
    comparator: Comparator,
    is_negated: bool,
}

impl Range {
    pub fn parse(text: &str) -> Option<Self> {
        text.split("||").map(bounds).collect::<Option<_>>().map(Self)
    }

    pub fn allows(&self, version: &Version) -> bool {
        let holds = |bound: &Bound| {
            // Cargo takes a prerelease only if a comparator names that very version, so one is added.
            let Version { major, minor, patch, pre, .. } = version.clone();
            let itself = Comparator { op: Op::Exact, major, minor: Some(minor), patch: Some(patch), pre };
            VersionReq { comparators: vec![bound.comparator.clone(), itself] }.matches(version)
                != bound.is_negated
        };
        self.0.iter().any(|bounds| {
            let takes_prereleases = bounds.iter().any(|bound| !bound.comparator.pre.is_empty());
            (version.pre.is_empty() || takes_prereleases) && bounds.iter().all(holds)
        })
    }

    /// Whether only one version fits.
    pub fn is_exact(&self) -> bool {
        let is_exact = |bound: &Bound| bound.comparator.op == Op::Exact && bound.comparator.patch.is_some();
        matches!(&self.0[..], [bounds] if matches!(&bounds[..], [bound] if is_exact(bound) && !bound.is_negated))
    }

    /// Some version that fits.
    pub fn example(&self) -> Option<Version> {
        let near = self.0.iter().flatten().flat_map(|Bound { comparator, .. }| {
            let (major, minor, patch) =
                (comparator.major, comparator.minor.unwrap_or(0), comparator.patch.unwrap_or(0));
            let named = Version { pre: comparator.pre.clone(), ..Version::new(major, minor, patch) };
            [
                named,
                Version::new(major, minor, patch.saturating_add(1)),
                Version::new(major.saturating_add(1), 0, 0),
            ]
        });
        near.chain([Version::new(0, 0, 0)]).find(|version| self.allows(version))
    }
}

fn bounds(text: &str) -> Option<Vec<Bound>> {
    let text = match text.split_once(" - ") {
        Some((from, to)) => format!(">={from} <={to}"),
        None => text.replace(',', " "),
    };
    let (mut bounds, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let (operator, after) = rest.split_at(rest.find(|c| !"<>=!~^".contains(c))?);
        let after = after.trim_start();
        let (named, after) = after.split_at(after.find(' ').unwrap_or(after.len()));
        rest = after.trim_start();
        let named = named.trim_start_matches('v').split('+').next()?;
        let (numbers, prerelease) = named.split_at(named.find('-').unwrap_or(named.len()));
        let numbers: Vec<&str> =
            numbers.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*")).collect();
        let own = match operator {
            _ if numbers.is_empty() => ">=",
            // A bare version is exact, unlike Cargo's.
            "" | "!=" => "=",
            "=>" => ">=",
            "=<" => "<=",
            "~>" => "~",
            other => other,
        };
        let numbers = if numbers.is_empty() { "0".to_owned() } else { numbers.join(".") };
        // `>=1.19-0` is common for kubeVersion, and Cargo wants all three numbers before a prerelease.
        let spelt =
            if prerelease.is_empty() { numbers } else { format!("{}{prerelease}", version(&numbers)?) };
        bounds.push(Bound {
            comparator: Comparator::parse(&format!("{own}{spelt}")).ok()?,
            is_negated: operator == "!=",
        });
    }
    Some(bounds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_mean_what_they_mean_to_helm() {
        for (range, fits, does_not) in [
            ("1.2.3", "v1.2.3", "1.2.4"),
            ("v1.2.3", "1.2.3+build", "1.3.0"),
            ("1.2", "1.2.9", "1.3.0"),
            ("1.x", "1.10.0", "2.0.0"),
            ("16.x.x", "16.1.0", "16.1.0-rc.1"),
            ("*", "0.0.1", "2.0.0-rc.1"),
            ("", "3.0.0", "3.0.0-rc.1"),
            ("~1.2", "1.2.7", "1.3.0"),
            ("^0.2.3", "0.2.9", "0.3.0"),
            (">=1 <2", "1.9.9", "2.0.0"),
            (">= 1.2, < 1.4", "1.3", "1.4.0"),
            ("1.2 - 1.4", "1.4.5", "1.5.0"),
            (">=1.0.0 !=1.5.0", "1.5.1", "1.5.0"),
            ("1.0.0 || >=3", "3.1.0", "2.0.0"),
            (">=1.0.0-0", "2.0.0-rc.1", "0.9.0"),
            (">=1.19-0 <1.31.0-0", "1.30.99", "1.31.99"),
        ] {
            let parsed = Range::parse(range).unwrap();
            assert!(parsed.allows(&version(fits).unwrap()), "{range} takes {fits}");
            assert!(!parsed.allows(&version(does_not).unwrap()), "{range} refuses {does_not}");
            assert!(parsed.example().is_some(), "{range}");
        }
        assert!(Range::parse("latest").is_none() && Range::parse(">=").is_none());
    }
}
