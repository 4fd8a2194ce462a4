//! What becomes of the findings on built objects: one cause is one finding, however many roots show it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::finding::{Finding, Upgrade};
use super::identity::field_path;
use crate::model::{Build, BuiltFor, Input, Site, Source, address};
use crate::rule::Severity;

fn build_of(finding: &Finding) -> Option<&Arc<Build>> {
    finding.site.as_ref()?.source.build.as_ref()
}

/// A further rendering of a root adds findings but no counts, unless the first one has failed.
pub(super) fn counts_objects(input: &Input) -> impl Fn(&Source) -> bool + '_ {
    let mut first = FxHashMap::default();
    for build in input.sources.iter().filter_map(|source| source.build.as_ref()) {
        first.entry(&build.root).or_insert(build);
    }
    move |source| {
        source.build.as_ref().is_none_or(|build| {
            build.is_counted || first.get(&build.root).is_some_and(|it| Arc::ptr_eq(it, build))
        })
    }
}

/// Where a chart renders differently after an upgrade, each rendering speaks only for its own version.
pub(super) fn keep_own_version(findings: &mut Vec<Finding>) {
    findings.retain(|finding| match build_of(finding).map(|build| build.built_for) {
        Some(BuiltFor::CurrentVersion) => finding.upgrade != Upgrade::Causes,
        Some(BuiltFor::TargetVersion) => finding.upgrade == Upgrade::Causes,
        Some(BuiltFor::BothVersions) | None => true,
    });
}

/// Tracing may run Helm, so it is done for all roots at once, and not when a report first asks for a location.
pub fn trace(findings: &[Finding]) {
    let same_build = |a: &Finding, b: &Finding| build_of(a).map(Arc::as_ptr) == build_of(b).map(Arc::as_ptr);
    let of_builds: Vec<_> =
        findings.chunk_by(same_build).filter(|chunk| build_of(&chunk[0]).is_some()).collect();
    if of_builds.is_empty() {
        return;
    }
    of_builds.into_par_iter().with_max_len(1).flatten_iter().for_each(|finding| {
        finding
            .site
            .iter()
            .chain(finding.related.iter().map(|it| &it.site))
            .for_each(|site| drop(site.location()));
    });
}

/// Makes an info of each finding that may well not be deployed, and has it say why.
pub fn lower_uncertain(findings: &mut [Finding], input: &Input) {
    for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Info) {
        let Some(site) = &finding.site else { continue };
        let why = match &site.source.build {
            None if input.roots.unused_files.contains(&site.source.path) => {
                "the kustomization beside this file does not use it"
            }
            Some(build) if build.lacks_values && !site.is_set_by_user() => {
                "values that the scan cannot read may change this"
            }
            _ => continue,
        };
        finding.severity = Severity::Info;
        finding.message += &format!("; {why}");
    }
}

/// The most severe of each cause stays, in the place of the first, and holds the others as its `repeats`.
pub fn fold_repeats(findings: &mut Vec<Finding>) {
    if findings.iter().all(|finding| build_of(finding).is_none()) {
        return;
    }
    let (mut first_of, mut counts) = (FxHashMap::default(), FxHashMap::default());
    for mut finding in std::mem::take(findings) {
        let Some((site, (cause, owner))) =
            finding.site.as_ref().and_then(|site| Some((site, cause(&finding, site)?)))
        else {
            findings.push(finding);
            continue;
        };
        // The second such finding of one build is the same as the second of another.
        let owner = (Arc::as_ptr(&site.source).addr(), owner);
        let number = *counts.entry((cause.clone(), owner)).and_modify(|count| *count += 1).or_insert(0);
        let position = *first_of.entry((cause, number)).or_insert(findings.len());
        let Some(kept) = findings.get_mut(position) else {
            findings.push(finding);
            continue;
        };
        if finding.severity > kept.severity {
            std::mem::swap(&mut finding, kept);
        }
        kept.repeats.append(&mut finding.repeats);
        kept.repeats.push(finding);
    }
}

/// What two findings with one cause share. With it, the object that they are counted within, where a line of a base or
/// a patch is the one cause for every object that it reaches.
fn cause(
    finding: &Finding,
    site: &Site,
) -> Option<(impl Clone + Eq + std::hash::Hash + use<>, Option<usize>)> {
    site.source.build.as_ref()?;
    let location = site.location()?;
    let template = site.template().and_then(|template| template.location()).map(|it| it.file);
    let field = site
        .object
        .as_ref()
        .zip(site.node())
        .map(|(object, node)| (object.kind.clone(), field_path(node, object.root)));
    let is_line_of_a_file = location.place.is_some() && template.is_none();
    let owner = site.object.as_ref().filter(|_| is_line_of_a_file).map(address);
    Some((
        (finding.rule.id.clone(), location.file, location.place.map(|(_, span)| span), template, field),
        owner,
    ))
}
