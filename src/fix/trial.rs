//! One attempt, in memory: make a batch of edits, read the files back, and scan the result.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::batch::Candidate;
use super::blame::{Regression, Scope};
use super::file::{Content, EditedFile};
use super::guard::{self, Originals, Scans};
use super::scanner::Scanner;
use super::verify;
use crate::disk::InputPath;
use crate::model::{Input, Object, Source};
use crate::scan::{Finding, Identity};

const MISREAD: &str = "the edited text would not be read as intended";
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

/// A file with its edits made.
struct Reread<'a> {
    source: &'a Arc<Source>,
    content: Content,
    read: Input,
    originals: Vec<Option<&'a Arc<Object>>>,
}

/// The result of an attempt that caused no regression.
pub struct Accepted {
    pub state: State,
    /// The new content of each edited file.
    pub files: Vec<(InputPath, Content)>,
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
    let mut files = BTreeMap::<&InputPath, (Vec<_>, Vec<_>)>::new();
    for candidate in batch {
        files.entry(&candidate.source().path).or_default().0.push(candidate);
    }
    for object in &state.input.objects {
        files.get_mut(&object.source.path).into_iter().for_each(|(_, objects)| objects.push(object));
    }
    let results: Vec<_> = files
        .par_iter()
        .filter_map(|(name, (edits, objects))| {
            Some(edit_file(&open_files.get(*name)?.after, edits, objects, scanner))
        })
        .collect();
    let (mut edited, mut regressions) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(file) => edited.push(file),
            Err(misread) => regressions.extend(misread),
        }
    }
    if !regressions.is_empty() {
        return Err(regressions);
    }
    let next = State::new(replace_files(&state.input, &edited), scanner);
    let pairs = edited.iter().flat_map(|file| file.read.objects.iter().zip(&file.originals));
    let originals: Originals<'_> = pairs.filter_map(|(new, old)| Some((Arc::as_ptr(new), (*old)?))).collect();
    let deferred = guard::compare(&state.scans, &next.scans, &originals, can_wait)?;
    let files = edited.into_iter().map(|file| (file.source.path.clone(), file.content)).collect();
    Ok(Accepted { state: next, files, deferred })
}

fn edit_file<'a>(
    before: &Content,
    edits: &[&'a Candidate<'_>],
    objects: &[&'a Arc<Object>],
    scanner: &impl Scanner,
) -> Result<Reread<'a>, Vec<Regression>> {
    let source = edits[0].source();
    let mut splices: Vec<_> = edits.iter().flat_map(|edit| &edit.change.splices).collect();
    splices.sort_by_key(|splice| splice.range.start);
    let bytes = before.spliced(&splices);
    let read = scanner.reread(source, bytes.clone());
    let content = Content::new(bytes, &read);
    let file = Scope::File(source.path.clone());
    let regression = |scope: Scope, reason: &str| Regression {
        id: (scope.clone(), String::new()),
        reason: reason.to_owned(),
        suspects: vec![scope, file.clone()],
    };
    match verify::match_objects(objects, &read.objects, edits) {
        _ if content.unread > before.unread => Err(vec![regression(file.clone(), UNREADABLE)]),
        Ok(originals) => Ok(Reread { source, content, read, originals }),
        Err(wrong) if wrong.is_empty() => Err(vec![regression(file.clone(), MISREAD)]),
        Err(wrong) => {
            Err(wrong.into_iter().map(|object| regression(Scope::object(object), MISREAD)).collect())
        }
    }
}

/// The problems and skips stay as they are: no edit adds one, and their places are those of the files on disk.
fn replace_files(input: &Input, edited: &[Reread<'_>]) -> Input {
    let files: FxHashMap<_, _> = edited.iter().map(|file| (Arc::as_ptr(file.source), &file.read)).collect();
    let mut objects = Vec::with_capacity(input.objects.len());
    let mut pending = files.clone();
    for object in &input.objects {
        match (files.contains_key(&Arc::as_ptr(&object.source)), pending.remove(&Arc::as_ptr(&object.source)))
        {
            (false, _) => objects.push(object.clone()),
            (true, read) => objects.extend(read.into_iter().flat_map(|read| read.objects.clone())),
        }
    }
    let had_none = edited.iter().filter(|file| pending.contains_key(&Arc::as_ptr(file.source)));
    objects.extend(had_none.flat_map(|file| file.read.objects.clone()));
    let kept = input.remarks.iter().filter(|remark| !files.contains_key(&Arc::as_ptr(&remark.site.source)));
    let sources = input.sources.iter().map(|source| {
        files.get(&Arc::as_ptr(source)).and_then(|read| read.sources.first()).unwrap_or(source).clone()
    });
    Input {
        objects,
        remarks: kept.chain(edited.iter().flat_map(|file| &file.read.remarks)).cloned().collect(),
        sources: sources.collect(),
        problems: input.problems.clone(),
        skipped: input.skipped.clone(),
        coverage: input.coverage.clone(),
        other_documents: input.other_documents,
    }
}
