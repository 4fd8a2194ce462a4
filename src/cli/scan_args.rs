//! The flags of `scan`, and which of them go together.

use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, ValueEnum, ValueHint};

use super::build_args::BuildArgs;
use super::connection::Connection;
use super::rule_args::{FactArgs, RuleArgs};
use crate::disk::WorkingFolder;
use crate::gate::FailOn;
use crate::pipeline::{BaselineChoice, ReportFile, Request};
use crate::report::Format;
use crate::rule::Severity;
use crate::source::files::{self, HelmSet};

const EXAMPLES: &str = "\
Examples:
  # All that this repository deploys
  kubectl pitfalls scan .
  # What this branch will break, delete or restart
  kubectl pitfalls scan . --since origin/main
  # A chart with your values; a kustomization, built
  kubectl pitfalls scan charts/web --values prod.yaml
  kubectl pitfalls scan -k overlays/prod
  # The whole cluster, with what an upgrade will break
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
#[command(group = ArgGroup::new("helm_values").args(["values", "set", "set_string", "set_json"]).multiple(true).conflicts_with("no_render"))]
#[command(group = ArgGroup::new("baselines").args(["baseline", "write_baseline", "no_baseline"]))]
pub struct ScanArgs {
    /// Files, folders and charts, or - for stdin. With none, the cluster is scanned
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The same as a bare PATH
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Input")]
    filename: Vec<PathBuf>,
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
    /// The same, always as a string
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Input")]
    set_string: Vec<String>,
    /// The same, as JSON
    #[arg(long, value_name = "KEY=JSON", help_heading = "Input")]
    set_json: Vec<String>,
    /// What findings, the config's paths and the baseline call stdin or a pipe
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    stdin_name: Option<PathBuf>,
    /// Treat named files as if met in a walk, the config's `exclude` included. For hooks
    #[arg(long, help_heading = "Input")]
    discovered: bool,
    /// Take the version and related objects from the cluster, and report on the files only
    #[arg(long, help_heading = "Input")]
    live: bool,
    /// Report only what has changed since HEAD branched off this Git revision, and what that will break or restart
    #[arg(long, value_name = "REV", help_heading = "Input", value_parser = NonEmptyStringValueParser::new())]
    since: Option<String>,

    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    facts: FactArgs,
    #[command(flatten)]
    rules: RuleArgs,

    /// The lowest severity that gives exit code 1 [default: warning]
    #[arg(long, value_name = "SEVERITY", help_heading = "Failing", value_parser = fail_on_parser())]
    fail_on: Option<FailOn>,
    /// Input that was skipped, or finding no object at all, does not give exit code 2
    #[arg(long, help_heading = "Failing")]
    allow_skipped: bool,
    /// All skipped input gives exit code 2, allowed or not
    #[arg(long, help_heading = "Failing")]
    strict: bool,
    /// Leave out the findings that this file knows
    #[arg(long, value_name = "FILE", help_heading = "Failing")]
    baseline: Option<PathBuf>,
    /// Record the findings in this file; its entries for other files and rules stay
    #[arg(long, value_name = "FILE", help_heading = "Failing")]
    write_baseline: Option<PathBuf>,
    /// Do not use the config's baseline
    #[arg(long, help_heading = "Failing")]
    no_baseline: bool,

    /// The format on stdout
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    pub output: Format,
    /// Also write that format to a file; repeatable
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report_file, help_heading = "Output")]
    report: Vec<ReportFile>,
    /// Draw every finding in full, and name all that was not checked
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Show no finding below this in text, short and markdown; the counts and the exit code stay
    #[arg(long, value_name = "SEVERITY", default_value = "info", help_heading = "Output")]
    #[arg(value_parser = PossibleValuesParser::new(["error", "warning", "info"]).try_map(by_name::<Severity>))]
    min_severity: Severity,

    #[command(flatten)]
    connection: Connection,
}

fn report_file(text: &str) -> Result<ReportFile, String> {
    let parts = text.split_once('=').filter(|(_, path)| !matches!(*path, "" | "-"));
    let (format, path) =
        parts.ok_or("expected FORMAT=FILE, as in sarif=pitfalls.sarif; for stdout use -o")?;
    let format = Format::from_str(format, false).map_err(|_| {
        let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
        let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
        format!("the formats are {}", known.join(", "))
    })?;
    Ok(ReportFile { format, path: path.into() })
}

fn fail_on_parser() -> impl TypedValueParser<Value = FailOn> {
    PossibleValuesParser::new(["error", "warning", "info", "never"]).try_map(by_name)
}

fn by_name<T: serde::de::DeserializeOwned>(name: String) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}

impl ScanArgs {
    pub fn request(&self, working_folder: WorkingFolder) -> Result<Request, String> {
        let files = self.files(working_folder);
        let needs_path = [
            ("--values", !files.values.is_empty()),
            (files.sets.first().map_or("", |set| set.flag), !files.sets.is_empty()),
            ("--no-render", self.build.no_render && files.is_empty()),
            ("--discovered", self.discovered),
            ("--live", self.live && files.is_empty()),
            ("--since", self.since.is_some() && files.is_empty()),
        ];
        if let Some((flag, _)) = needs_path.iter().find(|(_, is_given)| *is_given && files.paths.is_empty()) {
            return Err(format!("{flag} needs a PATH to apply to, as in `kubectl pitfalls scan . {flag}`"));
        }
        if !files.is_empty() {
            self.connection.check_for_files(self.live)?;
        }
        Ok(Request {
            cluster: (self.live || files.is_empty()).then(|| self.connection.request()),
            files,
            since: self.since.clone(),
            rules: self.rules.request(),
            settings: self.facts.settings()?,
            baseline: match (&self.baseline, &self.write_baseline) {
                (Some(path), _) => BaselineChoice::Read(path.clone()),
                (_, Some(path)) => BaselineChoice::Write(path.clone()),
                _ if self.no_baseline => BaselineChoice::None,
                _ => BaselineChoice::Configured,
            },
            fail_on: self.fail_on,
            strict: self.strict,
            allow_skipped: self.allow_skipped,
            report_files: self.report.clone(),
            unfold: self.all || !self.rules.rule.is_empty(),
            min_severity: self.min_severity,
            names_other_files: self.all,
        })
    }

    fn files(&self, working_folder: WorkingFolder) -> files::Request {
        let sets = [("--set-json", &self.set_json), ("--set", &self.set), ("--set-string", &self.set_string)];
        let sets = sets.into_iter().flat_map(|(flag, arguments)| {
            arguments.iter().map(move |argument| HelmSet { flag, argument: argument.clone() })
        });
        self.build.apply(files::Request {
            named_by_filename: self.filename.clone(),
            kustomizations: self.kustomize.clone(),
            stdin_name: self.stdin_name.clone(),
            namespace: self.connection.namespace.clone(),
            values: self.values.clone(),
            sets: sets.collect(),
            discovered: self.discovered,
            ..files::Request::new(working_folder, [&self.paths[..], &self.filename].concat())
        })
    }
}
