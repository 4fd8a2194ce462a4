//! The format of a rule file. The comments here become the JSON Schema; docs/writing-rules.md is the guide.

use std::hash::Hash;
use std::marker::PhantomData;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::note::Note;
use super::severity::Severity;
use crate::data_file::null_as_default;
use crate::model::change::Operation;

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
    /// For `target: change`: what the change must do to the object. The default is `[UPDATE]`.
    pub operations: Option<Vec<Operation>>,
    /// For `target: change`: rules whose finding at the same field says the same, so that one of the two is shown.
    #[serde(default, deserialize_with = "null_as_default")]
    pub supersedes: Vec<String>,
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
    /// What `preflight` lists under "Passed" if the rule has found nothing.
    pub passed: Option<Passed>,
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
    pub severity: Option<Choice<Severity>>,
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
    /// The group in which `preflight` shows the finding.
    pub preflight: Option<Choice<PreflightGroup>>,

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
    /// An object in the old and the new state, with `--since` or `--live`.
    Change,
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
    pub severity: Option<Choice<Severity>>,
    pub at: Option<OneOrMany>,
    pub objects_to: Option<String>,
    pub message: Option<String>,
    pub help: Option<String>,
    pub label: Option<String>,
    pub labels: Option<Vec<Label>>,
    pub fix: Option<Vec<Fix>>,
    pub preflight: Option<Choice<PreflightGroup>>,
}

/// How a finding bears on an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PreflightGroup {
    /// It breaks at the target version.
    Breaks,
    /// It hangs the drain of a node.
    Drain,
    /// It fails once its pod moves to a new node.
    FreshNode,
    /// It never blocks.
    Advice,
}

/// A check that `preflight` names when it has passed.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Passed {
    /// A few words, such as `feature gates`.
    pub name: String,
    /// CEL: the scan had something to judge. The default is that it saw an object of the rule's kinds.
    pub when: Option<String>,
}

/// One name, or a map from names to CEL conditions, of which the first that holds counts.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "{T}Choice")]
pub enum Choice<T> {
    Fixed(T),
    ByEvidence(IndexMap<T, String>),
}

/// What a [`Choice`] chooses among.
pub trait Named: Copy + Eq + Hash + de::DeserializeOwned {
    /// For an error message.
    const NAMES: &str;

    fn key(self) -> &'static str;
}

impl Named for Severity {
    const NAMES: &str = "error, warning, info";

    fn key(self) -> &'static str {
        self.name()
    }
}

impl Named for PreflightGroup {
    const NAMES: &str = "breaks, drain, freshNode, advice";

    fn key(self) -> &'static str {
        match self {
            Self::Breaks => "breaks",
            Self::Drain => "drain",
            Self::FreshNode => "freshNode",
            Self::Advice => "advice",
        }
    }
}

/// By hand, because serde's `untagged` would lose the line of an error.
impl<'de, T: Named> Deserialize<'de> for Choice<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Named> de::Visitor<'de> for Either<T> {
            type Value = Choice<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}, or a map from these to conditions", T::NAMES)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Choice<T>, E> {
                T::deserialize(de::value::StrDeserializer::new(name)).map(Choice::Fixed)
            }

            fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<Choice<T>, M::Error> {
                IndexMap::deserialize(de::value::MapAccessDeserializer::new(map)).map(Choice::ByEvidence)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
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
    /// For `target: change`: the state before the change.
    pub old: Option<OldState>,
    /// Lines of an API server's `/metrics`.
    pub metrics: Option<String>,
    pub kube_version: Option<String>,
    pub upgrade_to: Option<String>,
    pub complete: bool,
    /// Findings that cannot be marked on a line, as `SEVERITY: part of the message`.
    #[serde(deserialize_with = "null_as_default")]
    pub expect: Vec<String>,
    pub server: ServerVerdict,
}

/// The keys mean what they do in the example.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OldState {
    pub container: Option<String>,
    pub pod_spec: Option<String>,
    pub manifest: Option<String>,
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
