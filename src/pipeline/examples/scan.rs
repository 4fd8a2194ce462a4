//! Scans one example with one rule.

use crate::gate::{Config, Gate, Selection};
use crate::model::{Input, RequestedApi, Version, WorkloadKinds};
use crate::pipeline::check::check;
use crate::rule::{Example, Rule, RuleSet};
use crate::scan::{Report, Settings};
use crate::source::files;

pub(super) struct ExampleScanner {
    gate: Gate,
    settings: Settings,
    requested_apis: Option<Vec<RequestedApi>>,
}

impl ExampleScanner {
    pub fn new(rule: &Rule, all: &RuleSet, example: &Example) -> Result<Self, String> {
        let version = |text: &Option<String>| text.as_deref().map(str::parse::<Version>).transpose();
        let settings = Settings {
            kube_version: version(&example.kube_version)?,
            upgrade_to: version(&example.upgrade_to)?,
            complete: example.complete,
            ..Settings::default()
        };
        let selection = Selection::of_one(&rule.id);
        let gate =
            Gate::new(Config::default(), all.clone(), &selection).map_err(|error| error.to_string())?;
        Ok(Self { gate, settings, requested_apis: example.metrics.as_deref().map(RequestedApi::all_in) })
    }

    pub fn scan(&self, manifest: String) -> (Input, Report) {
        let mut input = files::read_text("example", manifest.into_bytes(), &WorkloadKinds::default());
        input.coverage.requested_apis.clone_from(&self.requested_apis);
        let report = check(&self.gate, &input, &self.settings);
        (input, report)
    }
}
