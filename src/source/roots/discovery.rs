//! Builds roots in waves. What a build prints of Flux's and Argo CD's kinds is a root too, as printed.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::applied_folders::applied_by;
use super::attempt::{Attempt, Candidate, Outcome, Subject};
use super::catalog::{Catalog, Provenance};
use super::context::Context;
use super::execute::execute;
use super::prepare::{file_of, prepare};
use super::unclaimed::Unclaimed;
use super::{argo, flux};
use crate::model::{Object, Root, RootKind};
use crate::panics;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::{Cause, Unbuilt};

/// A chart can print a declaration of itself under a new name each time.
const MOST_REPEATS: usize = 4;

pub(super) struct Discovery<'a> {
    context: &'a Context<'a>,
    catalog: Catalog,
    unclaimed: Unclaimed<'a>,
    progress: &'a ProgressBar,
    attempts: Vec<Attempt>,
    pending: Vec<Candidate>,
    /// Printed beside a declaration that will print them again, with its patches.
    postponed: Vec<Candidate>,
    by_content: FxHashMap<(Root, String), usize>,
}

impl<'a> Discovery<'a> {
    pub fn new(
        context: &'a Context<'a>,
        catalog: Catalog,
        unclaimed: Unclaimed<'a>,
        progress: &'a ProgressBar,
    ) -> Self {
        let (attempts, pending, postponed, by_content) = Default::default();
        Self { context, catalog, unclaimed, progress, attempts, pending, postponed, by_content }
    }

    pub fn run(mut self, named: Vec<Candidate>) -> Vec<Attempt> {
        self.build(named);
        while let Some(wave) = self.next_wave() {
            self.build(wave);
        }
        self.attempts
    }

    /// What may declare roots comes before what it may use, and releases come after the builds that hold their values.
    fn next_wave(&mut self) -> Option<Vec<Candidate>> {
        let sources: [fn(&mut Self) -> Vec<Candidate>; 10] = [
            |it| it.pending(false, false),
            |it| it.unclaimed.declarations(false, false),
            |it| it.unclaimed.kustomizations(false),
            |it| it.unclaimed.declarations(false, true),
            Self::not_printed_again,
            |it| it.pending(true, true),
            |it| it.unclaimed.charts(false),
            |it| it.unclaimed.kustomizations(true),
            |it| [it.pending(true, false), it.unclaimed.declarations(true, true)].concat(),
            |it| it.unclaimed.charts(true),
        ];
        sources.into_iter().map(|source| source(self)).find(|wave| !wave.is_empty())
    }

    /// Those that lack the fewest of their ConfigMaps and sources, since a sibling may yet print one.
    fn pending(&mut self, releases: bool, only_settled: bool) -> Vec<Candidate> {
        let lacking = |candidate: &Candidate| {
            let references = candidate.subject.declaration().map(flux::references).unwrap_or_default();
            references.map(|all| {
                all.iter().filter(|it| !self.catalog.is_settled(it, &candidate.provenance)).count()
            })
        };
        let ranks: Vec<_> = self
            .pending
            .iter()
            .map(|it| (it.subject.is_release() == releases).then(|| lacking(it)))
            .collect();
        let limit = match (releases, only_settled) {
            (_, true) => Some([0, 0]),
            (true, false) => Some([usize::MAX; 2]),
            (false, false) => ranks.iter().flatten().min().copied(),
        };
        let mut ranks = ranks.into_iter();
        self.pending
            .extract_if(.., |_| ranks.next().flatten().is_some_and(|rank| Some(rank) <= limit))
            .collect()
    }

    fn not_printed_again(&mut self) -> Vec<Candidate> {
        let name = |subject: &Subject| {
            subject
                .declaration()
                .map(|it| (it.object.kind.clone(), it.object.name.clone(), file_of(subject, self.context)))
        };
        let postponed = std::mem::take(&mut self.postponed);
        let known =
            self.attempts.iter().map(|it| &it.subject).chain(self.pending.iter().map(|it| &it.subject));
        let known: FxHashSet<_> = known.filter(|_| !postponed.is_empty()).filter_map(name).collect();
        postponed
            .into_iter()
            .filter(|it| name(&it.subject).is_some_and(|name| !known.contains(&name)))
            .collect()
    }

    fn build(&mut self, wave: Vec<Candidate>) {
        let (context, catalog) = (self.context, &self.catalog);
        let expanded: Vec<Candidate> = wave.into_par_iter().flat_map_iter(|it| expand(it, context)).collect();
        let followed: Vec<Candidate> =
            expanded.into_iter().filter_map(|it| self.unless_circular(it)).collect();
        let prepared: Vec<_> = followed.into_par_iter().map(|it| prepare(it, context, catalog)).collect();
        let (first, mut plans) = (self.attempts.len(), Vec::new());
        for (attempt, plan) in prepared {
            if self.add_unless_known(attempt) {
                plans.push(plan);
            }
        }
        let progress = self.progress;
        plans.iter().flatten().for_each(|_| progress.inc_length(1));
        self.attempts[first..].par_iter_mut().zip(plans).with_max_len(1).for_each(|(attempt, plan)| {
            let Some(plan) = plan else { return };
            if !progress.is_hidden() {
                progress.enable_steady_tick(Duration::from_millis(100));
            }
            progress.set_message(attempt.root.to_string());
            let built = panics::catch(|| execute(attempt, &plan, context));
            attempt.outcome = match built.unwrap_or_else(|message| Err(Unbuilt::new(Cause::Panic, message))) {
                Ok(built) => Outcome::Built(Box::new(built)),
                Err(unbuilt) => Outcome::Failed(unbuilt),
            };
            progress.inc(1);
        });
        (first..self.attempts.len()).for_each(|position| self.follow(position));
    }

    /// Declarations that apply each other are no error: each is built once.
    fn unless_circular(&self, candidate: Candidate) -> Option<Candidate> {
        let Some(declaration) = candidate.subject.declaration() else { return Some(candidate) };
        let ancestors = std::iter::successors(candidate.provenance.parent, |at| {
            self.attempts[*at].parents.first().copied()
        });
        let above: Vec<&Subject> = ancestors.map(|at| &self.attempts[at].subject).collect();
        let is_same = |other: &Object, own: &Object| {
            other.kind == own.kind
                && other.name == own.name
                && other.namespace.as_ref().zip(own.namespace.as_ref()).is_none_or(|(a, b)| a == b)
        };
        if above.iter().filter_map(|it| it.declaration()).any(|it| is_same(&it.object, &declaration.object)) {
            return None;
        }
        let file = |subject| file_of(subject, self.context);
        if above.len() < MOST_REPEATS
            || above.iter().filter(|it| file(it) == file(&candidate.subject)).count() < MOST_REPEATS
        {
            return Some(candidate);
        }
        let endless = Unbuilt::unsupported(format!(
            "it declares itself under new names, more than {MOST_REPEATS} levels deep"
        ));
        Some(Candidate { subject: Subject::Unbuildable(declaration.clone(), endless), ..candidate })
    }

    /// Equal specs from one file are one root, as long as their ConfigMaps and sources are equal too.
    fn add_unless_known(&mut self, mut attempt: Attempt) -> bool {
        let position = self.attempts.len();
        if let Some(declaration) = attempt.subject.declaration() {
            let objects = std::iter::once(&declaration.object).chain(&attempt.inputs.references);
            let contents: Vec<_> = objects
                .map(|it| ["spec", "data"].map(|key| it.node().get(key).map(|node| node.to_json())))
                .collect();
            let reason = if let Subject::Unbuildable(_, unbuilt) = &attempt.subject {
                unbuilt.message.as_str()
            } else {
                ""
            };
            let content = serde_json::json!([contents, declaration.object.namespace, attempt.is_fed, reason])
                .to_string();
            let known = *self.by_content.entry((attempt.root.clone(), content)).or_insert(position);
            if let Some(known) = self.attempts.get_mut(known) {
                known.parents.append(&mut attempt.parents);
                known.starts.append(&mut attempt.starts);
                return false;
            }
        }
        attempt.starts.extend(attempt.parents.is_empty().then_some(position));
        self.attempts.push(attempt);
        true
    }

    /// Takes in what an attempt has printed.
    fn follow(&mut self, position: usize) {
        let attempt = &self.attempts[position];
        self.unclaimed.claim(attempt);
        let Outcome::Built(built) = &attempt.outcome else { return };
        let provenance =
            |is_named| Provenance { parent: Some(position), starts: attempt.starts.clone(), is_named };
        let mut declared = Vec::new();
        for (object, is_named) in &built.printed {
            self.catalog.add(object, || provenance(*is_named));
            if is_declaration(object) {
                declared.push(Candidate {
                    subject: Subject::Declared(Field::root(object)),
                    provenance: provenance(*is_named),
                });
            }
        }
        // A bootstrap: the kustomization is only applied once, to bring in a declaration that applies it from then on.
        let own: Option<PathBuf> = attempt
            .root
            .file
            .absolute()
            .filter(|_| attempt.root.kind == RootKind::Kustomization)
            .map(Into::into);
        let applies_it = |it: &mut Candidate| {
            let applied = own.as_ref().zip(it.subject.declaration());
            applied.is_some_and(|(own, declaration)| {
                applied_by(declaration, self.context).iter().any(|it| it.takes_in(own))
            })
        };
        let bootstraps: Vec<_> = declared.extract_if(.., applies_it).collect();
        if bootstraps.is_empty() { &mut self.pending } else { &mut self.postponed }.append(&mut declared);
        self.pending.extend(bootstraps);
    }
}

/// One from a cluster's dump tells what runs, and its objects are in the dump.
pub(super) fn is_declaration(object: &Object) -> bool {
    object.declared_root().is_some() && object.uid().is_none() && !object.is_fragment
}

/// An ApplicationSet is no root: its Applications are.
fn expand(candidate: Candidate, context: &Context<'_>) -> Vec<Candidate> {
    let Subject::Declared(set) = &candidate.subject else { return vec![candidate] };
    if set.object.kind != "ApplicationSet" {
        return vec![candidate];
    }
    let expansion = argo::applications_of(set, &file_of(&candidate.subject, context), context);
    let is_named =
        candidate.provenance.is_named || expansion.inputs.iter().any(|file| context.scope.holds(file));
    let failures = expansion.failures.into_iter().map(|unbuilt| Subject::Unbuildable(set.clone(), unbuilt));
    let subjects = expansion.applications.into_iter().map(Subject::Declared).chain(failures);
    subjects
        .map(|subject| Candidate {
            subject,
            provenance: Provenance { is_named, ..candidate.provenance.clone() },
        })
        .collect()
}
