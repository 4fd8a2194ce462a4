//! Scans of clusters: on their own, or as the place where manifests will be applied.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::live_files::{LiveFiles, Read};
use super::setup::check_upgrade;
use super::{ClusterRequest, Error, Setup, applied, check, fleet};
use crate::disk::WorkingFolder;
use crate::model::{Input, Needs, Object, Problem, ProblemReason, SkipReason, Skipped, Version};
use crate::rule::RuleSet;
use crate::scan::{self, ClusterSummary, Report, Settings};
use crate::source::cluster::{Cluster, IsWanted, Kubeconfig, ReadRequest, Retention, Scope};

const FILES_HINT: &str = "To check manifests instead, name them: kubectl pitfalls scan .";

/// With `read`, which reads the files, only they and what they change are reported on. Returns them too.
/// `compared_from` is as in [`applied::check_against`].
pub(super) fn scan(
    request: &ClusterRequest,
    setup: &Setup,
    read: Option<&Read<'_>>,
    compared_from: Option<&WorkingFolder>,
) -> Result<(Option<Input>, Report), Error> {
    let may_have_meant_files = read.is_none() && !request.is_fleet();
    let hint = if may_have_meant_files { format!(". {FILES_HINT}") } else { String::new() };
    let (kubeconfig, contexts) =
        choose_contexts(request).map_err(|error| Error::Kubeconfig(error + &hint))?;
    let namespace =
        |context: &String| request.namespace.clone().map_or_else(|| kubeconfig.namespace(context), Ok);
    let namespaces: BTreeSet<_> =
        contexts.iter().map(namespace).collect::<Result<_, _>>().map_err(Error::Kubeconfig)?;
    let files = read.map(|read| LiveFiles::new(read, Vec::from_iter(namespaces)));
    let scanner = Scanner { request, setup, files, compared_from, kubeconfig, hint };
    let report = match contexts.first() {
        Some(context) if !request.is_fleet() => scanner.scan(context)?,
        _ => fleet::scan(&contexts, |context| scanner.scan(context))?,
    };
    Ok((scanner.files.map(LiveFiles::into_input), report))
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
    files: Option<LiveFiles<'a>>,
    compared_from: Option<&'a WorkingFolder>,
    kubeconfig: Kubeconfig,
    /// Follows the message about a cluster that cannot be reached.
    hint: String,
}

impl Scanner<'_> {
    fn scan(&self, context: &str) -> Result<Report, Error> {
        let Self { request, setup, files, .. } = self;
        let namespace = match &request.namespace {
            _ if request.all_namespaces || request.namespace_selector.is_some() => None,
            Some(namespace) => Some(namespace.clone()),
            None => Some(self.kubeconfig.namespace(context).map_err(Error::Kubeconfig)?),
        };

        let target = self.kubeconfig.target(context);
        let cluster = target.and_then(|target| Cluster::connect(target, request.request_timeout));
        let version = cluster.as_ref().ok().and_then(|cluster| cluster.version);
        let (settings, version_problem) = self.settings_for(version)?;
        let served_apis = || cluster.as_ref().map(Cluster::served_apis).unwrap_or_default();
        let files = files
            .as_ref()
            .map(|files| files.for_cluster(settings.kube_version, served_apis()))
            .transpose()?;
        let files = files.as_deref();
        let mut scope = Scope {
            namespaces: namespace.as_ref().map(|namespace| match files {
                Some(files) => applied::namespaces(files, namespace),
                None => [namespace.clone()].into(),
            }),
            reported: files.is_none().then(|| request.selector.clone().unwrap_or_default()),
            reports_nodes: settings.upgrade_to.is_some(),
        };
        let needs = match files {
            Some(files) => applied::needs(&setup.gate.rules, &settings, self.compared_from.map(|_| files)),
            None => scan::needs(&setup.gate.rules, &settings, false),
        };
        let requested_apis = cluster.as_ref().ok().filter(|_| needs.metrics).map(Cluster::requested_apis);
        let read = cluster.as_ref().map_err(|error| error.clone() + &self.hint).and_then(|cluster| {
            if let Some(selector) = &request.namespace_selector {
                scope.namespaces = Some(cluster.namespaces(selector)?);
            }
            let mut input = self.read(cluster, context, &settings, &scope, &needs)?;
            input.coverage.requested_apis = requested_apis.clone().and_then(Result::ok);
            Ok(input)
        });
        let connected = cluster.as_ref().ok().zip(read.as_ref().ok());
        let uid = connected.and_then(|(cluster, input)| cluster.uid(input));
        let is_empty = connected.is_some_and(|(_, input)| holds_nothing(input, &scope));

        let read = read.map_err(|message| Problem::new(ProblemReason::Cluster, message));
        let mut report = match (files, read) {
            (Some(files), read) => {
                applied::check_against(&setup.gate, files, read, &settings, self.compared_from)
            }
            (None, Ok(input)) => check(&setup.gate, &input, &settings),
            (None, Err(problem)) => Report { problems: vec![problem], ..Report::default() },
        };
        report.problems.extend(version_problem);
        // `preflight` has this among its own gaps.
        if let (Some(Err(why)), false) = (requested_apis, settings.is_preflight) {
            report
                .notices
                .push(format!("clients of removed APIs were not checked: cannot get /metrics: {why}"));
        }
        if let (Ok(cluster), true) = (&cluster, is_empty && report.problems.is_empty()) {
            self.explain_emptiness(cluster, namespace.as_deref(), &scope, &mut report);
        }
        let name: Arc<str> = context.into();
        report.findings.iter_mut().for_each(|finding| finding.context = Some(name.clone()));
        let namespaces = scope.namespaces.map(Vec::from_iter);
        report.summary.clusters.push(ClusterSummary {
            context: context.to_owned(),
            version,
            namespaces,
            uid,
        });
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
        needs: &Needs,
    ) -> Result<Input, String> {
        let rules = &self.setup.gate.rules;
        cluster.read(&ReadRequest {
            needs,
            workloads: &self.setup.workloads,
            scope,
            retention: &AskRules { rules, settings },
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
    fn explain_emptiness(
        &self,
        cluster: &Cluster,
        namespace: Option<&str>,
        scope: &Scope,
        report: &mut Report,
    ) {
        // The Nodes of an upgrade are not what was asked for.
        report.summary.objects = 0;
        let Some(namespace) = namespace else {
            let is_unmatched = scope.namespaces.as_ref().is_some_and(BTreeSet::is_empty);
            return report
                .notices
                .extend(is_unmatched.then(|| "no namespace matches --namespace-selector".to_owned()));
        };
        if cluster.lacks_namespace(namespace) {
            let (what, message) =
                (format!("namespace {namespace}"), "it does not exist, so nothing was scanned");
            let skipped = Skipped::in_cluster(SkipReason::NoSuchNamespace, what, message)
                .advise("choose another with -n");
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

/// Whether nothing in the chosen namespaces is reported.
fn holds_nothing(input: &Input, scope: &Scope) -> bool {
    let is_reported = |object: &Arc<Object>| object.is_reported && !object.is_cluster_scoped();
    scope.reported.is_some() && scope.namespaces.is_some() && !input.objects.iter().any(is_reported)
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
