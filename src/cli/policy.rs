//! `policy`

use std::io::Write;

use super::error::Error;
use super::output::Output;
use super::rule_args::{RuleArgs, only_version};
use crate::disk::WorkingFolder;
use crate::gate::{ANNOTATION, Level};
use crate::model::Version;
use crate::pipeline::{Request, Setup, Verdict};
use crate::policy::{self, Action, OLDEST_SERVER};
use crate::report::plain;
use crate::rule::{Rule, Severity};
use crate::scan::Settings;
use crate::source::files;

const ONLY_INFOS: &str = "it gives no warning or error (--all or --rule takes infos too)";
const CURED: &str = "the config's podDefaults cure it, and a policy would still see workloads without them";

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl pitfalls policy --kube-version 1.34 | kubectl apply -f -
  kubectl pitfalls policy --action Deny --rule RULE,RULE > policies.yaml")]
pub struct PolicyArgs {
    /// What the server does with an object that has a pitfall
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    action: Action,
    /// The cluster's version, such as 1.34
    #[arg(long, value_name = "VERSION")]
    kube_version: Vec<Version>,
    /// Also report findings that are only info, as --rule does
    #[arg(long)]
    all: bool,
    /// Namespaces to leave out; an empty value for none
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = "kube-system")]
    exclude_namespace: Vec<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

pub fn run(args: &PolicyArgs, working_folder: WorkingFolder, output: Output) -> Result<Verdict, Error> {
    let setup = Setup::new(&Request {
        rules: args.rules.request(),
        settings: Settings {
            kube_version: only_version("--kube-version", &args.kube_version)?,
            ..Settings::default()
        },
        ..Request::new(files::Request::new(working_folder, Vec::new()))
    })?;
    if let Some(version) = setup.settings.kube_version.filter(|version| version.release() < OLDEST_SERVER) {
        return Err(
            format!("admission policies need Kubernetes {OLDEST_SERVER} or later, not {version}").into()
        );
    }
    let (mut documents, mut left_out) = (Vec::new(), indexmap::IndexMap::<String, Vec<&str>>::new());
    let mut is_any_exportable = false;
    for rule in setup.gate.rules.rules() {
        let Some(min_severity) = min_severity(rule, args, setup.gate.level(&rule.id)) else {
            left_out.entry(ONLY_INFOS.to_owned()).or_default().push(&rule.id);
            continue;
        };
        let excluded_namespaces =
            args.exclude_namespace.iter().filter(|name| !name.is_empty()).cloned().collect();
        let options = policy::Options {
            action: args.action,
            kube_version: setup.settings.kube_version,
            min_severity,
            excluded_namespaces,
            annotation: ANNOTATION,
        };
        let export = policy::export(rule, &options);
        is_any_exportable |= export.is_ok();
        match export {
            Ok(Some(_)) if setup.pod_defaults_cure(rule) => {
                left_out.entry(CURED.to_owned()).or_default().push(&rule.id);
            }
            Ok(Some(objects)) => documents.extend(objects),
            Ok(None) => left_out
                .entry("it has nothing to report at this --kube-version".to_owned())
                .or_default()
                .push(&rule.id),
            Err(reason) => left_out.entry(reason.to_string()).or_default().push(&rule.id),
        }
    }
    let texts = documents
        .iter()
        .map(serde_yaml::to_string)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.to_string())?;
    output.print(|out| texts.iter().try_for_each(|text| write!(out, "---\n{text}")))?;
    output.print_notices(setup.gate.rules.replacement_notices());
    // With stderr gone there is nobody to tell.
    let _ = summarize(documents.len() / 2, &left_out, &mut output.stderr());
    Ok(Verdict::of(false, !is_any_exportable))
}

/// The lowest severity that the rule's policy reports; none if it gets no policy. Where the config sets a rule's
/// severity, all its findings have that one, so all or none count.
fn min_severity(rule: &Rule, args: &PolicyArgs, level: Option<Level>) -> Option<Severity> {
    let wanted = if args.all || !args.rules.rule.is_empty() { Severity::Info } else { Severity::Warning };
    match level {
        Some(level) => level.severity().filter(|severity| *severity >= wanted).map(|_| Severity::Info),
        None => (rule.severity() >= wanted).then_some(wanted),
    }
}

fn summarize(
    exported: usize,
    left_out: &indexmap::IndexMap<String, Vec<&str>>,
    out: &mut dyn Write,
) -> std::io::Result<()> {
    for (reason, ids) in left_out {
        let layout = textwrap::Options::new(110)
            .initial_indent("  ")
            .subsequent_indent("  ")
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let layout = layout.word_separator(textwrap::WordSeparator::AsciiSpace);
        writeln!(
            out,
            "Not exported, because {}:\n{}",
            plain(reason),
            textwrap::fill(&ids.join(", "), layout)
        )?;
    }
    writeln!(
        out,
        "Rules exported: {exported}. Not exported: {}.",
        left_out.values().map(Vec::len).sum::<usize>()
    )
}
