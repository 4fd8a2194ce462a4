//! What the variables of an expression stand for.

use std::sync::Arc;

use super::expr::Variable;
use super::value::Value;
use crate::disk::paths::with_slashes;
use crate::document::{Node, NodeId};
use crate::model::{Coverage, Index, Object, Origin, Owners, Remark, Version};

/// What is the same for every object of a scan.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub index: &'a Index<'a>,
    pub owners: &'a Owners<'a>,
    pub coverage: &'a Coverage,
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    pub complete: bool,
}

/// The target that a rule is evaluated on, and what holds it.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    pub object: Option<&'a Arc<Object>>,
    pub pod_spec: Option<NodeId>,
    pub container: Option<NodeId>,
    pub remark: Option<&'a Remark>,
}

impl<'a> Subject<'a> {
    #[inline]
    pub(super) fn variable(&self, variable: Variable, environment: &Environment<'a>) -> Value<'a> {
        let Subject { object, pod_spec, container, remark } = *self;
        let field = |node: Option<NodeId>| {
            object.zip(node).map_or(Value::Absent, |(object, node)| Value::Field(object, node))
        };
        let is = |test: fn(&Object) -> bool| Value::Bool(object.is_some_and(|object| test(object)));
        match variable {
            Variable::Object => object.map_or(Value::Absent, Value::object),
            Variable::PodSpec => field(pod_spec),
            Variable::Container => field(container),
            Variable::IsInit => Value::Bool(
                field(container)
                    .node()
                    .and_then(Node::parent)
                    .is_some_and(|list| list.key() == "initContainers"),
            ),
            Variable::Fragment => is(|object| object.is_fragment),
            Variable::Stored => is(|object| object.uid().is_some()),
            Variable::Live => is(Object::is_live),
            Variable::FilePath => file_path(object),
            Variable::KubeVersion => Value::Version(environment.kube_version),
            Variable::UpgradeTo => Value::Version(environment.upgrade_to),
            Variable::Remark => remark.map_or(Value::Absent, remark_value),
        }
    }
}

fn file_path(object: Option<&Arc<Object>>) -> Value<'_> {
    let file = object.map(|object| &object.source).filter(|source| matches!(source.origin, Origin::File));
    file.and_then(|source| source.path.target())
        .map_or(Value::Str(""), |path| Value::text(with_slashes(path)))
}

fn remark_value(remark: &Remark) -> Value<'_> {
    let is_boolean = matches!(remark.becomes.as_str(), "true" | "false");
    let fields = [
        ("kind", Value::Str(remark.kind.name())),
        ("at", Value::Place(&remark.site)),
        ("field", Value::text(remark.site.field().unwrap_or_default())),
        // Copied, so that a message masks them like any other text that comes from the object.
        ("text", Value::text(&remark.text)),
        ("becomes", Value::text(&remark.becomes)),
        ("type", Value::Str(if is_boolean { "boolean" } else { "number" })),
        ("mendable", Value::Bool(remark.is_fixable)),
    ];
    Value::record(fields.into_iter().chain(remark.other.as_ref().map(|other| ("other", Value::Place(other)))))
}
