//! Picks the values that may have set a field. A guess is often wrong, so each is then changed to see if the field follows.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::chart::Chart;
use super::release::{Release, Values};
use crate::document::{Flags, Kind, Node};
use crate::model::Site;
use crate::source::build::field::{Field, Steps, steps_between};
use crate::source::build::workspace::{Blob, Workspace};

/// Each costs a rendering.
const CANDIDATES_TRIED: usize = 3;
/// A shorter text is found inside too many others.
const SHORTEST_PART: usize = 3;

/// The values that the user can edit, strongest first.
#[derive(Debug, Default)]
pub(super) struct Candidates(Vec<Candidate>);

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// A scalar, a map or a list.
    field: Field,
    layer: Arc<Layer>,
}

/// One document of values, or one `--set`.
#[derive(Debug)]
struct Layer {
    /// The map at the top of the document, and the keys above that for a subchart's defaults.
    top: Field,
    prefix: Steps,
    /// Its place in the release's values; none for a default.
    position: Option<usize>,
    /// What a `--set` gives, which may have had a variable filled in.
    set_to: Option<String>,
}

impl Candidates {
    pub fn of(release: &Release, workspace: &Workspace) -> Self {
        let (mut candidates, mut seen) = (Self::default(), FxHashSet::default());
        let is_document = |values: &Values| matches!(values, Values::Document { .. });
        let mut strongest_first: Vec<_> = release.values.iter().enumerate().collect();
        strongest_first.sort_by_key(|(position, values)| (is_document(values), Reverse(*position)));
        for (position, values) in strongest_first {
            if let Some(top) = values.written() {
                let candidate = Candidate::top_of(Layer {
                    top: top.clone(),
                    prefix: Steps::new(),
                    position: Some(position),
                    set_to: if let Values::Set { argument, .. } = values {
                        argument.split_once('=').map(|(_, value)| value.replace("\\,", ","))
                    } else {
                        None
                    },
                });
                if is_document(values) {
                    candidates.add_below(&candidate, &mut Steps::new(), &mut seen)
                } else {
                    candidates.0.push(candidate)
                }
            }
        }
        candidates.add_defaults(&release.chart, &Steps::new(), release, workspace, &mut seen);
        candidates
    }

    fn add_defaults(
        &mut self,
        chart: &Chart,
        prefix: &Steps,
        release: &Release,
        workspace: &Workspace,
        seen: &mut FxHashSet<Steps>,
    ) {
        let file =
            chart.file("values.yaml").and_then(|(_, path)| path).filter(|path| release.is_editable(path));
        if let Some(top) = file.and_then(|file| workspace.parse(file).documents.first().map(Field::root)) {
            let candidate =
                Candidate::top_of(Layer { top, prefix: prefix.clone(), position: None, set_to: None });
            self.add_below(&candidate, &mut prefix.clone(), seen);
        }
        for (name, subchart) in chart.named_subcharts() {
            self.add_defaults(
                subchart,
                &[prefix.as_slice(), &[name.to_owned()]].concat(),
                release,
                workspace,
                seen,
            );
        }
    }

    /// Leaves out what a stronger document replaces.
    fn add_below(&mut self, map: &Candidate, path: &mut Steps, seen: &mut FxHashSet<Steps>) {
        for field in map.field.children() {
            path.push(field.node().key().to_owned());
            let candidate = Candidate { field, layer: map.layer.clone() };
            if candidate.field.node().kind() == Kind::Map {
                self.0.push(candidate.clone());
                self.add_below(&candidate, path, seen);
            } else if seen.insert(path.clone()) {
                let inner =
                    candidate.field.node().written_descendants().map(|node| candidate.field.with(node));
                self.0.extend(inner.map(|field| Candidate { field, layer: map.layer.clone() }));
            }
            path.pop();
        }
    }

    pub fn best_for(&self, field: Node<'_>) -> Vec<Candidate> {
        if field.flags().has(Flags::CONCEALED) || field.parent().is_none() {
            return Vec::new();
        }
        let rank = |candidate: &Candidate| {
            let node = candidate.field.node();
            let shared_keys = node.ancestors().zip(field.ancestors()).take_while(|(a, b)| a.key() == b.key());
            let shared_keys = shared_keys.filter(|(node, _)| !node.key().is_empty()).count();
            let text = candidate.text();
            let is_equal = if node.is_scalar() { text == field.scalar() } else { is_same(node, field) };
            let fits = match node.is_scalar() {
                true if is_equal => !text.is_empty(),
                true => node.kind() == Kind::String && text.len() >= SHORTEST_PART,
                // A template may add to what it takes from the values.
                false => {
                    first_leaf(node).is_some() && (is_equal || shared_keys > 0 && is_part_of(node, field))
                }
            };
            let likeness =
                (strsim::jaro(&node.key().to_lowercase(), &field.key().to_lowercase()) * 100.0) as u8;
            fits.then_some((is_equal, shared_keys, text.len(), likeness))
        };
        let is_alike = |candidate: &&Candidate| {
            let node = candidate.field.node();
            if field.is_scalar() {
                node.is_scalar() && field.scalar().contains(candidate.text())
            } else {
                node.kind() == field.kind()
            }
        };
        let mut ranked: Vec<_> =
            self.0.iter().filter(is_alike).filter_map(|it| Some((rank(it)?, it))).collect();
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        ranked.into_iter().take(CANDIDATES_TRIED).map(|(_, candidate)| candidate.clone()).collect()
    }
}

impl Candidate {
    fn top_of(layer: Layer) -> Self {
        Self { field: layer.top.clone(), layer: Arc::new(layer) }
    }

    fn text(&self) -> &str {
        self.layer.set_to.as_deref().unwrap_or(self.field.scalar())
    }

    pub fn site(&self) -> Site {
        self.field.site()
    }

    /// The same for two candidates that make the same change.
    pub fn change_name(&self) -> String {
        format!(
            "{:?} {:?} {:?}",
            self.layer.position,
            self.layer.prefix,
            first_leaf(self.field.node()).map(Node::id)
        )
    }

    /// The release's values, with this one changed a little.
    pub fn changed(&self, values: &[Values]) -> Vec<Values> {
        let mut values = values.to_vec();
        let Some(leaf) = first_leaf(self.field.node()) else { return values };
        if let Some(Values::Set { argument, .. }) = self.layer.position.map(|position| &mut values[position])
        {
            let (key, value) = argument.split_once('=').unwrap_or_default();
            *argument = format!(
                "{key}={}",
                value.parse::<bool>().map_or_else(|_| changed_text(value), |it| (!it).to_string())
            );
            return values;
        }
        // A list is replaced whole, so the change starts at the outermost one.
        let top = self.layer.top.node().id();
        let lists =
            leaf.ancestors().take_while(|node| node.id() != top).filter(|node| node.kind() == Kind::List);
        let start = lists.last().unwrap_or(leaf);
        let mut json = start.to_json();
        let pointer: String = steps_between(start.id(), leaf)
            .iter()
            .map(|it| format!("/{}", it.replace('~', "~0").replace('/', "~1")))
            .collect();
        if let Some(value) = json.pointer_mut(&pointer) {
            *value = match &*value {
                Value::Bool(old) => (!old).into(),
                Value::Number(old) => old.as_i64().map_or_else(
                    || (old.as_f64().unwrap_or(0.0) + 1.0).into(),
                    |it| it.wrapping_add(1).into(),
                ),
                _ => changed_text(leaf.scalar()).into(),
            };
        }
        let keys = self.layer.prefix.iter().cloned().chain(steps_between(top, start));
        let document = keys.rev().fold(json, |inner, key| Value::from_iter([(key, inner)]));
        let change = Values::Document { blob: Blob::new(document.to_string()), written: None };
        values.insert(self.layer.position.map_or(0, |position| position + 1), change);
        values
    }
}

/// Keeps the form of a version or a quantity, which a template may parse.
fn changed_text(text: &str) -> String {
    match text.rfind(|c: char| c.is_ascii_digit()) {
        Some(at) => {
            format!("{}{}{}", &text[..at], if &text[at..=at] == "1" { 2 } else { 1 }, &text[at + 1..])
        }
        None => format!("{text}x"),
    }
}

/// A name comes last: a template often uses it to find the rest.
fn first_leaf(node: Node<'_>) -> Option<Node<'_>> {
    let leaves =
        node.written_descendants().filter(|it| it.is_scalar() && it.kind() != Kind::Null && !it.is_lost());
    leaves.min_by_key(|leaf| matches!(leaf.key(), "name" | "enabled" | "create" | "type"))
}

/// A template may quote a number.
pub(super) fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    a.children().count() == b.children().count() && is_part_of(a, b) && is_part_of(b, a)
}

fn is_part_of(part: Node<'_>, whole: Node<'_>) -> bool {
    match (part.kind(), whole.kind()) {
        (Kind::Map, Kind::Map) => {
            part.children().all(|entry| whole.get(entry.key()).is_some_and(|it| is_part_of(entry, it)))
        }
        (Kind::List, Kind::List) => {
            let mut rest = whole.children();
            part.children().all(|item| rest.any(|it| is_part_of(item, it)))
        }
        _ => part.is_scalar() && whole.is_scalar() && part.scalar() == whole.scalar(),
    }
}
