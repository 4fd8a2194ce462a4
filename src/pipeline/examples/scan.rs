//! Scans one example with one rule.

use crate::gate::{Config, Gate, Selection};
use crate::model::change::{Changes, Snapshot};
use crate::model::{Input, RequestedApi, Version, WorkloadKinds};
use crate::pipeline::check::{check, check_changes};
use crate::rule::{Example, Rule, RuleSet, Target};
use crate::scan::{Report, Settings};
use crate::source::files;

pub(super) struct ExampleScanner {
    gate: Gate,
    settings: Settings,
    /// For a rule about changes.
    old_manifest: Option<String>,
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
        let is_change = rule.program.target == Target::Change;
        if example.old.is_some() && !is_change {
            return Err("`old` needs `target: change`".to_owned());
        }
        Ok(Self {
            gate,
            settings,
            old_manifest: is_change.then(|| example.old_manifest()),
            requested_apis: example.metrics.as_deref().map(RequestedApi::all_in),
        })
    }

    pub fn scan(&self, manifest: String) -> (Input, Report) {
        let read = |text: String| files::read_text("example", text, &WorkloadKinds::default());
        // The old state's lines are numbered on from the new one's, as in `Example::marked_text`.
        let old = self.old_manifest.as_ref().map(|old| read("\n".repeat(manifest.lines().count()) + old));
        let mut input = read(manifest);
        input.coverage.requested_apis.clone_from(&self.requested_apis);
        let mut report = check(&self.gate, &input, &self.settings);
        if let Some(old) = old {
            let [before, after] = [&old, &input].map(|state| Snapshot::new(state, Vec::new()));
            check_changes(
                &self.gate,
                &input,
                &Changes::between(before, after, &|_| true),
                &self.settings,
                &mut report,
            );
            report.problems.extend(old.problems);
        }
        (input, report)
    }
}
