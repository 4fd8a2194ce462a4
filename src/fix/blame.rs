//! Finds the edits that cause a regression, by bisecting the suspects of all regressions at once.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Candidate;
use crate::disk::InputPath;
use crate::model::{Object, Site, Source, address};

/// A part of the input, which stands for the edits in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The address of the object as it was before the pass.
    Object(usize),
    /// A field of a file, by where it starts.
    Field(InputPath, u32),
    /// One edit, by its finding's fingerprint.
    Edit(String),
    File(InputPath),
    Unit(Arc<PathBuf>),
    Everything,
}

impl Scope {
    pub fn object(object: &Arc<Object>) -> Self {
        Self::Object(address(object.holder.as_ref().map_or(object, |(holder, _)| holder)))
    }

    pub fn field(site: &Site) -> Option<Self> {
        Some(Self::Field(site.source.path.clone(), site.span()?.start))
    }

    pub fn around(source: &Source) -> [Self; 2] {
        [Self::File(source.path.clone()), Self::Unit(source.unit.clone())]
    }
}

/// Where the regression shows, and the rule that reports it.
pub type RegressionId = (Scope, String);

/// A new error or warning, or a file that is no longer read as intended.
pub struct Regression {
    pub id: RegressionId,
    pub reason: String,
    /// Where the cause may lie, the likeliest first.
    pub suspects: Vec<Scope>,
}

/// Drops edits from the batch until an attempt causes no regression. Returns that attempt's result, if any edit is left,
/// and the fingerprint and reason of each edit that was found to be a cause. Other dropped edits return in the next pass.
pub fn bisect<'a, T>(
    batch: &mut Vec<Candidate<'a>>,
    mut attempt: impl FnMut(&[Candidate<'a>]) -> Result<T, Vec<Regression>>,
) -> (Option<T>, Vec<(String, String)>) {
    let mut blamed = FxHashMap::<RegressionId, (String, String)>::default();
    let result = loop {
        if batch.is_empty() {
            break None;
        }
        let regressions = match attempt(batch) {
            Ok(result) => break Some(result),
            Err(regressions) => regressions,
        };
        let edits = by_scope(batch);
        let (mut dropped, mut halved) = (FxHashSet::default(), FxHashSet::default());
        for regression in regressions {
            // The finding remains without the edit that we blamed, so that edit was not its cause.
            blamed.remove(&regression.id);
            let nearest = regression
                .suspects
                .iter()
                .chain([&Scope::Everything])
                .find_map(|scope| edits.get_key_value(scope));
            let Some((scope, suspects)) = nearest else { continue };
            if let [only] = suspects[..] {
                blamed.insert(regression.id, (batch[only].finding.fingerprint.clone(), regression.reason));
            }
            if halved.insert(scope) {
                dropped.extend(suspects[suspects.len() / 2..].iter().copied());
            }
        }
        let mut index = 0..;
        batch.retain(|_| index.next().is_some_and(|index| !dropped.contains(&index)));
    };
    let mut causes: Vec<_> = blamed.into_values().collect();
    causes.sort();
    (result, causes)
}

/// Those that stand for the edit: where it is made, and every object that it is meant to change on the way.
pub fn scopes_of<'a>(candidate: &'a Candidate<'_>) -> impl Iterator<Item = Scope> + 'a {
    let sites =
        candidate.meant.iter().flat_map(|(site, _)| site.trail()).chain([candidate.edit.site.clone()]);
    let objects = sites.filter_map(|site| site.object.as_ref().map(Scope::object));
    let units = candidate.meant.iter().map(|(site, _)| Scope::Unit(site.source.unit.clone()));
    let own = [Scope::Edit(candidate.finding.fingerprint.clone()), Scope::Everything];
    objects
        .chain(units)
        .chain(Scope::field(&candidate.edit.site))
        .chain(Scope::around(candidate.source()))
        .chain(own)
}

fn by_scope(batch: &[Candidate<'_>]) -> FxHashMap<Scope, Vec<usize>> {
    let mut edits = FxHashMap::<_, Vec<_>>::default();
    for (index, candidate) in batch.iter().enumerate() {
        for scope in scopes_of(candidate).collect::<FxHashSet<_>>() {
            edits.entry(scope).or_default().push(index);
        }
    }
    edits
}
