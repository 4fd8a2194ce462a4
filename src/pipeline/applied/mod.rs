//! `scan PATH --live`: what a live scan would say after the manifests were applied.
//!
//! The cluster is judged twice, as it is and as `after` predicts it. Every finding on the files' objects is reported,
//! and of the others those that are new, each with its `cause` in the files.

mod after;
mod cause;
mod merge;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::after::After;
use super::check::{check, check_with};
use crate::disk::WorkingFolder;
use crate::gate::Gate;
use crate::model::change::{Changes, Snapshot};
use crate::model::{
    Input, KindPattern, Needs, Object, Origin, Problem, SkipReason, Skipped, is_built_in_group,
};
use crate::rule::{RuleSet, Severity};
use crate::scan::{self, ChangeSummary, Finding, Identity, Report, Settings};
use crate::source::cluster::is_namespace_name;
use crate::source::files::kustomizations_around;

/// The namespaces that the manifests land in or refer to, as a binding does to its subjects'.
pub(super) fn namespaces(files: &Input, default: &str) -> BTreeSet<String> {
    let mut namespaces: BTreeSet<&str> = destinations(files).collect();
    for object in &files.objects {
        // A Secret's values are concealed, and a ConfigMap's keys are free text.
        let referring =
            object.node().children().filter(|it| !matches!(it.key(), "metadata" | "data" | "stringData"));
        let named =
            referring.flat_map(|it| it.written_descendants()).filter(|node| node.has_key("namespace"));
        namespaces.extend(named.filter_map(|node| node.as_str()).filter(|name| is_namespace_name(name)));
    }
    namespaces.extend(namespaces.is_empty().then_some(default));
    namespaces.into_iter().map(str::to_owned).collect()
}

/// A change can bring a finding to another object only through a rule that looks beyond that object.
/// `compared` are the files, if the cluster is their old state.
pub(super) fn needs(rules: &RuleSet, settings: &Settings, compared: Option<&Input>) -> Needs {
    let mut needs = scan::needs(rules, settings, true);
    let looking_around = rules.only(|rule| !rule.program.uses().lookups.is_empty());
    let affected = scan::needs(&looking_around, settings, true).subjects;
    // Pods show what admission does to a file's template.
    needs.subjects.retain(|kind| affected.contains(kind) || *kind == KindPattern::Workload);
    needs.related.insert(namespace_kind());
    let manifests =
        compared.iter().flat_map(|files| &files.objects).filter(|it| it.holder.is_none() && !it.is_secret());
    needs.compared = manifests.map(|manifest| kind_of(manifest)).collect();
    needs.subjects.extend(needs.compared.iter().cloned());
    // No manifest changes what clients have requested.
    Needs { metrics: false, ..needs }
}

/// If the cluster could not be read, the manifests are still checked on their own. With `compared_from`, the working
/// folder, the cluster is also the old state of a change.
pub(super) fn check_against(
    gate: &Gate,
    files: &Input,
    cluster: Result<Input, Problem>,
    settings: &Settings,
    compared_from: Option<&WorkingFolder>,
) -> Report {
    let mut both = files.clone();
    let cluster = match cluster {
        Ok(cluster) => cluster,
        Err(problem) => {
            both.problems.push(problem);
            let mut report = check(gate, &both, settings);
            report.findings.retain(is_on_files);
            return report;
        }
    };
    both.append(cluster.clone());
    both.skipped.extend(missing_namespaces(files, &cluster));
    let after = After::predict(files, &cluster);
    let judged = Input { objects: after.objects.clone(), ..both.clone() };
    let changes = compared_from.map(|working_folder| {
        let stored: FxHashMap<_, _> =
            after.applied.iter().map(|it| (Arc::as_ptr(it.manifest), it.stored)).collect();
        let new = Snapshot::new(files, kustomizations_around(files, working_folder));
        let stored_for = |manifest: &Arc<Object>| *stored.get(&Arc::as_ptr(manifest))?;
        Changes::over_cluster(Snapshot::new(&cluster, Vec::new()), new, stored_for)
    });

    let mut report = check_with(gate, &both, settings, |rules, settings| {
        let before = scan::run(rules, &cluster, settings);
        let mut report = scan::run_with_defaults(rules, &judged, settings, gate.config.pod_defaults.as_ref());
        report.findings.retain_mut(|finding| after.restore(finding));
        keep_own_and_new(&mut report.findings, &before.findings);
        if let Some(changes) = &changes {
            let (findings, problems) = scan::judge_changes(rules, changes, &both.coverage, settings);
            report.findings.splice(0..0, findings);
            report.problems.extend(problems);
            // The finding that a live scan will give after the apply is the one to foretell.
            scan::drop_duplicates(&mut report.findings, false);
        }
        cause::assign(
            report.findings.iter_mut().filter(|finding| finding.location().is_none()),
            &after.applied,
        );
        // A rule that fails on an object of the cluster today is not this change's fault.
        let failed_before = &before.problems[cluster.problems.len()..];
        report.problems.retain(|problem| failed_before.iter().all(|old| old.message != problem.message));
        report
    });
    // Nor is a stale exception in the cluster.
    report.findings.retain(|finding| finding.cause.is_some() || is_on_files(finding));
    (report.summary.objects, report.summary.workloads) = scan::count_objects(files);
    let was_listed =
        |it: &Object| cluster.coverage.proves_absence(&kind_of(it), it.namespace.as_deref(), false);
    report.changes = changes.map(|changes| ChangeSummary::new(&changes, was_listed));
    report
}

fn is_on_files(finding: &Finding) -> bool {
    finding.site.as_ref().is_some_and(|site| !matches!(site.source.origin, Origin::Cluster))
        || !finding.is_only_in_pods && finding.judged.as_ref().is_some_and(|object| !object.is_live())
}

/// A finding that has become more severe is new.
fn keep_own_and_new(findings: &mut Vec<Finding>, before: &[Finding]) {
    // What a Pod has goes by its owner, whose source is now a file.
    let identity = |finding: &Finding| Identity { source: String::new(), ..Identity::of(finding) };
    let mut known = FxHashMap::<_, Vec<Severity>>::default();
    for finding in before {
        known.entry(identity(finding)).or_default().push(finding.severity);
    }
    findings.retain(|finding| {
        let mut take_known = || {
            let severities = known.get_mut(&identity(finding))?;
            Some(severities.remove(severities.iter().position(|old| *old >= finding.severity)?))
        };
        is_on_files(finding) || take_known().is_none()
    });
}

/// The apply would be refused there, and what the namespace will hold is not known.
fn missing_namespaces(files: &Input, cluster: &Input) -> Vec<Skipped> {
    if !cluster.coverage.proves_absence(&namespace_kind(), None, false) {
        return Vec::new();
    }
    let objects = files.objects.iter().chain(&cluster.objects);
    let existing: FxHashSet<&str> =
        objects.filter(|it| it.kind == "Namespace").map(|it| it.name.as_str()).collect();
    // A server that serves no Namespaces tells nothing.
    if cluster.objects.iter().all(|object| object.kind != "Namespace") {
        return Vec::new();
    }
    let missing = destinations(files).filter(|name| is_namespace_name(name) && !existing.contains(name));
    let skip = |name: &str| {
        let message = "it does not exist and the files do not create it, so the apply would be refused";
        Skipped::in_cluster(SkipReason::NoSuchNamespace, format!("namespace {name}"), message)
            .advise("create it, add its Namespace to the files, or correct the name")
            .in_namespace(Some(name))
    };
    BTreeSet::from_iter(missing).into_iter().map(skip).collect()
}

fn destinations(files: &Input) -> impl Iterator<Item = &str> {
    let namespaced = files.objects.iter().filter(|object| !Object::is_cluster_scoped(object));
    namespaced.filter_map(|object| object.namespace.as_deref())
}

fn kind_of(object: &Object) -> KindPattern {
    match is_built_in_group(object.group()) {
        true => KindPattern::BuiltIn(object.kind.clone()),
        false => KindPattern::Exact { group: object.group().to_owned(), kind: object.kind.clone() },
    }
}

fn namespace_kind() -> KindPattern {
    KindPattern::BuiltIn("Namespace".to_owned())
}
