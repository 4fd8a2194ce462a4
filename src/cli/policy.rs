//! `policy`

use std::io::Write;

use indexmap::IndexMap;

use super::error::Error;
use super::output::Output;
use super::rule_args::{RuleArgs, only_version};
use crate::disk::WorkingFolder;
use crate::gate::{ANNOTATION, Level, NamePattern};
use crate::model::Version;
use crate::pipeline::{Request, Setup, Verdict};
use crate::policy::{self, Action, Exception, Name, OLDEST_SERVER};
use crate::report::plain;
use crate::rule::{Rule, Severity};
use crate::scan::Settings;
use crate::source::files;

const ONLY_INFOS: &str = "it gives no warning or error (--all or --rule takes infos too)";
const CURED: &str = "the config's podDefaults cure it, and a policy would still see workloads without them";
const INEXACT_MESSAGES: &str =
    "Exported, but a policy cannot work out all of the message, so the summary or a … stands in";
const EXCEPTIONS_BY_PATH: &str =
    "Exported without the config's ignore entries that have a path, since a cluster has no paths";

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl pitfalls policy --kube-version 1.34 | kubectl apply -f -
  kubectl pitfalls policy --action Deny --rule RULE,RULE > policies.yaml
  kubectl pitfalls policy --action Deny --rules-dir policy --only-own > policies.yaml")]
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
    /// Leave out the built-in rules
    #[arg(long)]
    only_own: bool,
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
    let rules: Vec<_> =
        setup.gate.rules.rules().iter().filter(|rule| !(args.only_own && rule.is_built_in)).collect();
    if rules.is_empty() {
        return Err(
            "--only-own leaves no rule: name your folder with --rules-dir, or under ruleDirs in the config"
                .to_owned()
                .into(),
        );
    }
    let mut export = Export::default();
    rules.iter().for_each(|rule| export.add(rule, args, &setup));
    let texts = (export.documents.iter().map(serde_yaml::to_string))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.to_string())?;
    output.print(|out| texts.iter().try_for_each(|text| write!(out, "---\n{text}")))?;
    output.print_notices(setup.gate.rules.replacement_notices());
    // With stderr gone there is nobody to tell.
    let _ = export.summarize(rules.len(), &mut output.stderr());
    Ok(Verdict::of(false, !export.is_any_exportable || !export.named_in_vain.is_empty()))
}

#[derive(Default)]
struct Export<'a> {
    documents: Vec<serde_json::Value>,
    /// Each sentence for stderr, with the rules that it is about.
    notes: IndexMap<String, Vec<&'a str>>,
    is_any_exportable: bool,
    /// The rules that `--rule` names by id, and that cannot be exported.
    named_in_vain: Vec<&'a str>,
}

impl<'a> Export<'a> {
    fn add(&mut self, rule: &'a Rule, args: &PolicyArgs, setup: &Setup) {
        let Some(min_severity) = min_severity(rule, args, setup.gate.level(&rule.id)) else {
            return self.leave_out(rule, ONLY_INFOS);
        };
        let entries = || setup.gate.config.ignore.iter().filter(|entry| entry.rule == rule.id);
        let exceptions = entries().filter(|entry| entry.pattern.is_none()).map(|entry| {
            let [name, namespace, container] =
                [&entry.name, &entry.namespace, &entry.container].map(|it| it.as_ref().map(name));
            Exception { kind: entry.kind.clone(), name, namespace, container }
        });
        let options = policy::Options {
            action: args.action,
            kube_version: setup.settings.kube_version,
            min_severity,
            excluded_namespaces: args
                .exclude_namespace
                .iter()
                .filter(|name| !name.is_empty())
                .cloned()
                .collect(),
            workloads: &setup.workloads,
            annotation: ANNOTATION,
            exceptions: exceptions.collect(),
        };
        let export = policy::export(rule, &options);
        self.is_any_exportable |= export.is_ok();
        match export {
            Ok(Some(_)) if setup.pod_defaults_cure(rule) => self.leave_out(rule, CURED),
            Ok(Some(policy)) => {
                let notes = [
                    (!policy.has_exact_messages).then(|| INEXACT_MESSAGES.to_owned()),
                    entries().any(|entry| entry.pattern.is_some()).then(|| EXCEPTIONS_BY_PATH.to_owned()),
                    (policy.needed_minor.filter(|_| options.kube_version.is_none()))
                        .map(|minor| format!("Exported, but only Kubernetes 1.{minor} or later accepts it")),
                ];
                notes.into_iter().flatten().for_each(|note| self.note(rule, note));
                self.documents.extend(policy.objects);
            }
            Ok(None) => self.leave_out(rule, "it has nothing to report at this --kube-version"),
            Err(reason) => {
                self.named_in_vain.extend(args.rules.rule.contains(&rule.id).then_some(rule.id.as_str()));
                self.leave_out(rule, &reason.to_string());
            }
        }
    }

    fn leave_out(&mut self, rule: &'a Rule, reason: &str) {
        self.note(rule, format!("Not exported, because {reason}"));
    }

    fn note(&mut self, rule: &'a Rule, sentence: String) {
        self.notes.entry(sentence).or_default().push(&rule.id);
    }

    fn summarize(&self, rules: usize, out: &mut dyn Write) -> std::io::Result<()> {
        let layout = textwrap::Options::new(110)
            .initial_indent("  ")
            .subsequent_indent("  ")
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::AsciiSpace);
        let mut notes: Vec<_> = self.notes.iter().collect();
        notes.sort_by_key(|(sentence, _)| sentence.starts_with("Exported"));
        for (sentence, ids) in notes {
            writeln!(out, "{}:\n{}", plain(sentence), textwrap::fill(&ids.join(", "), &layout))?;
        }
        let exported = self.documents.len() / 2;
        writeln!(out, "Rules exported: {exported}. Not exported: {}.", rules - exported)?;
        if !self.named_in_vain.is_empty() {
            writeln!(out, "error: --rule names what cannot be exported: {}", self.named_in_vain.join(", "))?;
        }
        Ok(())
    }
}

fn name(pattern: &NamePattern) -> Name {
    pattern.regex().map_or_else(|| Name::Exact(pattern.to_string()), |regex| Name::Regex(regex.to_owned()))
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
