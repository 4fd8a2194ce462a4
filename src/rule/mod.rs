//! Rule files, loaded and checked, and the CEL in them. Knows nothing of manifests' files, clusters or formats.

pub mod cel;
mod example;
pub mod file;
pub mod program;
mod set;
mod text;

use std::sync::OnceLock;

pub use example::Expectation;
pub use file::{Example, Note, RuleFile, ServerVerdict, Severity, Target};
pub use program::Program;
use serde::Deserialize;
pub use set::RuleSet;
pub use text::LoadError;

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    /// The highest that the rule can give.
    pub severity: Severity,
    /// The file, and the folder that holds it.
    pub path: String,
    pub topic: String,
    pub is_built_in: bool,
    pub is_fixable: bool,
    pub program: Program,
    manual: OnceLock<Manual>,
    /// A built-in rule's note and examples, parsed only when asked for: they are most of its bytes.
    manual_json: &'static str,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manual {
    note: Note,
    examples: Vec<Example>,
}

impl Rule {
    pub fn note(&self) -> &Note {
        &self.manual().note
    }

    pub fn examples(&self) -> &[Example] {
        &self.manual().examples
    }

    fn manual(&self) -> &Manual {
        // A test checks that this gives what the YAML does.
        self.manual.get_or_init(|| serde_json::from_str(self.manual_json).unwrap_or_default())
    }
}

/// The known name that a mistyped one most likely means.
pub fn nearest<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let likeness = |own: &str| {
        strsim::normalized_damerau_levenshtein(name, own) + if own.contains(name) { 0.5 } else { 0.0 }
    };
    let scored = known.map(|own| (likeness(own), own)).filter(|(score, _)| *score >= 0.4);
    scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, own)| own)
}
