//! The rules of one run.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cel::{Definition, Library};
use super::loaded::Rule;
use crate::data_file::nearest;

#[derive(Clone, Debug)]
pub struct RuleSet {
    /// Sorted by id.
    pub(super) rules: Vec<Arc<Rule>>,
    pub(super) library: Arc<Library>,
    /// The built-in term that says up to which Kubernetes release the rules' data is exact.
    pub horizon: Option<Arc<Definition>>,
}

impl RuleSet {
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Rule>> {
        let position = self.rules.binary_search_by(|rule| rule.id.as_str().cmp(id)).ok()?;
        Some(&self.rules[position])
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.rules.retain(|rule| keep(rule));
    }

    /// The terms and tables that a user's rule can call.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// One sentence for each built-in rule that a rule of the user's replaces.
    pub fn replacement_notices(&self) -> impl Iterator<Item = String> {
        self.rules.iter().filter_map(|rule| rule.replacement_notice())
    }

    /// The ids, and then the topics.
    pub fn ids_and_topics(&self) -> impl Iterator<Item = &str> {
        let topics: BTreeSet<&str> = self.rules.iter().map(|rule| rule.topic.as_str()).collect();
        self.rules.iter().map(|rule| rule.id.as_str()).chain(topics.into_iter().filter(|it| !it.is_empty()))
    }

    /// The id that a mistyped one most likely means.
    pub fn nearest_id(&self, id: &str) -> Option<&str> {
        nearest(&id.to_lowercase(), self.rules.iter().map(|rule| rule.id.as_str()))
    }
}
