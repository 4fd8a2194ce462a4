//! Which fields of a stored object a manifest wrote. The others are defaults, or come from controllers.

use serde_json::Value as Json;

use crate::document::Node;
use crate::model::Object;

/// Whether the object's manifest has the field. None for a stored object that keeps no record of an apply.
pub fn wrote(object: &Object, path: &[&str]) -> Option<bool> {
    if !object.is_live() {
        return Some(object.node().at(path).is_some());
    }
    if let Some(applied) = last_applied(object) {
        return Some(
            path.iter().try_fold(&applied, |value, key| value.get(key)).is_some_and(|it| !it.is_null()),
        );
    }
    let entries = object.node().at(&["metadata", "managedFields"])?.children();
    let mut applies = entries.filter(|entry| entry.str_at(&["operation"]) == Some("Apply")).peekable();
    applies.peek()?;
    let owned = |entry: Node<'_>| {
        let field = |fields| path.iter().try_fold(fields, |map: Node<'_>, key| map.get(&format!("f:{key}")));
        entry.get("fieldsV1").and_then(field).is_some()
    };
    Some(applies.any(owned))
}

pub(super) fn last_applied(object: &Object) -> Option<Json> {
    serde_json::from_str(object.last_applied()?).ok()
}
