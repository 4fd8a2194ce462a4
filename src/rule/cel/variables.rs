//! What the variables of an expression stand for.

use std::sync::Arc;

use super::{Evaluator, Expr, Value, Variable};
use crate::document::{Kind, Node, NodeId};
use crate::model::{Coverage, Index, Object, Origin, Owners, Remark, Version};

/// What is known beside the object at hand.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub index: &'a Index<'a>,
    pub owners: &'a Owners<'a>,
    pub coverage: &'a Coverage,
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    pub complete: bool,
}

/// What the variables stand for.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    pub object: Option<&'a Arc<Object>>,
    pub pod_spec: Option<NodeId>,
    pub container: Option<NodeId>,
    pub remark: Option<&'a Remark>,
}

impl<'a> Evaluator<'a> {
    /// The short cut for a path from a variable, which is most of what rules read: the field, or that it is absent.
    /// None leaves the expression to the general way, which also words the errors.
    #[inline]
    pub(super) fn walk(&self, expr: &Expr) -> Option<(&'a Arc<Object>, Option<NodeId>)> {
        let start = match expr {
            Expr::Select { operand, field, optional } => return self.step(operand, field, *optional),
            Expr::Variable(Variable::Container) => {
                return Some((self.subject.object?, Some(self.subject.container?)));
            }
            Expr::Variable(Variable::PodSpec) => {
                return Some((self.subject.object?, Some(self.subject.pod_spec?)));
            }
            Expr::Variable(Variable::Object) => {
                return self.subject.object.map(|object| (object, Some(object.root)));
            }
            Expr::Local(position) => self.local(*position),
            Expr::Each(depth) => &self.each[*depth],
            _ => return None,
        };
        if let Value::Field(object, node) = start { Some((object, Some(*node))) } else { None }
    }

    pub(super) fn step(
        &self,
        operand: &Expr,
        field: &str,
        optional: bool,
    ) -> Option<(&'a Arc<Object>, Option<NodeId>)> {
        let (object, holder) = self.walk(operand)?;
        let Some(holder) = holder.map(|id| object.tree.node(id)) else { return Some((object, None)) };
        match holder.get(field) {
            Some(child) => Some((object, Some(child.id()))),
            None => (optional && holder.kind() == Kind::Map && holder.id() != object.root)
                .then_some((object, None)),
        }
    }

    #[inline]
    pub(super) fn variable(&self, variable: Variable) -> Value<'a> {
        let Subject { object, pod_spec, container, remark } = self.subject;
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
            Variable::KubeVersion => Value::Version(self.world.kube_version),
            Variable::UpgradeTo => Value::Version(self.world.upgrade_to),
            Variable::Remark => remark.map_or(Value::Absent, remark_value),
        }
    }
}

fn file_path(object: Option<&Arc<Object>>) -> Value<'_> {
    match object.map(|object| &object.source.origin) {
        Some(Origin::File(path)) => {
            Value::text(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        }
        _ => Value::Str(""),
    }
}

fn remark_value(remark: &Remark) -> Value<'_> {
    let is_boolean = matches!(remark.becomes.as_str(), "true" | "false");
    let fields = [
        ("kind", Value::Str(remark.kind.name())),
        ("at", Value::Place(&remark.site)),
        ("text", Value::Str(&remark.text)),
        ("becomes", Value::Str(&remark.becomes)),
        ("type", Value::Str(if is_boolean { "boolean" } else { "number" })),
        ("mendable", Value::Bool(remark.mendable)),
    ];
    Value::record(fields.into_iter().chain(remark.other.as_ref().map(|other| ("other", Value::Place(other)))))
}
