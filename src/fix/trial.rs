//! One attempt, in memory: make a batch of edits, read and build the input again, and scan the result.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::batch::Candidate;
use super::blame::{Regression, Scope};
use super::file::{Content, EditedFile};
use super::guard::{self, Scans};
use super::proof;
use super::scanner::Scanner;
use crate::disk::InputPath;
use crate::model::Input;
use crate::scan::{Finding, Identity};

const UNREADABLE: &str = "the edited file would hold a document that cannot be read as an object";

/// The input before or after a pass, with its findings.
pub struct State {
    pub input: Input,
    pub scans: Scans,
}

impl State {
    pub fn new(input: Input, scanner: &impl Scanner) -> Self {
        let (report, unfiltered) = rayon::join(|| scanner.selected(&input), || scanner.unfiltered(&input));
        Self { input, scans: Scans { report, unfiltered } }
    }
}

pub type EditedFiles = BTreeMap<InputPath, EditedFile>;

/// The result of an attempt that caused no regression.
pub struct Accepted {
    pub state: State,
    /// The new content of each edited file.
    pub files: BTreeMap<InputPath, Arc<Content>>,
    /// New findings that a later pass must fix.
    pub deferred: Vec<Identity>,
}

pub fn attempt(
    state: &State,
    open_files: &EditedFiles,
    batch: &[Candidate<'_>],
    scanner: &impl Scanner,
    can_wait: impl Fn(&Finding) -> bool,
) -> Result<Accepted, Vec<Regression>> {
    let mut edits = BTreeMap::<&InputPath, Vec<_>>::new();
    batch.iter().for_each(|candidate| edits.entry(&candidate.source().path).or_default().push(candidate));
    let edit_file = |(name, edits): (&&InputPath, &Vec<&Candidate<'_>>)| {
        let mut splices: Vec<_> = edits.iter().flat_map(|edit| &edit.change.splices).collect();
        splices.sort_by_key(|splice| splice.range.start);
        let bytes = open_files.get(*name)?.after.spliced(&splices);
        let input = scanner.reread(edits[0].source(), &bytes);
        Some((InputPath::clone(name), Arc::new(Content::new(bytes, &input))))
    };
    let files: BTreeMap<_, _> = edits.par_iter().filter_map(edit_file).collect();
    let unreadable = files.iter().filter(|(name, content)| content.unread > open_files[*name].after.unread);
    let unreadable = unreadable.map(|(name, _)| Scope::File(name.clone()));
    let regressions: Vec<_> = unreadable
        .map(|file| Regression {
            id: (file.clone(), String::new()),
            reason: UNREADABLE.to_owned(),
            suspects: vec![file],
        })
        .collect();
    if !regressions.is_empty() {
        return Err(regressions);
    }

    let content = |(name, file): (&InputPath, &EditedFile)| {
        (file.path.clone(), files.get(name).unwrap_or(&file.after).bytes.clone())
    };
    let input = scanner.read(&open_files.iter().map(content).collect());
    let originals = proof::compare(&state.input, &input, batch)?;
    let next = State::new(input, scanner);
    let deferred = guard::compare(&state.scans, &next.scans, &originals, can_wait)?;
    Ok(Accepted { state: next, files, deferred })
}
