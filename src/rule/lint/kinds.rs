//! Kinds that no object can have.

use std::collections::BTreeSet;

use crate::data_file::{FileError, KeyPath};
use crate::model::{KindPattern, Type, group_of_kind, is_built_in_group};
use crate::rule::loaded::Rule;

/// Built in, but served by no API.
const COMPONENT_CONFIGS: [&str; 2] = ["KubeletConfiguration", "KubeProxyConfiguration"];

pub fn check(rule: &Rule, pattern: &KindPattern, path: &KeyPath) -> Option<FileError> {
    let (group, kind) = match pattern {
        KindPattern::BuiltIn(kind) => (None, kind.as_str()),
        KindPattern::Exact { group, kind } => (Some(group.as_str()), kind.as_str()),
        _ => return None,
    };
    let known: BTreeSet<&str> = Type::kinds().map(|(_, kind, _)| kind).chain(COMPONENT_CONFIGS).collect();
    let is_built_in = known.contains(kind) || group_of_kind(kind).is_some();
    let unknown = || rule.error_at(path, format!("there is no built-in kind `{pattern}`"));
    match group {
        Some("v1" | "core") if is_built_in => Some(unknown().with_help(format!("did you mean `{kind}`?"))),
        Some(group) if !is_built_in_group(group) => None,
        _ if is_built_in => None,
        _ => match misspelling_of(kind, known.into_iter()) {
            Some(nearest) => Some(unknown().with_help(format!("did you mean `{nearest}`?"))),
            // Other components have configs too, and a later release may add a kind to a group.
            None if group.is_some() || kind.ends_with("Configuration") => None,
            None => Some(
                unknown().with_help(format!("for a custom resource, write `GROUP/{kind}`")).into_warning(),
            ),
        },
    }
}

/// The known name from which this one differs only by letter case, a plural or a slip of the hand.
pub fn misspelling_of<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let name = name.to_ascii_lowercase();
    let singular = name.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let spellings = [Some(name.as_str()), name.strip_suffix("es"), singular.as_deref()];
    let distance = |candidate: &str| {
        let candidate = candidate.to_ascii_lowercase();
        spellings.iter().flatten().map(|spelling| strsim::damerau_levenshtein(spelling, &candidate)).min()
    };
    let allowed = if name.len() < 10 { 1 } else { 2 };
    let near = known.filter_map(|candidate| Some((distance(candidate)?, candidate)));
    near.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}
