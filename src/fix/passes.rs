//! Repeats passes until no edit is left to make, so that a second run changes nothing.

use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{self, Candidate};
use super::blame;
use super::file::EditedFile;
use super::guard::deferrable;
use super::obstacle::Obstacles;
use super::scanner::Scanner;
use super::trial::{self, Accepted, EditedFiles, State};
use crate::disk::InputPath;
use crate::model::{Input, Problem, ProblemReason};
use crate::scan::{Action, Edit, EditRecord, Finding, Fix, FixReport, Identity, Report};

const MAX_PASSES: usize = 100;
/// Two edits of one place may be right, as when a second rule lowers what the first has set.
const MAX_REPEATS: usize = 2;
const MAX_TRIED_IN_ONE_OBJECT: usize = 3;
const NEVER_SETTLES: &str = "the finding stays or comes back after the edit";

pub struct Plan {
    /// The files that change.
    pub files: Vec<EditedFile>,
    pub report: FixReport,
}

/// Works out the new content of the files. Writes nothing.
pub fn plan(input: Input, scanner: &impl Scanner, allows_unsafe: bool) -> Plan {
    let start = Rc::new(State::new(input, scanner));
    let mut run = Run {
        state: start.clone(),
        start,
        allows_unsafe,
        open_files: EditedFiles::new(),
        unopened: FxHashMap::default(),
        made: Vec::new(),
        repeats: FxHashMap::default(),
        recurring: FxHashSet::default(),
        withdrawn: FxHashMap::default(),
        may_retry: false,
        deferred: FxHashSet::default(),
        never_fixed: FxHashSet::default(),
    };
    let has_settled = (0..MAX_PASSES).any(|_| !run.pass(scanner));
    if !run.unfixed_deferred().is_empty() {
        run.start_over();
    }
    run.finish(has_settled, scanner)
}

/// The state of a run. Each `String` key is the fingerprint of a finding.
struct Run {
    start: Rc<State>,
    state: Rc<State>,
    allows_unsafe: bool,
    open_files: EditedFiles,
    /// Files that could not be opened, with the error.
    unopened: FxHashMap<InputPath, String>,
    made: Vec<EditRecord>,
    /// How often each finding's edit was made.
    repeats: FxHashMap<String, usize>,
    /// Findings that stay or come back after their edit.
    recurring: FxHashSet<String>,
    /// Findings whose edit caused a regression, with the reason.
    withdrawn: FxHashMap<String, String>,
    /// The input has changed since an edit was withdrawn, so that edit may cause no regression now.
    may_retry: bool,
    /// New findings that were let through because they have an edit of their own.
    deferred: FxHashSet<Identity>,
    /// Those of them that no later pass fixed. They are not let through again.
    never_fixed: FxHashSet<Identity>,
}

impl Run {
    /// False if there was nothing to do.
    fn pass(&mut self, scanner: &impl Scanner) -> bool {
        let state = self.state.clone();
        let mut candidates = self.candidates(&state.scans.report, scanner);
        self.open(&candidates, scanner);
        candidates.retain(|candidate| self.open_files.contains_key(&candidate.source().path));
        if candidates.is_empty() {
            return self.restart_or_retry();
        }
        let fingerprints = candidates.iter().map(|candidate| &candidate.finding.fingerprint);
        let recurring: Vec<_> =
            fingerprints.filter(|print| self.repeats.get(*print) >= Some(&MAX_REPEATS)).collect();
        if !recurring.is_empty() {
            self.recurring.extend(recurring.into_iter().cloned());
            self.start_over();
            return true;
        }
        let mut batch = batch::compatible(candidates);
        let attempt = |batch: &[Candidate<'_>]| {
            trial::attempt(&state, &self.open_files, batch, scanner, |new| self.can_wait(new))
        };
        let (result, blamed) = blame::bisect(&mut batch, attempt);
        self.withdraw(blamed, &state.scans.report);
        if let Some(Accepted { state: next, files, deferred }) = result {
            self.deferred.extend(deferred);
            for (name, content) in files {
                self.open_files.entry(name).and_modify(|file| file.after = content);
            }
            batch.iter().for_each(|candidate| self.record(candidate));
            (self.state, self.may_retry) = (Rc::new(next), !self.withdrawn.is_empty());
        }
        true
    }

    /// Each pass finds one cause for each regression. Where many edits of one object cause the same one, such as passing a
    /// limit of size, that would take a pass for each. So after a few, the rule's other edits of that object go too.
    fn withdraw(&mut self, blamed: Vec<(String, String)>, report: &Report) {
        if blamed.is_empty() {
            return;
        }
        self.withdrawn.extend(blamed);
        let mut by_object = FxHashMap::<_, Vec<&Finding>>::default();
        edits(report)
            .for_each(|(it, _)| by_object.entry(Identity::of(it).without_field()).or_default().push(it));
        for findings in by_object.into_values() {
            let mut reasons = findings.iter().filter_map(|finding| self.withdrawn.get(&finding.fingerprint));
            if let Some(reason) = reasons.nth(MAX_TRIED_IN_ONE_OBJECT - 1).cloned() {
                for finding in findings {
                    self.withdrawn.entry(finding.fingerprint.clone()).or_insert_with(|| reason.clone());
                }
            }
        }
    }

    /// Called when no edit is left. Starts over if a deferred finding was never fixed, or else retries the withdrawn edits.
    /// Returns whether another pass is needed.
    fn restart_or_retry(&mut self) -> bool {
        let unfixed = self.unfixed_deferred();
        if !unfixed.is_empty() {
            self.never_fixed.extend(unfixed);
            self.start_over();
            return true;
        }
        let retries = std::mem::take(&mut self.may_retry);
        if retries {
            self.withdrawn.clear();
        }
        retries
    }

    fn unfixed_deferred(&self) -> Vec<Identity> {
        let findings = self.state.scans.both().into_iter().flatten();
        findings.filter_map(deferrable).filter(|identity| self.deferred.contains(identity)).collect()
    }

    fn can_wait(&self, finding: &Finding) -> bool {
        matches!(&finding.fix, Some(Fix::Edit(edit)) if self.wants(edit))
            && deferrable(finding).is_some_and(|identity| !self.never_fixed.contains(&identity))
    }

    fn candidates<'a>(&self, report: &'a Report, scanner: &impl Scanner) -> Vec<Candidate<'a>> {
        let obstacles = Obstacles::of(report);
        let wanted: Vec<_> = edits(report)
            .filter(|(finding, edit)| self.wants(edit) && self.withdrawal_reason(finding).is_none())
            .collect();
        let possible = wanted.into_par_iter().filter(|(_, edit)| obstacles.to(edit).is_none());
        possible.filter_map(|(finding, edit)| candidate(finding, edit, scanner).ok()).collect()
    }

    fn wants(&self, edit: &Edit) -> bool {
        self.allows_unsafe || edit.risk.is_none()
    }

    /// Why an edit that was tried is not made.
    fn withdrawal_reason(&self, finding: &Finding) -> Option<&str> {
        let recurring = self.recurring.contains(&finding.fingerprint).then_some(NEVER_SETTLES);
        recurring.or(self.withdrawn.get(&finding.fingerprint).map(String::as_str))
    }

    fn open(&mut self, candidates: &[Candidate<'_>], scanner: &impl Scanner) {
        let mut sources: FxHashMap<_, _> =
            candidates.iter().map(|edit| (&edit.source().path, edit.source())).collect();
        sources.retain(|name, _| !self.open_files.contains_key(*name) && !self.unopened.contains_key(*name));
        let opened: Vec<_> = sources
            .into_par_iter()
            .map(|(name, source)| {
                let open = |()| EditedFile::open(source, |bytes| scanner.reread(source, bytes));
                (name.clone(), scanner.check_writable(source).and_then(open))
            })
            .collect();
        for (name, file) in opened {
            match file {
                Ok(file) => drop(self.open_files.insert(name, file)),
                Err(error) => drop(self.unopened.insert(name, error.to_string())),
            }
        }
    }

    fn record(&mut self, Candidate { finding, edit, .. }: &Candidate<'_>) {
        self.made.push(EditRecord::new(finding, Some(edit), edit.risk.as_deref()));
        // Removals cannot go on for ever, and the next item of a list takes over the removed one's fingerprint.
        if !matches!(edit.action, Action::Remove) {
            *self.repeats.entry(finding.fingerprint.clone()).or_default() += 1;
        }
    }

    /// Undoes every edit. An edit may prove wrong only after later ones were made on top of it.
    fn start_over(&mut self) {
        self.state = self.start.clone();
        self.open_files.values_mut().for_each(|file| file.after = file.before.clone());
        self.made.clear();
        self.deferred.clear();
        self.repeats.clear();
        self.withdrawn.clear();
    }

    fn finish(self, has_settled: bool, scanner: &impl Scanner) -> Plan {
        let report = &self.state.scans.report;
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
                        .or_else(|| candidate(finding, edit, scanner).err())
                        .or_else(|| self.withdrawal_reason(finding));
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
        // A file that was read under two names is written once.
        let mut paths = FxHashSet::default();
        let files: Vec<_> = self
            .open_files
            .into_values()
            .filter(|file| file.is_changed() && paths.insert(file.path.clone()))
            .collect();
        let names: FxHashSet<_> = files.iter().map(|file| &file.name).collect();
        plan.made = self
            .made
            .into_iter()
            .filter(|entry| entry.file.as_ref().is_some_and(|file| names.contains(file)))
            .collect();
        plan.made.sort_by(|a, b| a.file.cmp(&b.file));
        Plan { files, report: plan }
    }
}

fn candidate<'a>(
    finding: &'a Finding,
    edit: &'a Edit,
    scanner: &impl Scanner,
) -> Result<Candidate<'a>, &'static str> {
    let candidate = Candidate::new(finding, edit)?;
    let is_allowed = edit.site.source.build.is_none() || scanner.is_named(candidate.source());
    if is_allowed {
        Ok(candidate)
    } else {
        Err("the field is written in a file outside the paths that were named")
    }
}

fn edits(report: &Report) -> impl Iterator<Item = (&Finding, &Edit)> {
    report.findings.iter().filter_map(|finding| match &finding.fix {
        Some(Fix::Edit(edit)) => Some((finding, &**edit)),
        _ => None,
    })
}
