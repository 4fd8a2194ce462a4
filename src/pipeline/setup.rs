//! What every command that runs rules starts from: the request laid over the config.

use super::{ConfigChoice, Error, Request, RuleRequest};
use crate::disk::WorkingFolder;
use crate::gate::{Config, Gate, Selection};
use crate::model::{Version, WorkloadKinds};
use crate::rule::{RuleSet, Target};
use crate::scan::Settings;
use crate::source::files;

pub(super) fn load_config(choice: &ConfigChoice, working_folder: &WorkingFolder) -> Result<Config, Error> {
    Ok(match choice {
        ConfigChoice::Nearest => Config::discover(working_folder)?,
        ConfigChoice::File(path) => Config::read(&working_folder.input(path))?,
        ConfigChoice::None => Config::default(),
    })
}

/// The config, and every rule: the built-in ones and the user's.
pub fn load_rules(request: &RuleRequest, working_folder: &WorkingFolder) -> Result<(Config, RuleSet), Error> {
    let config = load_config(&request.config, working_folder)?;
    let named = request.folders.iter().map(|folder| working_folder.input(folder));
    let folders: Vec<_> =
        named.chain(config.rule_dirs.iter().map(|dir| working_folder.input_at(dir))).collect();
    Ok((config, RuleSet::load(&folders)?))
}

pub struct Setup {
    /// The config, the selected rules, and all that were loaded.
    pub gate: Gate,
    pub settings: Settings,
    pub workloads: WorkloadKinds,
}

impl Setup {
    pub fn new(request: &Request) -> Result<Self, Error> {
        let RuleRequest { only, skipped, .. } = &request.rules;
        let (config, rules) = load_rules(&request.rules, request.working_folder())?;
        let selection = Selection::new(only, skipped, &rules).map_err(Error::Usage)?;
        // The config's version describes the files' target; a cluster tells its own.
        let configured = config.kube_version.filter(|_| request.cluster.is_none());
        let settings =
            Settings { kube_version: request.settings.kube_version.or(configured), ..request.settings };
        check_upgrade(&settings).map_err(Error::Usage)?;
        let workloads = WorkloadKinds::with(config.workloads.clone());
        let gate = Gate::new(config, rules, &selection)?;
        if gate.rules.rules().is_empty() && !(only.is_empty() && skipped.is_empty()) {
            return Err(Error::Usage(no_rule_left(&gate, &selection)));
        }
        Ok(Self { gate: gate.scanning(request.files.folders()), settings, workloads })
    }

    /// Without the rules about changes, unless the scan compares two states.
    pub(super) fn for_scan(request: &Request) -> Result<Self, Error> {
        let mut setup = Self::new(request)?;
        let (rules, compares) =
            (&mut setup.gate.rules, request.since.is_some() || request.compares_with_cluster());
        let had_rules = !rules.rules().is_empty();
        rules.retain(|rule| compares || rule.program.target != Target::Change);
        if had_rules && rules.rules().is_empty() {
            return Err(Error::Usage(
                "these rules judge a change: give PATHs, with --since REV or --live".to_owned(),
            ));
        }
        Ok(setup)
    }

    /// How to read the request's files.
    pub(super) fn file_options<'a>(&'a self, request: &'a files::Request) -> files::Options<'a> {
        let Config { charts, chart_folders, fetch, exclude, kube_version, .. } = &self.gate.config;
        files::Options {
            request,
            namespace: request.namespace.as_deref(),
            charts,
            chart_folders,
            fetch: *fetch,
            upgrade_to: self.settings.upgrade_to,
            served_apis: &[],
            builds_all: false,
            edits: None,
            exclude: exclude.as_ref(),
            kube_version: self.settings.kube_version.or(*kube_version),
            workloads: &self.workloads,
        }
    }
}

/// A run with no rule would pass for clean.
fn no_rule_left(gate: &Gate, selection: &Selection) -> String {
    match gate.known().rules().iter().find(|rule| selection.includes(&rule.id)) {
        Some(rule) => {
            format!(
                "the config has every selected rule off; an id runs one all the same, as in `--rule {}`",
                rule.id
            )
        }
        None => "--skip-rule leaves no rule to run".to_owned(),
    }
}

pub(super) fn check_upgrade(Settings { kube_version, upgrade_to, .. }: &Settings) -> Result<(), String> {
    let Some((current, target)) = kube_version.zip(*upgrade_to) else { return Ok(()) };
    // A bare 1.33 may well be older than 1.33.2.
    if target < Version::first_patch(current) {
        return Err(format!("--upgrade-to {target} is below the current version, {current}"));
    }
    Ok(())
}
