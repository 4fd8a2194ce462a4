//! All of YAML, through granit-parser, whose spans are narrowed here to the characters of each value.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, Parser, ScalarKind, ScanError, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use crate::document::compose::Composer;
use crate::document::{Flags, Kind, NodeId, Span, SyntaxError, limits, scalar};

type Result<T> = std::result::Result<T, SyntaxError>;

const DIRECTIVE_MARK: &[u8] = b"pitfalls:";

pub(super) fn is_directive(comment: &[u8]) -> bool {
    let mut colons = memchr::memchr_iter(b':', comment);
    colons.any(|colon| {
        comment[(colon + 1).saturating_sub(DIRECTIVE_MARK.len())..=colon].eq_ignore_ascii_case(DIRECTIVE_MARK)
    })
}

/// Also true if the `#` is inside a string, which only a parser can tell.
fn may_hold_directives(mut piece: &[u8]) -> bool {
    while let Some(hash) = memchr::memchr(b'#', piece) {
        let end = memchr::memchr(b'\n', &piece[hash..]).map_or(piece.len(), |length| hash + length);
        if is_directive(&piece[hash..end]) {
            return true;
        }
        piece = &piece[end..];
    }
    false
}

/// Reads the first document of `source[start..]`, and returns the comments that are directives.
pub(super) fn parse(source: &str, start: usize, out: &mut Composer<'_>) -> Result<Vec<Span>> {
    let piece = &source[start..];
    let options = granit_parser::options! {
        emit_comments: may_hold_directives(piece.as_bytes()),
        max_buffered_comment_events: usize::MAX,
        disallow_directives: true,
        block_scalar_eof_without_line_feed: true,
        flow_nesting_limit: limits::DEPTH + 1,
        block_nesting_limit: limits::DEPTH + 1,
    };
    let mut reader = Reader { source, cursor: start, out, open: Vec::new(), anchors: FxHashMap::default() };
    let mut directives = Vec::new();
    for event in Parser::new_from_str_with_options(piece, options) {
        let (event, span) = match event {
            Ok(event) => event,
            // kubectl stops at the end of the first document, and so never meets this.
            Err(_) if reader.is_done() => break,
            Err(error) => return Err(explain(&error, start)),
        };
        let range = span.byte_range().unwrap_or_default();
        let span = Span::new(start + range.start, start + range.end);
        match event {
            Event::Comment { value, .. } if is_directive(value.as_bytes()) => directives.push(span),
            Event::DocumentStart { .. } if reader.is_done() => break,
            event => reader.take(event, span)?,
        }
    }
    Ok(directives)
}

fn explain(error: &ScanError, start: usize) -> SyntaxError {
    let at = start + error.marker().byte_offset().unwrap_or_default();
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return SyntaxError::too_deep(at),
        ErrorKind::DirectiveDisallowed => "kubectl does not read a directive such as %YAML".to_owned(),
        ErrorKind::UnknownAnchor => "the alias has no anchor above it in this document".to_owned(),
        _ => format!("invalid YAML: {}", error.info()),
    };
    SyntaxError::new(at, message)
}

struct Collection {
    kind: Kind,
    has_brackets: bool,
    is_flow: bool,
    awaits_key: bool,
}

#[derive(Clone)]
struct Scalar<'a> {
    text: Cow<'a, str>,
    /// Its type follows from its text.
    is_implicit: bool,
    span: Span,
}

#[derive(Clone)]
enum Anchor<'a> {
    Collection(NodeId),
    Value(NodeId, Scalar<'a>),
    /// An anchored key, with the node of its entry.
    Key(NodeId, Scalar<'a>),
}

struct Reader<'a, 'b, 'c> {
    source: &'a str,
    /// Past the latest key, value or opening bracket.
    cursor: usize,
    out: &'b mut Composer<'c>,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Anchor<'a>>,
}

impl<'a> Reader<'a, '_, '_> {
    fn is_done(&self) -> bool {
        self.open.is_empty() && self.out.next_id() > 0
    }

    fn take(&mut self, event: Event<'a>, span: Span) -> Result<()> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_omitted = style.is_omitted();
                let text = if is_omitted { "".into() } else { value };
                let span = match style.kind() {
                    _ if is_omitted => Span::new(self.after_indicator(), self.after_indicator()),
                    ScalarKind::Literal | ScalarKind::Folded => self.block_scalar_span(&text, span),
                    ScalarKind::DoubleQuoted => check_escapes(self.source, span)?,
                    _ => span,
                };
                let is_implicit = is_implicit(&text, style.is_plain(), tag.as_deref(), span)?;
                self.scalar(Scalar { text, is_implicit, span }, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => self.start(Kind::Map, style, anchor_id, span),
            Event::SequenceStart { style, anchor_id, .. } => self.start(Kind::List, style, anchor_id, span),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let has_brackets = self.open.pop().is_some_and(|collection| collection.has_brackets);
                self.out.close(has_brackets.then_some(span.start as usize + 1))?;
                self.cursor = self.out.end();
                Ok(())
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span),
            _ => Ok(()),
        }
    }

    /// Whether the current node is a key. Keys and values alternate, so this also switches what its map expects next.
    fn next_is_key(&mut self) -> bool {
        let map = self.open.last_mut().filter(|collection| collection.kind == Kind::Map);
        map.is_some_and(|map| {
            map.awaits_key = !map.awaits_key;
            !map.awaits_key
        })
    }

    fn scalar(&mut self, scalar: Scalar<'a>, anchor_id: usize) -> Result<()> {
        let (id, is_key) = (self.out.next_id(), self.next_is_key());
        self.emit(&scalar, is_key, scalar.span)?;
        if anchor_id != 0 {
            self.anchors
                .insert(anchor_id, if is_key { Anchor::Key(id, scalar) } else { Anchor::Value(id, scalar) });
        }
        Ok(())
    }

    fn emit(&mut self, scalar: &Scalar<'_>, is_key: bool, span: Span) -> Result<()> {
        self.cursor = span.end as usize;
        match (is_key, scalar.is_implicit) {
            (true, true) => self.out.plain_key(&scalar.text, span)?,
            (true, false) => self.out.string_key(&scalar.text, span),
            (false, true) => drop(self.out.plain(&scalar.text, span)?),
            (false, false) => drop(self.out.scalar(Kind::String, &scalar.text, span)?),
        }
        Ok(())
    }

    fn alias(&mut self, anchor_id: usize, span: Span) -> Result<()> {
        let (id, is_key) = (self.out.next_id(), self.next_is_key());
        self.cursor = span.end as usize;
        match (self.anchors.get(&anchor_id), is_key) {
            (Some(Anchor::Collection(anchor) | Anchor::Value(anchor, _)), false) => {
                self.out.alias(*anchor, span)
            }
            (Some(Anchor::Key(anchor, scalar) | Anchor::Value(anchor, scalar)), _) => {
                self.out.spend(scalar.text.len(), span)?;
                let (anchor, scalar) = (*anchor, scalar.clone());
                self.emit(&scalar, is_key, span)?;
                self.out.mark_anchor(anchor);
                if !is_key {
                    self.out.mark_alias_of_key(id, scalar.span);
                }
                Ok(())
            }
            _ => Err(collection_as_key(span.start as usize)),
        }
    }

    fn start(&mut self, kind: Kind, style: StructureStyle, anchor_id: usize, span: Span) -> Result<()> {
        let is_flow = style == StructureStyle::Flow;
        let start = if is_flow { span.start as usize } else { self.block_start() };
        if self.next_is_key() {
            return Err(collection_as_key(start));
        }
        // The map in `[a: b]` has no brackets of its own.
        let opener = if kind == Kind::Map { b'{' } else { b'[' };
        let has_brackets = is_flow && self.source.as_bytes().get(start) == Some(&opener);
        let id = self.out.open(kind, start, if is_flow { Flags::FLOW } else { Flags::NONE })?;
        if anchor_id != 0 {
            self.anchors.insert(anchor_id, Anchor::Collection(id));
        }
        self.open.push(Collection { kind, has_brackets, is_flow, awaits_key: true });
        self.cursor = start + usize::from(has_brackets);
        Ok(())
    }

    /// An anchor or tag on the line of a map's first key is that key's, and so lies inside the map.
    fn block_start(&self) -> usize {
        let from = self.after_indicator();
        let trivia = self.source.get(from..self.skip_trivia(from)).unwrap_or_default();
        let on_line = trivia.rsplit(['\r', '\n']).next().unwrap_or_default();
        from + trivia.len() - on_line.trim_start_matches([' ', '\t', '\u{feff}']).len()
    }

    /// Just after the `:` or `-` that introduces the current node.
    fn after_indicator(&self) -> usize {
        let indicator = match self.open.last() {
            Some(Collection { kind: Kind::Map, awaits_key: true, .. }) => b'?',
            Some(Collection { kind: Kind::Map, .. }) => b':',
            Some(Collection { is_flow: true, .. }) => b',',
            Some(_) => b'-',
            None => return self.cursor,
        };
        let at = self.skip_trivia(self.cursor);
        if self.source.as_bytes().get(at) == Some(&indicator) { at + 1 } else { self.cursor }
    }

    /// Skips blanks, comments, anchors and tags.
    fn skip_trivia(&self, at: usize) -> usize {
        let in_flow = self.open.last().is_some_and(|collection| collection.is_flow);
        let ends_property = |c: char| c.is_ascii_whitespace() || in_flow && matches!(c, ',' | ']' | '}');
        let mut rest = self.source.get(at..).unwrap_or_default();
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
            rest = match rest.as_bytes().first() {
                Some(b'#') => rest.trim_start_matches(|c| !matches!(c, '\r' | '\n')),
                Some(b'&' | b'!') => rest.trim_start_matches(|c| !ends_property(c)),
                _ if self.open.is_empty() && self.is_marker_after_cr(rest) => &rest[3..],
                _ => return self.source.len() - rest.len(),
            };
        }
    }

    /// The stream is cut only at a `---` or `...` that follows an LF, so a piece can start with such a one.
    fn is_marker_after_cr(&self, rest: &str) -> bool {
        let after = rest.strip_prefix("---").or(rest.strip_prefix("..."));
        self.source[..self.source.len() - rest.len()].ends_with('\r')
            && after.is_some_and(|after| after.starts_with([' ', '\t', '\r', '\n']))
    }

    /// From the header to the end of the last line that is not blank.
    fn block_scalar_span(&self, value: &str, body: Span) -> Span {
        let header = self.skip_trivia(self.after_indicator());
        let is_blank = |c: char| c.is_ascii_whitespace();
        let length = |from: usize, is_end: fn(char) -> bool| {
            self.source[from..].split(is_end).next().unwrap_or_default().len()
        };
        if value.trim_matches(is_blank).is_empty() {
            return Span::new(header, header + length(header, |c| c.is_ascii_whitespace()));
        }
        let content = self.source.get(header..body.end as usize).unwrap_or_default();
        let last = header + content.trim_end_matches(is_blank).len();
        Span::new(header, last + length(last, |c| matches!(c, '\r' | '\n')))
    }
}

fn collection_as_key(at: usize) -> SyntaxError {
    SyntaxError::new(at, "a key cannot be a map or a list")
}

/// Tags of the core schema are obeyed. Any other leaves a string.
fn is_implicit(text: &str, is_plain: bool, tag: Option<&Tag>, span: Span) -> Result<bool> {
    let Some(tag) = tag else { return Ok(is_plain) };
    let (name, kinds): (_, &[Kind]) = match tag.core_suffix() {
        Some(name @ "int") => (name, &[Kind::Int]),
        Some(name @ "float") => (name, &[Kind::Int, Kind::Float]),
        Some(name @ "bool") => (name, &[Kind::Bool]),
        Some(name @ "null") => (name, &[Kind::Null]),
        _ => return Ok(text == "<<" && tag.suffix() == "merge"),
    };
    if kinds.contains(&scalar::resolve(text).0) {
        return Ok(true);
    }
    Err(SyntaxError::new(span.start as usize, format!("the value does not fit its tag !!{name}")))
}

/// kubectl's YAML lacks two escapes that JSON has.
fn check_escapes(source: &str, span: Span) -> Result<Span> {
    let mut rest = source.get(span.range()).unwrap_or_default();
    while let Some((_, escape)) = rest.split_once('\\') {
        if let [b'/', ..] | [b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] =
            escape.as_bytes()
        {
            let message = "kubectl reads the escape \\/ and surrogate pairs only in a file that is all JSON";
            return Err(SyntaxError::new(span.end as usize - escape.len() - 1, message));
        }
        rest = escape.strip_prefix('\\').unwrap_or(escape);
    }
    Ok(span)
}
