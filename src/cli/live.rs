//! Scans of clusters: on their own, or as the place where manifests will land.

mod change;
mod fleet;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use self::change::Change;
use super::connection::Connection;
use super::setup::{Setup, check_upgrade};
use crate::model::{Input, Problem, Skipped, Version};
use crate::scan::{ClusterSummary, Report, Settings};
use crate::source::cluster::{Cluster, Kubeconfig, Order, Scope};

const FILES_HINT: &str = "To check manifests instead, name them: kubectl pitfalls scan .";

pub struct Request<'a> {
    pub connection: &'a Connection,
    pub setup: &'a Setup,
    /// A `kube_version` here takes the place of the server's.
    pub settings: Settings,
    /// For `--live`: the only objects to report on.
    pub files: Option<&'a Input>,
}

/// An error is the user's, or their kubeconfig's. A cluster that cannot be read is a problem in the report.
pub fn scan(request: &Request<'_>) -> Result<Report, String> {
    let (kubeconfig, contexts) =
        choose_contexts(request.connection).map_err(|error| request.with_hint(error))?;
    let scanner = Scanner { request, kubeconfig, progress: MultiProgress::new() };
    match contexts.first() {
        Some(context) if !request.connection.is_fleet() => scanner.scan(context),
        _ => fleet::scan(&contexts, |context| scanner.scan(context)),
    }
}

/// For `--live`: where objects that name no namespace would land.
pub fn namespace(connection: &Connection) -> Result<String, String> {
    if let Some(namespace) = &connection.namespace {
        return Ok(namespace.clone());
    }
    let (kubeconfig, contexts) = choose_contexts(connection)?;
    let namespaces = contexts.iter().map(|context| kubeconfig.namespace(context));
    match Vec::from_iter(namespaces.collect::<Result<BTreeSet<_>, _>>()?).as_slice() {
        [only] => Ok(only.clone()),
        several => Err(format!(
            "the contexts have different namespaces ({}); choose one with -n",
            several.join(", ")
        )),
    }
}

fn choose_contexts(connection: &Connection) -> Result<(Kubeconfig, Vec<String>), String> {
    let kubeconfig = connection.kubeconfig()?;
    let mut contexts =
        if connection.all_contexts { kubeconfig.contexts() } else { connection.contexts.clone() };
    contexts.retain(|context| !context.is_empty());
    if contexts.is_empty() {
        contexts.push(kubeconfig.current_context()?);
    }
    // A misspelt name is better refused before anything is scanned.
    contexts.iter().try_for_each(|context| kubeconfig.namespace(context).map(drop))?;
    Ok((kubeconfig, IndexSet::<_>::from_iter(contexts).into_iter().collect()))
}

impl Request<'_> {
    fn with_hint(&self, error: String) -> String {
        let may_have_meant_files = self.files.is_none() && !self.connection.is_fleet();
        if may_have_meant_files { format!("{error}. {FILES_HINT}") } else { error }
    }
}

struct Scanner<'a> {
    request: &'a Request<'a>,
    kubeconfig: Kubeconfig,
    progress: MultiProgress,
}

impl Scanner<'_> {
    fn scan(&self, context: &str) -> Result<Report, String> {
        let Request { connection, setup, files, .. } = self.request;
        let namespace = match &connection.namespace {
            _ if connection.all_namespaces => None,
            Some(namespace) => Some(namespace.clone()),
            None => Some(self.kubeconfig.namespace(context)?),
        };
        let change = files.map(Change::new);
        let scope = match &change {
            Some(change) => change.scope(namespace.as_deref()),
            None => Scope {
                namespaces: namespace.clone().map(|namespace| [namespace].into()),
                reported: Some(connection.selector.clone().unwrap_or_default()),
            },
        };

        let target = self.kubeconfig.target(context);
        let cluster = target.and_then(|target| Cluster::connect(target, connection.request_timeout));
        let version = cluster.as_ref().ok().and_then(|cluster| cluster.version);
        let (settings, complaint) = self.settings_for(version)?;
        let reading = match &cluster {
            Ok(cluster) => self.read(cluster, context, &settings, &scope, change.as_ref()),
            Err(error) => Err(self.request.with_hint(error.clone())),
        };
        let mut report = match (&change, reading) {
            (Some(change), reading) => change.check(reading, |input| setup.check(input, &settings)),
            (None, Ok(input)) => setup.check(&input, &settings),
            (None, Err(message)) => {
                Report { problems: vec![Problem { message, location: None }], ..Report::default() }
            }
        };

        report.problems.extend(complaint.map(|message| Problem { message, location: None }));
        if let (Ok(cluster), Some(namespace), None) = (&cluster, &namespace, files) {
            self.explain_emptiness(cluster, namespace, &mut report);
        }
        let name: Arc<str> = context.into();
        report.findings.iter_mut().for_each(|finding| finding.context = Some(name.clone()));
        let namespace = scope.namespaces.map(|namespaces| Vec::from_iter(namespaces).join(", "));
        report.summary.clusters.push(ClusterSummary { context: context.to_owned(), version, namespace });
        Ok(report)
    }

    /// In a fleet, a cluster that is past `--upgrade-to` is scanned as it is, with a complaint.
    fn settings_for(&self, detected: Option<Version>) -> Result<(Settings, Option<String>), String> {
        let given = self.request.settings;
        let settings = Settings { kube_version: given.kube_version.or(detected), complete: false, ..given };
        let Err(complaint) = check_upgrade(&settings) else { return Ok((settings, None)) };
        if !self.request.connection.is_fleet() {
            return Err(complaint);
        }
        Ok((Settings { upgrade_to: None, ..settings }, Some(complaint)))
    }

    fn read(
        &self,
        cluster: &Cluster,
        context: &str,
        settings: &Settings,
        scope: &Scope,
        change: Option<&Change<'_>>,
    ) -> Result<Input, String> {
        let (rules, workloads) = (&self.request.setup.gate.rules, &self.request.setup.workloads);
        let is_replaced = &|object: &_| change.is_some_and(|change| change.replaces(object));
        // Drawn only now, so that it cannot cover a credential plugin's prompt.
        let progress = &self.progress_bar(context);
        cluster.read(&Order { rules, settings, workloads, scope, is_replaced, progress })
    }

    /// On stderr, if that is a terminal. It clears itself when dropped.
    fn progress_bar(&self, context: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner} {prefix} [{bar:20}] {pos}/{len} {wide_msg}");
        let bar = self.progress.add(ProgressBar::new(1).with_finish(ProgressFinish::AndClear));
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
        bar.set_prefix(context.to_owned());
        if !self.progress.is_hidden() {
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
            let reason = "it does not exist, so nothing was scanned".to_owned();
            report.skipped.push(Skipped { source: format!("namespace {namespace}"), reason });
        } else if self.request.connection.selector.as_ref().is_some_and(|selector| !selector.is_empty()) {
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
