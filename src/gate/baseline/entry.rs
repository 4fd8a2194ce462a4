//! What a baseline holds. These types are the lines of the file.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::rule::Severity;

/// Where a finding or a gap is. No line number is part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Place {
    /// A path from the repository's root, or a stream's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
    /// The chart, kustomization or stream that the file was rendered in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub via: Option<String>,
    /// The kubeconfig context, where there is no file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub context: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub namespace: Option<String>,
    /// `Deployment/shop`
    #[serde(default, skip_serializing_if = "is_default")]
    pub object: Option<String>,
}

impl Place {
    /// The file, stream, chart or kustomization that a scan must read to get here.
    pub fn source(&self) -> Option<&str> {
        self.via.as_deref().or(self.file.as_deref())
    }
}

/// An accepted finding.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub place: Place,
    pub rule: String,
    /// With `objects_to`, only as far as the container or pod spec that the rule judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: String,
    /// None in an entry from version 1, which covers any severity and value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub severity: Option<Severity>,
    /// The field's value; of a map or list, each `path=value` in it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: BTreeSet<String>,
    /// Takes the place of `value` for a rule that declares what it objects to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objects_to: Option<BTreeSet<String>>,
    /// Version 1's digest of a list item that has no name. It is never written, as the item may hold a secret.
    #[serde(skip)]
    pub item: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub under: Conditions,
    /// The rule looks at other objects, and yet found this in a scan of the one file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alone: bool,
    /// How many equal findings it covers.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub count: u32,
}

impl Entry {
    pub fn is_from_version_1(&self) -> bool {
        self.severity.is_none()
    }
}

/// Accepted input that could not be judged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gap {
    #[serde(flatten)]
    pub place: Place,
    /// The kind of reason only: a message from Helm may quote a value.
    pub reason: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub under: Conditions,
}

/// The flags of the scan that wrote an entry, as far as they decide what is found.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Conditions {
    #[serde(skip_serializing_if = "is_default")]
    pub kube_version: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub upgrade_to: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub complete: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub no_render: bool,
    /// `-n`, for files.
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: Option<String>,
    /// The contexts of `--live`.
    #[serde(skip_serializing_if = "is_default")]
    pub live: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub set: Vec<String>,
    /// The stream's name, which tells it from a file that was deleted.
    #[serde(skip_serializing_if = "is_default")]
    pub stream: Option<String>,
}

/// All that a baseline holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Contents {
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    /// For a context that the entries name, the uid of its cluster.
    pub clusters: BTreeMap<String, String>,
}

/// Sorts the entries, and joins those that differ only in their count.
pub(super) fn join_equal(entries: &mut Vec<Entry>, join_counts: fn(u32, u32) -> u32) {
    entries.sort_unstable();
    entries.dedup_by(|later, kept| {
        let count = std::mem::replace(&mut later.count, kept.count);
        let is_equal = later == kept;
        later.count = count;
        if is_equal {
            kept.count = join_counts(kept.count, count);
        }
        is_equal
    });
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn one() -> u32 {
    1
}

fn is_one(count: &u32) -> bool {
    *count == 1
}
