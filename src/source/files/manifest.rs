//! One file or stream: its objects, and an account of the documents that gave none.

use std::sync::Arc;

use super::{Options, objects};
use crate::document::{self, Cause, NotJson, Span, SyntaxError};
use crate::model::{
    Input, Object, Problem, ProblemReason, Remark, RemarkKind, Site, SkipReason, Skipped, Source,
    WorkloadKinds,
};

#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub workloads: &'a WorkloadKinds,
    pub namespace: Option<&'a str>,
}

impl<'a> Reading<'a> {
    pub fn under(options: &Options<'a>) -> Self {
        Self { workloads: options.workloads, namespace: options.namespace }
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
            Ok(part) => input.append(part),
            Err(error) => errors.push(error),
        }
    }
    if let Some(not_json) = stream.not_json {
        input.remarks.extend(remark_not_json(&input, &source, not_json));
    }
    if input.objects.iter().any(|object| is_helm_release(object)) {
        input.add_skipped(Skipped::file(SkipReason::HelmRelease, &source.path, HELM_RELEASE));
    }
    if errors.is_empty() {
        return input;
    }
    let template = errors.iter().find(|error| error.cause == Cause::Template);
    let is_for_chart = source.context.is_beside_chart && template.is_some();
    if source.context.is_discovered && (is_for_chart || !mentions_api_version(&text.content)) {
        input.other_documents += errors.len();
        return input;
    }
    input.coverage.has_gaps = true;
    let problem = |reason, error: &SyntaxError, message| problem(reason, &source, error.span(text), message);
    // The other errors in a template are most likely its echoes.
    match template {
        Some(_) if source.context.is_discovered => {
            input.add_skipped(Skipped::file(SkipReason::Template, &source.path, TEMPLATE))
        }
        Some(template) => {
            input.problems.push(problem(ProblemReason::Template, template, TEMPLATE.to_owned()))
        }
        None => input
            .problems
            .extend(errors.iter().map(|error| problem(ProblemReason::Syntax, error, error.message.clone()))),
    }
    input.problems.sort_by_key(|problem| problem.location.as_ref()?.place.as_ref().map(|(_, span)| *span));
    input
}

const TEMPLATE: &str = "an unrendered template outside any chart: render it, and pipe the result to `scan -`";
const HELM_RELEASE: &str = "a HelmRelease, whose pods are not visible: scan its chart or the cluster";

fn is_helm_release(object: &Object) -> bool {
    object.kind == "HelmRelease" && !object.is_fragment && object.group().ends_with("fluxcd.io")
}

pub(super) fn problem(reason: ProblemReason, source: &Arc<Source>, span: Span, message: String) -> Problem {
    Problem::new(reason, message).at(site(source, span).location())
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
