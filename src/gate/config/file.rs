//! The format of .pitfalls.yaml. The comments here become the JSON Schema; docs/configuration.md is the guide.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::word::Word;
use crate::model::WorkloadKind;
use crate::rule::Severity;

/// The configuration of kubectl-pitfalls. Paths are relative to its folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "a map of settings")]
#[schemars(title = ".pitfalls.yaml", !default)]
pub struct ConfigFile {
    /// The Kubernetes version that the files will run on, such as "1.33". A live scan detects its own.
    #[schemars(extend("type" = ["string", "number"]))]
    pub kube_version: Option<Word>,
    /// The lowest severity that fails a scan; warning if omitted.
    pub fail_on: Option<FailOn>,
    /// Patterns of files and folders that a walk and the hooks leave out.
    pub exclude: Vec<Word>,
    /// A severity, or off, for each rule id.
    pub rules: IndexMap<Word, Level>,
    /// Levels for some paths. A later entry wins.
    pub overrides: Vec<Override>,
    /// Findings to silence.
    pub ignore: Vec<Ignore>,
    /// A file written by --write-baseline, whose findings do not fail.
    pub baseline: Option<Word>,
    /// Folders with rules of your own.
    pub rule_dirs: Vec<Word>,
    /// Values to render Helm charts with.
    pub charts: Vec<Chart>,
    /// Further kinds that hold pod specs.
    pub workloads: Vec<WorkloadKind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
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

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with path and rules")]
pub struct Override {
    /// A pattern such as prod/** or {prod,staging}/**.
    pub path: Word,
    /// A severity, or off, for each rule id.
    pub rules: IndexMap<Word, Level>,
}

/// Silences the findings of one rule that meet all the keys given.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a map with rule and, if wanted, path, object, container and reason"
)]
pub struct Ignore {
    pub rule: Word,
    /// A pattern such as legacy/**.
    pub path: Option<Word>,
    /// KIND/NAME, as in StatefulSet/db, or KIND alone.
    pub object: Option<Word>,
    pub namespace: Option<String>,
    pub container: Option<String>,
    /// Why, for the next reader.
    pub reason: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with path and values")]
pub struct Chart {
    /// The folder that holds Chart.yaml.
    pub path: Word,
    /// Values files; a later one wins.
    #[serde(default)]
    pub values: Vec<Word>,
}
