//! Refuses an object in which a field has a type that the API server would refuse.

use super::objects::Draft;
use super::shape::Refusal;
use crate::document::{Kind, Node, NodeId};
use crate::model::{Quantity, Type};

/// The type table stands in for the whole object, or else for its metadata. Pod specs are left to [`check_pods`].
pub(super) fn check_object(
    root: Node<'_>,
    draft: &Draft,
    variables: &mut Vec<NodeId>,
) -> Result<(), Refusal> {
    let mut checker = Checker { root: root.id(), variables };
    match (draft.known_type, root.get("metadata")) {
        (Some(known), _) => checker.check(root, known),
        (None, Some(metadata)) => checker.check(metadata, Type::metadata()),
        (None, None) => Ok(()),
    }
}

/// For custom workloads and removed API versions.
pub(super) fn check_pods(root: Node<'_>, draft: &Draft, variables: &mut Vec<NodeId>) -> Result<(), Refusal> {
    let mut checker = Checker { root: root.id(), variables };
    draft.pods.iter().filter(|_| draft.known_type.is_none()).try_for_each(|pod| {
        checker.check(root.tree().node(pod.spec), Type::pod_spec())?;
        pod.metadata.map_or(Ok(()), |metadata| checker.check(root.tree().node(metadata), Type::metadata()))
    })
}

struct Checker<'a> {
    root: NodeId,
    /// Strings such as `$REPLICAS`, which pass as placeholders where no text belongs.
    variables: &'a mut Vec<NodeId>,
}

impl Checker<'_> {
    fn check(&mut self, node: Node<'_>, wanted: &'static Type) -> Result<(), Refusal> {
        let fits = match (wanted, node.kind()) {
            (Type::Record(_) | Type::Map(_), Kind::Map) => {
                // Keys such as `$patch` direct a merge, and unknown fields are not ours to judge.
                let mut entries = node.children().filter(|entry| !entry.key().starts_with('$'));
                return entries.try_for_each(|entry| {
                    wanted.field(entry.key()).map_or(Ok(()), |inner| self.check(entry, inner))
                });
            }
            (Type::List(inner), Kind::List) => {
                let mut items = node
                    .children()
                    .filter(|item| !matches!(**inner, Type::String) || item.get("$patch").is_none());
                return items.try_for_each(|item| self.check(item, inner));
            }
            (Type::Any, _)
            | (Type::String, Kind::String)
            | (Type::Bool, Kind::Bool)
            | (Type::Int64, Kind::Int) => true,
            (_, Kind::String) if node.is_placeholder() => true,
            (_, Kind::String) if is_variable(node.scalar()) => {
                self.variables.push(node.id());
                true
            }
            (Type::Int32 | Type::IntOrString, Kind::Int) => node.scalar().parse::<i32>().is_ok(),
            (Type::IntOrString, Kind::String) | (Type::Number, Kind::Int | Kind::Float) => true,
            (Type::Quantity, Kind::Int | Kind::Float | Kind::String) => {
                Quantity::parse(node.scalar().trim()).is_some()
            }
            _ => false,
        };
        if fits { Ok(()) } else { Err(Refusal::new(node, mismatch(node, wanted, self.root))) }
    }
}

/// `$NAME` or `$(NAME)`
fn is_variable(text: &str) -> bool {
    let Some(name) = text.strip_prefix('$') else { return false };
    match name.strip_prefix('(') {
        Some(inside) => inside.contains(')'),
        None => name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'),
    }
}

/// The value is never quoted: it may be a Secret's.
fn mismatch(node: Node<'_>, wanted: &Type, root: NodeId) -> String {
    let found = match (wanted, node.kind()) {
        (Type::Quantity, Kind::String | Kind::Float) => "",
        (Type::Int32 | Type::IntOrString, Kind::Int) => " within 32 bits",
        (Type::String, Kind::Bool) => ", not a boolean: put it in quotes",
        (Type::String, Kind::Int | Kind::Float) => ", not a number: put it in quotes",
        (_, Kind::Bool) => ", not a boolean",
        (Type::Int32 | Type::Int64 | Type::IntOrString, Kind::Float) => ", not a fraction",
        (_, Kind::Int | Kind::Float) => ", not a number",
        (_, Kind::List) => ", not a list",
        (_, Kind::Map) => ", not a map",
        (_, Kind::String | Kind::Null) => ", not text",
    };
    format!("{} must be {wanted}{found}", node.path_from(root))
}
