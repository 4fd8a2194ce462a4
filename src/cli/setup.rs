//! What every command that runs rules starts from: the flags laid over the config.

use std::path::{Path, PathBuf};

use super::Error;
use crate::disk::paths;
use crate::gate::{Config, Gate, Selection};
use crate::model::{Input, Version, WorkloadKinds};
use crate::rule::RuleSet;
use crate::scan::{Report, Settings};
use crate::source::files;

/// Where the rules and the config come from.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct ConfigArgs {
    /// A folder with rules of your own, besides those of the config; repeatable
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    rules_dir: Vec<PathBuf>,
    /// Use this config in place of the nearest .pitfalls.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no config
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// Only these rules, even if the config has them off; repeatable or comma-separated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub rule: Vec<String>,
    /// Leave out these rules
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub skip_rule: Vec<String>,
    #[command(flatten)]
    sources: ConfigArgs,
}

/// What the user knows about the cluster and the input.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct FactArgs {
    /// The Kubernetes version, such as 1.33; a live scan detects it
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<Version>,
    /// Also find what an upgrade to this version will break
    #[arg(long, value_name = "VERSION")]
    upgrade_to: Option<Version>,
    /// The input holds everything in its namespaces, so absence is evidence
    #[arg(long, help_heading = "Input")]
    complete: bool,
}

impl FactArgs {
    pub fn settings(&self) -> Settings {
        Settings { kube_version: self.kube_version, upgrade_to: self.upgrade_to, complete: self.complete }
    }
}

impl ConfigArgs {
    pub fn load(&self) -> Result<(Config, RuleSet), Error> {
        let config = match &self.config {
            _ if self.no_config => Config::default(),
            Some(path) => Config::read(path)?,
            None => Config::discover()?,
        };
        let listed = config.rule_dirs.iter().map(|folder| paths::for_display(folder));
        let folders: Vec<_> = self.rules_dir.iter().cloned().chain(listed).collect();
        Ok((config, RuleSet::load(&folders)?))
    }
}

pub struct Setup {
    /// The config, the selected rules, and all that were loaded.
    pub gate: Gate,
    pub settings: Settings,
    pub workloads: WorkloadKinds,
    paths: Vec<String>,
}

impl Setup {
    /// `flags` win over the config. `paths` are the files and folders to read, if any.
    pub fn new(args: &RuleArgs, flags: Settings, paths: &[String]) -> Result<Self, Error> {
        if let Some(id) = args.rule.iter().find(|id| args.skip_rule.contains(id)) {
            return Err(format!("`{id}` is named by both --rule and --skip-rule").into());
        }
        let (config, rules) = args.sources.load()?;
        let settings = Settings { kube_version: flags.kube_version.or(config.kube_version), ..flags };
        let workloads = WorkloadKinds::with(config.workloads.clone());
        let selection = Selection { only: &args.rule, skipped: &args.skip_rule };
        let gate = Gate::new(config, rules, selection)?.scanning(paths.iter().map(Path::new));
        Ok(Self { gate, settings, workloads, paths: paths.to_vec() })
    }

    pub fn file_options(&self) -> files::Options {
        let Config { charts, exclude, .. } = &self.gate.config;
        files::Options {
            paths: self.paths.clone(),
            charts: charts.clone(),
            exclude: exclude.clone(),
            kube_version: self.settings.kube_version,
            workloads: self.workloads.clone(),
            ..files::Options::default()
        }
    }

    /// Runs the selected rules, then applies the config's severities and every exception.
    pub fn check(&self, input: &Input, settings: &Settings) -> Report {
        self.gate.check(input, settings)
    }
}

pub fn check_upgrade(Settings { kube_version, upgrade_to, .. }: &Settings) -> Result<(), String> {
    let Some((current, target)) = kube_version.zip(*upgrade_to) else { return Ok(()) };
    // A bare 1.33 may well be older than 1.33.2.
    let oldest = Version::first_patch(current);
    if target < oldest {
        return Err(format!("--upgrade-to {target} is below the current version, {current}"));
    }
    Ok(())
}
