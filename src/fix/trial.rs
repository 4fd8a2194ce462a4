//! One attempt, in memory: make a batch of edits, read the files back, and scan the result.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Scanner;
use super::batch::Candidate;
use super::blame::{Harm, Subject};
use super::draft::{Content, Draft};
use super::guard::{self, Debt, Origins, Verdict};
use super::verify;
use crate::disk::InputPath;
use crate::model::{Input, Object, Source};
use crate::scan::Finding;

const MISREAD: &str = "the edited text would not be read as intended";
const UNREADABLE: &str = "the edited file would hold a document that cannot be read as an object";

/// The input at one stage.
pub struct Stage {
    pub input: Input,
    pub verdict: Verdict,
}

impl Stage {
    pub fn new(input: Input, scanner: &impl Scanner) -> Self {
        let (report, unfiltered) = rayon::join(|| scanner.selected(&input), || scanner.unfiltered(&input));
        Self { input, verdict: Verdict { report, unfiltered } }
    }
}

/// By the name of their source.
pub type Drafts = BTreeMap<InputPath, Draft>;

/// A file with its edits made.
struct Edited<'a> {
    source: &'a Arc<Source>,
    content: Content,
    read: Input,
    origins: Vec<Option<&'a Arc<Object>>>,
}

/// The result of an attempt that did no harm.
pub struct Step {
    pub stage: Stage,
    /// The new content of each edited file.
    pub files: Vec<(InputPath, Content)>,
    pub debts: Vec<Debt>,
}

pub fn attempt(
    stage: &Stage,
    drafts: &Drafts,
    batch: &[Candidate<'_>],
    scanner: &impl Scanner,
    can_wait: impl Fn(&Finding) -> bool,
) -> Result<Step, Vec<Harm>> {
    let mut files = BTreeMap::<&InputPath, (Vec<_>, Vec<_>)>::new();
    for candidate in batch {
        files.entry(&candidate.source().path).or_default().0.push(candidate);
    }
    for object in &stage.input.objects {
        files.get_mut(&object.source.path).into_iter().for_each(|(_, objects)| objects.push(object));
    }
    let results: Vec<_> = files
        .par_iter()
        .filter_map(|(name, (edits, objects))| {
            Some(edit_file(&drafts.get(*name)?.after, edits, objects, scanner))
        })
        .collect();
    let (mut edited, mut harms) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(file) => edited.push(file),
            Err(misread) => harms.extend(misread),
        }
    }
    if !harms.is_empty() {
        return Err(harms);
    }
    let next = Stage::new(replace_files(&stage.input, &edited), scanner);
    let pairs = edited.iter().flat_map(|file| file.read.objects.iter().zip(&file.origins));
    let origins: Origins<'_> = pairs.filter_map(|(new, old)| Some((Arc::as_ptr(new), (*old)?))).collect();
    let debts = guard::judge(&stage.verdict, &next.verdict, &origins, can_wait)?;
    let files = edited.into_iter().map(|file| (file.source.path.clone(), file.content)).collect();
    Ok(Step { stage: next, files, debts })
}

fn edit_file<'a>(
    before: &Content,
    edits: &[&'a Candidate<'_>],
    objects: &[&'a Arc<Object>],
    scanner: &impl Scanner,
) -> Result<Edited<'a>, Vec<Harm>> {
    let source = edits[0].source();
    let mut splices: Vec<_> = edits.iter().flat_map(|edit| &edit.change.splices).collect();
    splices.sort_by_key(|splice| splice.range.start);
    let bytes = before.spliced(&splices);
    let read = scanner.reread(source, bytes.clone());
    let content = Content::new(bytes, &read);
    let file = Subject::File(source.path.clone());
    let harm = |subject: Subject, reason: &str| Harm {
        id: (subject.clone(), String::new()),
        reason: reason.to_owned(),
        suspects: vec![subject, file.clone()],
    };
    match verify::match_objects(objects, &read.objects, edits) {
        _ if content.faults > before.faults => Err(vec![harm(file.clone(), UNREADABLE)]),
        Ok(origins) => Ok(Edited { source, content, read, origins }),
        Err(wrong) if wrong.is_empty() => Err(vec![harm(file.clone(), MISREAD)]),
        Err(wrong) => Err(wrong.into_iter().map(|object| harm(Subject::object(object), MISREAD)).collect()),
    }
}

/// The problems and skips stay as they are: no edit adds one, and their places are those of the files on disk.
fn replace_files(input: &Input, edited: &[Edited<'_>]) -> Input {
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
