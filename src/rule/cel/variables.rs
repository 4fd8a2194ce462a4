//! What the variables of an expression stand for.

use std::sync::Arc;

use super::expr::Variable;
use super::value::{EvalError, EvalResult, Value};
use crate::disk::paths::with_slashes;
use crate::document::{Node, NodeId};
use crate::model::change::{Change, Changes, Operation};
use crate::model::{Coverage, Index, Object, Origin, Owners, Remark, RequestedApi, Version};

/// What is the same for every object of a scan.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub index: &'a Index<'a>,
    pub owners: &'a Owners<'a>,
    pub coverage: &'a Coverage,
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    pub complete: bool,
    /// Set for the rules about changes. The other fields are then those of the new state.
    pub comparison: Option<Comparison<'a>>,
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub changes: &'a Changes,
    /// None within the old state itself.
    pub old: Option<&'a Environment<'a>>,
}

/// The target that a rule is evaluated on, and what holds it.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    pub object: Option<&'a Arc<Object>>,
    pub pod_spec: Option<NodeId>,
    pub container: Option<NodeId>,
    pub remark: Option<&'a Remark>,
    pub change: Option<&'a Change>,
    /// Where lookups start, if not at the object: a removed one has no place in the new state.
    pub stand_in: Option<&'a Arc<Object>>,
}

impl<'a> Subject<'a> {
    pub fn after(change: &'a Change) -> Self {
        Self {
            object: Some(change.object()),
            change: Some(change),
            stand_in: Some(&change.new),
            ..Self::default()
        }
    }

    pub(super) fn before(change: &'a Change) -> Self {
        Self { object: Some(&change.old), change: Some(change), ..Self::default() }
    }

    pub(super) fn origin_of_lookups(&self) -> Option<&'a Arc<Object>> {
        self.stand_in.or(self.object)
    }

    #[inline]
    pub(super) fn variable(&self, variable: Variable, environment: &Environment<'a>) -> Value<'a> {
        let Subject { object, pod_spec, container, remark, change, .. } = *self;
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
            Variable::OldObject => change
                .filter(|it| it.operation != Operation::Create)
                .map_or(Value::Absent, |it| Value::object(&it.old)),
            Variable::Operation => Value::Str(change.map_or("", |change| change.operation.name())),
            Variable::Kustomizations => Value::list(
                environment.comparison.iter().flat_map(|it| it.changes.kustomizations()).map(Value::object),
            ),
            Variable::RequestedApis => {
                let requested = environment.coverage.requested_apis.as_ref();
                requested.map_or(Value::Absent, |apis| Value::list(apis.iter().map(requested_api_value)))
            }
        }
    }
}

/// What many objects have in common, and what is enough to tell that some rules cannot fire.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectClass<'a> {
    api_version: &'a str,
    kind: &'a str,
    is_fragment: bool,
    is_stored: bool,
    is_live: bool,
}

impl<'a> ObjectClass<'a> {
    pub fn of(object: &'a Object) -> Self {
        Self {
            api_version: &object.api_version,
            kind: &object.kind,
            is_fragment: object.is_fragment,
            is_stored: object.uid().is_some(),
            is_live: object.is_live(),
        }
    }

    pub(super) fn variable(
        &self,
        variable: Variable,
        environment: &Environment<'a>,
    ) -> EvalResult<Value<'a>> {
        match variable {
            Variable::Fragment => Ok(Value::Bool(self.is_fragment)),
            Variable::Stored => Ok(Value::Bool(self.is_stored)),
            Variable::Live => Ok(Value::Bool(self.is_live)),
            Variable::KubeVersion | Variable::UpgradeTo | Variable::RequestedApis => {
                Ok(Subject::default().variable(variable, environment))
            }
            _ => Err(EvalError::Unknown),
        }
    }

    pub(super) fn field(&self, name: &str) -> EvalResult<Value<'a>> {
        match name {
            "apiVersion" => Ok(Value::Str(self.api_version)),
            "kind" => Ok(Value::Str(self.kind)),
            _ => Err(EvalError::Unknown),
        }
    }
}

fn file_path(object: Option<&Arc<Object>>) -> Value<'_> {
    let file = object.map(|object| &object.source).filter(|source| matches!(source.origin, Origin::File));
    file.and_then(|source| source.path.target())
        .map_or(Value::Str(""), |path| Value::text(with_slashes(path)))
}

fn requested_api_value(api: &RequestedApi) -> Value<'_> {
    let fields = [("apiVersion", &api.api_version), ("resource", &api.resource), ("removed", &api.removed)];
    Value::record(fields.map(|(key, text)| (key, Value::Str(text))))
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
