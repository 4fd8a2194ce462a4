//! Compares all that is deployed before and after a batch of edits. They must differ in just what the edits meant.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Candidate;
use super::blame::{Regression, Scope, scopes_of};
use super::guard::Originals;
use super::verify::{Expectations, Mismatch};
use crate::disk::InputPath;
use crate::model::{Input, Object, Root, Site, UnbuiltRoot, without_hash_suffix};

const MISREAD: &str = "the edited text would not be read as intended";

/// A build by its unit, or a file as it lies.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Group {
    Build(Arc<PathBuf>, InputPath),
    File(InputPath),
}

fn groups<'a>(objects: impl Iterator<Item = &'a Arc<Object>>) -> IndexMap<Group, Vec<&'a Arc<Object>>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for object in objects {
        let source = &object.source;
        let group = if source.build.is_some() {
            Group::Build(source.unit.clone(), source.path.clone())
        } else {
            Group::File(source.path.clone())
        };
        groups.entry(group).or_default().push(object);
    }
    // Kustomize sorts by API version too, which an edit may change.
    let is_sorted = |objects: &&mut Vec<&Arc<Object>>| {
        objects[0].source.build.is_some()
            && objects[0].source.text.as_ref().is_some_and(|it| it.content.starts_with("---"))
    };
    for objects in groups.values_mut().filter(is_sorted) {
        objects.sort_by_cached_key(|it| {
            (it.kind.clone(), it.namespace.clone(), without_hash_suffix(&it.name).to_owned())
        });
    }
    groups
}

/// For each object after the edits, the same object before. One of a root that did not build before has none.
pub(super) fn compare<'a>(
    before: &'a Input,
    after: &Input,
    batch: &[Candidate<'_>],
) -> Result<Originals<'a>, Vec<Regression>> {
    let expectations = Expectations::of(batch);
    let edited: FxHashSet<&InputPath> = batch.iter().map(|candidate| &candidate.source().path).collect();
    let now = groups(after.objects.iter().chain(&after.roots.replaced));
    let (mut originals, mut regressions) = (Originals::default(), Vec::new());
    for (group, old) in groups(before.objects.iter()) {
        let new = now.get(&group).map_or(&[][..], Vec::as_slice);
        let is_untouched = match &group {
            Group::File(path) => !edited.contains(path),
            Group::Build(..) => {
                new.first().is_some_and(|new| text_of(new) == text_of(old[0]))
                    && !old.iter().any(|it| expectations.concern(it))
            }
        };
        let matched = if is_untouched {
            Ok(old.iter().copied().map(Some).collect())
        } else {
            expectations.match_objects(&old, new)
        };
        match matched {
            Ok(matched) => originals
                .extend(new.iter().zip(matched).filter_map(|(new, old)| Some((Arc::as_ptr(new), old?)))),
            Err(mismatches) => regressions.extend(describe(&old, mismatches, after)),
        }
    }
    if regressions.is_empty() {
        regressions = unprovable(&after.roots.unbuilt, &originals, batch);
    }
    if regressions.is_empty() { Ok(originals) } else { Err(regressions) }
}

fn text_of(object: &Object) -> Option<&str> {
    object.source.text.as_ref().map(|text| text.content.as_str())
}

fn describe(old: &[&Arc<Object>], mismatches: Vec<Mismatch<'_>>, after: &Input) -> Vec<Regression> {
    let regression = |scope: Scope, reason: String, more: Vec<Scope>| Regression {
        id: (scope.clone(), String::new()),
        reason,
        suspects: [vec![scope], more].concat(),
    };
    let Some(root) = old[0].source.build.as_ref().map(|build| &build.root) else {
        let file = Scope::File(old[0].source.path.clone());
        let scopes = mismatches
            .iter()
            .map(|it| Scope::object(it.object))
            .chain(mismatches.is_empty().then(|| file.clone()));
        return scopes.map(|scope| regression(scope, MISREAD.to_owned(), vec![file.clone()])).collect();
    };
    let whole = Scope::Unit(old[0].source.unit.clone());
    if mismatches.is_empty() {
        let reason = match after.roots.unbuilt.iter().find(|it| it.root == *root) {
            Some(unbuilt) => format!("{root} would no longer build: {}", unbuilt.why),
            None => format!("{root} would deploy other objects"),
        };
        let files =
            old.iter().map(|object| Scope::File(Site::of(object, object.root).written().source.path.clone()));
        return vec![regression(whole, reason, files.collect())];
    }
    let describe = |Mismatch { object, node }: Mismatch<'_>| {
        let site = Site::of(object, node);
        let reason = format!(
            "in {root} it would also change {} of {object}",
            site.field().unwrap_or_else(|| "all".to_owned())
        );
        // The edit may be meant for another root's copy of the same base, patch or values.
        let written: Vec<Site> = site.trail().into_iter().filter(|it| it.source.map().is_none()).collect();
        let objects = written.iter().filter_map(|it| it.object.as_ref().map(Scope::object));
        let files = written.iter().map(|it| Scope::File(it.source.path.clone()));
        let field = written.first().and_then(Scope::field);
        Regression {
            suspects: field
                .into_iter()
                .chain([Scope::object(object)])
                .chain(objects)
                .chain(files)
                .chain([whole.clone()])
                .collect(),
            ..regression(Scope::object(object), reason, Vec::new())
        }
    };
    mismatches.into_iter().map(describe).collect()
}

/// Nothing can be said of an edit that feeds a root which does not build.
fn unprovable(
    unbuilt: &[UnbuiltRoot],
    originals: &Originals<'_>,
    batch: &[Candidate<'_>],
) -> Vec<Regression> {
    let mut fed = FxHashMap::<Scope, (&Root, &str)>::default();
    for UnbuiltRoot { root, why, files, objects } in unbuilt {
        let objects = objects
            .iter()
            .filter_map(|object| originals.get(&Arc::as_ptr(object)))
            .map(|it| Scope::object(it));
        fed.extend(
            objects.chain(files.iter().cloned().map(Scope::File)).map(|scope| (scope, (root, why.as_str()))),
        );
    }
    let refusal = |candidate: &Candidate<'_>| {
        let (root, why) = scopes_of(candidate).find_map(|scope| fed.get(&scope))?;
        let scope = Scope::Edit(candidate.finding.fingerprint.clone());
        Some(Regression {
            id: (scope.clone(), String::new()),
            reason: format!("it feeds {root}, which does not build: {why}"),
            suspects: vec![scope],
        })
    };
    batch.iter().filter(|_| !unbuilt.is_empty()).filter_map(refusal).collect()
}
