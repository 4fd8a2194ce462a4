//! Repeats passes until no edit is left to make, so that a second run changes nothing.

use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{self, Candidate};
use super::guard::Debt;
use super::obstacle::Obstacles;
use super::trial::{self, Drafts, Stage, Step};
use super::{Draft, blame, edit};
use crate::disk::InputPath;
use crate::model::{Input, Problem, ProblemReason, Source};
use crate::scan::{Action, Edit, EditRecord, Finding, Fix, FixReport, Report};

const MAX_PASSES: usize = 100;
/// Two edits of one place may be right, as when a second rule lowers what the first has set.
const MAX_REPEATS: usize = 2;
const NEVER_SETTLES: &str = "the finding stays or comes back after the edit";

pub struct Plan {
    /// The files that change.
    pub files: Vec<Draft>,
    pub report: FixReport,
}

/// How the input is read and judged.
pub trait Scanner: Sync {
    /// The findings to mend: those of the selected rules, after exceptions.
    fn selected(&self, input: &Input) -> Report;
    /// The findings of every rule, with no exception.
    fn unfiltered(&self, input: &Input) -> Vec<Finding>;
    /// An error if the user did not ask for this file to be written.
    fn check_writable(&self, source: &Source) -> std::io::Result<()>;
    /// Reads these bytes as the file's own were read.
    fn reread(&self, source: &Source, bytes: Vec<u8>) -> Input;
}

/// Works out the new content of the files. Writes nothing.
pub fn plan(input: Input, scanner: &impl Scanner, takes_risks: bool) -> Plan {
    let start = Rc::new(Stage::new(input, scanner));
    let mut run = Run {
        stage: start.clone(),
        start,
        takes_risks,
        drafts: Drafts::new(),
        unopened: FxHashMap::default(),
        made: Vec::new(),
        repeats: FxHashMap::default(),
        restless: FxHashSet::default(),
        withdrawn: FxHashMap::default(),
        may_retry: false,
        debts: FxHashSet::default(),
        bad_debts: FxHashSet::default(),
    };
    let has_settled = (0..MAX_PASSES).any(|_| !run.pass(scanner));
    if !run.unpaid_debts().is_empty() {
        run.start_over();
    }
    run.finish(has_settled)
}

/// Findings are known by their fingerprints.
struct Run {
    start: Rc<Stage>,
    stage: Rc<Stage>,
    takes_risks: bool,
    drafts: Drafts,
    /// Files that could not be opened, with the error.
    unopened: FxHashMap<InputPath, String>,
    made: Vec<EditRecord>,
    repeats: FxHashMap<String, usize>,
    /// Findings that their edit does not mend for good.
    restless: FxHashSet<String>,
    /// Findings whose edit did harm, with the reason.
    withdrawn: FxHashMap<String, String>,
    /// The input has changed since an edit was withdrawn, so that edit may be harmless by now.
    may_retry: bool,
    /// New findings that a later pass was to mend, and those that none did.
    debts: FxHashSet<Debt>,
    bad_debts: FxHashSet<Debt>,
}

impl Run {
    /// False if there was nothing to do.
    fn pass(&mut self, scanner: &impl Scanner) -> bool {
        let stage = self.stage.clone();
        let mut candidates = self.candidates(&stage.verdict.report);
        self.open_files(&candidates, scanner);
        candidates.retain(|candidate| self.drafts.contains_key(&candidate.source().path));
        if candidates.is_empty() {
            return self.reconsider();
        }
        let fingerprints = candidates.iter().map(|candidate| &candidate.finding.fingerprint);
        let restless: Vec<_> =
            fingerprints.filter(|print| self.repeats.get(*print) >= Some(&MAX_REPEATS)).collect();
        if !restless.is_empty() {
            self.restless.extend(restless.into_iter().cloned());
            self.start_over();
            return true;
        }
        let mut batch = batch::compatible(candidates);
        let attempt = |batch: &[Candidate<'_>]| {
            trial::attempt(&stage, &self.drafts, batch, scanner, |new| self.can_wait(new))
        };
        let (result, guilty) = blame::sift(&mut batch, attempt);
        self.withdrawn.extend(guilty);
        if let Some(Step { stage: next, files, debts }) = result {
            self.debts.extend(debts);
            for (name, content) in files {
                self.drafts.entry(name).and_modify(|draft| draft.after = Arc::new(content));
            }
            batch.iter().for_each(|candidate| self.record(candidate));
            (self.stage, self.may_retry) = (Rc::new(next), !self.withdrawn.is_empty());
        }
        true
    }

    /// With no edit left to make: whether there is a reason to go on.
    fn reconsider(&mut self) -> bool {
        let unpaid = self.unpaid_debts();
        if !unpaid.is_empty() {
            self.bad_debts.extend(unpaid);
            self.start_over();
            return true;
        }
        let retries = std::mem::take(&mut self.may_retry);
        if retries {
            self.withdrawn.clear();
        }
        retries
    }

    fn unpaid_debts(&self) -> Vec<Debt> {
        let findings = self.stage.verdict.views().into_iter().flatten();
        findings.filter_map(Debt::of).filter(|debt| self.debts.contains(debt)).collect()
    }

    fn can_wait(&self, finding: &Finding) -> bool {
        matches!(&finding.fix, Some(Fix::Edit(edit)) if self.wants(edit))
            && Debt::of(finding).is_some_and(|debt| !self.bad_debts.contains(&debt))
    }

    fn candidates<'a>(&self, report: &'a Report) -> Vec<Candidate<'a>> {
        let obstacles = Obstacles::of(report);
        let wanted: Vec<_> = edits(report)
            .filter(|(finding, edit)| self.wants(edit) && self.setback(finding).is_none())
            .collect();
        let possible = wanted.into_par_iter().filter(|(_, edit)| obstacles.to(edit).is_none());
        possible
            .filter_map(|(finding, edit)| Some(Candidate { finding, edit, change: edit::change(edit).ok()? }))
            .collect()
    }

    fn wants(&self, edit: &Edit) -> bool {
        self.takes_risks || edit.risk.is_none()
    }

    /// Why an edit that was tried is not made.
    fn setback(&self, finding: &Finding) -> Option<&str> {
        let restless = self.restless.contains(&finding.fingerprint).then_some(NEVER_SETTLES);
        restless.or(self.withdrawn.get(&finding.fingerprint).map(String::as_str))
    }

    fn open_files(&mut self, candidates: &[Candidate<'_>], scanner: &impl Scanner) {
        let mut sources: FxHashMap<_, _> =
            candidates.iter().map(|edit| (&edit.source().path, edit.source())).collect();
        sources.retain(|name, _| !self.drafts.contains_key(*name) && !self.unopened.contains_key(*name));
        let opened: Vec<_> = sources
            .into_par_iter()
            .map(|(name, source)| {
                let open = |()| Draft::open(source, |bytes| scanner.reread(source, bytes));
                (name.clone(), scanner.check_writable(source).and_then(open))
            })
            .collect();
        for (name, draft) in opened {
            match draft {
                Ok(draft) => drop(self.drafts.insert(name, draft)),
                Err(error) => drop(self.unopened.insert(name, error.to_string())),
            }
        }
    }

    fn record(&mut self, Candidate { finding, edit, .. }: &Candidate<'_>) {
        self.made.push(EditRecord::new(finding, Some(edit), edit.risk.as_deref()));
        // Removals end by themselves, and hand their place in a list on to the next item.
        if !matches!(edit.action, Action::Remove) {
            *self.repeats.entry(finding.fingerprint.clone()).or_default() += 1;
        }
    }

    /// For when an edit proves wrong only after later ones were made on top of it.
    fn start_over(&mut self) {
        self.stage = self.start.clone();
        self.drafts.values_mut().for_each(|draft| draft.after = draft.before.clone());
        self.made.clear();
        self.debts.clear();
        self.repeats.clear();
        self.withdrawn.clear();
    }

    fn finish(self, has_settled: bool) -> Plan {
        let report = &self.stage.verdict.report;
        let obstacles = Obstacles::of(report);
        let mut plan = FixReport {
            findings_left: report.findings.len(),
            objects: report.summary.objects,
            problems: report.problems.clone(),
            skipped: report.skipped.clone(),
            ..FixReport::default()
        };
        for finding in &report.findings {
            match &finding.fix {
                Some(Fix::Refused(reason)) => plan.refused.push(EditRecord::new(finding, None, Some(reason))),
                Some(Fix::Edit(edit)) if self.wants(edit) => {
                    let reason = obstacles
                        .to(edit)
                        .or_else(|| edit::change(edit).err())
                        .or_else(|| self.setback(finding));
                    plan.refused
                        .extend(reason.map(|reason| EditRecord::new(finding, Some(edit), Some(reason))));
                }
                Some(Fix::Edit(edit)) if obstacles.to(edit).is_none() => {
                    plan.risky.push(EditRecord::new(finding, Some(edit), edit.risk.as_deref()));
                }
                _ => {}
            }
        }
        let mut unopened: Vec<_> = self.unopened.into_iter().collect();
        unopened.sort();
        plan.problems.extend(unopened.into_iter().map(|(file, error)| {
            Problem::in_file(ProblemReason::NotWritten, &file, format!("not fixed: {error}"))
        }));
        if !has_settled {
            let message = format!("edits were still left after {MAX_PASSES} passes");
            plan.problems.push(Problem::new(ProblemReason::NotWritten, message));
        }
        // A file that was read under two names has two drafts.
        let mut paths = FxHashSet::default();
        let files: Vec<_> = self
            .drafts
            .into_values()
            .filter(|draft| draft.is_changed() && paths.insert(draft.path.clone()))
            .collect();
        let names: FxHashSet<_> = files.iter().map(|draft| &draft.name).collect();
        plan.made = self
            .made
            .into_iter()
            .filter(|entry| entry.file.as_ref().is_some_and(|file| names.contains(file)))
            .collect();
        plan.made.sort_by(|a, b| a.file.cmp(&b.file));
        Plan { files, report: plan }
    }
}

fn edits(report: &Report) -> impl Iterator<Item = (&Finding, &Edit)> {
    report.findings.iter().filter_map(|finding| match &finding.fix {
        Some(Fix::Edit(edit)) => Some((finding, &**edit)),
        _ => None,
    })
}
