//! Rule files, loaded and checked, and the CEL in them. Knows nothing of files, clusters or formats.

mod example;
pub mod file;

pub use example::Expectation;
pub use file::{Example, Note, RuleFile, ServerVerdict, Severity, Target};

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    /// The highest that the rule can give.
    pub severity: Severity,
    /// The folder that holds the file.
    pub topic: String,
    pub is_fixable: bool,
    file: RuleFile,
}

impl Rule {
    pub fn note(&self) -> &Note {
        &self.file.note
    }

    pub fn examples(&self) -> &[Example] {
        &self.file.examples
    }
}
