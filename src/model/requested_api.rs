//! The deprecated APIs that an API server has seen requests for, from its `/metrics`.

use std::collections::BTreeSet;

use super::Version;

const METRIC: &str = "apiserver_requested_deprecated_apis{";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestedApi {
    pub api_version: String,
    pub resource: String,
    /// The release that removes it.
    pub removed: String,
}

impl RequestedApi {
    /// Those whose removal is planned, each once, whichever subresources were asked for.
    pub fn all_in(metrics: &str) -> Vec<Self> {
        let read = |line: &str| {
            let (labels, _) = line.strip_prefix(METRIC)?.split_once('}')?;
            // These labels hold names of the API, and so no comma or quote.
            let label = |name: &str| {
                let mut pairs = labels.split(',').filter_map(|pair| pair.split_once('='));
                pairs.find(|(key, _)| *key == name).map(|(_, value)| value.trim_matches('"'))
            };
            let api_version = format!("{}/{}", label("group").unwrap_or_default(), label("version")?);
            Some(Self {
                api_version: api_version.trim_start_matches('/').to_owned(),
                resource: label("resource")?.to_owned(),
                removed: Version::parse(label("removed_release")?)?.to_string(),
            })
        };
        Vec::from_iter(BTreeSet::from_iter(metrics.lines().filter_map(read)))
    }
}
