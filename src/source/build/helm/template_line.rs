//! Finds the line of a template that printed a field, but only where no other line could have.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Entry, Outline, Role};
use crate::document::{Flags, Kind, Node, Span, Text};

/// Among more documents of one template that could all give an object's name, no line is sought.
const MAX_CANDIDATES: usize = 64;

#[derive(Debug)]
pub(super) struct Template {
    outline: Outline,
    /// Its documents' entries, by the literal text at the start and the end of their names.
    by_name: FxHashMap<[String; 2], Vec<usize>>,
    /// The lengths of those two texts.
    name_lengths: FxHashSet<[usize; 2]>,
}

impl Template {
    pub fn new(text: Arc<Text>) -> Self {
        let outline = Outline::new(text);
        let (tracer, mut by_name) = (Tracer(&outline), FxHashMap::<_, Vec<_>>::default());
        for &id in outline.entries[0].children.iter().filter(|id| outline.entries[**id].role == Role::Item) {
            let metadata = tracer.keyed(&outline.entries[id], "metadata").take(1);
            let ends = match Vec::from_iter(metadata.flat_map(|it| tracer.keyed(it, "name")))[..] {
                [name] => literal_ends(tracer.value(name)).unwrap_or([tracer.value(name), ""]),
                _ => [""; 2],
            };
            by_name.entry(ends.map(str::to_owned)).or_default().push(id);
        }
        let name_lengths = by_name.keys().map(|[start, end]| [start.len(), end.len()]).collect();
        Self { outline, by_name, name_lengths }
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.outline.text
    }

    /// At least those that could have printed the object's name.
    fn documents_named_like(&self, root: Node<'_>) -> Option<Vec<&Entry>> {
        let name = root.at(&["metadata", "name"]).filter(|it| !it.flags().has(Flags::CONCEALED));
        let with_ends = |name: &str, [start, end]: [usize; 2]| {
            let ends = [name.get(..start)?, name.get(name.len().checked_sub(end)?..)?];
            self.by_name.get(&ends.map(str::to_owned))
        };
        let lists: Vec<_> = match name.map(first_line) {
            Some(name) => self.name_lengths.iter().filter_map(|lengths| with_ends(name, *lengths)).collect(),
            None => self.by_name.values().collect(),
        };
        let is_few = lists.iter().map(|list| list.len()).sum::<usize>() <= MAX_CANDIDATES;
        is_few.then(|| lists.into_iter().flatten().map(|id| &self.outline.entries[*id]).collect())
    }
}

pub(super) fn find(template: &Template, root: Node<'_>, field: Node<'_>) -> Option<Span> {
    let tracer = Tracer(&template.outline);
    let mut candidates = template.documents_named_like(root)?;
    candidates.retain(|document| tracer.could_be_object(document, root));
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

    /// Whether the template's value can give the node's.
    fn could_print(self, entry: &Entry, node: Node<'_>) -> bool {
        let (pattern, printed) = (self.value(entry), first_line(node));
        !node.is_scalar()
            || node.flags().has(Flags::CONCEALED)
            || literal_ends(pattern).map_or(pattern == printed, |[start, end]| {
                printed.starts_with(start) && printed.ends_with(end)
            })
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

/// What stands before a value's first `{{` and after its last `}}`. None if the value is literal throughout.
fn literal_ends(pattern: &str) -> Option<[&str; 2]> {
    match pattern.split_once("{{").zip(pattern.rsplit_once("}}")) {
        Some(((before, _), (_, after))) => Some([before.trim_end(), after.trim_start()]),
        None => (pattern.is_empty() || pattern.starts_with(['&', '*', '!'])).then_some([""; 2]),
    }
}

fn first_line(node: Node<'_>) -> &str {
    node.spelling().lines().next().unwrap_or_default().trim_end()
}
