//! Input that is not judged fails a scan of a change only where the change touches it, and then in either revision.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::{InputPath, short_commit};
use crate::model::change::{is_rewritten, path_of, root_identity};
use crate::model::{Input, Object, Problem, ProblemReason, Root, RootKind, SkipReason, Skipped, UnbuiltRoot};
use crate::scan::Report;
use crate::source::revision::OldCheckout;

pub(super) struct Gaps<'a> {
    checkout: &'a OldCheckout,
    old: Side<'a>,
    new: Side<'a>,
}

/// A problem or a skip.
#[derive(Clone, Copy)]
struct Gap<'a> {
    root: Option<&'a Root>,
    path: &'a InputPath,
    /// None for a problem.
    reason: Option<SkipReason>,
}

impl<'a> Gap<'a> {
    /// None if the fault is not the input's.
    fn of_problem(problem: &'a Problem) -> Option<Self> {
        use ProblemReason::{BuildFailed, InvalidObject, Syntax, Template, Unreadable};
        let is_inputs =
            matches!(problem.reason, Unreadable | Syntax | InvalidObject | Template | BuildFailed);
        Some(Self { root: problem.root.as_ref(), path: problem.file().filter(|_| is_inputs)?, reason: None })
    }

    fn of_skipped(skipped: &'a Skipped) -> Option<Self> {
        let path = skipped.path().filter(|_| skipped.reason.hides_objects())?;
        Some(Self { root: skipped.root.as_ref(), path, reason: Some(skipped.reason) })
    }

    /// The same in both revisions.
    fn name(&self) -> (Option<RootKind>, String) {
        self.root
            .map(root_identity)
            .map_or_else(|| (None, path_of(self.path)), |(kind, name)| (Some(kind), name))
    }
}

struct Side<'a> {
    input: &'a Input,
    names: FxHashSet<(Option<RootKind>, String)>,
    unbuilt: FxHashMap<(RootKind, String), Vec<&'a UnbuiltRoot>>,
}

impl<'a> Side<'a> {
    fn new(input: &'a Input) -> Self {
        let mut unbuilt = FxHashMap::<_, Vec<_>>::default();
        for it in &input.roots.unbuilt {
            unbuilt.entry(root_identity(&it.root)).or_default().push(it);
        }
        Self { input, names: gaps_of(input).map(|gap| gap.name()).collect(), unbuilt }
    }

    fn unbuilt_like(&self, root: &'a Root) -> impl Iterator<Item = &'a UnbuiltRoot> {
        self.unbuilt.get(&root_identity(root)).into_iter().flatten().copied()
    }
}

fn gaps_of(input: &Input) -> impl Iterator<Item = Gap<'_>> {
    input.problems.iter().filter_map(Gap::of_problem).chain(input.skipped.iter().filter_map(Gap::of_skipped))
}

impl<'a> Gaps<'a> {
    pub fn new(checkout: &'a OldCheckout, old: &'a Input, new: &'a Input) -> Self {
        Self { checkout, old: Side::new(old), new: Side::new(new) }
    }

    /// Whether a changed file or chart was not read, so that an object which seems to be removed may lie in it.
    pub fn may_hide_objects(&self) -> bool {
        // What a declaration or a kustomization would deploy is told apart object by object.
        let is_file_or_chart = |gap: &Gap<'_>| match gap.root {
            Some(root) => root.kind == RootKind::Chart,
            None => {
                gap.reason != Some(SkipReason::NotRendered)
                    || gap.path.absolute().is_some_and(|it| it.is_dir())
            }
        };
        [(&self.old, &self.new), (&self.new, &self.old)].into_iter().any(|(own, other)| {
            gaps_of(own.input).filter(is_file_or_chart).any(|gap| self.is_touched(gap, own, other))
        })
    }

    pub fn apply(&self, report: &mut Report, is_rendered: bool) {
        let is_untouched =
            |gap: Option<Gap<'_>>| gap.is_some_and(|gap| !self.is_touched(gap, &self.new, &self.old));
        for skipped in &mut report.skipped {
            skipped.is_allowed |= is_untouched(Gap::of_skipped(skipped));
        }
        let broken = report.problems.extract_if(.., |problem| is_untouched(Gap::of_problem(problem)));
        report.skipped.extend(broken.filter_map(|problem| {
            let message = format!("broken before this change too: {}", problem.message_on_one_line());
            Some(Skipped {
                is_allowed: true,
                ..Skipped::file(SkipReason::BrokenBefore, problem.file()?, message)
            })
        }));

        let old = self.old.input;
        let problems = old.problems.iter().map(|it| (Gap::of_problem(it), it.message_on_one_line()));
        let is_wanted = |it: &&Skipped| {
            is_rendered
                || !matches!(
                    it.reason,
                    SkipReason::NotRendered | SkipReason::PackagedChart | SkipReason::HelmRelease
                )
        };
        let skipped = old.skipped.iter().filter(is_wanted).map(|it| (Gap::of_skipped(it), it.description()));
        for (gap, why) in problems.chain(skipped).filter_map(|(gap, why)| Some((gap?, why))) {
            // If the work tree has the gap too, that is reported already.
            if !self.new.names.contains(&gap.name()) {
                report.skipped.push(self.old_gap(gap, &why));
            }
        }
    }

    fn old_gap(&self, gap: Gap<'_>, why: &str) -> Skipped {
        let commit = short_commit(self.checkout.commit());
        let message = format!("the change is unknown, because this cannot be read as of {commit}: {why}");
        Skipped::file(SkipReason::OldRevision, gap.path, message)
            .advise("supply what the old revision lacks, or give --since a revision in which it builds")
    }

    /// `own` is the side that has the gap.
    fn is_touched(&self, gap: Gap<'_>, own: &Side<'_>, other: &Side<'_>) -> bool {
        let has_same_inputs = |a: &UnbuiltRoot, b: &UnbuiltRoot| {
            let is_same = |(a, b): (&Arc<Object>, &Arc<Object>)| !is_rewritten(a, b);
            a.objects.len() == b.objects.len()
                && a.objects.iter().zip(&b.objects).all(is_same)
                && !a.files.iter().chain(&b.files).any(|file| self.checkout.is_changed(file))
        };
        let Some(root) = gap.root else {
            // A generator reads the files around its own.
            let is_project_file = gap.reason == Some(SkipReason::Generator)
                && gap.path.absolute().is_some_and(|it| it.is_file());
            let inputs = if is_project_file { gap.path.join("..") } else { gap.path.clone() };
            return self.checkout.is_changed(&inputs) || !other.names.contains(&gap.name());
        };
        let mut attempts = own.unbuilt_like(root).filter(|it| it.root == *root);
        attempts.any(|own| !other.unbuilt_like(root).any(|other| has_same_inputs(own, other)))
    }
}
