//! Finds the edits that do harm, by halving the suspects of all harms at once.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Candidate;
use crate::model::{Object, Source};

/// A part of the input, and with that the edits in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// By address, as it was before the pass.
    Object(usize),
    File(crate::disk::InputPath),
    Unit(Arc<PathBuf>),
    Everything,
}

impl Subject {
    pub fn object(object: &Arc<Object>) -> Self {
        Self::Object(Arc::as_ptr(object.holder.as_ref().map_or(object, |(holder, _)| holder)) as usize)
    }

    pub fn around(source: &Source) -> [Self; 2] {
        [Self::File(source.path.clone()), Self::Unit(source.unit.clone())]
    }
}

/// Where the harm shows, and the rule that reports it.
pub type HarmId = (Subject, String);

pub struct Harm {
    pub id: HarmId,
    pub reason: String,
    /// Where the cause may lie, the likeliest first.
    pub suspects: Vec<Subject>,
}

/// Tries the batch, and smaller ones, until one does no harm. Returns that with its result, if any edit is left,
/// and the fingerprints of the guilty with the reasons. An edit that was only suspected is in neither.
pub fn sift<'a, T>(
    batch: &mut Vec<Candidate<'a>>,
    mut attempt: impl FnMut(&[Candidate<'a>]) -> Result<T, Vec<Harm>>,
) -> (Option<T>, Vec<(String, String)>) {
    let mut accused = FxHashMap::<HarmId, (String, String)>::default();
    let result = loop {
        if batch.is_empty() {
            break None;
        }
        let harms = match attempt(batch) {
            Ok(result) => break Some(result),
            Err(harms) => harms,
        };
        let edits = by_subject(batch);
        let (mut dropped, mut halved) = (FxHashSet::default(), FxHashSet::default());
        for harm in harms {
            // A harm that is back clears the edit that was dropped for it.
            accused.remove(&harm.id);
            let nearest = harm
                .suspects
                .iter()
                .chain([&Subject::Everything])
                .find_map(|subject| edits.get_key_value(subject));
            let Some((subject, suspects)) = nearest else { continue };
            if let [only] = suspects[..] {
                accused.insert(harm.id, (batch[only].finding.fingerprint.clone(), harm.reason));
            }
            if halved.insert(subject) {
                dropped.extend(suspects[suspects.len() / 2..].iter().copied());
            }
        }
        let mut index = 0..;
        batch.retain(|_| index.next().is_some_and(|index| !dropped.contains(&index)));
    };
    let mut guilty: Vec<_> = accused.into_values().collect();
    guilty.sort();
    (result, guilty)
}

fn by_subject(batch: &[Candidate<'_>]) -> FxHashMap<Subject, Vec<usize>> {
    let mut edits = FxHashMap::<_, Vec<_>>::default();
    for (index, candidate) in batch.iter().enumerate() {
        let object = candidate.object().map(Subject::object);
        for subject in
            object.into_iter().chain(Subject::around(candidate.source())).chain([Subject::Everything])
        {
            edits.entry(subject).or_default().push(index);
        }
    }
    edits
}
