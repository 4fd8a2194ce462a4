//! `# pitfalls: ignore RULE[,RULE] -- reason`, on or above a line.

use std::sync::Arc;

use super::entry::{Exception, Line, Scope};
use super::rule_list;
use crate::document::{Node, Span, Text};
use crate::model::{Object, Origin, Site};

/// The comments above a file's first `---`. They belong to no document, but stand above the first.
pub(super) fn header(text: &Text) -> Vec<Span> {
    // This runs for every file, so it avoids building the index of lines.
    let (mut comments, mut start) = (Vec::new(), 0);
    for line in text.content.split_inclusive('\n') {
        match line.trim_start() {
            "" => {}
            comment if comment.starts_with('#') => {
                comments.push(Span::new(start, start + line.trim_end().len()))
            }
            marker if marker.starts_with("---") => return comments,
            _ => break,
        }
        start += line.len();
    }
    Vec::new()
}

/// Reads comments of one document. `objects` are that document's: one, or the items of a List.
pub(super) fn read(
    objects: &[&Arc<Object>],
    comments: &[Span],
    found: &mut Vec<Exception<'_>>,
    malformed: &mut Vec<(Site, String)>,
) {
    let [first, ..] = objects else { return };
    let Some(text) = first.tree.text() else { return };
    let mut gap = None;
    for &comment in comments {
        let Some(directive) = directive(text.slice(comment)) else { continue };
        let list = ignored_rules(directive).unwrap_or_default();
        let (line, is_above) = target(text, comment, &mut gap);
        let started =
            objects.partition_point(|object| Line::at(text, object.node().span()).number <= line.number);
        let site = |span| site_of_comment(objects[started.saturating_sub(1)], span);
        let before = found.len();
        found.extend(rule_list::parse(list).map(|named| {
            let start = named.rule.as_ptr().addr() - text.content.as_ptr().addr();
            let site = site(Span::new(start, start + named.rule.len()));
            Exception::new(named, site, Scope::Line { line, is_above })
        }));
        if found.len() == before {
            malformed.push((site(comment), directive.trim().to_owned()));
        }
    }
}

fn site_of_comment(object: &Arc<Object>, span: Span) -> Site {
    let site = Site::of(object, object.root);
    // Only fields can be traced back to a template. With a node, the finding would point at the object, not the comment.
    let node = site.node.filter(|_| !matches!(site.source.origin, Origin::Rendered(_)));
    Site { span: Some(span), node, ..site }
}

/// The lines whose comments cover this site. The flag is set where the comment must stand above the line, not beside it.
pub(super) fn covering(site: &Site) -> Vec<(Line, bool)> {
    let Some(text) = &site.source.text else { return Vec::new() };
    // A document starts where its first key does, and a comment beside that key is about the key alone.
    let start = |node: Node<'_>| {
        let is_block_document = node.parent().is_none() && !node.spelling().starts_with('{');
        (Line::at(text, node.key_span().unwrap_or(node.span())), is_block_document)
    };
    let own = site.span.map(|span| (Line::at(text, span), false));
    site.node().into_iter().flat_map(Node::ancestors).map(start).chain(own).collect()
}

/// What follows `# pitfalls:`. Another tool's comment may come first on the line.
fn directive(comment: &str) -> Option<&str> {
    comment.split('#').map(str::trim_start).find_map(|part| {
        let part = strip_prefix_in_any_case(part, "kubectl-").unwrap_or(part);
        // `# Pitfalls: none known` is prose, so with a capital only `ignore` makes it a directive.
        let in_any_case =
            || strip_prefix_in_any_case(part, "pitfalls:").filter(|rest| ignored_rules(rest).is_some());
        part.strip_prefix("pitfalls:").or_else(in_any_case)
    })
}

fn ignored_rules(directive: &str) -> Option<&str> {
    strip_prefix_in_any_case(directive.trim_start(), "ignore")
        .filter(|list| list.starts_with(char::is_whitespace))
}

fn strip_prefix_in_any_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// Lines with no content, and the line of content that ends them. All the comments among them share this.
struct Gap {
    /// The line of content, or where the text ends.
    end: usize,
    /// The last `---` line, unless nothing but comments stands before it in the file.
    separator: Option<usize>,
}

impl Gap {
    fn from_line(text: &Text, start: usize) -> Self {
        let content = |number| text.line(number).map(|line| text.slice(line).trim_start());
        // A dash or a document marker alone on its line belongs to the content of the next line.
        let holds_nothing = |number| {
            let rest = content(number).map(|line| line.trim_start_matches(['-', ' ', '\t']));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
        };
        let end = (start..).find(|&number| !holds_nothing(number)).unwrap_or(start);
        let is_separator = |&number: &usize| content(number).is_some_and(|line| line.starts_with("---"));
        let is_header = (1..start).rev().all(holds_nothing);
        Self { end, separator: (start..end).rfind(is_separator).filter(|_| !is_header) }
    }
}

/// The line that a comment is about, and whether it stands above it. `gap` is that of the comment before.
fn target(text: &Arc<Text>, comment: Span, gap: &mut Option<Gap>) -> (Line, bool) {
    let own = text.position(comment.start).line;
    gap.take_if(|gap| gap.end <= own);
    let Gap { end, separator } = *gap.get_or_insert_with(|| Gap::from_line(text, own));
    let leaves_document = separator > Some(own);
    (Line::new(text, if leaves_document { own } else { end }), end != own)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_rules_and_stops_at_the_reason() {
        for (comment, rules) in [
            ("# pitfalls: ignore a-b", Some(vec!["a-b"])),
            ("#pitfalls:ignore a, b,c -- because, d", Some(vec!["a", "b", "c"])),
            ("# yamllint disable-line # kubectl-pitfalls: ignore a # see b", Some(vec!["a"])),
            ("# pitfalls: ignore -- all of it", Some(vec![])),
            ("# pitfalls: ignored a", Some(vec![])),
            ("# common pitfalls: ignore them", None),
        ] {
            let list = directive(comment).map(|directive| ignored_rules(directive).unwrap_or_default());
            assert_eq!(
                list.map(|list| rule_list::parse(list).map(|named| named.rule).collect()),
                rules,
                "{comment}"
            );
        }
    }
}
