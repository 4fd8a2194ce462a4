//! Finds fields that a rule reads without a guard, by scanning its examples without each of them.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::scan::ExampleScanner;
use crate::data_file::FileError;
use crate::document::{Kind, Node};
use crate::model::{Input, Object, ProblemReason, Type};
use crate::rule::Rule;
use crate::rule::lint::FieldUse;

/// Each try is a scan of the whole example.
const MAX_TRIES: usize = 200;

/// A warning for each optional field of the example whose absence makes the rule fail.
pub(super) fn warnings(
    rule: &Rule,
    uses: &[FieldUse],
    scanner: &ExampleScanner,
    example: &Input,
) -> Vec<FileError> {
    let objects: Vec<&Object> =
        example.objects.iter().filter(|it| it.holder.is_none()).map(|it| &**it).collect();
    let fields = objects.iter().enumerate().flat_map(|(position, object)| {
        object.node().written_descendants().skip(1).map(move |field| (position, *object, field))
    });
    let mut tried = FxHashSet::default();
    let candidates = fields.filter_map(|(position, object, field)| {
        let read = uses.iter().find(|used| used.is_plain_read && field.has_key(&used.name))?;
        let path = field.path_from(object.root);
        (is_optional(object, field) && tried.insert((&object.kind, path.clone())))
            .then_some((position, field, read, path))
    });
    let failing = candidates.take(MAX_TRIES).filter(|(position, field, read, _)| {
        let mut documents: Vec<Json> = objects.iter().map(|object| object.node().to_json()).collect();
        remove(&mut documents[*position], objects[*position], *field);
        let (_, report) = scanner.scan(documents.iter().map(|document| format!("{document}\n")).collect());
        let mut failures =
            report.problems.iter().filter(|problem| problem.reason == ProblemReason::RuleFailed);
        failures.any(|problem| problem.message.contains(&format!("`{}`", read.name)))
    });
    let warning = |(position, _, read, path): (usize, Node<'_>, &FieldUse, String)| {
        let (name, kind) = (&read.name, &objects[position].kind);
        rule.error_at(&read.path, format!("`{name}` may be absent, and then the rule fails"))
            .with_help(format!(
                "read it with `.?`, or test it with `has`: any {kind} without {path} makes a scan exit 2"
            ))
            .into_warning()
    };
    failing.map(warning).collect()
}

/// The nodes from just below the object's root down to the field.
fn way_to<'t>(object: &Object, field: Node<'t>) -> Vec<Node<'t>> {
    let mut nodes: Vec<_> = field.ancestors().take_while(|node| node.id() != object.root).collect();
    nodes.reverse();
    nodes
}

fn is_in_list(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == Kind::List)
}

/// Whether an object that a user would deploy can lack the field.
fn is_optional(object: &Object, field: Node<'_>) -> bool {
    let way = way_to(object, field);
    let keys: Vec<&str> = way.iter().map(|node| node.key()).collect();
    // The API's schema calls these optional, though the server refuses an object without them.
    if matches!(
        keys[..],
        ["apiVersion" | "kind" | "metadata" | "spec"] | ["metadata", "name"] | [.., "template", "spec"]
    ) || matches!(keys[..], [.., "containers" | "initContainers", "", "image"])
    {
        return false;
    }
    let holder = Type::of_kind(&object.api_version, &object.kind).and_then(|root| {
        let mut steps = way[..way.len() - 1].iter();
        steps.try_fold(
            root,
            |known, node| if is_in_list(*node) { known.item() } else { known.field(node.key()) },
        )
    });
    !holder.is_some_and(|holder| holder.requires(field.key()))
}

fn remove(document: &mut Json, object: &Object, field: Node<'_>) {
    let way = way_to(object, field);
    let holder = way[..way.len() - 1].iter().try_fold(document, |value, node| match is_in_list(*node) {
        true => value.get_mut(node.parent()?.written_children().position(|item| item.id() == node.id())?),
        false => value.get_mut(node.key()),
    });
    if let Some(Json::Object(map)) = holder {
        map.shift_remove(field.key());
    }
}
