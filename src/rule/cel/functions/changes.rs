//! What a change does to an object.

use std::sync::Arc;

use super::function::{Function, global};
use super::objects::object_of;
use crate::document::NodeId;
use crate::model::Object;
use crate::model::change::{self, Changes, Operation};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("differences", 3, differences).ours(),
    global("wrote", 2, wrote).ours().giving_optional(),
    global("fieldAt", 2, field_at).ours().giving_optional(),
];

pub fn change_of<'a>(changes: &'a Changes, object: &'a Arc<Object>) -> Value<'a> {
    let fields = [
        ("operation", Value::Str(changes.operation_on(object).map_or("", Operation::name))),
        ("successors", Value::list(changes.successors_of(object).map(Value::object))),
    ];
    Value::record(
        fields.into_iter().chain(changes.partner_of(object).map(|it| ("partner", Value::object(it)))),
    )
}

pub fn sync_policy_of<'a>(changes: &'a Changes, object: &'a Arc<Object>) -> Value<'a> {
    let policy = changes.sync_policy_of(object);
    let fields = [
        ("serverSide", policy.is_server_side),
        ("replaces", Some(policy.replaces)),
        ("forces", Some(policy.forces)),
        ("prunes", policy.prunes),
    ];
    Value::record(fields.into_iter().filter_map(|(name, flag)| Some((name, Value::Bool(flag?)))))
}

fn keys<'v>(path: &'v Value<'_>) -> EvalResult<Vec<&'v str>> {
    Ok(path.str()?.split('.').filter(|key| !key.is_empty()).collect())
}

fn differences<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (old, new) = (object_of(&args[0])?, object_of(&args[1])?);
    let field = |name, object, node: Option<NodeId>| Some((name, Value::Field(object, node?)));
    Ok(Value::list(change::differences(old, new, &keys(&args[2])?).into_iter().map(|it| {
        let (holder, node) = it.new.map_or((old, it.old.unwrap_or(old.root)), |node| (new, node));
        let node = holder.tree.node(node);
        let fields = [
            ("at", Value::Field(new, it.at)),
            ("key", Value::Str(node.key())),
            ("path", Value::text(node.path_from(holder.root))),
            ("isRandom", Value::Bool(it.is_random(old, new))),
        ];
        Value::record(fields.into_iter().chain(field("old", old, it.old)).chain(field("new", new, it.new)))
    })))
}

fn wrote<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(change::wrote(object_of(&args[0])?, &keys(&args[1])?).map_or(Value::Absent, Value::Bool))
}

fn field_at<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    keys(&args[1])?
        .into_iter()
        .try_fold(args[0].clone(), |map, key| Ok(map.entry(key, true)?.unwrap_or(Value::Absent)))
}
