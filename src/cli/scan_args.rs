//! The flags of `scan`, and which of them go together.

use std::path::PathBuf;

use clap::{ArgGroup, ValueEnum, ValueHint};

use super::connection::Connection;
use super::setup::{FactArgs, RuleArgs};
use crate::disk::paths;
use crate::gate::FailOn;
use crate::report::Format;
use crate::source::files;

const EXAMPLES: &str = "\
Examples:
  # Every manifest and chart below this folder
  kubectl pitfalls scan .
  # A chart with your values; a kustomization, built
  kubectl pitfalls scan charts/web --values prod.yaml
  kubectl pitfalls scan -k overlays/prod
  # What an upgrade will break in the cluster
  kubectl pitfalls scan -A --upgrade-to 1.35
  # Files, against the cluster that they will land in
  kubectl pitfalls scan k8s --live
  # Accept today's findings, then fail only on new ones
  kubectl pitfalls scan . --write-baseline known.json
  kubectl pitfalls scan . --baseline known.json --report sarif=pitfalls.sarif

Exit codes:
  0  nothing at or above --fail-on
  1  a finding at or above it
  2  a usage error, or input that should have been checked and could not be";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("baselines").args(["baseline", "write_baseline", "no_baseline"]))]
pub struct ScanArgs {
    /// Files, folders and charts, or - for stdin. With none, the cluster is scanned
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<String>,

    /// The same as a bare PATH
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Input")]
    filename: Vec<String>,
    /// Accepted as in kubectl; folders are always read whole
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
    /// Build this kustomization and scan the result
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Input")]
    kustomize: Vec<PathBuf>,
    /// Helm values for the charts named; repeatable
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    values: Vec<PathBuf>,
    /// One Helm value for the charts named; repeatable
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Input")]
    set: Vec<String>,
    /// Leave charts unrendered
    #[arg(long, conflicts_with_all = ["values", "set"], help_heading = "Input")]
    no_render: bool,
    /// Treat named files as if met in a walk, the config's `exclude` included. For hooks
    #[arg(long, help_heading = "Input")]
    discovered: bool,
    /// Take the version and related objects from the cluster, and report on the files only
    #[arg(long, help_heading = "Input")]
    pub live: bool,

    #[command(flatten)]
    pub facts: FactArgs,
    #[command(flatten)]
    pub rules: RuleArgs,

    /// The lowest severity that gives exit code 1 [default: warning]
    #[arg(long, value_name = "SEVERITY", help_heading = "Failing")]
    pub fail_on: Option<FailOn>,
    /// Skipped input, or finding no object at all, gives exit code 2
    #[arg(long, help_heading = "Failing")]
    pub strict: bool,
    /// Leave out the findings that this file knows
    #[arg(long, value_name = "FILE", help_heading = "Failing")]
    pub baseline: Option<PathBuf>,
    /// Record the findings in this file; its entries for other files and rules stay
    #[arg(long, value_name = "FILE", help_heading = "Failing")]
    pub write_baseline: Option<PathBuf>,
    /// Do not use the config's baseline
    #[arg(long, help_heading = "Failing")]
    pub no_baseline: bool,

    /// The format on stdout
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    pub output: Format,
    /// Also write that format to a file; repeatable
    #[arg(long, value_name = "FORMAT=FILE", help_heading = "Output")]
    pub report: Vec<ReportFile>,
    /// Draw every finding in full
    #[arg(long, help_heading = "Output")]
    pub all: bool,

    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Clone, Debug)]
pub struct ReportFile {
    pub format: Format,
    pub path: PathBuf,
}

impl std::str::FromStr for ReportFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(_, path)| !matches!(*path, "" | "-"));
        let (format, path) =
            parts.ok_or("expected FORMAT=FILE, as in sarif=pitfalls.sarif; for stdout use -o")?;
        let format = Format::from_str(format, false).map_err(|_| {
            let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
            let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
            format!("the formats are {}", known.join(", "))
        })?;
        Ok(Self { format, path: path.into() })
    }
}

impl ScanArgs {
    pub fn paths(&self) -> Vec<String> {
        self.paths.iter().chain(&self.filename).cloned().collect()
    }

    pub fn reads_files(&self) -> bool {
        !self.paths.is_empty() || !self.filename.is_empty() || !self.kustomize.is_empty()
    }

    pub fn file_options(&self, configured: files::Options) -> files::Options {
        files::Options {
            kustomizations: self.kustomize.clone(),
            values: self.values.clone(),
            sets: self.set.clone(),
            render: !self.no_render,
            discovered: self.discovered,
            ..configured
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let has_paths = !self.paths().is_empty();
        let needs_path = [
            ("--values", !self.values.is_empty() && !has_paths),
            ("--set", !self.set.is_empty() && !has_paths),
            ("--no-render", self.no_render && !has_paths),
            ("--discovered", self.discovered && !has_paths),
            ("--live", self.live && !self.reads_files()),
        ];
        if let Some((flag, _)) = needs_path.iter().find(|(_, lacks_one)| *lacks_one) {
            return Err(format!("{flag} needs a PATH to apply to, as in `kubectl pitfalls scan . {flag}`"));
        }
        self.check_report_files()
    }

    fn check_report_files(&self) -> Result<(), String> {
        if self.report.is_empty() {
            return Ok(());
        }
        let named = self.paths().into_iter().map(PathBuf::from);
        let others = self.values.iter().chain(&self.baseline).chain(&self.write_baseline).cloned();
        let mut taken: Vec<_> = named.chain(others).map(|path| paths::resolve(&path)).collect();
        for ReportFile { path, .. } in &self.report {
            let resolved = paths::resolve(path);
            if taken.contains(&resolved) {
                return Err(format!(
                    "--report would overwrite {}, which this scan also uses",
                    path.display()
                ));
            }
            taken.push(resolved);
        }
        Ok(())
    }
}
