//! A rule that is ready to run.

use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use super::format::Example;
use super::note::Note;
use super::program::Program;
use super::severity::Severity;
use crate::data_file::{FileError, KeyPath, YamlFile};
use crate::disk::InputPath;

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    pub path: InputPath,
    /// The name of the folder that holds its file.
    pub topic: String,
    pub is_built_in: bool,
    /// Set if it is the user's and takes the place of a built-in rule with the same id: that rule's topic.
    pub(super) replaced_topic: Option<String>,
    pub program: Program,
    /// None for a built-in rule that was loaded from its embedded JSON.
    pub(super) file: Option<Arc<YamlFile>>,
    pub(super) note: LazyJson<Note>,
    pub(super) examples: LazyJson<Vec<Example>>,
}

impl Rule {
    /// The highest that the rule can give.
    pub fn severity(&self) -> Severity {
        self.program.highest_severity()
    }

    pub fn is_fixable(&self) -> bool {
        self.program.has_edit()
    }

    pub fn note(&self) -> &Note {
        self.note.get()
    }

    /// A replacement stays in the topic of the built-in rule, so that selecting that topic still runs it.
    pub fn is_in_topic(&self, topic: &str) -> bool {
        !topic.is_empty() && (self.topic == topic || self.replaced_topic.as_deref() == Some(topic))
    }

    pub fn replacement_notice(&self) -> Option<String> {
        self.replaced_topic.is_some().then(|| format!("{} replaces the built-in rule {}", self.path, self.id))
    }

    /// An error at a value of the rule's file.
    pub fn error_at(&self, path: &KeyPath, message: String) -> FileError {
        match &self.file {
            Some(file) => file.error_at_value(path, message),
            None => FileError::new(&self.path, None, message),
        }
    }

    /// For `test` and `explain`. What a scan reports must not depend on them.
    pub fn examples(&self) -> &[Example] {
        self.examples.get()
    }
}

/// A part of a rule that is parsed when it is first needed.
#[derive(Debug)]
pub(super) struct LazyJson<T> {
    json: &'static str,
    value: OnceLock<T>,
}

impl<T: DeserializeOwned + Default> LazyJson<T> {
    pub fn new(json: &'static str) -> Self {
        Self { json, value: OnceLock::new() }
    }

    pub fn parsed(value: T) -> Self {
        Self { json: "", value: value.into() }
    }

    fn get(&self) -> &T {
        // A test checks that the embedded JSON gives what the YAML does.
        self.value.get_or_init(|| serde_json::from_str(self.json).unwrap_or_default())
    }
}
