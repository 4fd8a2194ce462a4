//! One file or stream: its objects, and the problems and skips for the documents that gave none.

use std::sync::Arc;

use super::reading::{Reading, problem, site};
use super::{objects, shape, templates};
use crate::document::{self, NotJson, SyntaxError, Text};
use crate::model::{Input, ProblemReason, Remark, RemarkKind, Site, SkipReason, Skipped, Source};

pub fn read(source: Source, reading: Reading<'_>) -> Input {
    let source = Arc::new(source);
    let mut input = Input { sources: vec![source.clone()], ..Input::default() };
    let Some(text) = &source.text else { return input };
    if source.context.is_discovered && shape::is_json_data(&text.content) {
        return Input { other_documents: 1, ..input };
    }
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
    if !errors.is_empty() {
        record_errors(&mut input, &source, text, &errors);
    }
    // Each document of a template says that it is one.
    input.skipped.dedup();
    input
}

fn record_errors(input: &mut Input, source: &Arc<Source>, text: &Text, errors: &[SyntaxError]) {
    let template = errors.iter().find(|error| templates::causes(error, text));
    let is_for_chart =
        source.context.is_beside_chart && template.is_some() && !templates::spells_an_object(&text.content);
    let is_other = source.context.is_discovered && (is_for_chart || !text.content.contains("apiVersion"));
    match template {
        _ if is_other && text.content.contains('\0') => {
            let skipped = Skipped::file(SkipReason::NotText, &source.path, "binary, encrypted or not UTF-8");
            input.add_skipped(skipped.advise("decrypt it, or save it as UTF-8"));
        }
        _ if is_other => input.other_documents += errors.len(),
        // The other errors in a template most likely have the same cause.
        Some(error) => templates::record(input, source, Some(site(source, error.span(text)))),
        None => errors.iter().for_each(|error| {
            input.add_problem(problem(
                ProblemReason::Syntax,
                source,
                error.span(text),
                error.message.clone(),
            ));
        }),
    }
    input.problems.sort_by_key(|problem| problem.location.as_ref()?.place.as_ref().map(|(_, span)| *span));
}

fn remark_not_json(input: &Input, source: &Arc<Source>, not_json: NotJson) -> Option<Remark> {
    let object = input.objects.first()?;
    Some(Remark {
        kind: RemarkKind::NotJson,
        site: Site { object: Some(object.clone()), ..site(source, not_json.fault) },
        other: Some(Site { object: Some(object.clone()), ..site(source, not_json.brace) }),
        text: String::new(),
        becomes: String::new(),
        is_fixable: not_json.is_yaml,
    })
}
