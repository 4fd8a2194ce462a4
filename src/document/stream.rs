//! A file's documents, found in kubectl's order: sniff for JSON, split by lines, parse each piece alone.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Cause, Document, Kind, Node, Span, SyntaxError, Text, Tree, json, limits, split, yaml};

#[derive(Debug)]
pub struct Stream<T> {
    /// In the order of the text.
    pub documents: Vec<Result<T, SyntaxError>>,
    pub not_json: Option<NotJson>,
}

/// The text starts with `{` and is not a sequence of JSON values.
#[derive(Clone, Copy, Debug)]
pub struct NotJson {
    pub brace: Span,
    pub fault: Span,
    /// With a `---` line put first, the same documents would be read.
    pub is_yaml: bool,
}

/// Below this many bytes, handing work to another thread costs more than it gains.
const MIN_PARALLEL_BYTES: usize = 64 * 1024;

/// `take` gets each document while it is still in the CPU's cache, on whichever thread parsed it.
pub fn parse_stream<T: Send>(text: &Arc<Text>, take: impl Fn(Document) -> T + Sync) -> Stream<T> {
    let source = text.content.as_str();
    let first = json::skip_blanks(source, 0);
    if !source[first..].starts_with('{') {
        return Stream { documents: parse_yaml(text, 0, &take), not_json: None };
    }
    let (values, end, error) = json_values(text);
    let count = values.len();
    let mut documents = map_all(values, source.len(), |value| Ok(take(value)));
    let Some(error) = error else { return Stream { documents, not_json: None } };
    let mut not_json =
        NotJson { brace: Span::new(first, first + 1), fault: error.span(text), is_yaml: false };
    if count >= 2 || error.cause == Cause::Depth {
        documents.push(Err(error));
        return Stream { documents, not_json: Some(not_json) };
    }
    // The rest of the line that holds the first value's `}` says nothing about indentation.
    let line_end = split::next_line(source, end);
    let start = if count == 1 && source[end..line_end].trim().is_empty() { line_end } else { end };
    let mut rest = parse_yaml(text, start, &take);
    let next = split::next_content(source, start).map_or("", |line| &source[line]);
    not_json.is_yaml =
        rest.iter().all(Result::is_ok) && (count == 0 || next.is_empty() || next.starts_with("---"));
    let looks_like_json = (source[json::skip_blanks(source, start)..].strip_prefix('{'))
        .is_some_and(|inside| inside[json::skip_blanks(inside, 0)..].starts_with('"'));
    if let [Err(yaml_error)] = rest.as_mut_slice()
        && yaml_error.cause == Cause::Syntax
        && looks_like_json
    {
        *yaml_error = error;
    }
    documents.append(&mut rest);
    Stream { documents, not_json: Some(not_json) }
}

/// The documents that parse. Errors are dropped.
pub fn parse_leniently(text: Text) -> Vec<Tree> {
    parse_stream(&Arc::new(text), |document| document.tree).documents.into_iter().flatten().collect()
}

/// One YAML document that lies, perhaps indented, in a part of a text.
pub fn parse_in_place(text: &Arc<Text>, part: Range<usize>) -> Option<Tree> {
    let mut allowance = initial_allowance(&part);
    let document = yaml::parse_piece(text, part, &mut allowance).ok()?;
    (document.dropped.is_none() && document.tree.root().kind() != Kind::Null).then_some(document.tree)
}

/// A literal block that holds one document is parsed where it lies, so that its spans are the file's.
pub fn parse_block(value: Node<'_>) -> Option<Tree> {
    let text = value.tree().text()?;
    let (_, mut body) = text.slice(value.span()).strip_prefix('|')?.split_once('\n')?;
    if value.scalar().starts_with("---") {
        body = body.split_once('\n')?.1;
    }
    if value.scalar().contains("\n---") {
        return None;
    }
    let end = value.span().end as usize;
    parse_in_place(text, end - body.len()..end)
}

/// The values from the start on, where the last one ends, and what stopped the reading.
fn json_values(text: &Arc<Text>) -> (Vec<Document>, usize, Option<SyntaxError>) {
    let (mut values, mut end) = (Vec::new(), 0);
    while json::skip_blanks(&text.content, end) < text.content.len() {
        match json::parse_value(text, end) {
            Ok((value, after)) => {
                values.push(value);
                end = after;
            }
            Err(error) => return (values, end, Some(error)),
        }
    }
    (values, end, None)
}

/// Pieces are parsed in parallel, each with a small allowance for aliases. Those that need more are parsed again in
/// order, from the file's allowance, so that the order of the threads never decides which is refused.
fn parse_yaml<T: Send>(
    text: &Arc<Text>,
    start: usize,
    take: &(impl Fn(Document) -> T + Sync),
) -> Vec<Result<T, SyntaxError>> {
    let pieces = split::pieces(&text.content, start);
    let mut documents = map_all(pieces.clone(), text.content.len(), |piece| {
        let piece = piece?;
        yaml::parse_piece(text, piece.clone(), &mut initial_allowance(&piece)).map(take)
    });
    let mut left_in_file = limits::FILE_EXPANSION;
    for (document, piece) in documents.iter_mut().zip(pieces) {
        if let (Err(SyntaxError { cause: Cause::Expansion, .. }), Ok(piece)) = (&document, piece) {
            let granted = left_in_file.min(limits::DOCUMENT_EXPANSION);
            let mut allowance = granted;
            *document = yaml::parse_piece(text, piece, &mut allowance).map(take);
            left_in_file -= granted - allowance;
        }
    }
    documents
}

/// About what the piece's own tree takes, so that memory stays in line with the input.
fn initial_allowance(piece: &Range<usize>) -> usize {
    (piece.len() * 8).min(limits::DOCUMENT_EXPANSION)
}

fn map_all<A: Send, B: Send>(items: Vec<A>, bytes: usize, each: impl Fn(A) -> B + Sync + Send) -> Vec<B> {
    if bytes < MIN_PARALLEL_BYTES || items.len() < 2 {
        items.into_iter().map(each).collect()
    } else {
        items.into_par_iter().map(each).collect()
    }
}
