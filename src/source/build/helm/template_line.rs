//! Finds the line of a template that printed a field, but only where no other line could have.

use super::outline::{Entry, Outline, Role};
use crate::document::{Flags, Kind, Node, Span};

pub(super) fn find(outline: &Outline, root: Node<'_>, field: Node<'_>) -> Option<Span> {
    let tracer = Tracer(outline);
    let documents = tracer.children(&outline.entries[0], Role::Item);
    let mut candidates: Vec<&Entry> =
        documents.filter(|document| tracer.could_be_object(document, root)).collect();
    let path: Vec<Node<'_>> = field.ancestors().take_while(|node| node.id() != root.id()).collect();
    for &node in path.iter().rev() {
        let found: Option<Vec<_>> = candidates.iter().map(|parent| tracer.step(parent, node)).collect();
        candidates = found?.concat();
    }
    let [entry] = candidates[..] else { return None };
    Some(tracer.mark(entry, field)).filter(|span| !span.is_empty())
}

#[derive(Clone, Copy)]
struct Tracer<'a>(&'a Outline);

impl<'a> Tracer<'a> {
    /// The entries under `parent` that may have printed `node`; None if an action may have.
    fn step(self, parent: &'a Entry, node: Node<'_>) -> Option<Vec<&'a Entry>> {
        let is_item = node.parent()?.kind() == Kind::List;
        let found: Vec<&Entry> = if is_item {
            self.children(parent, Role::Item).filter(|item| self.could_be_item(item, node)).collect()
        } else {
            self.keyed(parent, node.key()).filter(|entry| self.could_print(entry, node)).collect()
        };
        let is_inline = parent.role == Role::Key && !parent.value.is_empty();
        if self.children(parent, Role::Printer).next().is_none() && !is_inline {
            return Some(found);
        }
        // An action here could have printed the field too, so only an entry outside `if` and `range` is certain.
        let is_certain = |entry: &&Entry| {
            entry.blocks <= parent.blocks && (!is_item || self.is_that_item(parent, entry, node))
        };
        (!found.is_empty() && found.iter().all(is_certain)).then_some(found)
    }

    fn could_be_object(self, document: &'a Entry, root: Node<'_>) -> bool {
        let metadata = self.keyed(document, "metadata").next().zip(root.get("metadata"));
        self.agrees_on(document, root, "kind")
            && metadata.is_none_or(|(entry, node)| self.agrees_on(entry, node, "name"))
    }

    fn could_be_item(self, item: &'a Entry, node: Node<'_>) -> bool {
        let is_stated = |entry: &&Entry| entry.blocks <= item.blocks;
        let mut keys = self.children(item, Role::Key).filter(is_stated).map(|entry| self.key(entry));
        if node.is_scalar() {
            self.could_print(item, node)
        } else {
            keys.all(|key| self.agrees_on(item, node, key))
        }
    }

    /// Whether the template's item is certain to be this one: it has a literal name, or it is the first in both lists.
    fn is_that_item(self, list: &'a Entry, item: &'a Entry, node: Node<'_>) -> bool {
        let name = if node.is_scalar() { Some(item) } else { self.keyed(item, "name").next() };
        let is_first = list.children.first().is_some_and(|&first| std::ptr::eq(&self.0.entries[first], item));
        name.is_some_and(|name| !self.value(name).contains("{{"))
            || is_first && node.parent().is_some_and(|parent| parent.id() + 1 == node.id())
    }

    fn agrees_on(self, parent: &'a Entry, map: Node<'_>, key: &str) -> bool {
        let mut entries = self.keyed(parent, key).peekable();
        let value = map.written_children().filter(|child| child.has_key(key)).last();
        entries.peek().is_none()
            || value.is_some_and(|value| entries.any(|entry| self.could_print(entry, value)))
    }

    /// Whether the template's value can give the node's. Anything may stand between its first `{{` and its last `}}`.
    fn could_print(self, entry: &Entry, node: Node<'_>) -> bool {
        let (pattern, printed) =
            (self.value(entry), node.spelling().lines().next().unwrap_or_default().trim_end());
        if !node.is_scalar() || node.flags().has(Flags::CONCEALED) || pattern.is_empty() {
            return true;
        }
        match pattern.split_once("{{").zip(pattern.rsplit_once("}}")) {
            Some(((before, _), (_, after))) => {
                printed.starts_with(before.trim_end()) && printed.ends_with(after.trim_start())
            }
            None => pattern == printed || pattern.starts_with(['&', '*', '!']),
        }
    }

    fn mark(self, entry: &'a Entry, field: Node<'_>) -> Span {
        match entry.role {
            Role::Key if field.is_scalar() && !entry.value.is_empty() => {
                Span { start: entry.key.start, end: entry.value.end }
            }
            Role::Key => entry.key,
            _ => self.children(entry, Role::Key).next().map_or(entry.value, |first| Span {
                start: first.key.start,
                end: if first.value.is_empty() { first.key.end } else { first.value.end },
            }),
        }
    }

    fn children(self, parent: &'a Entry, role: Role) -> impl Iterator<Item = &'a Entry> {
        parent.children.iter().map(move |&id| &self.0.entries[id]).filter(move |entry| entry.role == role)
    }

    fn keyed(self, parent: &'a Entry, key: &str) -> impl Iterator<Item = &'a Entry> {
        self.children(parent, Role::Key).filter(move |entry| self.key(entry) == key)
    }

    fn key(self, entry: &Entry) -> &'a str {
        self.0.text.slice(entry.key).trim_matches(['"', '\''])
    }

    fn value(self, entry: &Entry) -> &'a str {
        self.0.text.slice(entry.value)
    }
}
