//! Finds the errors and warnings that edits have brought about.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Regression, RegressionId, Scope};
use crate::model::{Object, Site};
use crate::rule::Severity;
use crate::scan::{Finding, Identity, Report};

/// The two scans of one state of the input.
pub struct Scans {
    /// What the user would see: the selected rules, after exceptions.
    pub report: Report,
    /// Every rule, with no exception: a rule that is switched off still shows that an edit breaks something.
    pub unfiltered: Vec<Finding>,
}

impl Scans {
    pub fn both(&self) -> [&[Finding]; 2] {
        [&self.unfiltered, &self.report.findings]
    }
}

/// For each object, the same object before the edits.
pub type Originals<'a> = FxHashMap<*const Object, &'a Arc<Object>>;

/// What a new error or warning is remembered by, while it waits for a later pass to fix it.
pub fn deferrable(finding: &Finding) -> Option<Identity> {
    let is_guarded = finding.severity >= Severity::Warning && finding.object().is_some();
    is_guarded.then(|| Identity::of(finding).without_field())
}

/// Compares two scans. Findings are counted for each rule and object, since an edit may move them to another field.
/// Returns the new findings that a later pass may fix, as `can_wait` tells, or else the regressions.
pub fn compare(
    before: &Scans,
    after: &Scans,
    originals: &Originals<'_>,
    can_wait: impl Fn(&Finding) -> bool,
) -> Result<Vec<Identity>, Vec<Regression>> {
    let fixable = after.report.findings.iter().filter(|finding| can_wait(finding));
    let fixable: FxHashSet<_> = fixable.filter_map(deferrable).collect();
    let (mut deferred, mut regressions) = (Vec::new(), Vec::new());
    for (before, after) in before.both().into_iter().zip(after.both()) {
        // A root that the edits have made build had no findings only because it had no objects.
        let is_newly_built = |object: &Arc<Object>| {
            object.source.build.is_some() && !originals.contains_key(&Arc::as_ptr(object))
        };
        let known = grouped(before.iter(), originals);
        for (id, now) in
            grouped(after.iter().filter(|finding| !finding.object().is_some_and(is_newly_built)), originals)
        {
            let known = known.get(&id).map_or(&[][..], Vec::as_slice);
            if now.len() <= known.len() && errors(&now) <= errors(known) {
                continue;
            }
            let is_same = |a: &Finding, b: &Finding| a.severity == b.severity && a.message == b.message;
            let new = now.iter().find(|new| !known.iter().any(|old| is_same(old, new))).unwrap_or(&now[0]);
            match deferrable(new).filter(|identity| fixable.contains(identity)) {
                Some(identity) => deferred.push(identity),
                None => regressions.push(regression(id, new, originals)),
            }
        }
    }
    if regressions.is_empty() { Ok(deferred) } else { Err(regressions) }
}

fn errors(findings: &[&Finding]) -> usize {
    findings.iter().filter(|finding| finding.severity == Severity::Error).count()
}

fn grouped<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    originals: &Originals<'_>,
) -> FxHashMap<RegressionId, Vec<&'a Finding>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for finding in
        findings.flat_map(Finding::with_repeats).filter(|finding| finding.severity >= Severity::Warning)
    {
        groups.entry(regression_id(finding, originals)).or_default().push(finding);
    }
    groups
}

/// An object goes by what it was before the pass, and not by its name, which an edit may change.
fn regression_id(finding: &Finding, originals: &Originals<'_>) -> RegressionId {
    let scope = match &finding.site {
        // A finding on the text between two objects names the nearest one, which an inserted `---` may change.
        Some(site) if site.node.is_none() => Scope::File(site.source.path.clone()),
        site => site.as_ref().and_then(|site| object_at(site, originals)).unwrap_or(Scope::Everything),
    };
    (scope, finding.rule.id.clone())
}

fn object_at(site: &Site, originals: &Originals<'_>) -> Option<Scope> {
    let object = site.object.as_ref()?;
    Some(Scope::object(originals.get(&Arc::as_ptr(object)).copied().unwrap_or(object)))
}

fn regression(id: RegressionId, finding: &Finding, originals: &Originals<'_>) -> Regression {
    let sites = || finding.site.iter().chain(finding.related.iter().map(|related| &related.site));
    let objects = sites().filter_map(|site| object_at(site, originals));
    let surroundings = sites().flat_map(|site| Scope::around(&site.source));
    let owner = finding.object().map(|object| format!(" in {object}")).unwrap_or_default();
    Regression {
        id,
        reason: format!(
            "it would cause {}[{}]{owner}: {}",
            finding.severity, finding.rule.id, finding.message
        ),
        suspects: objects.chain(surroundings).chain([Scope::Everything]).collect(),
    }
}
