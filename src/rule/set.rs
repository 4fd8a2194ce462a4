//! The rules of one run.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cel::Declarations;
use super::loaded::Rule;
use crate::data_file::nearest;

#[derive(Clone, Debug)]
pub struct RuleSet {
    /// Sorted by id.
    pub(super) rules: Vec<Arc<Rule>>,
    pub(super) built_in_terms: Arc<Declarations>,
}

impl RuleSet {
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Rule>> {
        let position = self.rules.binary_search_by(|rule| rule.id.as_str().cmp(id)).ok()?;
        Some(&self.rules[position])
    }

    pub fn only(&self, keep: impl Fn(&Rule) -> bool) -> Self {
        let rules = self.rules.iter().filter(|rule| keep(rule)).cloned().collect();
        Self { rules, built_in_terms: self.built_in_terms.clone() }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.rules.retain(|rule| keep(rule));
    }

    /// The built-in terms and tables.
    pub fn built_in_terms(&self) -> &Declarations {
        &self.built_in_terms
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
