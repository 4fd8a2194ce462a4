//! What lies in the repository and no root has used so far. When no declaration is left to follow, roots come from here.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::applied_folders::{AppliedFolder, applied_by, outermost, outermost_or_first};
use super::attempt::{Attempt, Candidate, Subject};
use super::catalog::Provenance;
use super::context::Context;
use super::plan::DECLARING_GROUPS;
use super::standalone;
use crate::source::build::kustomize::Layer;
use crate::source::files::task::Chart;

/// A declaration in a file, as it lies.
pub(super) struct Lying {
    pub candidate: Candidate,
    pub file: Option<PathBuf>,
}

pub(super) struct Unclaimed<'a> {
    context: &'a Context<'a>,
    declarations: Vec<(Lying, Vec<AppliedFolder>)>,
    kustomizations: Vec<Arc<Layer>>,
    charts: Vec<Chart>,
    /// What the declarations in each file apply.
    applied: FxHashMap<PathBuf, Vec<AppliedFolder>>,
    /// By any root, and by one that has not failed.
    used: FxHashSet<PathBuf>,
    used_by_built: FxHashSet<PathBuf>,
}

impl<'a> Unclaimed<'a> {
    pub fn new(
        declarations: Vec<Lying>,
        kustomizations: &BTreeSet<PathBuf>,
        charts: Vec<Chart>,
        context: &'a Context<'a>,
    ) -> Self {
        let with_folders = |it: Lying| {
            let applied =
                it.candidate.subject.declaration().map(|declaration| applied_by(declaration, context));
            (it, applied.unwrap_or_default())
        };
        let declarations: Vec<_> = declarations.into_par_iter().map(with_folders).collect();
        let mut applied = FxHashMap::<_, Vec<_>>::default();
        for (Lying { file, .. }, folders) in &declarations {
            file.iter()
                .for_each(|file| applied.entry(file.clone()).or_default().extend(folders.iter().cloned()));
        }
        // In order, so that a circle is always reported at the same place.
        let kustomizations = kustomizations.iter().map(|folder| context.layer(folder)).collect();
        let (used, used_by_built) = Default::default();
        Self { context, declarations, kustomizations, charts, applied, used, used_by_built }
    }

    pub fn claim(&mut self, attempt: &Attempt) {
        let files = attempt.inputs.used.iter().cloned();
        self.used.extend(files.clone());
        self.used_by_built.extend(files.filter(|_| !attempt.has_failed()));
    }

    /// Those in files that no kustomization lists. With `with_listed`, also those whose kustomization does not build.
    pub fn declarations(&mut self, releases: bool, with_listed: bool) -> Vec<Candidate> {
        self.declarations
            .retain(|(it, _)| it.file.as_ref().is_none_or(|file| !self.used_by_built.contains(file)));
        if self.declarations.is_empty() {
            return Vec::new();
        }
        let listed: FxHashSet<&PathBuf> =
            self.kustomizations.iter().filter(|_| !with_listed).flat_map(|it| it.own_inputs()).collect();
        let is_ready = |it: &Lying| {
            it.candidate.subject.is_release() == releases
                && !it.file.as_ref().is_some_and(|file| listed.contains(file))
        };
        let item = |(at, (it, applied)): (usize, &(Lying, Vec<_>))| {
            (at, it.file.clone().unwrap_or_default(), applied.clone())
        };
        let (all, is_ready) =
            (self.declarations.iter().enumerate(), |at: &usize| is_ready(&self.declarations[*at].0));
        // One that waits for its kustomization may take in one that is ready.
        let chosen: Vec<usize> = match with_listed {
            true => outermost_or_first(all.filter(|(at, _)| is_ready(at)).map(item).collect()),
            false => outermost(&all.map(item).collect::<Vec<_>>()).into_iter().filter(is_ready).collect(),
        };
        take(&mut self.declarations, &chosen).map(|(it, _)| it.candidate).collect()
    }

    /// Those that no other one includes, and first those that declare roots. With `all`, also those that declare none.
    pub fn kustomizations(&mut self, all: bool) -> Vec<Candidate> {
        self.kustomizations.retain(|layer| layer.file.as_ref().is_some_and(|file| !self.used.contains(file)));
        let roots = || self.kustomizations.iter().enumerate().filter(|(_, layer)| !layer.is_component());
        let included: FxHashSet<&PathBuf> =
            roots().flat_map(|(_, it)| it.family().into_iter().skip(1)).map(|it| &it.folder).collect();
        let mut free: Vec<_> = roots().filter(|(_, layer)| !included.contains(&layer.folder)).collect();
        if free.is_empty() && all {
            // They include each other.
            free.extend(roots().next());
        }
        let item = |(at, layer): (usize, &Arc<Layer>)| {
            let declaring: Vec<_> = layer.inputs().iter().filter_map(|file| self.applied.get(file)).collect();
            let rank = if declaring.iter().any(|it| !it.is_empty()) {
                0
            } else if declaring.is_empty() {
                2
            } else {
                1
            };
            (
                rank,
                (
                    at,
                    layer.file.clone().unwrap_or_default(),
                    declaring.into_iter().flatten().cloned().collect(),
                ),
            )
        };
        let items: Vec<_> = free.into_iter().map(item).filter(|(rank, _)| all || *rank < 2).collect();
        let first = items.iter().map(|(rank, _)| *rank).min();
        let chosen = outermost_or_first(
            items.into_iter().filter(|(rank, _)| Some(*rank) == first).map(|(_, item)| item).collect(),
        );
        let subject =
            |layer: Arc<Layer>| Subject::Kustomization { folder: layer.folder.clone(), is_named: false };
        take(&mut self.kustomizations, &chosen).map(|layer| start(subject(layer))).collect()
    }

    /// Those that are no dependency of another. Without `all`, only those that may declare roots.
    pub fn charts(&mut self, all: bool) -> Vec<Candidate> {
        let context = self.context;
        let is_wanted = |chart: &Chart| standalone::is_stated(chart, context);
        self.charts.retain(|chart| !self.used.contains(&chart.target) || is_wanted(chart));
        let opened: Vec<_> =
            self.charts.par_iter().map(|chart| context.library.open(&chart.target, false).ok()).collect();
        let parents = opened.iter().flatten().filter(|chart| !chart.is_library);
        let dependencies: FxHashSet<&PathBuf> =
            parents.flat_map(|it| it.own_inputs().filter(|path| Some(*path) != it.path.as_ref())).collect();
        let is_root = |(at, chart): &(usize, &Chart)| {
            let declares = || {
                opened[*at].as_ref().is_some_and(|it| DECLARING_GROUPS.iter().any(|group| it.mentions(group)))
            };
            let is_named = chart.is_named && !context.scope.is_hook;
            (!dependencies.contains(&chart.target) || is_named || is_wanted(chart)) && (all || declares())
        };
        let chosen: Vec<usize> = self.charts.iter().enumerate().filter(is_root).map(|(at, _)| at).collect();
        take(&mut self.charts, &chosen)
            .flat_map(|chart| standalone::renderings(&chart, context))
            .map(start)
            .collect()
    }
}

pub(super) fn start(subject: Subject) -> Candidate {
    let is_named = matches!(subject, Subject::Kustomization { is_named: true, .. });
    Candidate { subject, provenance: Provenance { is_named, ..Provenance::default() } }
}

/// `positions` are in order.
fn take<T>(items: &mut Vec<T>, positions: &[usize]) -> impl Iterator<Item = T> + use<T> {
    let mut position = 0..;
    let is_chosen = |_: &mut T| position.next().is_some_and(|at| positions.binary_search(&at).is_ok());
    items.extract_if(.., is_chosen).collect::<Vec<_>>().into_iter()
}
