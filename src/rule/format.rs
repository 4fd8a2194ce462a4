//! The format of a rule file. The comments here become the JSON Schema; docs/writing-rules.md is the guide.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::note::Note;
use super::severity::Severity;
use crate::data_file::null_as_default;

/// Names and their CEL expressions, in the order written.
pub type Bindings = IndexMap<String, String>;

/// A rule of kubectl-pitfalls.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "a rule: a map with id, summary and target"
)]
pub struct RuleFile {
    /// Lower-case words joined by dashes, naming the fault.
    pub id: String,
    /// One line for lists of rules.
    pub summary: String,
    pub target: Target,
    /// Only these kinds: `Service`, `karpenter.sh/NodePool`, `resource.k8s.io/*`.
    #[serde(default, deserialize_with = "null_as_default")]
    pub kinds: Vec<String>,
    /// Also judge patches, and pod specs that an operator completes.
    #[serde(default)]
    pub fragments: bool,
    /// CEL: where it holds, an object is kept and judged although its controller is in the input.
    pub owned: Option<String>,
    /// CEL: further kinds that a live scan must list for this rule.
    pub live_kinds: Option<String>,
    /// Versions without which the rule misses findings. A scan that lacks one calls no exception for it stale.
    #[serde(default, deserialize_with = "null_as_default")]
    pub needs: Vec<NeededVersion>,
    /// Named constants.
    #[serde(default, deserialize_with = "null_as_default")]
    pub data: IndexMap<String, serde_json::Value>,
    /// Stop at the first finding for each target.
    #[serde(default)]
    pub once: bool,
    /// Separate conditions, which take what they leave out from the rule.
    #[serde(default, deserialize_with = "null_as_default")]
    pub arms: Vec<Arm>,

    // The keys of an arm again: serde's `flatten` would lose the line of an error.
    /// Variables that run over lists, nested in the order written.
    #[serde(default, deserialize_with = "null_as_default")]
    pub each: Bindings,
    /// Named CEL expressions.
    #[serde(default, rename = "let", deserialize_with = "null_as_default")]
    pub lets: Bindings,
    /// The condition, in CEL.
    pub when: Option<String>,
    pub severity: Option<SeveritySpec>,
    /// The field to point at; of a list, the first that exists.
    pub at: Option<OneOrMany>,
    /// CEL: what the finding objects to, as a string or a list of strings. A baseline covers only these values.
    pub objects_to: Option<String>,
    /// The consequence in one sentence; `{{ expression }}` inserts a value.
    pub message: Option<String>,
    /// What to do.
    pub help: Option<String>,
    /// A few words under the field.
    pub label: Option<String>,
    /// Further places.
    pub labels: Option<Vec<Label>>,
    /// Edits, of which the first whose `when` holds is used.
    pub fix: Option<Vec<Fix>>,

    #[serde(default, deserialize_with = "null_as_default")]
    pub note: Note,
    #[serde(default, deserialize_with = "null_as_default")]
    pub examples: Vec<Example>,
}

/// What a scan must know of a rule that it may never run.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header {
    pub id: String,
    pub summary: String,
    pub target: Target,
    #[serde(default, deserialize_with = "null_as_default")]
    pub kinds: Vec<String>,
    #[serde(default)]
    pub fragments: bool,
    pub may_name_a_patch: bool,
}

impl RuleFile {
    pub(super) fn header(&self) -> Header {
        let (id, summary, kinds) = (self.id.clone(), self.summary.clone(), self.kinds.clone());
        Header { id, summary, target: self.target, kinds, fragments: self.fragments, may_name_a_patch: true }
    }
}

/// What a rule runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Cluster,
    Object,
    PodSpec,
    Container,
    /// The reader's remarks on the text.
    Source,
}

/// A version that a scan may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum NeededVersion {
    KubeVersion,
    UpgradeTo,
}

/// One condition of a rule. The keys mean what they do in the rule.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Arm {
    #[serde(default, deserialize_with = "null_as_default")]
    pub each: Bindings,
    #[serde(default, rename = "let", deserialize_with = "null_as_default")]
    pub lets: Bindings,
    pub when: Option<String>,
    pub severity: Option<SeveritySpec>,
    pub at: Option<OneOrMany>,
    pub objects_to: Option<String>,
    pub message: Option<String>,
    pub help: Option<String>,
    pub label: Option<String>,
    pub labels: Option<Vec<Label>>,
    pub fix: Option<Vec<Fix>>,
}

/// A severity, or a map from severities to CEL conditions, of which the last is `otherwise`.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub enum SeveritySpec {
    Fixed(Severity),
    ByEvidence(IndexMap<Severity, String>),
}

/// By hand, because serde's `untagged` would lose the line of an error.
impl<'de> Deserialize<'de> for SeveritySpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = SeveritySpec;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("error, warning, info, or a map from these to conditions")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<SeveritySpec, E> {
                Severity::deserialize(de::value::StrDeserializer::new(name)).map(SeveritySpec::Fixed)
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<SeveritySpec, M::Error> {
                IndexMap::deserialize(de::value::MapAccessDeserializer::new(map))
                    .map(SeveritySpec::ByEvidence)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an expression or a list of expressions")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

/// A further place that explains a finding.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub at: OneOrMany,
    pub text: String,
    pub when: Option<String>,
}

/// An edit, with exactly one action.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fix {
    pub when: Option<String>,
    /// What may change. An edit with a risk needs `--unsafe`.
    pub risk: Option<String>,
    /// Write `value` here, making missing parent maps.
    pub set: Option<String>,
    /// Replace this scalar with `value` or `text`.
    pub replace: Option<String>,
    /// Add `value` to this list, making it if it is missing.
    pub append: Option<String>,
    /// Delete this field or list item.
    pub remove: Option<String>,
    /// Put this scalar in double quotes.
    pub quote: Option<String>,
    /// Insert `text` as a line before this place.
    pub prepend: Option<String>,
    /// Make no edit, for this reason.
    pub refuse: Option<String>,
    /// A CEL expression.
    pub value: Option<String>,
    /// A template, written into the file as it is.
    pub text: Option<String>,
}

/// Input that `test` scans with this rule alone. `# <- SEVERITY: text` marks each line that must be reported.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Example {
    pub name: Option<String>,
    /// Fields of a container, as YAML text.
    pub container: Option<String>,
    /// Fields of a pod spec, as YAML text.
    pub pod_spec: Option<String>,
    /// Whole objects, as YAML or JSON text.
    pub manifest: Option<String>,
    /// Many similar objects.
    pub repeat: Option<Repeat>,
    pub kube_version: Option<String>,
    pub upgrade_to: Option<String>,
    pub complete: bool,
    /// Findings that cannot be marked on a line, as `SEVERITY: part of the message`.
    #[serde(deserialize_with = "null_as_default")]
    pub expect: Vec<String>,
    pub server: ServerVerdict,
}

/// A manifest that is repeated `count` times, with `{n}` replaced by 1, 2 and so on.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    pub count: u16,
    pub manifest: String,
}

/// What an API server does with an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ServerVerdict {
    #[default]
    Accepts,
    Rejects,
    /// It cannot be applied: a patch, a stored object.
    Skip,
}
