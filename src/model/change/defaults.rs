//! The values that the API server stores for fields which a manifest leaves out.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::document::Node;
use crate::model::{Image, Type};

/// By the name of a type, and then by field.
static DEFAULTS: LazyLock<FxHashMap<String, FxHashMap<String, String>>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/server-defaults.json")))
        .expect("a test reads this file")
});

/// Whether the server would store the same without this field. `holder` is the type of the map that holds it.
pub(super) fn is_default(field: Node<'_>, holder: Option<&Type>) -> bool {
    if field.has_key("imagePullPolicy") {
        let image = field.parent().and_then(|container| container.str_at(&["image"])).map(Image::parse);
        let is_latest =
            image.is_some_and(|it| it.tag == "latest" || it.tag.is_empty() && it.digest.is_empty());
        return field.scalar() == if is_latest { "Always" } else { "IfNotPresent" };
    }
    let fields = holder.and_then(Type::name).and_then(|name| DEFAULTS.get(name));
    fields.and_then(|fields| fields.get(field.key())).is_some_and(|default| default == field.scalar())
}
