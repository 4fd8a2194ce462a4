//! Decides whether what a scan did not judge makes it fail. Exit code 0 must mean that everything deployable was judged.

use indexmap::{IndexMap, IndexSet};

use super::AllowSkipped;
use crate::model::{Problem, ProblemReason, SkipReason, Skipped};
use crate::scan::Report;

/// How many ways to close a gap one problem lists. Each skipped entry has its own too.
const ADVICE_SHOWN: usize = 6;

/// Which gaps the user has accepted.
#[derive(Clone, Copy)]
pub struct GapPolicy<'a> {
    /// Nothing is accepted, and every skip counts.
    pub is_strict: bool,
    /// `--allow-skipped`
    pub allows_all: bool,
    pub configured: &'a AllowSkipped,
    /// The user asked for charts to be left unrendered.
    pub allows_unrendered: bool,
    /// A hook is handed any YAML file, and a change may delete the last object.
    pub may_find_nothing: bool,
}

impl GapPolicy<'_> {
    /// Marks the skips that are accepted, and adds one problem for the rest. The baseline has marked its own.
    pub fn apply(&self, report: &mut Report) {
        for skipped in &mut report.skipped {
            skipped.is_allowed = !self.is_strict && (skipped.is_allowed || self.allows(skipped));
        }
        let failing: Vec<_> = report.skipped.iter().filter(|skipped| !skipped.is_allowed).collect();
        let may_be_empty =
            self.may_find_nothing || !self.is_strict && (self.allows_all || self.configured.allows(None));
        let message = if !failing.is_empty() {
            self.describe(&failing)
        } else if report.summary.objects == 0 && report.problems.is_empty() && !may_be_empty {
            let accept = if self.is_strict { "" } else { "; --allow-skipped accepts that" };
            format!("no Kubernetes object was checked{accept}")
        } else {
            return;
        };
        report.problems.push(Problem::new(ProblemReason::NotJudged, message));
    }

    fn allows(&self, skipped: &Skipped) -> bool {
        let is_unrendered = matches!(
            skipped.reason,
            SkipReason::NotRendered | SkipReason::PackagedChart | SkipReason::HelmRelease
        );
        !skipped.reason.hides_objects()
            || self.allows_all
            || self.allows_unrendered && is_unrendered
            || self.configured.allows(skipped.path().and_then(|path| path.in_work_tree()).as_deref())
    }

    /// One sentence on each line: what was not judged, what would make it work, and how to accept it.
    fn describe(&self, failing: &[&Skipped]) -> String {
        let mut counts = IndexMap::<_, usize>::new();
        let mut by_advice = IndexMap::<_, IndexSet<_>>::new();
        for skipped in failing {
            *counts.entry(nouns(skipped.reason)).or_default() += 1;
            if let Some(advice) = &skipped.advice {
                by_advice.entry(advice).or_default().insert(&skipped.input);
            }
        }
        let counted =
            counts.iter().map(|((one, many), &n)| format!("{n} {}", if n == 1 { one } else { many }));
        let why = if self.is_strict { ", which --strict does not allow" } else { "" };
        let mut lines = vec![format!("not judged: {}{why}.", counted.collect::<Vec<_>>().join(", "))];
        lines.extend(by_advice.iter().take(ADVICE_SHOWN).map(|(advice, inputs)| match inputs.len() {
            1 => format!("For {}: {advice}.", inputs[0]),
            count => format!("For {} and {} more: {advice}.", inputs[0], count - 1),
        }));
        if by_advice.len() > ADVICE_SHOWN {
            lines.push("For the rest, `-o short` says what to do.".to_owned());
        }
        if !self.is_strict {
            let has_paths = failing.iter().any(|skipped| skipped.path().is_some());
            let config =
                if has_paths { ", or list the paths under `allowSkipped` in .pitfalls.yaml" } else { "" };
            lines.push(format!("To accept the gap instead, pass --allow-skipped{config}."));
        }
        lines.join("\n")
    }
}

fn nouns(reason: SkipReason) -> (&'static str, &'static str) {
    match reason {
        SkipReason::ChartFailed | SkipReason::ChartMissing | SkipReason::PackagedChart => ("chart", "charts"),
        SkipReason::ProgramMissing
        | SkipReason::NotRendered
        | SkipReason::RemoteInput
        | SkipReason::OutsideRepository
        | SkipReason::Unsupported
        | SkipReason::OtherRepository => ("root", "roots"),
        SkipReason::HelmRelease => ("Helm release", "Helm releases"),
        SkipReason::Template => ("template", "templates"),
        SkipReason::Encrypted => ("encrypted file", "encrypted files"),
        SkipReason::Generator => ("generator's project", "generators' projects"),
        SkipReason::EmptyStream => ("empty stream", "empty streams"),
        SkipReason::UnknownPodSpec => ("custom workload", "custom workloads"),
        SkipReason::ForbiddenWorkload => ("kind of workload", "kinds of workload"),
        SkipReason::Forbidden | SkipReason::Secrets => ("other kind", "other kinds"),
        SkipReason::OldRevision => ("change to an unread source", "changes to unread sources"),
        SkipReason::BrokenBefore => ("broken source", "broken sources"),
        SkipReason::NoSuchNamespace => ("namespace", "namespaces"),
        SkipReason::NotText | SkipReason::UnknownKind | SkipReason::LinkOutside | SkipReason::NotAFile => {
            ("other file", "other files")
        }
    }
}
