//! The rules of one run.

use std::sync::Arc;

use super::cel::{Definition, Library};
use super::loaded::Rule;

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
        let replacing = self.rules.iter().filter(|rule| rule.replaces_built_in);
        replacing.map(|rule| format!("{} replaces the built-in rule {}", rule.path, rule.id))
    }
}
