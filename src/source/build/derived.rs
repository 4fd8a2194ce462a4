//! Documents that we make from others, and that still lead back to them: an edited kustomization, a generated
//! Application, the values in a ConfigMap, an object with its variables filled in.

use std::sync::Arc;

use serde_json::Value;

use super::field::{Field, Steps};
use super::workspace::{Parsed, documents_of};
use crate::document::{self, Kind, Span, Text};
use crate::model::{Object, Origin, Site, Source, SourceMap, Trace};

/// Says for each document of a text where its parts come from.
#[derive(Debug, Default)]
pub struct Derived {
    /// With the offset at which each starts, in order.
    documents: Vec<(u32, Origins)>,
}

/// A part of a document, and the field that it is a copy of. The longest path that fits counts, and of those the last.
type Origins = Vec<(Steps, Field)>;

impl Derived {
    /// The document at this offset is a copy of the field.
    pub fn add(&mut self, start: usize, original: Field) {
        self.documents.push((start as u32, vec![(Steps::new(), original)]));
    }
}

impl SourceMap for Derived {
    fn trace(&self, site: &Site) -> Option<Trace> {
        let start = site.object.as_ref().map(|object| object.node().span()).or(site.span)?.start;
        let position = self.documents.partition_point(|(at, _)| *at <= start).saturating_sub(1);
        let steps = Field::of(site).map(|field| field.steps()).unwrap_or_default();
        let origins = self.documents.get(position)?.1.iter().filter(|(path, _)| steps.starts_with(path));
        let (path, original) = origins.max_by_key(|(path, _)| path.len())?;
        let (found, left) = original.descend(&steps[path.len()..]);
        let inner = (left > 0).then(|| inside(&found, &steps[steps.len() - left..])).flatten();
        let enclosing = inner.iter().map(|_| found.site()).collect();
        Some(Trace { site: narrow(site, inner.unwrap_or(found).site()), template: None, enclosing })
    }

    fn input_texts(&self) -> Vec<Arc<Text>> {
        let mut sources: Vec<_> =
            self.documents.iter().flat_map(|(_, it)| it).map(|(_, it)| &it.object.source).collect();
        sources.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let texts = |source: &Arc<Source>| {
            source
                .text
                .clone()
                .into_iter()
                .chain(source.map().map(SourceMap::input_texts).unwrap_or_default())
        };
        sources.into_iter().flat_map(texts).collect()
    }
}

/// Follows the steps into the YAML that a string holds, in the user's own file.
fn inside(holder: &Field, steps: &[String]) -> Option<Field> {
    holder.node().as_str()?;
    let written = Field::of(&holder.site().written())?;
    // A generator's file is that YAML itself.
    if written.node().kind() != Kind::String {
        return (written.node().id() == 0).then(|| written.descend(steps).0);
    }
    let tree = document::parse_block(written.node())?;
    Some(Field::root(documents_of(tree, &written.object.source, None).first()?).descend(steps).0)
}

/// Carries a place that is narrower than its field, such as a key or a line in a block of text, over to the original.
pub fn narrow(copy: &Site, original: Site) -> Site {
    let span = || {
        let (span, from, to) = (copy.span?, copy.source.text.as_ref()?, original.source.text.as_ref()?);
        if Arc::ptr_eq(from, to) {
            return Some(span);
        }
        let (node, other) = copy.node().zip(original.node())?;
        if node.key_span() == Some(span) {
            return other.key_span();
        }
        let is_block = other.spelling().starts_with('|');
        let first = if is_block { to.position(other.span().start).line } else { 0 };
        let line = to.line(
            first + from.position(span.start).line.checked_sub(from.position(node.span().start).line)?,
        )?;
        let start = line.start as usize + to.slice(line).find(from.slice(span))?;
        Some(Span::new(start, start + from.slice(span).len()))
    };
    Site { span: span().or(original.span), ..original }
}

/// The documents of the YAML in a string.
pub fn embedded(holder: &Field) -> Parsed {
    parse(holder.scalar().to_owned(), vec![(Steps::new(), holder.clone())])
}

fn parse(text: String, origins: Origins) -> Parsed {
    let path = origins[0].1.object.source.path.clone();
    let map = Arc::new(Derived { documents: vec![(0, origins)] });
    Parsed::new(Source::new(path, Some(Arc::new(Text::new(text))), Origin::rendered(map)), None)
}

/// A document that is being put together from fields of others.
#[derive(Clone, Debug)]
pub struct Composition {
    pub json: Value,
    origins: Origins,
}

impl Composition {
    /// A field that nothing else accounts for leads to `origin`.
    pub fn new(json: Value, origin: &Field) -> Self {
        Self { json, origins: vec![(Steps::new(), origin.clone())] }
    }

    pub fn copy_of(field: &Field) -> Self {
        Self::new(field.json(), field)
    }

    pub fn set(&mut self, key: &str, value: Value, origin: &Field) {
        if let Some(map) = self.json.as_object_mut() {
            map.insert(key.to_owned(), value);
            self.origins.push((vec![key.to_owned()], origin.clone()));
        }
    }

    pub fn append(&mut self, key: &str, item: Value, origin: &Field) {
        let Some(map) = self.json.as_object_mut() else { return };
        let list = map.entry(key).or_insert(Value::Null);
        if list.is_null() {
            *list = Value::Array(Vec::new());
        }
        if let Some(list) = list.as_array_mut() {
            self.origins.push((vec![key.to_owned(), list.len().to_string()], origin.clone()));
            list.push(item);
        }
    }

    /// Updates the item that has the same `name`, or else appends.
    pub fn update_named(&mut self, key: &str, item: Value, origin: &Field) {
        let items = self.json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        let Some((position, known)) = items.enumerate().find(|(_, it)| it["name"] == item["name"]) else {
            return self.append(key, item, origin);
        };
        merge(known, item, &mut vec![key.to_owned(), position.to_string()], &mut |_| {});
        self.origins.push((vec![key.to_owned(), position.to_string()], origin.clone()));
    }

    /// As a JSON merge patch does: maps merge, and all else replaces. `value` has the shape of `origin`.
    pub fn merge(&mut self, value: Value, origin: &Field) {
        let mut note = |steps: &[String]| self.origins.push((steps.to_vec(), origin.descend(steps).0));
        merge(&mut self.json, value, &mut Steps::new(), &mut note);
    }

    pub fn finish(self) -> Field {
        let fallback = self.origins[0].1.clone();
        let parsed = parse(self.json.to_string(), self.origins);
        parsed.documents.first().map_or(fallback, Field::root)
    }
}

fn merge(target: &mut Value, value: Value, steps: &mut Steps, on_replace: &mut dyn FnMut(&[String])) {
    match (target, value) {
        (Value::Object(target), Value::Object(entries)) => {
            for (key, value) in entries {
                steps.push(key.clone());
                merge(target.entry(key).or_insert(Value::Null), value, steps, on_replace);
                steps.pop();
            }
        }
        (target, value) => {
            *target = value;
            on_replace(steps);
        }
    }
}

/// The object's own text. An item of a List has none that stands alone.
pub fn text_of(object: &Object) -> String {
    match object.tree.text().filter(|_| object.root == 0) {
        Some(text) => {
            let rest = &text.content[object.node().span().start as usize..];
            rest[..rest.find("\n---").map_or(rest.len(), |end| end + 1)].to_owned()
        }
        None => object.node().to_json().to_string(),
    }
}
