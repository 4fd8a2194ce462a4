//! The format of .pitfalls.yaml. The comments here become the JSON Schema; docs/configuration.md is the guide.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::data_file::null_as_default;
use crate::model::WorkloadKind;
use crate::rule::Severity;

/// The configuration of kubectl-pitfalls. Paths are relative to its folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "a map of settings")]
#[schemars(title = ".pitfalls.yaml", !default)]
pub struct ConfigFile {
    /// The Kubernetes version that the files will run on, such as "1.33". A live scan detects its own.
    #[schemars(extend("type" = ["string", "number"]))]
    pub kube_version: Option<String>,
    /// The lowest severity that fails a scan; warning if omitted.
    pub fail_on: Option<FailOn>,
    /// Patterns of files and folders that a walk and the hooks leave out.
    #[serde(deserialize_with = "null_as_default")]
    pub exclude: Vec<String>,
    /// Skipped input that does not fail a scan: true for all, or path patterns.
    pub allow_skipped: Option<AllowSkippedSpec>,
    /// A severity, or off, for each rule id.
    #[serde(deserialize_with = "null_as_default")]
    pub rules: IndexMap<String, Level>,
    /// Levels for some paths. A later entry wins.
    #[serde(deserialize_with = "null_as_default")]
    pub overrides: Vec<Override>,
    /// Findings to silence.
    #[serde(deserialize_with = "null_as_default")]
    pub ignore: Vec<Ignore>,
    /// A file written by --write-baseline, whose findings do not fail.
    pub baseline: Option<String>,
    /// Folders with rules of your own.
    #[serde(deserialize_with = "null_as_default")]
    pub rule_dirs: Vec<String>,
    /// How to render the Helm charts that no release installs. One chart may have several entries.
    #[serde(deserialize_with = "null_as_default")]
    pub charts: Vec<Chart>,
    /// Folders with the charts that releases and dependencies name, unpacked or as .tgz.
    #[serde(deserialize_with = "null_as_default")]
    pub chart_dirs: Vec<String>,
    /// Download missing charts and remote bases.
    #[serde(deserialize_with = "null_as_default")]
    pub fetch: bool,
    /// Further kinds that hold pod specs.
    #[serde(deserialize_with = "null_as_default")]
    pub workloads: Vec<WorkloadKind>,
    /// What admission sets on every pod, as part of a pod spec. Files are judged as if their pods had it.
    #[serde(deserialize_with = "null_as_default")]
    pub pod_defaults: IndexMap<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Info,
    Never,
}

impl FailOn {
    pub fn threshold(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Never => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Off => None,
        }
    }
}

#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub enum AllowSkippedSpec {
    All(bool),
    Paths(Vec<String>),
}

/// By hand, because serde's `untagged` would lose the line of an error.
impl<'de> Deserialize<'de> for AllowSkippedSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = AllowSkippedSpec;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("true, false, or a list of path patterns")
            }

            fn visit_bool<E: de::Error>(self, all: bool) -> Result<Self::Value, E> {
                Ok(AllowSkippedSpec::All(all))
            }

            fn visit_seq<S: de::SeqAccess<'de>>(self, list: S) -> Result<Self::Value, S::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(AllowSkippedSpec::Paths)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with path and rules")]
pub struct Override {
    /// A pattern such as prod/** or {prod,staging}/**.
    #[serde(deserialize_with = "null_as_default")]
    pub path: String,
    /// A severity, or off, for each rule id.
    #[serde(deserialize_with = "null_as_default")]
    pub rules: IndexMap<String, Level>,
}

/// Silences the findings of one rule that meet all the keys given.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a map with rule and, if wanted, path, object, namespace, container and reason"
)]
pub struct Ignore {
    #[serde(deserialize_with = "null_as_default")]
    pub rule: String,
    /// A pattern such as legacy/**.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// KIND/NAME, as in StatefulSet/db or StatefulSet/db-*, or KIND alone.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// A name, or a pattern such as kube-*.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// A name or a pattern.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
    /// Why, for the next reader.
    pub reason: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with path and, if wanted, values, release and namespace")]
pub struct Chart {
    /// The folder that holds Chart.yaml.
    pub path: String,
    /// Values files; a later one wins.
    #[serde(default, deserialize_with = "null_as_default")]
    pub values: Vec<String>,
    /// The release's name; release-name if omitted.
    pub release: Option<String>,
    /// The release's namespace.
    pub namespace: Option<String>,
}

/// Tells a key with no value, which is an error, from a key that is left out, which matches everything.
fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    null_as_default(deserializer).map(Some)
}
