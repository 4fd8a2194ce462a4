//! Scans of clusters: on their own, or as the place where manifests will be applied.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::applied::Applied;
use super::setup::check_upgrade;
use super::{ClusterRequest, Error, Setup, check, fleet};
use crate::model::{Input, Object, Problem, ProblemReason, SkipReason, Skipped, Version};
use crate::rule::RuleSet;
use crate::scan::{self, ClusterSummary, Report, Settings};
use crate::source::cluster::{Cluster, IsWanted, Kubeconfig, ReadRequest, Retention, Scope};

const FILES_HINT: &str = "To check manifests instead, name them: kubectl pitfalls scan .";

/// With `files`, only their objects are reported on.
pub(super) fn scan(request: &ClusterRequest, setup: &Setup, files: Option<&Input>) -> Result<Report, Error> {
    let may_have_meant_files = files.is_none() && !request.is_fleet();
    let hint = if may_have_meant_files { format!(". {FILES_HINT}") } else { String::new() };
    let (kubeconfig, contexts) =
        choose_contexts(request).map_err(|error| Error::Kubeconfig(error + &hint))?;
    let scanner = Scanner { request, setup, files, kubeconfig, hint };
    match contexts.first() {
        Some(context) if !request.is_fleet() => scanner.scan(context),
        _ => fleet::scan(&contexts, |context| scanner.scan(context)),
    }
}

/// Where objects that name no namespace would be applied.
pub(super) fn default_namespace(request: &ClusterRequest) -> Result<String, Error> {
    if let Some(namespace) = &request.namespace {
        return Ok(namespace.clone());
    }
    let (kubeconfig, contexts) = choose_contexts(request).map_err(Error::Kubeconfig)?;
    let namespaces: Result<BTreeSet<_>, _> = contexts.iter().map(|name| kubeconfig.namespace(name)).collect();
    match Vec::from_iter(namespaces.map_err(Error::Kubeconfig)?).as_slice() {
        [only] => Ok(only.clone()),
        several => Err(Error::Usage(format!(
            "the contexts have different namespaces ({}); choose one with -n",
            several.join(", ")
        ))),
    }
}

fn choose_contexts(request: &ClusterRequest) -> Result<(Kubeconfig, Vec<String>), String> {
    let kubeconfig = Kubeconfig::load(request.kubeconfig.as_deref(), request.overrides.clone())?;
    let mut contexts = if request.all_contexts { kubeconfig.contexts() } else { request.contexts.clone() };
    contexts.retain(|context| !context.is_empty());
    if contexts.is_empty() {
        contexts.push(kubeconfig.current_context()?);
    }
    // A misspelt name is better refused before anything is scanned.
    contexts.iter().try_for_each(|context| kubeconfig.namespace(context).map(drop))?;
    Ok((kubeconfig, IndexSet::<_>::from_iter(contexts).into_iter().collect()))
}

struct Scanner<'a> {
    request: &'a ClusterRequest,
    setup: &'a Setup,
    files: Option<&'a Input>,
    kubeconfig: Kubeconfig,
    /// Follows the message about a cluster that cannot be reached.
    hint: String,
}

impl Scanner<'_> {
    fn scan(&self, context: &str) -> Result<Report, Error> {
        let Self { request, setup, files, .. } = self;
        let namespace = match &request.namespace {
            _ if request.all_namespaces => None,
            Some(namespace) => Some(namespace.clone()),
            None => Some(self.kubeconfig.namespace(context).map_err(Error::Kubeconfig)?),
        };
        let applied = files.map(Applied::new);
        let scope = match &applied {
            Some(applied) => applied.scope(namespace.as_deref()),
            None => Scope {
                namespaces: namespace.clone().map(|namespace| [namespace].into()),
                reported: Some(request.selector.clone().unwrap_or_default()),
            },
        };

        let target = self.kubeconfig.target(context);
        let cluster = target.and_then(|target| Cluster::connect(target, request.request_timeout));
        let version = cluster.as_ref().ok().and_then(|cluster| cluster.version);
        let (settings, version_problem) = self.settings_for(version)?;
        let read = match &cluster {
            Ok(cluster) => self.read(cluster, context, &settings, &scope, applied.as_ref()),
            Err(error) => Err(error.clone() + &self.hint),
        };
        let read = read.map_err(|message| Problem::new(ProblemReason::Cluster, message));
        let mut report = match (&applied, read) {
            (Some(applied), read) => applied.check(read, |input| check(&setup.gate, input, &settings)),
            (None, Ok(input)) => check(&setup.gate, &input, &settings),
            (None, Err(problem)) => Report { problems: vec![problem], ..Report::default() },
        };

        report.problems.extend(version_problem);
        if let (Ok(cluster), Some(namespace), None) = (&cluster, &namespace, files) {
            self.explain_emptiness(cluster, namespace, &mut report);
        }
        let name: Arc<str> = context.into();
        report.findings.iter_mut().for_each(|finding| finding.context = Some(name.clone()));
        let namespace = scope.namespaces.map(|namespaces| Vec::from_iter(namespaces).join(", "));
        report.summary.clusters.push(ClusterSummary { context: context.to_owned(), version, namespace });
        Ok(report)
    }

    /// A version that the user gave wins over the server's. In a fleet, a cluster that is past `--upgrade-to` is
    /// scanned as it is, with a problem.
    fn settings_for(&self, detected: Option<Version>) -> Result<(Settings, Option<Problem>), Error> {
        let given = self.setup.settings;
        let settings = Settings { kube_version: given.kube_version.or(detected), complete: false, ..given };
        let Err(message) = check_upgrade(&settings) else { return Ok((settings, None)) };
        if !self.request.is_fleet() {
            return Err(Error::Usage(message));
        }
        Ok((Settings { upgrade_to: None, ..settings }, Some(Problem::new(ProblemReason::Cluster, message))))
    }

    fn read(
        &self,
        cluster: &Cluster,
        context: &str,
        settings: &Settings,
        scope: &Scope,
        applied: Option<&Applied<'_>>,
    ) -> Result<Input, String> {
        let rules = &self.setup.gate.rules;
        cluster.read(&ReadRequest {
            needs: &scan::needs(rules, settings),
            workloads: &self.setup.workloads,
            scope,
            retention: &AskRules { rules, settings },
            is_replaced: &|object| applied.is_some_and(|applied| applied.replaces(object)),
            // Drawn only now, so that it cannot cover a credential plugin's prompt.
            progress: &self.progress_bar(context),
        })
    }

    /// It clears itself when dropped.
    fn progress_bar(&self, context: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner} {prefix} [{bar:20}] {pos}/{len} {wide_msg}");
        let bar = self.request.progress.add(ProgressBar::new(1).with_finish(ProgressFinish::AndClear));
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
        bar.set_prefix(context.to_owned());
        if !self.request.progress.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }

    /// A mistyped namespace or selector must not look like a clean one.
    fn explain_emptiness(&self, cluster: &Cluster, namespace: &str, report: &mut Report) {
        if report.summary.objects > 0 || !report.problems.is_empty() {
            return;
        }
        if cluster.lacks_namespace(namespace) {
            let (what, message) =
                (format!("namespace {namespace}"), "it does not exist, so nothing was scanned");
            let skipped = Skipped::in_cluster(SkipReason::NoSuchNamespace, what, message);
            report.skipped.push(skipped.in_namespace(Some(namespace)));
        } else if self.request.selector.as_ref().is_some_and(|selector| !selector.is_empty()) {
            report.notices.push(format!(
                "nothing in namespace {namespace} matches the selector; a workload counts by its own labels, not its pods'"
            ));
        } else {
            report
                .notices
                .push(format!("namespace {namespace} holds nothing to scan; -n chooses another, -A all"));
        }
    }
}

/// Keeps the owned objects for which a rule's `owned` condition holds.
struct AskRules<'a> {
    rules: &'a RuleSet,
    settings: &'a Settings,
}

impl Retention for AskRules<'_> {
    fn beside<'a>(&'a self, read: &'a [Arc<Object>]) -> Box<IsWanted<'a>> {
        let owned = scan::OwnedConditions::new(self.rules, read, self.settings);
        Box::new(move |object| owned.hold_for(object))
    }
}
