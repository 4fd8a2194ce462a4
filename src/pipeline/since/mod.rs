//! `scan --since`: judges the old revision like the work tree, and keeps what the change between them brings in.

mod gaps;

use self::gaps::Gaps;
use super::Error;
use super::check::check_changes;
use super::live_files::Destination;
use super::state::State;
use crate::model::Input;
use crate::model::change::{Changes, Operation, Snapshot};
use crate::scan::{self, ChangeSummary, Finding, Report, Settings};
use crate::source::files::{self, kustomizations_around};
use crate::source::revision::OldCheckout;

pub(super) struct Comparison<'a> {
    checkout: &'a OldCheckout,
    new: &'a Input,
    old: Input,
    old_findings: Vec<Finding>,
    changes: Changes,
    is_rendered: bool,
}

impl<'a> Comparison<'a> {
    /// `report` is that of `new`, the work tree. It gains the findings of the rules about changes.
    pub fn new(
        checkout: &'a OldCheckout,
        today: &State<'_>,
        new: &'a Input,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let (request, options) = (&today.request.files, today.options);
        checkout.add_ignored(new.roots.read_files.iter(), &Vec::from_iter(options.all_chart_folders()))?;
        let old_request = checkout.request(request);
        let charts: Vec<_> = options.charts.iter().filter_map(|chart| checkout.chart_values(chart)).collect();
        let chart_folders: Vec<_> =
            options.chart_folders.iter().map(|it| checkout.chart_folder(it)).collect();
        let exclude = options.exclude.map(|exclude| checkout.exclude(exclude.clone()));
        let (charts, chart_folders, exclude) = (&charts[..], &chart_folders[..], exclude.as_ref());
        let earlier = State {
            options: files::Options { request: &old_request, charts, chart_folders, exclude, ..options },
            ..*today
        };
        let (old, old_report) = earlier.judge()?;
        let old = old.unwrap_or_default();

        let snapshot = |input, request: &files::Request| {
            Snapshot::new(input, kustomizations_around(input, &request.working_folder))
        };
        let compare = |old, new| Changes::between(old, new, &|path| checkout.is_changed(path));
        let mut changes = compare(snapshot(&old, &old_request), snapshot(new, request));
        // An object may have moved out of the scanned paths, or into them.
        let has = |operation| changes.iter().any(|change| change.operation == operation && change.is_listed);
        let may_have_left = has(Operation::Delete);
        let may_have_come =
            (may_have_left || has(Operation::Create)) && checkout.has_changed_outside(request);
        if let Some(whole) = checkout.whole_repository(request).filter(|_| may_have_left || may_have_come) {
            let read = |state: &State<'_>, request: &files::Request| {
                let whole = State { options: files::Options { request, ..state.options }, ..*state };
                whole.read(&Destination { version: report.summary.kube_version, ..Destination::default() })
            };
            let [before, after] = changes.into_snapshots();
            let before = before.with_surroundings(&read(&earlier, &checkout.request(&whole))?);
            changes = compare(before, after.with_surroundings(&read(today, &whole)?));
        }

        if Gaps::new(checkout, &old, new).may_hide_objects() && changes.leave_removals_unjudged() > 0 {
            let notice =
                "a changed file or chart could not be read, so no rule has judged what the change removes";
            report.notices.push(notice.to_owned());
        }
        let settings = Settings { kube_version: report.summary.kube_version, ..today.setup.settings };
        check_changes(&today.setup.gate, new, &changes, &settings, report);
        Ok(Self {
            checkout,
            new,
            old,
            old_findings: old_report.findings,
            changes,
            is_rendered: request.render,
        })
    }

    /// Comes after the baseline, which must see every finding to tell which of its entries are resolved.
    pub fn keep_what_changed(&self, report: &mut Report) {
        report.summary.unchanged =
            scan::drop_unchanged(&mut report.findings, &self.old_findings, &self.changes);
        let since = Some(self.checkout.commit().to_owned());
        report.changes = Some(ChangeSummary { since, ..ChangeSummary::new(&self.changes, |_| true) });
        Gaps::new(self.checkout, &self.old, self.new).apply(report, self.is_rendered);
    }
}
