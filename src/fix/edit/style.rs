//! New values, written as their neighbours are. Line breaks are `\n` here.

use serde_json::Value;

use super::layout::{Layout, end_of, is_flow, own_children, start_of};
use super::scalar::Quotes;
use crate::document::{Flags, Kind, Node};

/// A map or list with something in it.
pub fn is_filled(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|entries| !entries.is_empty())
}

/// The first result of `measure`: on the node, its ancestors and their children, or else anywhere in the document.
fn nearest<'a, T>(node: Node<'a>, measure: impl Fn(Node<'a>) -> Option<T>) -> Option<T> {
    let around = node.ancestors().flat_map(|above| std::iter::once(above).chain(above.written_children()));
    let is_own = |node: &Node<'_>| !node.ancestors().any(|above| above.flags().has(Flags::ALIASED));
    around.chain(node.tree().root().written_descendants()).filter(is_own).find_map(measure)
}

pub struct BlockStyle {
    /// From a key to the keys below it.
    step: usize,
    /// From a key to the dashes below it.
    list_step: usize,
    /// From a dash to its item.
    item_step: usize,
}

impl BlockStyle {
    pub fn near(layout: Layout<'_>, node: Node<'_>) -> Self {
        let column = |node: Node<'_>| layout.column(node.span().start as usize);
        let step_below = |kind: Kind| {
            nearest(node, |node| {
                let key = node.key_span().filter(|_| node.kind() == kind && !is_flow(node))?;
                column(node).checked_sub(layout.column(key.start as usize))
            })
        };
        let item_step = nearest(node, |list| {
            let dash = (list.kind() == Kind::List && !is_flow(list)).then_some(list.span().start as usize)?;
            let item = layout.skip_blanks(dash + 1);
            (layout.next_token(item) == item).then_some(item - dash)
        });
        let step = step_below(Kind::Map).unwrap_or(2).max(1);
        let list_step = step_below(Kind::List).unwrap_or(step);
        Self { step, list_step, item_step: item_step.unwrap_or(2).max(2) }
    }

    /// `key: value`, for a key in this column.
    pub fn entry(&self, key: &str, value: &Value, column: usize) -> String {
        format!("{}:{}", Quotes::None.string(key), self.after_colon(value, column))
    }

    /// What follows the colon of a key in this column.
    pub fn after_colon(&self, value: &Value, column: usize) -> String {
        if !is_filled(value) {
            return format!(" {}", Quotes::None.value(value));
        }
        let column = column + if value.is_array() { self.list_step } else { self.step };
        format!("\n{}{}", " ".repeat(column), self.value(value, column))
    }

    /// `- value`, for a dash in this column.
    pub fn item(&self, value: &Value, column: usize) -> String {
        format!("-{}{}", " ".repeat(self.item_step - 1), self.value(value, column + self.item_step))
    }

    /// A value that starts in this column.
    pub fn value(&self, value: &Value, column: usize) -> String {
        let lines: Vec<String> = match value {
            _ if !is_filled(value) => vec![Quotes::None.value(value)],
            Value::Object(map) => map.iter().map(|(key, value)| self.entry(key, value, column)).collect(),
            _ => value.as_array().into_iter().flatten().map(|item| self.item(item, column)).collect(),
        };
        lines.join(&format!("\n{}", " ".repeat(column)))
    }
}

/// JSON, KYAML or any other flow style.
pub struct FlowStyle<'a> {
    keys: Quotes,
    pub strings: Quotes,
    /// Follows a colon, and a comma within a line.
    pub space: &'static str,
    step: &'a str,
    trailing_comma: bool,
    /// KYAML's `[{` and `}]`.
    cuddles: bool,
}

impl<'a> FlowStyle<'a> {
    pub fn near(layout: Layout<'a>, node: Node<'_>) -> Self {
        let first_entry = |map| own_children(map).next().filter(|_| is_flow(map) && map.kind() == Kind::Map);
        let key = node.ancestors().find_map(first_entry).and_then(Node::key_span).map(|key| key.range());
        let keys = key.clone().map_or(Quotes::None, |key| Quotes::of(layout.slice(key)));
        let is_json = node.tree().is_json || keys == Quotes::Double;
        let is_compact = is_json && key.is_some_and(|key| !layout.rest(key.end).starts_with(": "));
        let root = node.tree().root();
        let is_kyaml = !is_json
            && is_flow(root)
            && root.get("kind").is_some_and(|kind| Quotes::of(kind.spelling()) == Quotes::Double);
        let spread = node.ancestors().filter(|above| is_flow(*above)).find_map(|above| {
            let child = start_of(own_children(above).next()?);
            let closer = end_of(above).saturating_sub(1);
            let outer = layout.indentation(if layout.starts_line(closer) { closer } else { start_of(above) });
            let step = layout.indentation(child).strip_prefix(outer).filter(|_| layout.starts_line(child))?;
            Some((step, layout.slice(0..closer).trim_end().ends_with(',')))
        });
        let (step, trailing_comma) = spread.unwrap_or(("  ", false));
        Self {
            keys: if is_json { Quotes::Double } else { Quotes::None },
            strings: if is_json || is_kyaml { Quotes::Double } else { Quotes::None },
            space: if is_compact { "" } else { " " },
            step,
            trailing_comma: is_kyaml || trailing_comma && !is_json,
            cuddles: is_kyaml,
        }
    }

    /// With the `indent` of its first line the value is spread over lines; without, it takes one.
    pub fn entry(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let key = key.map(|key| format!("{}:{}", self.keys.string(key), self.space));
        key.unwrap_or_default() + &self.value(value, indent)
    }

    pub fn value(&self, value: &Value, indent: Option<&str>) -> String {
        let (open, entries, close): (_, Vec<_>, _) = match value {
            Value::Object(map) => ('{', map.iter().map(|(key, value)| (Some(&**key), value)).collect(), '}'),
            Value::Array(items) => ('[', items.iter().map(|item| (None, item)).collect(), ']'),
            _ => return self.strings.value(value),
        };
        let join = |indent: Option<&str>, comma: &str| {
            entries.iter().map(|(key, value)| self.entry(*key, value, indent)).collect::<Vec<_>>().join(comma)
        };
        let cuddles = self.cuddles && entries.iter().all(|(key, value)| key.is_none() && is_filled(value));
        match indent.filter(|_| !entries.is_empty() && !cuddles) {
            None => format!("{open}{}{close}", join(indent, &format!(",{}", self.space))),
            Some(outer) => {
                let inner = format!("{outer}{}", self.step);
                let lines = join(Some(&inner), &format!(",\n{inner}"));
                format!(
                    "{open}\n{inner}{lines}{}\n{outer}{close}",
                    if self.trailing_comma { "," } else { "" }
                )
            }
        }
    }
}
