//! A few lines of YAML made from an object's tree, for an object that has no lines in a file.

use super::row::{Label, Row};
use crate::document::{Kind, Node};
use crate::mask::Mask;
use crate::model::Site;

/// A marked map or list with at most this many scalars in it is shown whole.
const SMALL: usize = 4;

/// The first row is the path that the marks share. Below it are only the fields that lead to a mark.
pub fn rows(sites: &[(&Site, Label)], columns: usize) -> Vec<Row> {
    let Some(object) = sites.first().and_then(|(site, _)| site.object.as_ref()) else { return Vec::new() };
    let root = object.node();
    let marks: Vec<(Node<'_>, &Label)> =
        sites.iter().filter_map(|(site, label)| Some((own_line(site.node()?, root), label))).collect();
    let holds_all =
        |node: &Node<'_>| marks.iter().all(|(mark, _)| node.holds(mark.id()) && node.id() != mark.id());
    let above = marks.first().into_iter().flat_map(|(mark, _)| mark.ancestors());
    let base =
        above.take_while(|node| node.id() != root.id()).find(|node| holds_all(node) && !is_item(*node));

    let mut excerpt = Excerpt { marks: &marks, mask: object.mask(), columns, rows: Vec::new() };
    match base {
        Some(base) => {
            excerpt.rows.push(Row::generated("", &format!("{}:", base.path_from(root.id())), [], columns));
            excerpt.add_children(base, "  ", false);
        }
        None => excerpt.add_children(root, "", false),
    }
    excerpt.rows
}

fn is_item(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == Kind::List)
}

/// A map without a key has no line of its own, so the entry that names it is marked.
fn own_line<'a>(node: Node<'a>, root: Node<'a>) -> Node<'a> {
    let naming_key = match node.id() {
        id if id == root.id() => "kind",
        _ if is_item(node) && node.kind() == Kind::Map => "name",
        _ => return node,
    };
    node.get(naming_key).or_else(|| node.children().next()).unwrap_or(node)
}

struct Excerpt<'a> {
    marks: &'a [(Node<'a>, &'a Label)],
    mask: &'a Mask,
    columns: usize,
    rows: Vec<Row>,
}

impl Excerpt<'_> {
    /// `indent` ends in `- ` for the entries of a list item; only the first keeps the dash.
    fn add_children(&mut self, parent: Node<'_>, indent: &str, whole: bool) {
        let marks = self.marks;
        let is_wanted = |child: &Node<'_>| {
            marks.iter().any(|(mark, _)| child.holds(mark.id()))
                || child.kind() != Kind::Null && (whole || is_item(parent) && child.key() == "name")
        };
        let mut indent = indent.to_owned();
        for child in parent.written_children().filter(is_wanted) {
            self.add(child, &indent, whole);
            indent = " ".repeat(indent.len());
        }
    }

    fn add(&mut self, node: Node<'_>, indent: &str, whole: bool) {
        let labels =
            self.marks.iter().filter(|(mark, _)| mark.id() == node.id()).map(|(_, label)| (*label).clone());
        let labels: Vec<Label> = labels.collect();
        let value = inline(node, self.mask);
        if is_item(node) {
            let indent = format!("{indent}- ");
            match value {
                None if labels.is_empty() => self.add_children(node, &indent, whole),
                _ => self.rows.push(Row::generated(
                    &indent,
                    &value.unwrap_or("[…]".into()),
                    labels,
                    self.columns,
                )),
            }
            return;
        }
        let whole = whole || !labels.is_empty() && is_small(node);
        let entry = format!("{}: {}", quoted(node.key()), value.unwrap_or_default());
        self.rows.push(Row::generated(indent, entry.trim_end(), labels, self.columns));
        let before = self.rows.len();
        self.add_children(node, &" ".repeat(indent.len() + 2), whole);
        if self.rows.len() == before && node.children().next().is_some() {
            self.rows[before - 1].text += " …";
        }
    }
}

fn is_small(node: Node<'_>) -> bool {
    node.children().all(Node::is_scalar) && node.children().count() <= SMALL
}

/// None for a collection whose content goes on the lines below.
fn inline(node: Node<'_>, mask: &Mask) -> Option<String> {
    Some(match node.kind() {
        Kind::Map | Kind::List if node.children().next().is_some() => return None,
        Kind::Map => "{}".to_owned(),
        Kind::List => "[]".to_owned(),
        Kind::Null => "null".to_owned(),
        Kind::String if node.scalar().contains('\n') => "|…".to_owned(),
        Kind::String => quoted(&mask.scalar(node)),
        Kind::Bool | Kind::Int | Kind::Float => mask.scalar(node).into_owned(),
    })
}

/// In quotes where YAML needs them.
fn quoted(text: &str) -> String {
    let yaml = serde_yaml::to_string(text).unwrap_or_default();
    if yaml.trim_end() == text { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
