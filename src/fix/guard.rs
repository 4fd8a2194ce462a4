//! Finds the errors and warnings that edits have brought about.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Harm, HarmId, Subject};
use crate::model::{Object, Site};
use crate::rule::Severity;
use crate::scan::{Finding, Report};

/// One scan of the input.
pub struct Verdict {
    /// What the user would see: the selected rules, after exceptions.
    pub report: Report,
    /// Every rule, with no exception: one that is switched off still tells that something breaks.
    pub unfiltered: Vec<Finding>,
}

impl Verdict {
    pub fn views(&self) -> [&[Finding]; 2] {
        [&self.unfiltered, &self.report.findings]
    }
}

/// For each object that was read back, the one that it was.
pub type Origins<'a> = FxHashMap<*const Object, &'a Arc<Object>>;

/// A new finding that is let through because it has an edit of its own: its file, object and rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Debt(crate::disk::InputPath, String, String);

impl Debt {
    pub fn of(finding: &Finding) -> Option<Self> {
        let object = finding.object().filter(|_| finding.severity >= Severity::Warning)?;
        Some(Self(object.source.path.clone(), object.to_string(), finding.rule.id.clone()))
    }
}

/// Findings are counted for each rule and object, since an edit may move them to another field.
/// `can_wait` tells whether a later pass may mend a finding.
pub fn judge(
    before: &Verdict,
    after: &Verdict,
    origins: &Origins<'_>,
    can_wait: impl Fn(&Finding) -> bool,
) -> Result<Vec<Debt>, Vec<Harm>> {
    let mendable = after.report.findings.iter().filter(|finding| can_wait(finding));
    let mendable: FxHashSet<_> = mendable.filter_map(Debt::of).collect();
    let (mut debts, mut harms) = (Vec::new(), Vec::new());
    for (before, after) in before.views().into_iter().zip(after.views()) {
        let known = grouped(before, origins);
        for (id, now) in grouped(after, origins) {
            let known = known.get(&id).map_or(&[][..], Vec::as_slice);
            if now.len() <= known.len() && errors(&now) <= errors(known) {
                continue;
            }
            let is_same = |a: &Finding, b: &Finding| a.severity == b.severity && a.message == b.message;
            let new = now.iter().find(|new| !known.iter().any(|old| is_same(old, new))).unwrap_or(&now[0]);
            match Debt::of(new).filter(|debt| mendable.contains(debt)) {
                Some(debt) => debts.push(debt),
                None => harms.push(harm(id, new, origins)),
            }
        }
    }
    if harms.is_empty() { Ok(debts) } else { Err(harms) }
}

fn errors(findings: &[&Finding]) -> usize {
    findings.iter().filter(|finding| finding.severity == Severity::Error).count()
}

fn grouped<'a>(findings: &'a [Finding], origins: &Origins<'_>) -> FxHashMap<HarmId, Vec<&'a Finding>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for finding in findings.iter().filter(|finding| finding.severity >= Severity::Warning) {
        groups.entry(identity(finding, origins)).or_default().push(finding);
    }
    groups
}

fn identity(finding: &Finding, origins: &Origins<'_>) -> HarmId {
    let subject = match &finding.site {
        // A remark on the text between objects only borrows the nearest one.
        Some(site) if site.node.is_none() => Subject::File(site.source.path.clone()),
        site => site.as_ref().and_then(|site| object_at(site, origins)).unwrap_or(Subject::Everything),
    };
    (subject, finding.rule.id.clone())
}

fn object_at(site: &Site, origins: &Origins<'_>) -> Option<Subject> {
    let object = site.object.as_ref()?;
    Some(Subject::object(origins.get(&Arc::as_ptr(object)).copied().unwrap_or(object)))
}

fn harm(id: HarmId, finding: &Finding, origins: &Origins<'_>) -> Harm {
    let sites = || finding.site.iter().chain(finding.related.iter().map(|related| &related.site));
    let objects = sites().filter_map(|site| object_at(site, origins));
    let surroundings = sites().flat_map(|site| Subject::around(&site.source));
    let owner = finding.object().map(|object| format!(" in {object}")).unwrap_or_default();
    Harm {
        id,
        reason: format!(
            "it would cause {}[{}]{owner}: {}",
            finding.severity, finding.rule.id, finding.message
        ),
        suspects: objects.chain(surroundings).chain([Subject::Everything]).collect(),
    }
}
