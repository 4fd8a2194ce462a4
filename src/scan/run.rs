//! Spreads a scan over the threads, and puts its findings in one fixed order.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::defaulted::Defaulted;
use super::identity::{Identity, make_fingerprints_unique};
use super::judge::{Case, Results, as_problems, judge, may_fire};
use super::needs::asks_for_owned;
use super::pitfall::Pitfall;
use super::running::Running;
use super::{Context, Finding, Report, RootCounts, Settings, Summary, Upgrade, notices, siblings, triage};
use crate::document::{NodeId, Span};
use crate::model::{Input, Object, PodDefaults, Source};
use crate::rule::cel::{Evaluator, ObjectClass, Variable};
use crate::rule::{Rule, RuleSet, Target};

const CASES_IN_A_BATCH: usize = 32;
/// Finding the rules that cannot fire on a class of objects costs more than judging one of them.
const OBJECTS_BEFORE_ANALYSIS: usize = 3;

/// With pod defaults: the way back to the input without them, and its context.
type AsWritten<'a> = (&'a Defaulted<'a>, Context<'a>);

pub fn run(rules: &RuleSet, input: &Input, settings: &Settings) -> Report {
    run_with_defaults(rules, input, settings, None)
}

/// Judges the pods of files as if they had the defaults.
pub fn run_with_defaults(
    rules: &RuleSet,
    input: &Input,
    settings: &Settings,
    defaults: Option<&PodDefaults>,
) -> Report {
    let defaulted = defaults.map(|defaults| Defaulted::new(defaults, &input.objects));
    let objects = defaulted.as_ref().map_or(&input.objects, |defaulted| &defaulted.objects);
    let context_of = |objects| Context::new(objects, input.coverage.clone(), *settings);
    let context = context_of(objects);
    let as_written = defaulted.as_ref().map(|defaulted| (defaulted, context_of(&input.objects)));
    let owners = &as_written.as_ref().map_or(&context, |(_, context)| context).owners;
    let running = Running::new(owners);
    let cases: Vec<Case<'_>> = reported(objects)
        .chain(running.objects())
        .map(Case::Object)
        .chain(input.remarks.iter().map(Case::Remark))
        .chain([Case::Cluster])
        .collect();
    let Results { mut findings, mut failures } = judge_all(rules, &context, as_written.as_ref(), &cases);
    running.merge_results(&mut findings, &mut failures);
    super::foreign_secrets::mask(&mut findings, &mut failures, &input.objects);
    if !input.remarks.is_empty() {
        sort_by_place(&mut findings, input);
    }
    super::through_roots::keep_own_version(&mut findings);
    triage::apply(&mut findings, input, owners);
    siblings::fold(&mut findings, owners);
    make_fingerprints_unique(&mut findings);
    let files = input.sources.iter().filter(|source| source.counts_as_file());
    let (objects, workloads) = count_objects(input);
    Report {
        findings,
        problems: input.problems.iter().cloned().chain(as_problems(&failures)).collect(),
        skipped: input.skipped.clone(),
        notices: notices::of_scan(rules, input, settings)
            .into_iter()
            .chain(super::missing_nodes::notice(rules, input, settings))
            .collect(),
        summary: Summary {
            files: files.map(|source| &source.path).collect::<FxHashSet<_>>().len(),
            objects,
            workloads,
            roots: RootCounts { found: input.roots.found, built: input.roots.built },
            other_documents: input.other_documents,
            kube_version: settings.kube_version,
            upgrade_to: settings.upgrade_to,
            rules_lacking: notices::rules_lacking(rules, input, settings),
            ..Summary::default()
        },
        ..Report::default()
    }
}

/// How many objects a scan judges, and how many of them are whole workloads.
pub fn count_objects(input: &Input) -> (usize, usize) {
    let is_counted = super::through_roots::counts_objects(input);
    let counted =
        || reported(&input.objects).filter(|object| object.holder.is_none() && is_counted(&object.source));
    (
        counted().count(),
        counted().filter(|object| object.is_workload() && input.roots.is_whole(object)).count(),
    )
}

fn reported(objects: &[Arc<Object>]) -> impl Iterator<Item = &Arc<Object>> {
    objects
        .iter()
        .filter(|object| object.holder.as_ref().map_or(object.is_reported, |(holder, _)| holder.is_reported))
}

/// Each thread keeps one evaluator, and with it every term that it has worked out, for all the batches that it takes.
fn judge_all<'a>(
    rules: &'a RuleSet,
    context: &'a Context<'a>,
    as_written: Option<&'a AsWritten<'a>>,
    cases: &[Case<'a>],
) -> Results {
    let (batches, next) = (cases.chunks(CASES_IN_A_BATCH).collect::<Vec<_>>(), AtomicUsize::new(0));
    let work = |_| {
        let mut worker = Worker::new(rules, context, as_written);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&batch| batch < batches.len());
        std::iter::from_fn(take).map(|batch| (batch, worker.judge_batch(batches[batch]))).collect::<Vec<_>>()
    };
    let mut batches_done: Vec<_> = match batches.len() {
        // Asking for the number of threads would start them.
        1 => work(0),
        count => (0..rayon::current_num_threads().min(count)).into_par_iter().flat_map_iter(work).collect(),
    };
    batches_done.sort_unstable_by_key(|(batch, _)| *batch);
    let mut all = Results::default();
    all.findings.reserve(batches_done.iter().map(|(_, results)| results.findings.len()).sum());
    for (_, results) in batches_done {
        all.findings.extend(results.findings);
        all.failures.extend(results.failures);
    }
    all
}

struct Worker<'a> {
    rules: &'a RuleSet,
    context: &'a Context<'a>,
    evaluator: Evaluator<'a>,
    /// Without `--upgrade-to`, if that was given.
    today: Option<Evaluator<'a>>,
    /// Without the pod defaults, if there are any.
    as_written: Option<(&'a Defaulted<'a>, Evaluator<'a>)>,
    /// For each class of object, with pods or without.
    by_class: FxHashMap<(ObjectClass<'a>, bool), ClassRules<'a>>,
}

struct ClassRules<'a> {
    objects_seen: usize,
    may_fire: Vec<&'a Arc<Rule>>,
}

impl<'a> Worker<'a> {
    fn new(rules: &'a RuleSet, context: &'a Context<'a>, as_written: Option<&'a AsWritten<'a>>) -> Self {
        Self {
            rules,
            context,
            evaluator: context.evaluator(),
            today: context.settings.upgrade_to.map(|_| context.evaluator_for(None)),
            as_written: as_written.map(|(defaulted, context)| (*defaulted, context.evaluator())),
            by_class: FxHashMap::default(),
        }
    }

    fn judge_batch(&mut self, cases: &[Case<'a>]) -> Results {
        let mut batch = Results::default();
        for &case in cases {
            let (rules, mut results) = (self.rules_for(case), Results::default());
            judge(&mut self.evaluator, &rules, case, &mut results);
            results.findings.sort_by(|a, b| order(a).cmp(&order(b)));
            results.findings.dedup_by(|later, earlier| is_same_place(later, earlier));
            self.mark_upgrades(&rules, case, &mut results.findings);
            self.restore_places(&rules, case, &mut results);
            let judged = match (case, &self.as_written) {
                (Case::Object(object), Some((defaulted, _))) => Some(defaulted.original(object)),
                (Case::Object(object), None) => Some(object),
                _ => None,
            };
            for finding in &mut results.findings {
                finding.judged = judged.cloned();
                finding.fingerprint = Identity::of(finding).fingerprint();
            }
            batch.findings.append(&mut results.findings);
            batch.failures.append(&mut results.failures);
        }
        batch
    }

    fn rules_for(&mut self, case: Case<'a>) -> Vec<&'a Arc<Rule>> {
        let all = self.rules.rules().iter();
        let object = match case {
            Case::Cluster | Case::Change(_) => return all.collect(),
            Case::Remark(remark) => {
                let applies = |rule: &&Arc<Rule>| {
                    remark
                        .site
                        .object
                        .as_ref()
                        .map_or(rule.program.kinds.is_empty(), |object| rule.program.applies_to(object))
                };
                return all.filter(|rule| rule.program.target == Target::Source).filter(applies).collect();
            }
            Case::Object(object) => object,
        };
        let class = ObjectClass::of(object);
        let of_class = self.by_class.entry((class, object.is_workload())).or_insert_with(|| {
            let judges = |rule: &&Arc<Rule>| !object.is_fragment || rule.program.judges_fragments;
            let may_fire = all.filter(|rule| rule.program.runs_on(object)).filter(judges).collect();
            ClassRules { objects_seen: 0, may_fire }
        });
        of_class.objects_seen += 1;
        if of_class.objects_seen == OBJECTS_BEFORE_ANALYSIS {
            self.evaluator.look_at_class(class);
            of_class.may_fire.retain(|rule| may_fire(&mut self.evaluator, rule));
        }
        let mut rules = of_class.may_fire.clone();
        if self.context.owners.is_owned(object) {
            rules.retain(|rule| asks_for_owned(&mut self.evaluator, rule, object));
        }
        rules
    }

    /// Moves the results to the objects without the pod defaults, and asks the same rules what they say of those.
    fn restore_places(&mut self, rules: &[&'a Arc<Rule>], case: Case<'a>, results: &mut Results) {
        let Some((defaulted, evaluator)) = &mut self.as_written else { return };
        let Results { findings, failures } = results;
        let has_fired = |rule: &&Arc<Rule>| findings.iter().any(|finding| Arc::ptr_eq(&finding.rule, rule));
        let rules: Vec<_> = rules.iter().copied().filter(has_fired).collect();
        let case =
            if let Case::Object(object) = case { Case::Object(defaulted.original(object)) } else { case };
        let mut written = Results::default();
        judge(evaluator, &rules, case, &mut written);
        defaulted.restore(findings, &written.findings);
        findings.sort_by(|a, b| order(a).cmp(&order(b)));
        for site in failures.iter_mut().filter_map(|failure| failure.site.as_mut()) {
            defaulted.restore_site(site);
        }
    }

    /// Compares each finding with what the same rule, asked without the upgrade, says of the same place.
    fn mark_upgrades(&mut self, rules: &[&'a Arc<Rule>], case: Case<'a>, findings: &mut [Finding]) {
        let Some(today) = &mut self.today else { return };
        let may_differ = |rule: &Rule| rule.program.uses().variable(Variable::UpgradeTo);
        let has_fired = |rule: &Arc<Rule>| findings.iter().any(|finding| Arc::ptr_eq(&finding.rule, rule));
        let rules: Vec<_> =
            rules.iter().copied().filter(|rule| may_differ(rule) && has_fired(rule)).collect();
        let mut now = Results::default();
        if !rules.is_empty() {
            judge(today, &rules, case, &mut now);
        }
        for finding in findings.iter_mut().filter(|finding| may_differ(&finding.rule)) {
            finding.upgrade = match now.findings.iter().find(|current| is_same_place(current, finding)) {
                None => Upgrade::Causes,
                Some(current) if current.severity < finding.severity => Upgrade::Worsens,
                Some(_) => Upgrade::Unrelated,
            };
        }
    }
}

/// Within one object, where nodes are numbered in the order written.
fn place(finding: &Finding) -> (Option<NodeId>, Option<Span>, &str) {
    let site = finding.site.as_ref();
    (site.and_then(|site| site.node), site.and_then(|site| site.span), &finding.rule.id)
}

/// Findings about the whole cluster have no place, so they differ in what they object to.
fn is_same_place(a: &Finding, b: &Finding) -> bool {
    place(a) == place(b)
        && a.object().map(Arc::as_ptr) == b.object().map(Arc::as_ptr)
        && (a.site.is_some() || Pitfall::of(a) == Pitfall::of(b))
}

fn order(finding: &Finding) -> (impl Ord + '_, usize) {
    (place(finding), finding.arm)
}

/// Findings on objects come in order; this moves those on remarks in among them.
fn sort_by_place(findings: &mut [Finding], input: &Input) {
    let mut ranks: FxHashMap<usize, usize> = FxHashMap::default();
    let address = |source: &Arc<Source>| Arc::as_ptr(source) as usize;
    for (rank, source) in
        input.sources.iter().chain(input.objects.iter().map(|object| &object.source)).enumerate()
    {
        ranks.entry(address(source)).or_insert(rank);
    }
    findings.sort_by_cached_key(|finding| {
        let Some(site) = &finding.site else { return (usize::MAX, 0, 0) };
        let start = site.span().map_or(0, |span| span.start);
        let object_start = site.object.as_ref().map_or(start, |object| object.node().span().start);
        (ranks.get(&address(&site.source)).copied().unwrap_or(usize::MAX), object_start, start)
    });
}
