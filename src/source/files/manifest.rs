//! One file or stream: its objects, and an account of the documents that gave none.

use std::sync::Arc;

use super::{append, objects};
use crate::document::{self, Cause, NotJson, Span, SyntaxError};
use crate::model::{Input, Problem, Remark, RemarkKind, Site, Skipped, Source, WorkloadKinds};

#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub workloads: &'a WorkloadKinds,
    pub namespace: Option<&'a str>,
    /// Met in a walk, so it need not be a manifest at all.
    pub is_discovered: bool,
    /// A kustomization names it as a patch.
    pub is_patch: bool,
}

impl<'a> Reading<'a> {
    pub fn named(workloads: &'a WorkloadKinds) -> Self {
        Self { workloads, namespace: None, is_discovered: false, is_patch: false }
    }
}

pub(super) fn read(source: Source, reading: Reading<'_>) -> Input {
    let source = Arc::new(source);
    let mut input = Input { sources: vec![source.clone()], ..Input::default() };
    let Some(text) = &source.text else { return input };
    let stream = document::parse_stream(text, |document| objects::read(document, &source, reading));
    let mut errors = Vec::new();
    for document in stream.documents {
        match document {
            Ok(part) => append(&mut input, part),
            Err(error) => errors.push(error),
        }
    }
    if let Some(not_json) = stream.not_json {
        input.remarks.extend(remark_not_json(&input, &source, not_json));
    }
    if errors.is_empty() {
        return input;
    }
    if reading.is_discovered && !mentions_api_version(&text.content) {
        input.other_documents += errors.len();
        return input;
    }
    input.coverage.has_gaps = true;
    let problem = |error: &SyntaxError, message| problem(&source, error.span(text), message);
    // The other errors in a template are most likely its echoes.
    match errors.iter().find(|error| error.cause == Cause::Template) {
        Some(_) if reading.is_discovered => {
            input.skipped.push(Skipped { source: source.name.clone(), reason: TEMPLATE.to_owned() });
        }
        Some(template) => input.problems.push(problem(template, TEMPLATE.to_owned())),
        None => input.problems.extend(errors.iter().map(|error| problem(error, error.message.clone()))),
    }
    input.problems.sort_by_key(|problem| problem.location.as_ref()?.place.as_ref().map(|(_, span)| *span));
    input
}

const TEMPLATE: &str =
    "an unrendered template that is in no chart: render it, and pipe the result to `scan -`";

pub(super) fn problem(source: &Arc<Source>, span: Span, message: String) -> Problem {
    Problem { message, location: site(source, span).location() }
}

/// A place in the text, outside any object.
pub(super) fn site(source: &Arc<Source>, span: Span) -> Site {
    Site { source: source.clone(), object: None, node: None, span: Some(span) }
}

/// Also in UTF-16 or UTF-32 that was taken for UTF-8.
pub(super) fn mentions_api_version(text: &str) -> bool {
    text.contains("apiVersion") || text.contains('\0') && text.replace('\0', "").contains("apiVersion")
}

fn remark_not_json(input: &Input, source: &Arc<Source>, not_json: NotJson) -> Option<Remark> {
    let object = input.objects.first()?;
    Some(Remark {
        kind: RemarkKind::NotJson,
        site: Site { object: Some(object.clone()), ..site(source, not_json.fault) },
        other: Some(Site { object: Some(object.clone()), ..site(source, not_json.brace) }),
        text: String::new(),
        becomes: String::new(),
        mendable: not_json.is_yaml,
    })
}
