//! The flags that the commands which run rules have in common.

use std::path::PathBuf;

use crate::disk::WorkingFolder;
use crate::model::Version;
use crate::pipeline::{self, ConfigChoice, RuleRequest};
use crate::rule::RuleSet;
use crate::scan::Settings;

// Where the rules and the config come from.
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
    /// Only these rules: ids, topics or patterns, as in dns,'probe-*'. An id runs even if the config has it off
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub rule: Vec<String>,
    /// Leave out these rules: ids, topics or patterns
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub skip_rule: Vec<String>,
    #[command(flatten)]
    sources: ConfigArgs,
}

// What the user knows about the cluster and the input.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct FactArgs {
    /// The Kubernetes version, such as 1.33; a live scan detects it
    #[arg(long, value_name = "VERSION")]
    kube_version: Vec<Version>,
    /// Also find what an upgrade to this version will break
    #[arg(long, value_name = "VERSION")]
    upgrade_to: Vec<Version>,
    /// The input holds everything in its namespaces, so absence is evidence
    #[arg(long, help_heading = "Input")]
    complete: bool,
}

impl FactArgs {
    pub fn settings(&self) -> Result<Settings, String> {
        let kube_version = only_version("--kube-version", &self.kube_version)?;
        Ok(Settings {
            kube_version,
            upgrade_to: only_version("--upgrade-to", &self.upgrade_to)?,
            complete: self.complete,
            ..Settings::default()
        })
    }
}

/// Of most flags the last wins. Here that would pass a scan that never looked at the first version.
pub fn only_version(flag: &str, given: &[Version]) -> Result<Option<Version>, String> {
    match given.iter().find(|other| **other != given[0]) {
        Some(other) => {
            Err(format!("{flag} takes one version, not {} and {other}: run once for each", given[0]))
        }
        None => Ok(given.first().copied()),
    }
}

impl ConfigArgs {
    fn request(&self) -> RuleRequest {
        let config = match &self.config {
            _ if self.no_config => ConfigChoice::None,
            Some(path) => ConfigChoice::File(path.clone()),
            None => ConfigChoice::Nearest,
        };
        RuleRequest { config, folders: self.rules_dir.clone(), ..RuleRequest::default() }
    }

    /// Every rule, selected or not.
    pub fn load(&self, working_folder: &WorkingFolder) -> Result<RuleSet, pipeline::Error> {
        Ok(pipeline::load_rules(&self.request(), working_folder)?.1)
    }
}

impl RuleArgs {
    pub fn request(&self) -> RuleRequest {
        RuleRequest { only: self.rule.clone(), skipped: self.skip_rule.clone(), ..self.sources.request() }
    }
}
