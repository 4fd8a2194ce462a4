//! Tells whether the config's `podDefaults` cure a rule.

use super::setup::Setup;
use crate::rule::{Example, Rule};
use crate::scan::{self, Settings};
use crate::source::files;

impl Setup {
    /// Whether the defaults take a finding away from a pod that states nothing, or from one of the rule's examples.
    ///
    /// A policy for such a rule would object to workloads for lacking what their pods are about to be given.
    pub fn pod_defaults_cure(&self, rule: &Rule) -> bool {
        let Some(defaults) = &self.gate.config.pod_defaults else { return false };
        let rules = self.gate.rules.only(|other| other.id == rule.id);
        let plain = Example { pod_spec: Some(String::new()), ..Example::default() };
        [&plain].into_iter().chain(rule.examples().iter().filter(|example| example.fires())).any(|example| {
            let input = files::read_text("example", example.to_manifest(), &self.workloads);
            let own_version = example.kube_version.as_ref().and_then(|version| version.parse().ok());
            let settings =
                Settings { kube_version: self.settings.kube_version.or(own_version), ..self.settings };
            let count =
                |defaults| scan::run_with_defaults(&rules, &input, &settings, defaults).findings.len();
            count(Some(defaults)) < count(None)
        })
    }
}
